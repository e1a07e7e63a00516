#include "render/image/compare/compare.h"

#include "render/image/codecs/png.h"
#include "render/image/compare/perceptual.h"
#include "render/support/integer.h"

#include <stdlib.h>
#include <string.h>

bool comparison_begin(Comparison *c, const Image *a, const Image *b) {
    *c = (Comparison){max_int(a->width, b->width), max_int(a->height, b->height),
                      .sizes_differ = a->width != b->width || a->height != b->height};
    /* A wide picture and a tall one span far more than either has. */
    const int width = min_int(a->width, b->width), height = min_int(a->height, b->height);
    const int64_t pixels = (int64_t)a->width * a->height + (int64_t)b->width * b->height;
    if ((int64_t)c->width * c->height > 4 * pixels + (1 << 20))
        *c = (Comparison){width, height, .sizes_differ = true, .box = {0, 0, c->width, c->height},
                          .different = pixels - 2 * (int64_t)width * height};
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
    Comparison *comparison;
    int harmless_gap; /* opaque pixels whose channels are all this close count as the same */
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

static bool is_transparent_in_both(const Pair *p, int x, int y) {
    uint32_t bits = image_at(p->a, x, y) | image_at(p->b, x, y);
    if (p->fine)
        bits |= image_at(p->fine[0], x, y) | image_at(p->fine[1], x, y);
    return channel_of(bits, 3) == 0 && !p->rules->alpha_is_data;
}

static Mark judge(const Pair *p, int x, int y) {
    if (!image_has(p->a, x, y) || !image_has(p->b, x, y))
        return image_has(p->a, x, y) || image_has(p->b, x, y) ? MARK_DIFFERENT : MARK_SAME;
    if (!p->fine && image_at(p->a, x, y) == image_at(p->b, x, y))
        return MARK_SAME;
    const CompareRules *rules = p->rules;
    int gap = p->fine || rules->tolerance ? widest_gap(p, x, y) : 1;
    if (gap <= 257 * rules->tolerance)
        return MARK_SAME;
    if (!rules->perceptual)
        return is_transparent_in_both(p, x, y) ? MARK_HIDDEN : MARK_DIFFERENT;
    if (!perceptual_differs(p->a, p->b, x, y, rules->threshold))
        return MARK_SAME;
    bool is_excused = !rules->include_antialiased && (perceptual_is_antialiased(p->a, p->b, x, y) ||
                                                      perceptual_is_antialiased(p->b, p->a, x, y));
    return is_excused ? MARK_ANTIALIASED : MARK_DIFFERENT;
}

enum { SPAN = 16, BAND = 32 };

/* The usual case: 8-bit pictures of one size. What a pixel's
 * largest gap cannot settle is left to `judge`. */
static void mark_span(const Pair *p, int x, int y) {
    typedef uint8_t Channels __attribute__((vector_size(16)));
    size_t start = (size_t)y * (size_t)p->a->width + (size_t)x;
    const uint32_t *a = p->a->pixels + start, *b = p->b->pixels + start;
    uint8_t *marks = p->comparison->marks + start;
    if (memcmp(a, b, SPAN * sizeof *a) == 0)
        return;
    uint32_t excess[SPAN];
    for (int i = 0; i < SPAN; i += 4) {
        Channels first, second;
        memcpy(&first, a + i, sizeof first);
        memcpy(&second, b + i, sizeof second);
        Channels is_less = (Channels)(first < second), gap = ((first - second) ^ is_less) - is_less;
        Channels over = (Channels)(gap > (uint8_t)p->harmless_gap);
        memcpy(excess + i, &over, sizeof over);
    }
    const bool is_exact = !p->rules->perceptual;
    for (int i = 0; i < SPAN; i++) {
        bool is_settled =
            is_exact ? (a[i] | b[i]) >> 24 != 0 : !excess[i] && (a[i] & b[i]) >> 24 == 255;
        Mark mark = !is_settled ? judge(p, x + i, y) : excess[i] ? MARK_DIFFERENT : MARK_SAME;
        marks[i] = marks[i] == MARK_MASKED ? MARK_MASKED : (uint8_t)mark;
    }
}

static void mark_band(void *context, size_t band) {
    const Pair *p = context;
    Comparison *c = p->comparison;
    for (int y = (int)band * BAND; y < min_int(((int)band + 1) * BAND, c->height); y++) {
        int x = 0;
        for (; !c->sizes_differ && !p->fine && x + SPAN <= c->width; x += SPAN)
            mark_span(p, x, y);
        for (uint8_t *marks = c->marks + (ptrdiff_t)y * c->width; x < c->width; x++)
            if (marks[x] != MARK_MASKED)
                marks[x] = (uint8_t)judge(p, x, y);
    }
}

static void count_row(Comparison *c, int y) {
    const uint8_t *row = c->marks + (ptrdiff_t)y * c->width,
                  *first = memchr(row, MARK_DIFFERENT, (size_t)c->width);
    if (!first)
        return;
    const uint8_t *last = memrchr(row, MARK_DIFFERENT, (size_t)c->width);
    rect_add(&c->box, (int)(first - row), y);
    rect_add(&c->box, (int)(last - row), y);
    int count = 0;
    for (; first <= last; first++)
        count += *first == MARK_DIFFERENT;
    c->different += count;
}

static int64_t count_hidden(const Comparison *c) {
    const size_t size = (size_t)c->width * (size_t)c->height;
    int64_t count = 0;
    for (const uint8_t *at = memchr(c->marks, MARK_HIDDEN, size); at && at < c->marks + size; at++)
        count += *at == MARK_HIDDEN;
    return count;
}

void comparison_run(Comparison *c, const Image *a, const Image *b, const Image *const fine[2],
                    const CompareRules *rules) {
    int harmless_gap = max_int(rules->tolerance,
                               rules->perceptual ? perceptual_harmless_gap(rules->threshold) : 0);
    pool_run(c->pool, (size_t)(c->height + BAND - 1) / BAND, mark_band,
             &(Pair){a, b, fine, rules, c, harmless_gap});
    for (int y = 0; y < c->height; y++)
        count_row(c, y);
    c->hidden = count_hidden(c);
}

bool comparison_add(Comparison *c, int x, int y) {
    uint8_t *mark = &c->marks[(ptrdiff_t)y * c->width + x];
    if (*mark == MARK_MASKED)
        return false;
    c->different += *mark != MARK_DIFFERENT;
    *mark = MARK_DIFFERENT;
    rect_add(&c->box, x, y);
    return true;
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
