#include "render/gl/device.h"

#include "render/gs/formats.h"

#include <stdlib.h>

enum {
    /* Pixels' worth of work in a batch, and in flight: a fraction of a second on a slow device. */
    GPU_WORK = 1 << 28,
    SOFTWARE_WORK = 1 << 18,
    WORTH_A_FLUSH = 512, /* primitives */
    MASK_BYTES = 2 * (TARGET_MAX_SIDE / TILE_SIDE) * (BATCH_PRIMITIVES / 8),
    /* Drivers keep a buffer's size in a signed 32-bit word. */
    MAX_ELEMENTS = INT32_MAX / 16,
};

/* The context owns the buffer from here on. */
static bool bind_scratch(GLuint binding, size_t size, Error *error) {
    GlBuffer buffer;
    if (!gl_buffer_create(&buffer, BUFFER_ON_DEVICE, size, error))
        return false;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer.name);
    return true;
}

static bool create_buffers(GlDevice *device, Error *error) {
    GlBuffer tables;
    if (!gl_uploader_init(&device->uploader, error) ||
        !bind_scratch(BINDING_EDGE_SETUPS, (size_t)BATCH_PRIMITIVES * EDGE_SETUP_BYTES, error) ||
        !bind_scratch(BINDING_ATTRIBUTES, (size_t)BATCH_PRIMITIVES * ATTRIBUTES_BYTES, error) ||
        !bind_scratch(BINDING_MASKS, MASK_BYTES, error) ||
        !gl_buffer_create(&tables, BUFFER_ON_DEVICE, sizeof(LodTables), error) ||
        !gl_buffer_create(&device->header, BUFFER_ON_DEVICE, sizeof(GlBatchHeader), error))
        return false;
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, device->header.name);
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &device->scratch_view);
    glCreateTextures(GL_TEXTURE_BUFFER, UNIT_COUNT, device->views);
    glBindTextures(0, UNIT_COUNT, device->views);
    gl_upload(&device->uploader, tables.name, 0, lod_tables(), sizeof(LodTables));
    glTextureBuffer(device->views[UNIT_LOD_TABLES], GL_R8UI, tables.name);
    return true;
}

static size_t max_elements(void) {
    GLint elements = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &elements);
    return elements < MAX_ELEMENTS ? (size_t)elements : MAX_ELEMENTS;
}

static bool start(GlDevice *device, const char *choice, size_t texture_budget, Error *error) {
    if (!gl_context_open(&device->context, choice, error))
        return false;
    device->setup_program = gl_compile_setup(error);
    device->tile_program = device->setup_program ? gl_compile_tile(error) : 0;
    device->transfer_program = device->tile_program ? gl_compile_transfer(error) : 0;
    device->max_elements = max_elements();
    if (!device->transfer_program || !create_buffers(device, error) ||
        !gl_heap_init(&device->heap, device->views[UNIT_HEAP], device->max_elements, texture_budget,
                      error))
        return false;
    device->limits.work = device->context.is_software ? SOFTWARE_WORK : GPU_WORK;
    device->limits.source_bytes = device->heap.budget;
    return gl_device_check(device, error);
}

GlDevice *gl_device_open(const char *choice, size_t texture_budget, Error *error) {
    GlDevice *device = calloc(1, sizeof *device);
    if (!device) {
        error_no_memory(error);
        return NULL;
    }
    device->references = 1;
    if (start(device, choice, texture_budget, error))
        return device;
    gl_device_release(device);
    return NULL;
}

void gl_device_release(GlDevice *device) {
    if (!device || --device->references > 0)
        return;
    gl_context_close(&device->context);
    gl_batch_free(&device->batch);
    gl_heap_release(&device->heap);
    free(device);
}

bool gl_device_check(GlDevice *device, Error *error) {
    if (device->is_lost)
        return FAIL(error, ERROR_GL_CONTEXT_LOST, "the GL context was lost; try again");
    GLenum reset = glGetGraphicsResetStatus(), code = glGetError();
    device->is_lost = reset != GL_NO_ERROR || code != GL_NO_ERROR;
    return !device->is_lost ||
           FAIL(error, ERROR_GL_CONTEXT_LOST,
                "the GL context was lost (reset status 0x%x, GL error 0x%x); try again", reset,
                code);
}

bool gl_device_send(GlDevice *device, GlBuffer *buffer, const void *data, size_t size,
                    Error *error) {
    if (!gl_spares_take(&device->spares, buffer, BUFFER_ON_DEVICE, size, error))
        return false;
    gl_upload(&device->uploader, buffer->name, 0, data, size);
    return true;
}

/* `items` has the draws or the transfers. */
static void bind_buffers(GlDevice *device, const GlBatchBuffers *buffers, GLuint items) {
    if (device->bound_frame != buffers->frame) {
        glTextureBuffer(device->views[UNIT_VERTICES], GL_RGBA32UI, buffers->vertices.name);
        glTextureBuffer(device->views[UNIT_INDICES], GL_R32UI, buffers->indices.name);
        glTextureBuffer(device->views[UNIT_STREAM], GL_RGBA32UI, buffers->stream.name);
        glTextureBuffer(device->scratch_view, GL_RGBA32UI, buffers->scratch.name);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, BINDING_MEMORY, buffers->memory.name);
        device->bound_frame = buffers->frame;
    }
    glBindTextureUnit(UNIT_HEAP,
                      buffers->samples_scratch ? device->scratch_view : device->views[UNIT_HEAP]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, BINDING_DRAWS, items);
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        /* The shader leaves an absent plane alone, but every block needs a buffer. */
        GLuint name = buffers->planes[plane].name;
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, BINDING_COLOR + plane,
                         name ? name : buffers->planes[PLANE_COLOR].name);
    }
}

static GLuint groups_of(uint32_t count, uint32_t size) {
    return (count + size - 1) / size;
}

static void dispatch(const GlDevice *device, const GlBatchHeader *header) {
    if (header->primitive_count > 0) {
        glUseProgram(device->setup_program);
        glDispatchCompute(groups_of(header->primitive_count, GROUP_PRIMITIVES), 1, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    glUseProgram(device->tile_program);
    glDispatchCompute(groups_of((uint32_t)(header->area.x1 - header->area.x0), TILE_SIDE),
                      groups_of((uint32_t)(header->area.y1 - header->area.y0), TILE_SIDE), 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

bool gl_device_run_batch(GlDevice *device, const GlBatchBuffers *buffers, Error *error) {
    GlBatch *batch = &device->batch;
    size_t draw_bytes = batch->draws.count * sizeof(GlDraw);
    if (!gl_device_send(device, &device->draws, batch->draws.items, draw_bytes, error))
        return false;
    batch->header.has_tags = buffers->planes[PLANE_TAG].name != 0;
    gl_upload(&device->uploader, device->header.name, 0, &batch->header, sizeof batch->header);
    bind_buffers(device, buffers, device->draws.name);
    dispatch(device, &batch->header);

    device->work_in_flight += batch->work + (uint64_t)rect_size(batch->header.area);
    if (device->work_in_flight >= device->limits.work)
        gl_device_finish(device);
    else if (batch->header.primitive_count >= WORTH_A_FLUSH)
        glFlush(); /* so that the GPU draws this batch while the next is planned */
    return true;
}

void gl_device_run_waves(GlDevice *device, const GlBatchBuffers *buffers, const GlWave *waves,
                         size_t count) {
    /* A work group takes more turns in a large wave, but far fewer than llvmpipe allows. */
    enum { MOST_ROWS = 65535, AMPLE_GROUPS = 8192, MOST_TURNS = 1024 };
    bind_buffers(device, buffers, buffers->transfers.name);
    glUseProgram(device->transfer_program);
    for (const GlWave *wave = waves; wave < waves + count; wave++) {
        const GLuint all = groups_of(wave->most_units, TRANSFER_INVOCATIONS),
                     share = groups_of(AMPLE_GROUPS, wave->count) + all / MOST_TURNS;
        for (uint32_t done = 0; done < wave->count; done += MOST_ROWS) {
            glUniform1ui(0, wave->first + done);
            glDispatchCompute(all < share ? all : share,
                              wave->count - done < MOST_ROWS ? wave->count - done : MOST_ROWS, 1);
        }
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT |
                        (wave + 1 < waves + count
                             ? 0
                             : GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT));
        device->work_in_flight += wave->units;
    }
    if (device->work_in_flight >= device->limits.work)
        gl_device_finish(device);
}

void gl_device_finish(GlDevice *device) {
    glFinish();
    device->work_in_flight = 0;
}
