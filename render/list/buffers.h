/* The five buffers of a shot, made from a frame's three planes. */
#pragma once

#include "render/image/codecs/png.h"
#include "render/list/canvas.h"

typedef enum {
    BUFFER_COLOR,
    BUFFER_DEPTH,
    BUFFER_DISTANCE,
    BUFFER_FOG,
    BUFFER_ID,
    BUFFER_COUNT
} BufferKind;

Plane buffer_plane(BufferKind kind);

/* One buffer of a drawn list. */
typedef struct {
    BufferKind kind;
    const Image *plane;
    const DrawList *list;
    Pool *pool; /* for encoding; may be NULL */
} ShotBuffer;

/* The values that a grey picture shows as 1 (black) and 65535 (white). 0 is "nothing drawn". */
typedef struct {
    double black, white;
} GreyRange;

/* These append to `out`. Raw values are little-endian, in rows from the top. */
void shot_buffer_write_raw(const ShotBuffer *buffer, Buffer *out);
void shot_buffer_write_npy(const ShotBuffer *buffer, Buffer *out);
/* The range is set for depth and distance only. `comment` may be NULL. */
void shot_buffer_write_png(const ShotBuffer *buffer, const char *comment, Buffer *out,
                           GreyRange *range);
