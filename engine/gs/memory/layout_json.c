#include "engine/gs/memory/layout_json.h"

#include <stdlib.h>
#include <strings.h>

enum { PSM_NUMBERS = 64 };

const char *psm_name(uint32_t psm) {
    static const char *const names[PSM_NUMBERS] = {
        [PSM_CT32] = "PSMCT32",   [PSM_CT24] = "PSMCT24", [PSM_CT16] = "PSMCT16",
        [PSM_CT16S] = "PSMCT16S", [PSM_T8] = "PSMT8",     [PSM_T4] = "PSMT4",
        [PSM_T8H] = "PSMT8H",     [PSM_T4HL] = "PSMT4HL", [PSM_T4HH] = "PSMT4HH",
        [PSM_Z32] = "PSMZ32",     [PSM_Z24] = "PSMZ24",   [PSM_Z16] = "PSMZ16",
        [PSM_Z16S] = "PSMZ16S"};
    return psm < PSM_NUMBERS ? names[psm] : NULL;
}

int psm_from_text(const char *text) {
    char *end;
    const long number = strtol(text, &end, 0);
    for (uint32_t psm = 0; psm < PSM_NUMBERS; psm++) {
        const char *name = psm_name(psm);
        if (name && (strcasecmp(text, name) == 0 || strcasecmp(text, name + strlen("PSM")) == 0 ||
                     (end > text && !*end && number == psm)))
            return (int)psm;
    }
    return -1;
}

Layout layout_read(const Field *object, uint32_t least_bits) {
    field_is_object(object, "fbw", NULL);
    if (field_has(object, "fbp") && field_has(object, "bp"))
        field_fail(object, "bp", "give either this, or fbp");
    int base = get_int(object, "bp", 0, MEMORY_PAGES * PAGE_BLOCKS - 1,
                       PAGE_BLOCKS * get_int(object, "fbp", 0, MEMORY_PAGES - 1, 0));
    const char *name = json_string_value(field_at(object, "psm").json);
    uint32_t psm = (uint32_t)(name ? psm_from_text(name)
                                   : get_int(object, "psm", 0, PSM_NUMBERS - 1, PSM_CT32));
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

json_t *layout_named_json(const Layout *layout) {
    return json_pack("{sisiss}", "bp", (int)layout->base, "fbw", (int)layout->width, "psm",
                     psm_name(layout->psm));
}
