#include "engine/input/hex.h"

#include "engine/input/find.h"
#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789abcdefABCDEF"
#define SEPARATORS " \t\r\n,"

static size_t prefix_of(const char *text) {
    return text[0] == '$' ? 1 : text[0] == '0' && (text[1] == 'x' || text[1] == 'X') ? 2 : 0;
}

/* -1 if it is not one number of at most 28 bits. */
static long parse_number(const char *text) {
    text += strspn(text, " ");
    text += prefix_of(text);
    size_t digits = strspn(text, DIGITS);
    if (digits == 0 || digits - strspn(text, "0") > 7 || text[digits + strspn(text + digits, " ")])
        return -1;
    return strtol(text, NULL, 16);
}

int get_hex(const Field *parent, const char *key, int low, int high, int otherwise) {
    const json_t *json = field_at(parent, key).json;
    if (!json || !field_ok(parent))
        return otherwise;
    const char *text = json_string_value(json);
    double value = text                   ? (double)parse_number(text)
                   : json_is_number(json) ? json_number_value(json)
                                          : -1;
    if (value >= low && value <= high && value == (int)value)
        return (int)value;
    char found[64] = "";
    if (json_dumpb(json, found, sizeof found - 1, JSON_ENCODE_ANY) >= sizeof found)
        found[0] = 0;
    field_fail(parent, key,
               "expected a whole number from %d to %d, or hexadecimal text from 0x%X to 0x%X%s%s",
               low, high, low, high, found[0] ? ", not " : "", found);
    return otherwise;
}

const File *get_file(const Field *field, Whereabouts where) {
    const char *name = get_string(field, NULL, NULL);
    Error error;
    const File *file = name ? find_file(where.files, where.path, name, &error) : NULL;
    if (name && !file)
        field_fail_with(field, NULL, &error);
    return file;
}

static void append_number(Buffer *out, long value, int unit) {
    buffer_append(out, (uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8)}, (size_t)unit);
}

/* Bytes may run together. Words may not, and need a prefix to be short: "92 6C" could be a word. */
static void parse_run(const Field *field, const char *start, int unit, Buffer *out) {
    const size_t width = 2 * (size_t)unit;
    for (const char *at = start; *(at += strspn(at, SEPARATORS));) {
        size_t length = strcspn(at, SEPARATORS), prefix = prefix_of(at), digits = length - prefix;
        bool is_one = digits == width || (prefix && digits > 0 && digits < width);
        if (strspn(at + prefix, DIGITS) != digits ||
            !(is_one || (unit == 1 && digits > 0 && digits % 2 == 0))) {
            field_fail(field, NULL, "expected %s, not \"%.*s\" at character %td",
                       unit == 1 ? "bytes of two hexadecimal digits"
                                 : "words of four hexadecimal digits",
                       (int)(length < 20 ? length : 20), at, at - start + 1);
            return;
        }
        for (size_t i = 0; i < digits; i += width) {
            char number[5];
            snprintf(number, sizeof number, "%.*s", (int)(is_one ? digits : width),
                     at + prefix + i);
            append_number(out, strtol(number, NULL, 16), unit);
        }
        at += length;
    }
}

/* A stream has FF bytes, and a pool of any use has zeros or high bytes. */
static bool is_text(Bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] > '~' ||
            (bytes.data[i] < ' ' && (!bytes.data[i] || !strchr("\t\r\n", bytes.data[i]))))
            return false;
    return true;
}

static bool is_utf16(Bytes bytes) {
    bool is_wide = bytes_start_with(bytes, "\xff\xfe") && bytes.size % 2 == 0 && bytes.size > 2;
    for (size_t i = 2; is_wide && i < bytes.size; i += 2)
        is_wide = bytes.data[i + 1] == 0 && is_text((Bytes){bytes.data + i, 1});
    return is_wide;
}

static void read_file(const Field *field, const File *file, int unit, Buffer *out) {
    Bytes content = buffer_bytes(&file->content), text = without_bom(content);
    if (is_text(text))
        parse_run(field, (const char *)text.data, unit, out);
    else if (is_utf16(content))
        field_fail(field, NULL, "the file is UTF-16 text; save it as UTF-8");
    else if (content.size % (size_t)unit)
        field_fail(field, NULL, "the file's %zu bytes are not a whole number of words",
                   content.size);
    else
        buffer_append(out, content.data, content.size);
}

void get_hex_run(const Field *field, int unit, Whereabouts where, Buffer *out) {
    const char *text = json_string_value(field->json);
    if (!text) {
        for (size_t i = 0, count = field_length(field, 0, SIZE_MAX); i < count; i++) {
            Field item = field_item(field, i);
            append_number(out, get_hex(&item, NULL, 0, (1 << 8 * unit) - 1, 0), unit);
        }
    } else if (strchr(text, '.') || is_data_uri(text)) {
        const File *file = get_file(field, where);
        if (file)
            read_file(field, file, unit, out);
    } else {
        parse_run(field, text, unit, out);
    }
    field_allocated(field, !out->failed);
}
