/* Growing arrays, byte buffers and arenas. None is shared between threads, and none aborts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growing array. Zeroed is empty; free `items` when done. */
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }

/* An empty one may have no items to add to. */
#define ARRAY_END(array) ((array).count ? (array).items + (array).count : (array).items)

/* Makes room for `extra` more items; false if memory ran out. */
#define ARRAY_RESERVE(array, extra)                                                                \
    ((array).count + (extra) <= (array).capacity ||                                                \
     array_grow(&(array).items, &(array).capacity, (array).count + (extra),                        \
                sizeof(__typeof__(*(array).items))))

/* Appends one item; false if memory ran out. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, 1) ? ((array).items[(array).count++] = __VA_ARGS__, true) : false)

/* Appends all of another array; false if memory ran out. */
#define ARRAY_APPEND(array, more)                                                                  \
    ((more).count == 0 ||                                                                          \
     (ARRAY_RESERVE(array, (more).count) &&                                                        \
      (memcpy((array).items + (array).count, (more).items, (more).count * sizeof *(more).items),   \
       (array).count += (more).count)))

/* Hands one array's items to another, whose own have been freed. */
#define ARRAY_MOVE(to, from)                                                                       \
    ((to).items = (from).items, (to).count = (from).count, (to).capacity = (from).capacity,        \
     (from).items = NULL, (from).count = (from).capacity = 0)

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

/* As malloc, for what will be filled. A large block asks for huge pages, which are far quicker both
 * to touch for the first time and to jump about in. */
void *allocate_large(size_t size);

/* What a process has resident, besides files; 0 if that cannot be read. */
size_t process_memory(int process);

/* Bytes that someone else owns. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline Bytes text_bytes(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool bytes_contain(Bytes bytes, const char *text) {
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text)) != NULL;
}

static inline bool bytes_start_with(Bytes bytes, const char *start) {
    return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

static inline bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Bytes being put together. After an append fails, `failed` stays set and later ones do nothing,
 * so a writer checks once at the end. A zero byte follows the content. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} Buffer;

/* Adds `size` bytes for the caller to fill; NULL on failure. */
uint8_t *buffer_extend(Buffer *buffer, size_t size);
void buffer_append(Buffer *buffer, const void *data, size_t size);
__attribute__((format(printf, 2, 3))) void buffer_printf(Buffer *buffer, const char *format, ...);
void buffer_free(Buffer *buffer);

static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->data, buffer->size};
}

/* Allocations that are freed together. Zeroed is empty. */
typedef struct {
    struct ArenaBlock *blocks;
    size_t size;
} Arena;

/* Zeroed memory for `count` items; NULL if memory ran out. */
void *arena_alloc(Arena *arena, size_t count, size_t item_size);
char *arena_string(Arena *arena, const char *text);
void arena_free(Arena *arena);
