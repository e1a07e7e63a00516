#include "render/compare/compare.h"

#include "render/codecs/png.h"
#include "render/compare/perceptual.h"
#include "render/support/integer.h"

#include <stdlib.h>
#include <string.h>

bool comparison_begin(Comparison *c, const Image *a, const Image *b) {
    *c = (Comparison){max_int(a->width, b->width), max_int(a->height, b->height),
                      .sizes_differ = a->width != b->width || a->height != b->height};
    c->marks = calloc((size_t)c->width, (size_t)c->height);
    return c->marks != NULL;
}

void comparison_free(Comparison *c) {
    free(c->marks);
}

void comparison_mask(Comparison *c, Rect area) {
    area = rect_intersect(area, (Rect){0, 0, c->width, c->height});
    for (ptrdiff_t y = area.y0; y < area.y1 && area.x0 < area.x1; y++)
        memset(c->marks + y * c->width + area.x0, MARK_MASKED, (size_t)(area.x1 - area.x0));
}

typedef struct {
    const Image *a, *b;
    const Image *const *fine;
    const CompareRules *rules;
} Pair;

/* The largest difference of any channel, where 257 is one 8-bit level. */
static int widest_gap(const Pair *p, int x, int y) {
    int widest = 0;
    for (int c = 0; c < 4; c++) {
        int gap = channel_of(image_at(p->a, x, y), c) - channel_of(image_at(p->b, x, y), c);
        int low = p->fine ? channel_of(image_at(p->fine[0], x, y), c) -
                                channel_of(image_at(p->fine[1], x, y), c)
                          : gap;
        widest = max_int(widest, abs(256 * gap + low));
    }
    return widest;
}

static Mark judge(const Pair *p, int x, int y) {
    if (!image_has(p->a, x, y) || !image_has(p->b, x, y))
        return MARK_DIFFERENT;
    if (!p->fine && image_at(p->a, x, y) == image_at(p->b, x, y))
        return MARK_SAME;
    const CompareRules *rules = p->rules;
    int gap = p->fine || rules->tolerance ? widest_gap(p, x, y) : 1;
    if (gap <= 257 * rules->tolerance)
        return gap ? MARK_TOLERATED : MARK_SAME;
    if (!rules->perceptual)
        return MARK_DIFFERENT;
    if (!perceptual_differs(p->a, p->b, x, y, rules->threshold))
        return MARK_TOLERATED;
    bool is_excused = !rules->include_antialiased && (perceptual_is_antialiased(p->a, p->b, x, y) ||
                                                      perceptual_is_antialiased(p->b, p->a, x, y));
    return is_excused ? MARK_ANTIALIASED : MARK_DIFFERENT;
}

void comparison_run(Comparison *c, const Image *a, const Image *b, const Image *const fine[2],
                    const CompareRules *rules) {
    enum { STRETCH = 32 }; /* pixels that are skipped together when they are equal */
    const Pair pair = {a, b, fine, rules};
    for (int y = 0; y < c->height; y++) {
        size_t row = (size_t)y * (size_t)c->width;
        for (int start = 0; start < c->width; start += STRETCH) {
            int end = min_int(start + STRETCH, c->width);
            if (!c->sizes_differ && !fine &&
                memcmp(a->pixels + row + start, b->pixels + row + start,
                       4 * (size_t)(end - start)) == 0)
                continue;
            for (int x = start; x < end; x++) {
                uint8_t *mark = &c->marks[row + (size_t)x];
                if (*mark != MARK_MASKED &&
                    (*mark = (uint8_t)judge(&pair, x, y)) == MARK_DIFFERENT) {
                    c->different++;
                    rect_add(&c->box, x, y);
                }
            }
        }
    }
}

bool comparison_passes(const Comparison *c, const CompareRules *rules) {
    return !c->sizes_differ &&
           (c->different <= rules->max_pixels ||
            (double)c->different / ((double)c->width * c->height) <= rules->max_share);
}

void comparison_write_picture(const Comparison *c, const Image *a, Buffer *out) {
    Image *picture = image_create(c->width, c->height, 1);
    for (int y = 0; picture && y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            uint32_t word = image_has(a, x, y) ? image_at(a, x, y) : 0;
            int luma =
                (77 * channel_of(word, 0) + 150 * channel_of(word, 1) + 29 * channel_of(word, 2)) >>
                8;
            int grey = 255 - (255 - luma) * channel_of(word, 3) / 1024;
            Mark mark = c->marks[(ptrdiff_t)y * c->width + x];
            picture->pixels[(ptrdiff_t)y * c->width + x] =
                mark == MARK_DIFFERENT     ? rgba(255, 0, 0, 255)
                : mark == MARK_ANTIALIASED ? rgba(255, 255, 0, 255)
                : mark == MARK_MASKED      ? rgba(grey - 70, grey - 30, 255, 255)
                                           : rgba(grey, grey, grey, 255);
        }
    }
    out->failed |= !picture;
    if (picture)
        png_encode(out, &(PngHeader){PNG_RGB, c->width, c->height}, picture->pixels);
    image_release(picture);
}
