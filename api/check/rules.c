#include "api/check/rules.h"

enum { MOST_MASKS = 256, FARTHEST = 1 << 20 };

CompareRules rules_read(const Field *compare, json_t *objects) {
    field_is_object(compare, "", "tolerance max_pixels max_share threshold include_aa masks");
    CompareRules rules = {.perceptual = field_has(compare, "threshold")};
    rules.tolerance = get_int(compare, "tolerance", 0, 255, 0);
    rules.max_pixels = get_int(compare, "max_pixels", 0, INT32_MAX, 0);
    rules.max_share = get_number(compare, "max_share", 0, 1, 0);
    rules.threshold = get_number(compare, "threshold", 0, 1, 0);
    rules.include_antialiased = get_flag(compare, "include_aa", false);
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
