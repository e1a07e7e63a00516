/* A stage is a map under construction: its scene document and the textures that it names.
 *
 * Functions with a `format` take the members of a JSON object, as printf would print them, with
 * single quotes for double ones. Those that take a json_t or a Prop take it over. */
#pragma once

#include "engine/tools/map-maker/prop.h"

#include <jansson.h>

#define FORMAT(at) __attribute__((format(printf, at, (at) + 1)))
#define VEC "[%.2f,%.2f,%.2f]"
#define RGB "[%.0f,%.0f,%.0f]"
#define XYZ(vec) (vec)[0], (vec)[1], (vec)[2]

typedef struct {
    json_t *scene;
    json_t *props; /* each one's list of mesh names */
    ARRAY(const Paint *) paints;
} Stage;

FORMAT(1) json_t *json(const char *format, ...);

Stage stage_create(void);
/* Appends the map's archive, and frees the stage. */
void stage_finish(Stage *stage, Buffer *tar);

/* Merges the members into the scene. */
FORMAT(2) void stage_set(Stage *stage, const char *format, ...);
/* Appends an object to one of the scene's lists. It stays the stage's, and is open to change. */
FORMAT(3) json_t *stage_add(Stage *stage, const char *list, const char *format, ...);
FORMAT(3) json_t *stage_camera(Stage *stage, const char *name, const char *format, ...);
/* Declares the paint's texture, and returns its name. */
const char *stage_texture(Stage *stage, const Paint *paint);

void stage_define(Stage *stage, const char *name, Prop *prop);
/* Adds an object that shows a defined prop, and has its name unless the members give another. */
FORMAT(3) json_t *stage_place(Stage *stage, const char *name, const char *format, ...);

/* Adds a key to the track of that name, which is made if it is new. */
void track_key(json_t *owner, const char *name, const char *ease, int step, Vec value);
void track_loop(json_t *owner, const char *name);
