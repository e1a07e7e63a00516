/* A step of any map, as what it means: strokes, which are its draws, and their shapes, which are
 * single primitives. Neither has an address in it that matters. */
#pragma once

#include "engine/map/timeline.h"

/* What is drawn to a buffer from one time that it is sampled to the next. */
typedef struct {
    Layout layout; /* in a map without memory, the base is a surface's number */
    Rect extent;
    size_t primitives;
    bool is_read;
} Picture;

/* What some strokes sample. Texels that draws made are not compared, as those draws are. */
typedef struct {
    enum {
        SOURCE_SENT,
        SOURCE_DRAWN,     /* in this step */
        SOURCE_INHERITED, /* likely by an earlier one */
    } origin;
    uint32_t picture; /* that was drawn; 0 if it is not known */
    Texels texels;
    int last_level;
    Rect area;         /* all that they can reach of level 0; all of it, if it has others */
    uint32_t levels;   /* a bit for each that they can */
    Image *image;      /* of the area; NULL if it was drawn */
    uint32_t *palette; /* 256 colours, if it has any that were sent */
    uint64_t hash;     /* of that content */
} Sampled;

typedef struct {
    /* Of single primitives, in the transcript's frame. Without memory its layouts have only a base
     * and bits. */
    MemoryDraw op;
    enum { STROKE_DRAW, STROKE_UPLOAD, STROKE_CLEAR } kind; /* the last two are taken as sprites */
    uint32_t number;                 /* among the step's draws; of an upload, its event */
    uint32_t first_place, end_place; /* among the frame's ops, or else the list's draws */
    uint32_t picture, sampled;       /* the second is 0 without a texture */
    uint32_t first_shape, end_shape;
    uint64_t state; /* its meaning's hash */
} Stroke;

/* Hashes by which shapes are found in the other transcript. */
typedef enum { KEY_ALL, KEY_BUT_TEXELS, KEY_PLACE, KEY_LOOK, KEY_COUNT } Key;

typedef struct {
    uint64_t keys[KEY_COUNT];
    uint32_t stroke, first; /* the second is a vertex of that */
} Shape;

/* Item 0 of the pictures and of what is sampled stands for none. */
typedef struct {
    Playhead *head;
    View view;
    MemoryFrame frame;
    ARRAY(Stroke) strokes;
    ARRAY(Shape) shapes; /* but those of no area */
    ARRAY(Picture) pictures;
    ARRAY(Sampled) sampled;
    Layout main; /* the buffer that gets the most primitives */
} Transcript;

/* The view has been checked. The playhead has a soft canvas, and is used for nothing else until the
 * transcript is freed, which it is whatever the result. `with_clear` is for a map without memory.
 */
bool transcript_read(Transcript *transcript, Playhead *head, const View *view, bool with_clear,
                     Error *error);
void transcript_free(Transcript *transcript);

static inline bool transcript_has_memory(const Transcript *transcript) {
    return map_has_memory(transcript->head->map);
}

static inline const Stroke *stroke_of(const Transcript *transcript, size_t shape) {
    return &transcript->strokes.items[transcript->shapes.items[shape].stroke];
}

static inline int stroke_corner_count(const Stroke *stroke) {
    return prim_corner_count(stroke->op.draw.prim);
}

static inline const Vertex *shape_vertex(const Transcript *transcript, size_t shape, int corner) {
    return memory_vertex(&transcript->frame, &stroke_of(transcript, shape)->op.draw,
                         transcript->shapes.items[shape].first + (uint32_t)corner);
}

/* The pixels that it may cover, whatever the scissor. */
Rect shape_box(const Transcript *transcript, size_t shape);

/* sources.c: gives the strokes of a map with memory their pictures and what they sample. */
bool transcript_find_sources(Transcript *transcript, Error *error);
/* Hashes its image. */
void sampled_finish(Sampled *sampled);
