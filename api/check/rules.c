#include "api/check/rules.h"

#include <stdlib.h>

enum { MOST_MASKS = 256, FARTHEST = 1 << 20 };

const char *const guard_names[] = {"depth", "fog", "alpha"};

Rules rules_read(const Field *compare, json_t *objects) {
    field_is_object(
        compare, "",
        "tolerance max_pixels max_share threshold include_aa masks scale depth fog alpha");
    Rules rules = {{.perceptual = field_has(compare, "threshold")}};
    rules.color.tolerance = get_int(compare, "tolerance", 0, 255, 0);
    rules.color.max_pixels = get_int(compare, "max_pixels", 0, INT32_MAX, 0);
    rules.color.max_share = get_number(compare, "max_share", 0, 1, 0);
    rules.color.threshold = get_number(compare, "threshold", 0, 1, 0);
    rules.color.include_antialiased = get_flag(compare, "include_aa", false);
    rules.color.alpha_is_data = get_flag(compare, "alpha", false);
    rules.scales = get_choice(compare, "scale", (const char *const[]){"auto", NULL}, -1) == 0;
    rules.allowed[GUARD_DEPTH] = get_whole(compare, "depth", 0, UINT32_MAX, 0);
    rules.allowed[GUARD_FOG] = get_whole(compare, "fog", 0, 255, 0);
    rules.allowed[GUARD_ALPHA] = rules.color.tolerance;
    rules.guarded = field_has(compare, "depth") << GUARD_DEPTH |
                    field_has(compare, "fog") << GUARD_FOG |
                    rules.color.alpha_is_data << GUARD_ALPHA;
    Field masks = field_at(compare, "masks");
    for (size_t i = 0, count = field_length(&masks, 0, MOST_MASKS); i < count; i++) {
        Field mask = field_item(&masks, i);
        const char *name = json_string_value(mask.json);
        if (!name)
            get_ints(&mask, NULL, 4, 0, FARTHEST, (int[4]){0});
        else if (objects && !json_object_get(objects, name))
            field_fail_unknown(&mask, NULL, "object", name, objects);
    }
    return rules;
}

void rules_mask(const json_t *compare, const Snapshot *a, const Snapshot *b,
                Comparison *comparison) {
    json_t *masks = json_object_get(compare, "masks");
    for (size_t i = 0; i < json_array_size(masks); i++) {
        json_t *mask = json_array_get(masks, i);
        int box[4];
        for (size_t k = 0; k < 4; k++)
            box[k] = (int)json_number_value(json_array_get(mask, k));
        comparison_mask(comparison, (Rect){box[0], box[1], box[0] + box[2], box[1] + box[3]});
        for (int side = 0; json_is_string(mask) && side < 2; side++)
            evidence_mask(&(side ? b : a)->evidence, json_string_value(mask), comparison);
    }
}

bool rules_guard_buffers(json_t *compare) {
    const Field field = field_root(compare, &(Reader){&(Error){0}});
    return rules_read(&field, NULL).guarded != 0;
}

static const Image *plane_of(const Snapshot *s, Guard guard) {
    return guard == GUARD_DEPTH ? s->depth : guard == GUARD_FOG ? s->tags : s->alpha;
}

/* Two of the user's own pictures have their alpha in their colour. */
void rules_guard(const Rules *rules, const Snapshot *a, const Snapshot *b, Comparison *c,
                 Breach breaches[GUARD_COUNT]) {
    for (Guard guard = 0; guard < GUARD_COUNT; guard++) {
        const Image *was = plane_of(a, guard), *is = plane_of(b, guard);
        const uint32_t mask = guard == GUARD_DEPTH ? UINT32_MAX : 255;
        Breach *breach = &breaches[guard];
        if (!(rules->guarded >> guard & 1) || !is)
            continue;
        breach->is_lacking = !was || was->width != is->width || was->height != is->height;
        for (int i = 0; !breach->is_lacking && i < is->offsets[1]; i++) {
            const int64_t gap = llabs((int64_t)(was->pixels[i] & mask) - (is->pixels[i] & mask));
            if (gap > rules->allowed[guard] && comparison_add(c, i % is->width, i / is->width))
                *breach =
                    (Breach){false, breach->pixels + 1, gap > breach->most ? gap : breach->most};
        }
    }
}
