#include "engine/gs/memory/layout_json.h"

Layout layout_read(const Field *object, uint32_t least_bits) {
    field_is_object(object, "fbw", NULL);
    if (field_has(object, "fbp") && field_has(object, "bp"))
        field_fail(object, "bp", "give either this, or fbp");
    int base = get_int(object, "bp", 0, MEMORY_PAGES * PAGE_BLOCKS - 1,
                       PAGE_BLOCKS * get_int(object, "fbp", 0, MEMORY_PAGES - 1, 0));
    uint32_t psm = (uint32_t)get_int(object, "psm", 0, 63, PSM_CT32);
    Layout layout = layout_of(psm, (uint32_t)base, (uint32_t)get_int(object, "fbw", 0, 63, 0));
    if (layout.psm != psm || layout.bits < least_bits)
        field_fail(object, "psm", "expected 0, 1, 2, 10, %s48, 49, 50 or 58",
                   least_bits < 16 ? "19, 20, 27, 36, 44, " : "");
    return layout;
}

json_t *layout_json(Layout layout) {
    bool in_pages = layout.base % PAGE_BLOCKS == 0;
    return json_pack("{sisisi}", in_pages ? "fbp" : "bp",
                     (int)(in_pages ? layout.base / PAGE_BLOCKS : layout.base), "fbw",
                     (int)layout.width, "psm", (int)layout.psm);
}
