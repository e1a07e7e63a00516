/* The GL back end: OpenGL 4.5 compute shaders, without a window, that give the reference's words.
 *
 * Any thread may call these functions and use the canvases, and many canvases may be in use at
 * once. docs/gl.md describes the design. */
#pragma once

#include "render/list/canvas.h"

typedef struct Gl Gl;

/* Touches no driver. `device` is an index or part of a renderer's name, or NULL for a real GPU if
 * there is one. Textures are kept on it up to `texture_budget` bytes. NULL if memory ran out. */
Gl *gl_create(const char *device, size_t texture_budget);

/* Every canvas has been closed. Accepts NULL. */
void gl_destroy(Gl *gl);

/* Starts GL if it is not running; if it cannot, the error is ERROR_NO_GL and says why.
 *
 * When the context is lost, the canvases open then fail from that call on, and later ones get a
 * new context. A plane that a canvas returns is a view: it may be copied but not retained. */
Canvas *gl_open(Gl *gl, Error *error);

/* Writes "RENDERER, OpenGL VERSION AND DRIVER". Starts GL, and fails, as gl_open does. */
bool gl_describe(Gl *gl, char *out, size_t size, Error *error);

typedef struct {
    size_t texture_memory;   /* bytes held now */
    size_t textures_sent;    /* bytes, since the context began */
    size_t planes_read_back; /* likewise, but a count */
} GlUsage;

/* All zero while GL is not running. */
GlUsage gl_usage(Gl *gl);
