#include "engine/kinds/scene/triangles.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_QUEUED_BATCHS = 1024, WORTH_THREADS = 4 };

typedef struct {
    const MeshShading *shading;
    size_t first;  /* triangle */
    uint32_t base; /* of its vertices in the list */
    Yield yield;
} BatchJob;

typedef struct {
    Frame *frame;
    BatchJob *jobs;
    pthread_mutex_t lock; /* over the list */
} Shift;

static size_t batch_count(const MeshShading *s) {
    return (s->posed.mesh->indices.count / 3 + BATCH_TRIANGLES - 1) / BATCH_TRIANGLES;
}

/* Vertices go into the list in any order, while they are still in this thread's cache. */
static void do_job(void *context, size_t index) {
    Shift *shift = context;
    DrawList *list = shift->frame->list;
    BatchJob *job = &shift->jobs[index];
    Yield yield = {0};
    const int rounding = fegetround();
    fesetround(FE_TOWARDZERO);
    triangle_batch_make(&shift->frame->lens, job->shading, job->first, &yield);
    fesetround(rounding);
    pthread_mutex_lock(&shift->lock);
    job->base = (uint32_t)list->vertices.count;
    if (!(list->failed |= yield.failed || !ARRAY_RESERVE(list->vertices, yield.vertices.count)) &&
        yield.vertices.count) {
        memcpy(list->vertices.items + job->base, yield.vertices.items,
               yield.vertices.count * sizeof(Vertex));
        list->vertices.count += yield.vertices.count;
    }
    pthread_mutex_unlock(&shift->lock);
    free(yield.vertices.items);
    job->yield = yield;
}

/* True if any of the jobs' triangles is seen. */
static bool gather(DrawList *list, const BatchJob *jobs, size_t count, Draw *draw) {
    bool is_seen = false;
    draw->indexed = true;
    draw->first = (uint32_t)list->indices.count;
    for (const BatchJob *job = jobs; job < jobs + count; job++) {
        const uint32_t *from = job->yield.indices.items, base = job->base;
        const size_t size = job->yield.indices.count;
        if (!(list->failed |= !ARRAY_RESERVE(list->indices, size + 1))) {
            uint32_t *to = list->indices.items + list->indices.count;
            for (size_t i = 0; i < size; i++)
                to[i] = base + from[i];
            list->indices.count += size;
        }
        is_seen |= job->yield.is_seen;
        free(job->yield.indices.items);
    }
    draw->count = (uint32_t)list->indices.count - draw->first;
    return is_seen && !list->failed;
}

/* The finished jobs, mesh by mesh; NULL if memory ran out. */
static BatchJob *run_jobs(Frame *frame, const QueuedMesh *meshes, size_t batches) {
    Shift shift = {frame, calloc(batches + 1, sizeof(BatchJob)), PTHREAD_MUTEX_INITIALIZER};
    if (!frame_allocated(frame, shift.jobs != NULL))
        return NULL;
    for (size_t done = 0; done < batches; meshes++)
        for (size_t n = 0; n < batch_count(&meshes->shading); n++)
            shift.jobs[done++] = (BatchJob){&meshes->shading, n * BATCH_TRIANGLES};
    pool_run(batches >= WORTH_THREADS ? frame->view->pool : NULL, batches, do_job, &shift);
    return shift.jobs;
}

void frame_settle_triangles(Frame *frame) {
    BatchJob *jobs = run_jobs(frame, frame->queue.items, frame->queued_batches);
    for (size_t i = 0, done = 0; jobs && i < frame->queue.count; i++) {
        const QueuedMesh *mesh = &frame->queue.items[i];
        Packet *packet = &frame->packets.items[mesh->packet];
        if (!gather(frame->list, jobs + done, batch_count(&mesh->shading), &packet->draw))
            packet->type = PACKET_EMPTY;
        done += batch_count(&mesh->shading);
    }
    free(jobs);
    frame->queue.count = frame->queued_batches = 0;
    frame->list->failed |= job_is_stopped();
}

/* A deformed mesh cannot wait, as the next takes its memory. */
void frame_send_triangles(Frame *frame, const MeshShading *shading, const Packet *packet) {
    const size_t number = frame->packets.count;
    frame_send(frame, packet);
    if (frame->packets.count == number ||
        !frame_allocated(frame, ARRAY_PUSH(frame->queue, (QueuedMesh){*shading, number})))
        return;
    frame->queued_batches += batch_count(shading);
    if (shading->posed.deformed || frame->queued_batches >= MOST_QUEUED_BATCHS)
        frame_settle_triangles(frame);
}

bool frame_add_triangles(Frame *frame, const MeshShading *shading, Draw *draw) {
    BatchJob *jobs = run_jobs(frame, &(QueuedMesh){*shading}, batch_count(shading));
    bool is_seen = jobs && gather(frame->list, jobs, batch_count(shading), draw);
    free(jobs);
    return is_seen;
}
