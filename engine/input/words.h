/* Lists of names in one string, parted by spaces. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static inline bool has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return !strchr(word, ' ');
    return false;
}

/* Copies the first word out, and moves past it. False if there is none. */
static inline bool next_word(const char **list, char *word, size_t size) {
    size_t length = strcspn(*list, " ");
    snprintf(word, size, "%.*s", (int)length, *list);
    *list += length + strspn(*list + length, " ");
    return length > 0;
}
