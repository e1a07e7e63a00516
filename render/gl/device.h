/* A context with the programs and buffers that its canvases share. Only the GL thread uses it. */
#pragma once

#include "render/gl/batch.h"
#include "render/gl/shaders.h"
#include "render/gl/waves.h"
#include "render/list/canvas.h"

typedef struct {
    GlContext context;
    /* A lost device makes no more GL calls. It lasts as long as its canvases do, because the planes
     * that they have returned lie in its memory. */
    bool is_lost;
    int references;
    GLuint setup_program, tile_program, transfer_program;
    GLuint views[UNIT_COUNT], scratch_view; /* the last stands in for the heap's in local memory */
    size_t max_elements;                    /* of a buffer texture */
    GlBuffer header, draws;
    GlSpares spares;
    GlUploader uploader;
    GlHeap heap;
    GlBatch batch;
    GlBatchLimits limits;
    uint64_t work_in_flight;
    uint64_t frames_begun, bound_frame;
    size_t planes_read_back;
} GlDevice;

/* What a batch reads and writes, besides textures. A plane that is not wanted is none. */
typedef struct {
    uint64_t frame; /* which one the next six are of, from 1 */
    GlBuffer vertices, indices, stream, transfers, memory, scratch;
    bool samples_scratch;
    GlBuffer planes[PLANE_COUNT];
} GlBatchBuffers;

/* With one reference. Its context is current from now on. */
GlDevice *gl_device_open(const char *choice, size_t texture_budget, Error *error);
/* Accepts NULL. */
void gl_device_release(GlDevice *device);

/* False if the context has been lost or the driver has reported an error, now or earlier. */
bool gl_device_check(GlDevice *device, Error *error);

/* Makes `buffer`, which may be none, hold these bytes. */
bool gl_device_send(GlDevice *device, GlBuffer *buffer, const void *data, size_t size,
                    Error *error);

/* Sends the device's batch, planned and linked. It may still be running on return. */
bool gl_device_run_batch(GlDevice *device, const GlBatchBuffers *buffers, Error *error);

/* Likewise for waves of the frame's transfers. The planes are the frame's colour and depth. */
void gl_device_run_waves(GlDevice *device, const GlBatchBuffers *buffers, const GlWave *waves,
                         size_t count);

/* Waits for everything sent so far. */
void gl_device_finish(GlDevice *device);
