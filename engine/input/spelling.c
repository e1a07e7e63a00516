#include "engine/input/spelling.h"

#include "render/support/memory.h"

#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <utf8proc.h>

/* Windows writes text in one set of code pages, and a zip's names in another. */
static const char *const code_pages[] = {"CP1252", "CP437",  "CP850", "CP932",  "CP936", "CP949",
                                         "CP950",  "CP1250", "CP852", "CP1251", "CP866"};

static json_t *reading_in(const char *code_page, const char *name) {
    char text[3 * PATH_MAX], *in = (char *)name, *out = text;
    size_t left = strlen(name), room = sizeof text;
    iconv_t converter = iconv_open("UTF-8", code_page);
    if ((intptr_t)converter == -1)
        return NULL;
    const bool is_whole = iconv(converter, &in, &left, &out, &room) == 0;
    iconv_close(converter);
    return is_whole ? json_stringn(text, (size_t)(out - text)) : NULL;
}

json_t *spelling_readings(const char *name) {
    json_t *readings = json_array();
    if (json_array_append_new(readings, json_string(name)) != 0)
        for (size_t i = 0; i < COUNT_OF(code_pages); i++)
            json_array_append_new(readings, reading_in(code_pages[i], name));
    return readings;
}

json_t *spelling_keys(const char *name) {
    json_t *keys = spelling_readings(name);
    for (size_t i = 0; i < json_array_size(keys); i++) {
        json_t *key = json_array_get(keys, i);
        utf8proc_uint8_t *folded = NULL;
        if (utf8proc_map((const utf8proc_uint8_t *)json_string_value(key), 0, &folded,
                         UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD) >= 0)
            json_string_set(key, (const char *)folded);
        free(folded);
    }
    return keys;
}
