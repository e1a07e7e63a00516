/* refshot-import turns one model into tables, or pictures into pixels, inside a sandbox.
 *
 * It lives for one model. So it frees only what is large, and any failure ends it on the spot. */
#pragma once

#include "engine/input/file_type.h"
#include "engine/input/find.h"
#include "engine/input/json.h"
#include "engine/model/model.h"

/* host.c: talking to the daemon or the client. A fuzzer has these of its own. */

/* Any code but ERROR_TOO_LARGE counts as ERROR_INVALID. */
__attribute__((format(printf, 2, 3))) _Noreturn void fail_as(ErrorCode code, const char *format,
                                                             ...);
#define fail(...) fail_as(ERROR_INVALID, __VA_ARGS__)

/* Each text is said once, however often it comes up. */
__attribute__((format(printf, 1, 2))) void warn(const char *format, ...);
/* Adds to the one warning that lists what the file has and refshot does not draw. */
__attribute__((format(printf, 1, 2))) void leave_out(const char *format, ...);

typedef struct {
    const char *path;   /* where it was found; NULL if it was not */
    const char *reason; /* why not, starting with its name */
    Bytes content;      /* the host keeps a picture's to itself */
} Found;

/* `from` is the path of the file that has the name, or empty for the model. */
Found ask_for(Sought sought, const char *from, const char *name);

/* tables.c */

static inline void need_memory(bool allocated) {
    if (!allocated)
        fail("the file needs more memory than the importer may use");
}

/* Zeroed. */
void *allocate(size_t count, size_t item_size);
char *copy_text(Bytes text);

/* The model that is being made. */
typedef struct {
    Model model;
    json_t *pictures;   /* their rows, by what they were asked for as and by path */
    json_t *animations; /* the names that are taken */
} Builder;

Builder builder_begin(void);
uint32_t add_text(Builder *b, const char *text);

/* Each gives the picture's row. One that cannot be found is a warning, and NO_ROW. */
int32_t add_picture_file(Builder *b, const char *from, const char *name);
int32_t add_embedded_picture(Builder *b, const char *label, Bytes content);

/* A node at its parent's origin, with no meshes. Gives its row. */
uint32_t add_node(Builder *b, const char *name, int32_t parent);

/* Rows of `meshes`, in the order in which a node sends them. */
typedef ARRAY(uint32_t) MeshRows;

/* Lists them for a node's `meshes`, and frees them. */
Slice add_mesh_list(Builder *b, MeshRows *rows);

/* Makes an animation of the channels from `first_channel` on. A name that is taken gets a number.
 */
void add_animation(Builder *b, const char *name, size_t first_channel);

/* Each reads one format. With `only_needs`, it may stop once it has asked for every file. */

void import_gltf(Builder *b, Bytes content, bool only_needs);
void import_obj(Builder *b, Bytes content, bool only_needs);
void import_with_assimp(Builder *b, Bytes content, FileType type);

/* Such as "Assimp 5.2.5". */
const char *assimp_version(void);
