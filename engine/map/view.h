/* What a request says about the frame that it wants from a map. Zeroed, it is the map's default. */
#pragma once

#include "engine/input/shot_fields.h"
#include "render/list/canvas.h"
#include "render/support/pool.h"

typedef struct {
    float eye[3], target[3], up[3]; /* a zero `up` is +Y */
    float fov;                      /* horizontal, in degrees */
} Camera;

#define CAMERA_DEFAULT_FOV 45

typedef struct {
    int step;
    int width, height;
    float fov; /* replaces that of the map's camera */
    double aspect;
    const char *camera_name;
    Camera camera;
    bool has_camera; /* `camera` is used, in place of any of the map's */
    bool off[OFF_COUNT];
    json_t *animations; /* an object whose keys name those that every model plays, if it has them */
    json_t *hide;       /* from hidden_read */
    json_t *fields;     /* as shot_fields_read and the map's kind spell them; may be NULL */
    size_t upto;
    uint32_t event;
    bool has_upto;
    bool has_event;     /* only so many of a dump's events in this step happen */
    bool is_unfollowed; /* see Display.follows */
    bool marks_draws;   /* each draw in local memory comes after a pass that has its `mark` */
    /* More than the colour is wanted, so the list must have the draws that made the picture, even
     * if they are of earlier steps. The colour is the same either way. */
    bool is_traced;
    /* Nobody will read the list, so it may lack triangles that cover no pixel. */
    bool is_only_drawn;
    Pool *pool; /* for building the list; may be NULL */
} View;

typedef enum { HIDES_OBJECT = 1, HIDES_LAYER = 2 } Hides;

static inline bool view_hides(const View *view, Hides what, const char *name) {
    return view->hide && name && json_integer_value(json_object_get(view->hide, name)) & what;
}

/* A new object of the names that a field gives, and what each Hides: a name stands for both, unless
 * it comes after "object:" or "layer:". NULL if the field is left out. */
json_t *hidden_read(const Field *field, const json_t *known);
/* The same as a sorted list. NULL if it is empty. */
json_t *hidden_json(json_t *hidden);

/* By its name, or by its layer's number. */
bool view_hides_draw(const View *view, const Draw *draw);

/* For a kind of map that has no other effect. */
bool view_turns_off_only_fog(const View *view, const char *kind, Error *error);

/* The animations that a field names, as a new object's keys, in the order of those that are
 * `known`. "all" is each of those, unless one has that name. NULL if the field is left out. */
json_t *animations_read(const Field *field, json_t *known);
