#include "clients/cli/command.h"
#include "clients/cli/lfs.h"
#include "clients/cli/terminal.h"
#include "engine/input/disk.h"
#include "render/image/codecs/png.h"
#include "render/image/compare/compare.h"
#include "render/support/pool.h"

#include <stdlib.h>

typedef struct {
    Buffer file;
    Image *image, *fine;
    Error error;
} Side;

/* Decoding is most of the work, so the two files are decoded at once. */
static void decode_side(void *context, size_t index) {
    Side *sides = context, *side = &sides[index];
    Bytes file = buffer_bytes(&side->file);
    if (png_is_file(file))
        side->image = png_decode(file, &side->error);
    else if (lfs_check_fetched(file, "it", &side->error))
        error_set(&side->error, ERROR_INVALID, "not a PNG");
    if (side->image && png_is_deep(file) && png_is_deep(buffer_bytes(&sides[!index].file)) &&
        !(side->fine = png_decode_low_bytes(file, &side->error))) {
        image_release(side->image);
        side->image = NULL;
    }
}

static bool load(const Invocation *call, Side sides[2], Pool *pool) {
    bool ok = true;
    for (int i = 0; ok && i < 2; i++)
        if (!(ok = disk_read(call->words[i], &sides[i].file, call->error)))
            error_prefix(call->error, "%s", call->words[i]);
    pool_run(pool, ok ? 2 : 0, decode_side, sides);
    for (int i = 0; ok && i < 2; i++)
        ok = sides[i].image ||
             FAIL(call->error, ERROR_INVALID, "%s: %.1000s", call->words[i], sides[i].error.text);
    return ok;
}

static bool read_rules(const Invocation *call, CompareRules *rules) {
    int max_pixels = 0;
    *rules = (CompareRules){.perceptual = flag(call, "threshold"),
                            .include_antialiased = flag(call, "include-aa")};
    bool ok = flag_number(call, "threshold", 0, 1, &rules->threshold) &&
              flag_whole(call, "tolerance", 0, 255, &rules->tolerance) &&
              flag_whole(call, "max-pixels", 0, INT32_MAX, &max_pixels) &&
              flag_number(call, "max-share", 0, 1, &rules->max_share);
    rules->max_pixels = max_pixels;
    return ok;
}

static bool apply_masks(const Invocation *call, Comparison *comparison) {
    json_t *masks = json_object_get(call->flags, "mask");
    for (size_t i = 0; i < json_array_size(masks); i++) {
        const char *text = json_string_value(json_array_get(masks, i));
        int box[4];
        for (int k = 0; k < 4; k++) {
            char *end;
            double value = strtod(text, &end);
            if (end == text || !(value >= 0 && value <= IMAGE_MAX_SIDE) ||
                *end != (k < 3 ? ',' : 0))
                return FAIL(call->error, ERROR_INVALID, "--mask: expected X,Y,WIDTH,HEIGHT");
            box[k] = (int)value;
            text = end + 1;
        }
        comparison_mask(comparison, (Rect){box[0], box[1], box[0] + box[2], box[1] + box[3]});
    }
    return true;
}

static bool write_picture(const Invocation *call, const Comparison *comparison,
                          const Image *first) {
    Buffer png = {0};
    comparison_write_picture(comparison, first, &png);
    bool ok = png.failed ? error_no_memory(call->error)
                         : disk_write(flag(call, "output"), buffer_bytes(&png), call->error);
    buffer_free(&png);
    return ok;
}

static void print_result(const Invocation *call, const Comparison *c, const Image *a,
                         const Image *b, bool passes) {
    long long total = (long long)c->width * c->height, different = c->different;
    Rect box = c->box;
    if (flag(call, "json")) {
        terminal_json(json_pack(
            "{sIsIsbs[[ii][ii]]so?so*}", "different", different, "total", total, "passed", passes,
            "sizes", a->width, a->height, b->width, b->height, "box",
            different ? json_pack("[iiii]", box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0)
                      : NULL,
            "hidden", c->hidden ? json_integer(c->hidden) : NULL));
        return;
    }
    if (c->sizes_differ)
        terminal_line(INK_PLAIN, NULL, "the sizes differ: %d x %d and %d x %d", a->width, a->height,
                      b->width, b->height);
    if (c->hidden)
        terminal_line(INK_PLAIN, NULL, "not counted: %lld whose colours differ under an alpha of 0",
                      (long long)c->hidden);
    if (different)
        terminal_line(passes ? INK_GREEN : INK_RED, passes ? "passed" : "changed",
                      "%lld of %lld pixels, within %d x %d at (%d, %d)", different, total,
                      box.x1 - box.x0, box.y1 - box.y0, box.x0, box.y0);
    else
        terminal_line(passes ? INK_GREEN : INK_RED, passes ? "passed" : "changed",
                      "0 of %lld pixels", total);
}

Outcome command_diff(const Invocation *call) {
    Side sides[2] = {0};
    CompareRules rules;
    Comparison comparison = {0};
    bool passes = false;
    Pool *pool = pool_create(2);
    bool ok = read_rules(call, &rules) && load(call, sides, pool) &&
              (comparison_begin(&comparison, sides[0].image, sides[1].image) ||
               error_no_memory(call->error)) &&
              apply_masks(call, &comparison);
    if (ok) {
        const Image *const fine[2] = {sides[0].fine, sides[1].fine};
        /* Of the files that refshot signs, only buffer files have a fourth channel. */
        rules.alpha_is_data = png_comment(buffer_bytes(&sides[0].file)).size ||
                              png_comment(buffer_bytes(&sides[1].file)).size;
        comparison.pool = pool;
        comparison_run(&comparison, sides[0].image, sides[1].image, fine[0] ? fine : NULL, &rules);
        passes = comparison_passes(&comparison, &rules);
        ok = !flag(call, "output") || write_picture(call, &comparison, sides[0].image);
    }
    if (ok)
        print_result(call, &comparison, sides[0].image, sides[1].image, passes);
    comparison_free(&comparison);
    pool_destroy(pool);
    for (int i = 0; i < 2; i++) {
        buffer_free(&sides[i].file);
        image_release(sides[i].image);
        image_release(sides[i].fine);
    }
    return !ok ? OUTCOME_FAILED : passes ? OUTCOME_SAME : OUTCOME_DIFFERENT;
}
