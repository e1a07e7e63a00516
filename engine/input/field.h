/* Reading checked values out of JSON, with errors that name the field at fault.
 *
 * The first error sticks in the Reader. After it, getters return their defaults and lists seem
 * empty, so a parser reads straight through and checks once. A null counts as left out.
 *
 * Each getter reads member `key` of `parent`, or `parent` itself if the key is NULL. */
#pragma once

#include "engine/input/json.h"

typedef struct {
    Error *error;
    bool failed;
} Reader;

/* A place in a document. It points to its parent, which must outlive it. */
typedef struct Field {
    json_t *json; /* NULL if left out */
    Reader *reader;
    const struct Field *parent;
    const char *key; /* NULL for an array's item */
    size_t index;
} Field;

/* Lengths, angles and the like stay within this, far from a float's overflow. */
#define FIELD_MAX_NUMBER 1e9

static inline Field field_root(json_t *json, Reader *reader) {
    return (Field){.json = json_is_null(json) ? NULL : json, .reader = reader};
}

static inline bool field_ok(const Field *field) {
    return !field->reader->failed;
}

Field field_at(const Field *parent, const char *key);
Field field_item(const Field *array, size_t index);
bool field_has(const Field *parent, const char *key);

/* Records an error at the field. Always false. */
__attribute__((format(printf, 3, 4))) bool field_fail(const Field *parent, const char *key,
                                                      const char *format, ...);
/* Records an error that came from elsewhere, such as a file that the field names. Always false. */
bool field_fail_with(const Field *parent, const char *key, const Error *cause);
/* Records that memory ran out unless `allocated`, and returns it. */
static inline bool field_allocated(const Field *field, bool allocated) {
    if (!allocated && field_ok(field))
        field->reader->failed = !error_no_memory(field->reader->error);
    return allocated;
}

/* True if the field is there, and is an object with every key of `required` and no others but
 * those of `optional`. Both are lists parted by spaces; a NULL `optional` allows any key. */
bool field_is_object(const Field *field, const char *required, const char *optional);
/* The length of an array of `least` to `most` items; 0 if it is left out. */
size_t field_length(const Field *array, size_t least, size_t most);

/* Steps `member` through an object's members, in order. It starts zeroed. */
bool field_next_member(const Field *object, Field *member);

double get_number(const Field *parent, const char *key, double low, double high, double otherwise);
/* Any number within FIELD_MAX_NUMBER. */
float get_float(const Field *parent, const char *key, float otherwise);
/* 2.0 counts as 2. */
int64_t get_whole(const Field *parent, const char *key, int64_t low, int64_t high,
                  int64_t otherwise);
bool get_flag(const Field *parent, const char *key, bool otherwise);
const char *get_string(const Field *parent, const char *key, const char *otherwise);
/* A place in `names`, which ends with NULL. */
int get_choice(const Field *parent, const char *key, const char *const *names, int otherwise);
/* [r, g, b] or [r, g, b, a]; alpha is 128 if left out. */
uint32_t get_color(const Field *parent, const char *key, uint32_t otherwise);
/* Each leaves `out` alone, and is false, if the array is left out. */
bool get_floats(const Field *parent, const char *key, size_t count, float *out);
bool get_ints(const Field *parent, const char *key, size_t count, int low, int high, int *out);

static inline int get_int(const Field *parent, const char *key, int low, int high, int otherwise) {
    return (int)get_whole(parent, key, low, high, otherwise);
}

/* Records that `name` is no `what`, listing the keys of `known`. Always false. */
bool field_fail_unknown(const Field *parent, const char *key, const char *what, const char *name,
                        json_t *known);
/* The same as a plain error. `known` is an object, or an array of names. */
bool fail_unknown(Error *error, const char *what, const char *name, json_t *known);
/* Lists such names with commas, as far as a message has room. */
void append_names(Buffer *out, json_t *names);
