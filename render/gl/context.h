/* Finding a device through EGL and making an OpenGL 4.5 context on it, with no window system. */
#pragma once

#include "render/support/error.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

typedef struct {
    EGLDisplay display;
    EGLContext handle;
    bool is_software;
    char description[256]; /* the renderer, then the version and driver */
} GlContext;

/* Makes a context current on this thread. `choice` is as gl_create's `device`. */
bool gl_context_open(GlContext *context, const char *choice, Error *error);

/* Frees the context and everything made in it. Called on the thread that opened it. */
void gl_context_close(GlContext *context);
