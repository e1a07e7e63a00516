#include "engine/tools/importer/obj/text.h"

#include "engine/tools/importer/importer.h"

#include <stdlib.h>
#include <strings.h>

static Bytes trimmed(const uint8_t *start, const uint8_t *end) {
    while (start < end && *start <= ' ')
        start++;
    while (start < end && end[-1] <= ' ')
        end--;
    return (Bytes){start, (size_t)(end - start)};
}

/* Lines end in LF, CRLF or CR. */
static Bytes take_one_line(Lines *lines) {
    const uint8_t *start = lines->rest.data, *end = start + lines->rest.size, *at = start;
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    const Bytes line = trimmed(start, at);
    at += (at < end) + (end - at >= 2 && at[0] == '\r' && at[1] == '\n');
    lines->rest = (Bytes){at, (size_t)(end - at)};
    lines->next_number++;
    return line;
}

/* Only a line of numbers goes on: a comment or a name may end in a folder, or in Shift JIS. */
static bool is_continued(Bytes line, uint8_t first) {
    return line.size && line.data[line.size - 1] == '\\' && (first == 'f' || first == 'v');
}

bool take_line(Lines *lines, Bytes *line) {
    for (*line = (Bytes){0}; !line->size && lines->rest.size;)
        *line = take_one_line(lines);
    lines->number = lines->next_number;
    if (!line->size || !is_continued(*line, line->data[0]))
        return line->size > 0;
    const uint8_t first = line->data[0];
    lines->joined.size = 0;
    for (; is_continued(*line, first); *line = take_one_line(lines)) {
        buffer_append(&lines->joined, line->data, line->size - 1);
        buffer_append(&lines->joined, " ", 1);
    }
    buffer_append(&lines->joined, line->data, line->size);
    need_memory(!lines->joined.failed);
    *line = buffer_bytes(&lines->joined);
    return true;
}

Bytes take_word(Bytes *line) {
    Bytes word = {line->data, 0};
    while (word.size < line->size && line->data[word.size] > ' ')
        word.size++;
    if (line->size)
        *line = trimmed(line->data + word.size, line->data + line->size);
    return word;
}

/* A whole number below 2^53 and a power of ten up to 10^22 are both exact, so their quotient is
 * what strtod gives, in a fifth of the time. */
static bool read_plain_decimal(Bytes word, double *value) {
    const bool is_negative = word.data[0] == '-';
    uint64_t whole = 0, unit = 0;
    if (word.size > 16 || word.size <= 1U + is_negative)
        return false;
    for (size_t i = is_negative; i < word.size; i++) {
        const unsigned digit = word.data[i] - (unsigned)'0';
        if (digit > 9 && (word.data[i] != '.' || unit))
            return false;
        whole = digit > 9 ? whole : 10 * whole + digit;
        unit = digit > 9 ? 1 : 10 * unit;
    }
    *value = (is_negative ? -(double)whole : (double)whole) / (double)(unit ? unit : 1);
    return unit > 0;
}

static bool read_number(Bytes word, double *value) {
    char text[400], *end;
    if (word.size == 0 || word.size >= sizeof text)
        return false;
    if (read_plain_decimal(word, value))
        return true;
    word.size -= word.data[word.size - 1] == ',';
    for (size_t i = 0; i < word.size; i++)
        text[i] = (char)(word.data[i] == ',' ? '.' : word.data[i]);
    text[word.size] = 0;
    *value = strtod(text, &end);
    if (end > text && end[0] == '#' && end[-1] == '.')
        *value = NAN;
    return end > text && (!*end || *end == '#');
}

size_t take_numbers(Bytes *line, size_t most, float *out) {
    size_t count = 0;
    double value;
    for (Bytes rest = *line; count < most && read_number(take_word(&rest), &value); *line = rest)
        out[count++] = (float)value;
    return count;
}

bool word_is(Bytes word, const char *text) {
    return word.size == strlen(text) && strncasecmp((const char *)word.data, text, word.size) == 0;
}

Bytes unquoted(Bytes name) {
    const bool is_quoted = name.size >= 2 && name.data[0] == '"' && name.data[name.size - 1] == '"';
    return is_quoted ? (Bytes){name.data + 1, name.size - 2} : name;
}
