#include "render/gl/gl.h"

#include "render/gl/canvas.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Gl {
    char *choice;
    size_t texture_budget;
    GlThread thread;
    GlDevice *device; /* the GL thread's alone */
};

/* A call's arguments and results, on their way to the GL thread and back. */
typedef struct {
    Gl *gl;
    Error *error;
    Canvas *canvas;
    char *description;
    size_t size;
    GlUsage usage;
    bool ok;
} Call;

Gl *gl_create(const char *device, size_t texture_budget) {
    Gl *gl = calloc(1, sizeof *gl);
    bool has_choice = device && *device;
    if (gl && has_choice)
        gl->choice = strdup(device);
    if (!gl || (has_choice && !gl->choice)) {
        free(gl);
        return NULL;
    }
    gl->texture_budget = texture_budget;
    gl_thread_init(&gl->thread);
    return gl;
}

static bool stop_step(void *context) {
    Gl *gl = context;
    if (gl->device) {
        gl_device_release(gl->device);
        eglReleaseThread();
    }
    return false;
}

void gl_destroy(Gl *gl) {
    if (!gl)
        return;
    if (gl_thread_is_running(&gl->thread))
        gl_thread_run(&gl->thread, stop_step, gl);
    gl_thread_release(&gl->thread);
    free(gl->choice);
    free(gl);
}

static bool have_device(Gl *gl, Error *error) {
    if (gl->device && gl_device_check(gl->device, error))
        return true;
    gl_device_release(gl->device);
    /* libepoxy judges which EGL functions exist by the current display, so there must be none. */
    if (gl->device)
        eglReleaseThread();
    gl->device = gl_device_open(gl->choice, gl->texture_budget, error);
    return gl->device != NULL;
}

static bool run(GlStep *step, Call *call) {
    if (!gl_thread_run(&call->gl->thread, step, call))
        return FAIL(call->error, ERROR_NO_GL, "the GL thread could not be started");
    return call->ok;
}

static bool open_step(void *context) {
    Call *call = context;
    if (have_device(call->gl, call->error)) {
        call->canvas = gl_canvas_open(&call->gl->thread, call->gl->device);
        call->ok = call->canvas || error_no_memory(call->error);
    }
    return false;
}

Canvas *gl_open(Gl *gl, Error *error) {
    Call call = {gl, error};
    return run(open_step, &call) ? call.canvas : NULL;
}

static bool describe_step(void *context) {
    Call *call = context;
    call->ok = have_device(call->gl, call->error);
    if (call->ok)
        snprintf(call->description, call->size, "%s", call->gl->device->context.description);
    return false;
}

bool gl_describe(Gl *gl, char *out, size_t size, Error *error) {
    return run(describe_step, &(Call){gl, error, .description = out, .size = size});
}

static bool usage_step(void *context) {
    Call *call = context;
    const GlDevice *device = call->gl->device;
    if (device)
        call->usage =
            (GlUsage){device->heap.buffer.size, device->heap.bytes_sent, device->planes_read_back};
    return false;
}

GlUsage gl_usage(Gl *gl) {
    Call call = {gl};
    if (gl_thread_is_running(&gl->thread))
        gl_thread_run(&gl->thread, usage_step, &call);
    return call.usage;
}
