/* What a stroke's state means, by the GS's names. meaning.def lists it. */
#pragma once

#include "engine/diff/transcript.h"

typedef enum {
#define ASPECT(id, ...) ASPECT_##id,
#include "engine/diff/meaning.def"
#undef ASPECT
    ASPECT_COUNT
} Aspect;

/* A bit for each. */
typedef uint64_t Aspects;
_Static_assert(ASPECT_COUNT <= 64, "");

/* When a change in it counts. Those WITH something only explain a change in that. */
typedef enum {
    ALWAYS,
    IF_IT_CUTS,
    IF_IT_WRAPS,
    WITH_COLORS,
    WITH_COORDINATES,
    WITH_TEXELS,
    WITH_SIZE,
    OCCASION_COUNT
} Occasion;

/* Of a MemoryDraw. With no size: the whole texture if the offset is 1, and otherwise nothing can be
 * taken. */
typedef struct {
    size_t offset, size;
} Part;

typedef struct {
    const char *field;
    Occasion occasion;
    Part part;
    const char *suspects; /* parted by spaces */
} AspectRow;

extern const AspectRow aspect_rows[ASPECT_COUNT];

typedef struct {
    int64_t values[ASPECT_COUNT];
    Aspects used;
} Meaning;

Meaning meaning_of(const Transcript *transcript, const Stroke *stroke);
/* Of all that may count by itself. */
uint64_t meaning_hash(const Transcript *transcript, const Stroke *stroke);

/* A field that is not as it was. */
typedef struct {
    char field[20];
    int64_t was, is;
} Change;

/* Where both have registers, it is the first of the aspect's fields that differs there. */
Change change_behind(const Transcript transcripts[2], const Stroke *const strokes[2],
                     const Meaning meanings[2], Aspect aspect);

/* A format by its name. */
json_t *field_value_json(const char *field, int64_t value);
/* {"ALPHA.FIX": 93, ...}, of what is used. */
json_t *meaning_json(const Meaning *meaning);
