/* Comparing two pictures, whose words are RGBA with alpha 255 for opaque. */
#pragma once

#include "render/image/image.h"
#include "render/support/memory.h"
#include "render/support/pool.h"
#include "render/support/rect.h"

/* Zeroed, it asks for pictures that are equal but for the colour of pixels transparent in both. */
typedef struct {
    int tolerance; /* by which each channel may differ */
    bool perceptual, include_antialiased;
    bool alpha_is_data; /* so it hides nothing */
    double threshold;   /* pixelmatch's, from 0 to 1 */
    int64_t max_pixels;
    double max_share; /* of all pixels; the larger of the two allowances holds */
} CompareRules;

typedef enum { MARK_SAME, MARK_DIFFERENT, MARK_ANTIALIASED, MARK_MASKED, MARK_HIDDEN } Mark;

/* A Mark for each pixel of a rectangle that holds both pictures. */
typedef struct {
    int width, height;
    uint8_t *marks;
    bool sizes_differ;
    int64_t different; /* a pixel that only one picture has is different */
    Rect box;          /* round those */
    int64_t hidden;    /* pixels that are transparent in both, and differ only in colour */
    Pool *pool;        /* may be set, to share the work */
} Comparison;

/* Every mark starts as MARK_SAME. False if memory ran out. */
bool comparison_begin(Comparison *c, const Image *a, const Image *b);
void comparison_free(Comparison *c);
void comparison_mask(Comparison *c, Rect area);

/* Marks the pixels that are not masked. `fine` may hold the low bytes of two 16-bit pictures. */
void comparison_run(Comparison *c, const Image *a, const Image *b, const Image *const fine[2],
                    const CompareRules *rules);

/* After that, makes one more pixel different. False if it is masked. */
bool comparison_add(Comparison *c, int x, int y);

bool comparison_passes(const Comparison *c, const CompareRules *rules);

/* Appends a PNG of picture `a`, faded, with different pixels red, anti-aliased ones yellow and
 * masks blue. */
void comparison_write_picture(const Comparison *c, const Image *a, Buffer *out);

/* Grows a box, which starts zeroed, to hold the pixel. */
static inline void rect_add(Rect *box, int x, int y) {
    if (rect_is_empty(*box))
        *box = (Rect){x, y, x + 1, y + 1};
    *box = (Rect){x < box->x0 ? x : box->x0, y < box->y0 ? y : box->y0,
                  x < box->x1 ? box->x1 : x + 1, y < box->y1 ? box->y1 : y + 1};
}
