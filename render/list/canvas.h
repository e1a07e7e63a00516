/* A canvas draws frames with one back end and owns the surfaces they are drawn on.
 *
 * It remembers its last frame, which a list may sample as SURFACE_PREVIOUS, so a run of feedback
 * frames stays wherever the back end keeps its pixels. One thread uses a canvas at a time. Every
 * back end gives the same words for the same list. Drawing gives up soon after the thread's job is
 * stopped. */
#pragma once

#include "render/list/drawlist.h"
#include "render/support/job.h"

/* A frame's buffers, numbered as their surfaces are. A tag is a draw's id << 8 | F. Local memory
 * can be read too, after a list that had it. */
typedef enum { PLANE_COLOR, PLANE_DEPTH, PLANE_TAG, PLANE_COUNT, PLANE_MEMORY = PLANE_COUNT } Plane;

_Static_assert((int)PLANE_TAG == SURFACE_TAGS && (int)PLANE_MEMORY == SURFACE_MEMORY, "");

enum { TAG_NOTHING = 255 };

/* How many fragments of the draws with these ids pass every test for their colour. */
typedef struct {
    uint32_t first_id, id_count;
    _Atomic uint64_t *fragments; /* by id, from the first */
} Tally;

typedef struct HostPass HostPass;

typedef struct {
    bool depth, tags; /* which planes will be read, besides colour */
    /* Only the back ends on the CPU take these. `watch` is called before each pass that has a draw
     * or a mark. */
    Tally tally;
    void (*watch)(void *context, const HostPass *pass);
    void *context;
} DrawOptions;

typedef struct Canvas Canvas;

/* What a back end fills in. Everyone else calls the functions below. */
struct Canvas {
    bool (*draw)(Canvas *canvas, const DrawList *list, const DrawOptions *options, Error *error);
    const Image *(*read)(Canvas *canvas, Plane plane, Error *error);
    void (*close)(Canvas *canvas);

    bool has_failed; /* so that it may hold half a frame, or too much */
    bool is_lost;    /* with every other canvas of its back end */
};

static inline bool canvas_note(Canvas *canvas, bool ok, const Error *error) {
    canvas->has_failed |= !ok;
    canvas->is_lost |= !ok && error->code == ERROR_GL_CONTEXT_LOST;
    return ok;
}

static inline bool canvas_draw(Canvas *canvas, const DrawList *list, const DrawOptions *options,
                               Error *error) {
    return list->failed ? error_no_memory(error)
                        : canvas_note(canvas, canvas->draw(canvas, list, options, error), error);
}

/* A plane of the last frame, valid until the next draw; NULL on failure. */
static inline const Image *canvas_read(Canvas *canvas, Plane plane, Error *error) {
    const Image *image = canvas->read(canvas, plane, error);
    canvas_note(canvas, image != NULL, error);
    return image;
}

static inline void canvas_close(Canvas *canvas) {
    if (canvas)
        canvas->close(canvas);
}
