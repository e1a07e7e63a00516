#include "render/support/memory.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

size_t process_memory(int process) {
    char text[128] = "", *rest = text;
    snprintf(text, sizeof text, "/proc/%d/statm", process);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    const ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = 0;
    size_t pages[3]; /* in all, resident, and resident of files */
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        pages[i] = strtoull(rest, &rest, 10);
    return (pages[1] - pages[2]) * (size_t)sysconf(_SC_PAGESIZE);
}

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size) {
    /* A large block is moved without being copied, and what is spare in it counts as used. */
    enum { LARGE = 16 << 20 };
    const size_t grown = *capacity + (*capacity * item_size < LARGE ? *capacity : *capacity / 4),
                 wanted = grown > needed ? grown : needed + 15;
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
