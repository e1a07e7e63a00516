#include "render/support/task.h"

#include "render/support/budget.h"

static void *run_on_thread(void *context) {
    const Task *task = context;
    job_bind((JobBinding){task->job, JOB_HELPER});
    task->run(task->context);
    budget_flush();
    job_bind((JobBinding){0});
    return NULL;
}

void task_start(Task *task, void (*run)(void *context), void *context) {
    *task = (Task){run, context, job_binding.job};
    task->has_thread = pthread_create(&task->thread, NULL, run_on_thread, task) == 0;
    if (!task->has_thread)
        run(context);
}

void task_wait(Task *task) {
    if (task->has_thread)
        pthread_join(task->thread, NULL);
    task->has_thread = false;
}
