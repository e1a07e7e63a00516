#include "render/support/task.h"

static void *run_on_thread(void *context) {
    const Task *task = context;
    task->run(task->context);
    return NULL;
}

void task_start(Task *task, void (*run)(void *context), void *context) {
    *task = (Task){run, context};
    task->has_thread = pthread_create(&task->thread, NULL, run_on_thread, task) == 0;
    if (!task->has_thread)
        run(context);
}

void task_wait(Task *task) {
    if (task->has_thread)
        pthread_join(task->thread, NULL);
    task->has_thread = false;
}
