/* The fields of a shot. One table gives their parsing, their spelling in the canonical request, and
 * so the cache's key; the client's flags and a suite's keys; the OpenAPI document; and the
 * dashboard's inputs. */
#pragma once

#include "engine/input/field.h"

typedef enum {
    /* shot_fields_read checks these. */
    FORM_WHOLE,
    FORM_NUMBER,
    FORM_RATIO, /* a number, or text such as 16:9 */
    FORM_HEX,   /* see get_hex */
    FORM_SWITCH,
    FORM_CHOICE,

    /* What these mean depends on the map or on each other, so their users read them. */
    FORM_TEXT,
    FORM_VECTOR,
    FORM_NAMES,
    FORM_JSON,
} FieldForm;

/* A route, a command or a suite takes whole groups. */
typedef enum {
    FIELDS_MAP = 1 << 0,
    FIELDS_VIEW = 1 << 1,
    FIELDS_BACKEND = 1 << 2,
    FIELDS_MOMENT = 1 << 3,
    FIELDS_OWN = 1 << 4,  /* of one kind of map */
    FIELDS_PART = 1 << 5, /* likewise, and they pick out a part that has its own description */
    FIELDS_BUFFER = 1 << 6,
    FIELDS_FORMAT = 1 << 7,
    FIELDS_PIXEL = 1 << 8, /* their routes read these two, as their limits depend on the map */
    FIELDS_RANGE = 1 << 9,

    FIELDS_OF_KINDS = FIELDS_OWN | FIELDS_PART,
    FIELDS_USUAL = FIELDS_VIEW | FIELDS_BACKEND | FIELDS_OF_KINDS,
    FIELDS_OUTPUT = FIELDS_BUFFER | FIELDS_FORMAT,
    /* What the pixels depend on. */
    FIELDS_CANONICAL = FIELDS_MAP | FIELDS_VIEW | FIELDS_MOMENT | FIELDS_OF_KINDS,
} FieldGroup;

typedef struct {
    const char *name;
    FieldForm form;
    FieldGroup group;
    const char *argument, *help; /* for --help and OpenAPI; a switch has no argument */
    double low, high;
    const char *const *choices; /* the first is the default */
    int hex_digits;             /* in its canonical spelling; with none it is a number there */
    bool zero_is_usual;         /* and so is spelt by leaving the field out */
    bool is_usually_on;         /* for a switch */
    bool is_required;
    bool only_shows;             /* it changes nothing that a later step goes on from */
    const char *rivals;          /* defaults that it displaces, parted by spaces */
    const char *kind;            /* the only kind of map that takes it */
    const char *label, *example; /* for an input in the dashboard's panel for that kind */
} ShotField;

/* In the order of the canonical request. The last has no name. */
extern const ShotField shot_fields[];

#define FOR_EACH_SHOT_FIELD(field)                                                                 \
    for (const ShotField *(field) = shot_fields; (field)->name; (field)++)

/* NULL if there is none of that name in the groups. */
const ShotField *shot_field_named(const char *name, FieldGroup groups);

/* Parted by spaces. */
typedef struct {
    char text[512];
} FieldNames;

FieldNames shot_field_names(FieldGroup groups, bool required);

/* What a query's text for the field stands for. */
json_t *shot_field_from_text(const ShotField *field, const char *text);
/* Text that is no number stays text, for the reader of the field to refuse. */
json_t *number_or_text(const char *text);
json_t *vector_from_text(const char *text);
/* A query has no booleans, so this takes their words, and 0 and 1. It is false if left out. */
bool get_switch(const Field *value);

/* Checks the groups' fields, and sets those that are given in `values`, each spelt in one way. */
void shot_fields_read(const Field *fields, FieldGroup groups, json_t *values);

/* From such values: a FORM_HEX field's number, and a FORM_CHOICE field's place in its choices. */
int shot_field_number(const json_t *values, const char *name, int otherwise);
int shot_field_choice(const json_t *values, const char *name);

/* A new object with those of the values that are in the groups, in the table's order. */
json_t *shot_fields_pick(const json_t *values, FieldGroup groups);

/* The fields' choices and limits, where other code needs them too. */
typedef enum { BACKEND_SOFT, BACKEND_GL, BACKEND_REFERENCE, BACKEND_COUNT } Backend;
typedef enum { SHOW_PICTURE, SHOW_ALPHA, SHOW_WIREFRAME, SHOW_OVERDRAW } Show;
typedef enum { OFF_FOG, OFF_SHADES, OFF_FEEDBACK, OFF_NOISE, OFF_FADE, OFF_COUNT } Switch;
typedef enum {
    FORMAT_PNG,
    FORMAT_RAW,
    FORMAT_NPY,
    FORMAT_JSON,
    FORMAT_TAR,
    FORMAT_HASH,
    FORMAT_GS
} Format;

extern const char *const backend_names[], *const switch_names[], *const buffer_names[];

#define CAMERA_MIN_FOV 0.01
#define CAMERA_MAX_FOV 179

enum {
    LAST_ROOM_NUMBER = 0xfff,
    ROM_ROOMS = 296,
    ROM_BLOCKSETS = 37,
    LAYER_MODES = 8,
    OPENABLE_DOORS = 4
};
