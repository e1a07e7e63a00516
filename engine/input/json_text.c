#include "engine/input/json_text.h"

/* Each of these gives the offset of what follows, or the text's size. */

static size_t skip_space(Bytes text, size_t at) {
    while (at < text.size && text.data[at] && strchr(" \t\r\n", text.data[at]))
        at++;
    return at;
}

static size_t skip_string(Bytes text, size_t at) {
    for (const uint8_t *quote;
         (quote = memchr(text.data + at + 1, '"', text.size - at - 1)) != NULL;) {
        size_t backslashes = 0;
        while (*(quote - backslashes - 1) == '\\')
            backslashes++;
        at = (size_t)(quote - text.data);
        if (backslashes % 2 == 0)
            return at + 1;
    }
    return text.size;
}

static size_t skip_value(Bytes text, size_t at) {
    for (size_t depth = 0; at < text.size;) {
        const uint8_t c = text.data[at];
        if (depth == 0 && (c == ',' || c == '}' || c == ']'))
            break;
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        at = c == '"' ? skip_string(text, at) : at + 1;
        if (depth == 0 && (c == '"' || c == '}' || c == ']'))
            break;
    }
    return at;
}

/* Where its value starts, if the string from `start` to `end` is one of the keys; or else 0. */
static size_t value_of_key(Bytes text, size_t start, size_t end, const char *keys) {
    const size_t colon = skip_space(text, end);
    if (colon == text.size || text.data[colon] != ':')
        return 0;
    for (size_t length; *keys; keys += length + (keys[length] == ' ')) {
        length = strcspn(keys, " ");
        if (end - start == length + 2 && memcmp(text.data + start + 1, keys, length) == 0)
            return skip_space(text, colon + 1);
    }
    return 0;
}

Bytes json_text_member(Bytes object, const char *key) {
    for (size_t at = 0, depth = 0; at < object.size;) {
        const uint8_t c = object.data[at];
        const size_t end = c == '"' ? skip_string(object, at) : at + 1;
        const size_t value = c == '"' && depth == 1 ? value_of_key(object, at, end, key) : 0;
        if (value)
            return (Bytes){object.data + value, skip_value(object, value) - value};
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        at = end;
    }
    return (Bytes){0};
}

size_t json_text_next_value(Bytes text, size_t at, const char *keys) {
    for (const uint8_t *quote;
         at < text.size && (quote = memchr(text.data + at, '"', text.size - at));) {
        const size_t start = (size_t)(quote - text.data);
        at = skip_string(text, start);
        const size_t value = value_of_key(text, start, at, keys);
        if (value)
            return value;
    }
    return 0;
}

void json_text_blank(uint8_t *text, size_t size, const char *key) {
    const Bytes whole = {text, size};
    for (size_t at = 0, value; (value = json_text_next_value(whole, at, key));) {
        at = skip_value(whole, value);
        for (size_t i = value; i < at; i++)
            text[i] = i == value ? '0' : text[i] == '\n' ? '\n' : ' ';
    }
}

Bytes json_text_after_comments(Bytes text) {
    for (;;) {
        const size_t start = skip_space(text, 0);
        text = (Bytes){text.data + start, text.size - start};
        const char *closing = bytes_start_with(text, "/*")                                  ? "*/"
                              : bytes_start_with(text, "//") || bytes_start_with(text, "#") ? "\n"
                                                                                            : NULL;
        const uint8_t *end =
            closing ? memmem(text.data, text.size, closing, strlen(closing)) : NULL;
        if (!end)
            return text;
        end += strlen(closing);
        text = (Bytes){end, text.size - (size_t)(end - text.data)};
    }
}
