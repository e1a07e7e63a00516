/* PNG and animated PNG files. Samples are read and written as stored: no gamma, no profiles. */
#pragma once

#include "render/image/image.h"
#include "render/support/error.h"
#include "render/support/memory.h"
#include "render/support/pool.h"

bool png_is_file(Bytes file);

/* The width (0) or the height (1) that its header states; 0 if it has none. */
uint32_t png_side(Bytes file, int axis);

/* RGBA with alpha 0..255; 16-bit samples keep their high byte. NULL on failure. */
Image *png_decode(Bytes file, Error *error);

/* The low bytes of a file with 16-bit samples, in the same form. */
bool png_is_deep(Bytes file);
Image *png_decode_low_bytes(Bytes file, Error *error);

/* The comment that png_begin wrote; empty if there is none. */
Bytes png_comment(Bytes file);
Bytes png_attachment(Bytes file);

/* What a word becomes: its colour bytes, its low byte, or its low 16 bits. */
typedef enum { PNG_RGB, PNG_RGBA, PNG_GREY_8, PNG_GREY_16 } PngLayout;

typedef struct {
    PngLayout layout;
    int width, height;
    const char *comment;    /* ASCII, for a text chunk named "refshot"; may be NULL */
    int frames, frame_rate; /* no frames makes a still picture */
    Pool *pool;             /* may be NULL */
    Bytes attachment;       /* for a private chunk, rfSh, after the comment; may be empty */
} PngHeader;

/* These append to `out`, and set its `failed` if memory runs out. */
void png_begin(Buffer *out, const PngHeader *header);
void png_add_frame(Buffer *out, const PngHeader *header, int number, const uint32_t *words);
void png_end(Buffer *out);

/* All three, for a still picture. */
void png_encode(Buffer *out, const PngHeader *header, const uint32_t *words);
