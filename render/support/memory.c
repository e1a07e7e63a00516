#include "render/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *allocate_large(size_t size) {
    enum { HUGE_PAGE = 2 << 20 };
    void *memory;
    if (size < HUGE_PAGE)
        return malloc(size);
    if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
        return NULL;
    madvise(memory, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size) {
    size_t wanted = *capacity * 2 > needed ? *capacity * 2 : needed + 15;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = reallocarray(items, wanted, item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = wanted;
    return true;
}

uint8_t *buffer_extend(Buffer *buffer, size_t size) {
    size_t needed = buffer->size + size + 1;
    if (!buffer->failed && needed > buffer->capacity)
        buffer->failed = !array_grow(&buffer->data, &buffer->capacity, needed, 1);
    if (buffer->failed)
        return NULL;
    buffer->size += size;
    buffer->data[buffer->size] = 0;
    return buffer->data + buffer->size - size;
}

void buffer_append(Buffer *buffer, const void *data, size_t size) {
    uint8_t *room = buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, data, size);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        buffer->failed = true;
        return;
    }
    buffer_append(buffer, text, (size_t)length);
    free(text);
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

struct ArenaBlock {
    struct ArenaBlock *next;
    max_align_t content[];
};

void *arena_alloc(Arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        return NULL;
    struct ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    arena->size += sizeof *block + size;
    return block->content;
}

char *arena_string(Arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = arena_alloc(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->size = 0;
}
