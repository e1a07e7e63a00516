/* What is said of a screenshot that differs from its shot. */
#include "api/check/verdict.h"
#include "render/image/compare/symptoms.h"
#include "render/support/integer.h"

#include <math.h>

/* Takes the pattern. */
static void add_pattern(json_t *patterns, Buffer *text, json_t *pattern, const char *words) {
    buffer_printf(text, "%s%s", json_array_size(patterns) ? ", and " : "; the picture ", words);
    json_array_append_new(patterns, pattern);
}

static json_t *patterns_json(const Symptoms *s, Buffer *text) {
    json_t *patterns = json_array();
    if (s->is_upside_down)
        add_pattern(patterns, text, json_pack("{ss}", "kind", "upside_down"), "is upside down");
    if (s->right || s->down) {
        add_pattern(patterns, text,
                    json_pack("{sss[ii]}", "kind", "shifted", "by", s->right, s->down),
                    "is shifted by a pixel ");
        buffer_printf(text, "%s%s%s", (const char *[]){"up", "", "down"}[s->down + 1],
                      s->right && s->down ? " and " : "",
                      (const char *[]){"to the left", "", "to the right"}[s->right + 1]);
    }
    if (s->swaps_red_and_blue)
        add_pattern(patterns, text, json_pack("{ss}", "kind", "red_blue_swapped"),
                    "has red and blue swapped");
    if (s->gain > 0) {
        add_pattern(patterns, text,
                    json_pack("{sssf}", "kind", "gain", "gain", round(1000 * s->gain) / 1000),
                    "has a gain of ");
        buffer_printf(text, "%.3g", s->gain);
    }
    if (s->is_of_fog)
        add_pattern(patterns, text, json_pack("{ss}", "kind", "fog"), "differs only with fog");
    return patterns;
}

void verdict_add_symptoms(const Findings *f, Buffer *text, json_t *verdict) {
    const Image *ours = f->expected->color, *theirs = f->actual->color;
    const Symptoms s = symptoms_of(&f->comparison, ours, theirs, f->expected->tags, f->unfogged);
    if (!s.largest)
        return;
    json_t *patterns = patterns_json(&s, text), *histogram = json_array();
    buffer_printf(text, "; the largest difference is %d, at %d,%d", s.largest, s.x, s.y);
    for (int n = 0; n < SYMPTOM_BINS; n++)
        json_array_append_new(histogram,
                              json_pack("{sisisI}", "from", (1 << n) / 2 + 1, "to",
                                        min_int(255, 1 << n), "pixels", (json_int_t)s.bins[n]));
    json_object_update_new(
        verdict,
        json_pack("{so s{sisisisosososi} so}", "patterns", patterns, "largest", "difference",
                  s.largest, "x", s.x, "y", s.y, "color", json_color(image_at(theirs, s.x, s.y), 3),
                  "expected", json_color(image_at(ours, s.x, s.y), 3), "depth",
                  json_integer(image_at(f->expected->depth, s.x, s.y)), "fog",
                  (int)(image_at(f->expected->tags, s.x, s.y) & 255), "histogram", histogram));
}
