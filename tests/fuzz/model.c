/* The importer's own parsers: glTF and GLB, OBJ and MTL, and DDS. It runs in this process, so this
 * file is its host. What follows a line of %% in the input is every file that the model names. */
#include "engine/tools/importer/importer.h"
#include "engine/tools/importer/pictures/pictures.h"
#include "tests/fuzz/fuzz.h"

#include <setjmp.h>
#include <stdlib.h>

static jmp_buf on_failure;
static Bytes other_file;

void fail_as(ErrorCode code, const char *format, ...) {
    (void)code, (void)format;
    longjmp(on_failure, 1);
}

void warn(const char *format, ...) {
    (void)format;
}

void leave_out(const char *format, ...) {
    (void)format;
}

Found ask_for(Sought sought, const char *from, const char *name) {
    (void)sought, (void)from;
    return other_file.size ? (Found){name, .content = other_file} : (Found){.reason = name};
}

/* The importer leaves its memory to its exit. So the linker sends its allocations here, and what is
 * left of them is freed after each input. */
enum { SLOTS = 1 << 16, MOST_BYTES = 64 << 20 };
static void *held[SLOTS];
static size_t held_count;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_realloc(void *memory, size_t size);
void *__wrap_realloc(void *memory, size_t size), *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_reallocarray(void *memory, size_t count, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

static void forget(const void *memory) {
    for (size_t i = held_count; memory && i-- > 0;) {
        if (held[i] == memory) {
            held[i] = held[--held_count];
            return;
        }
    }
}

void *__wrap_realloc(void *memory, size_t size) {
    if (size > MOST_BYTES || held_count == SLOTS)
        return NULL;
    forget(memory);
    return held[held_count++] = __real_realloc(memory, size);
}

void *__wrap_reallocarray(void *memory, size_t count, size_t size) {
    return size && count > MOST_BYTES / size ? NULL : __wrap_realloc(memory, count * size);
}

void *__wrap_malloc(size_t size) {
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size) {
    void *memory = size && count > MOST_BYTES / size ? NULL : __wrap_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void __wrap_free(void *memory) {
    forget(memory);
    __real_free(memory);
}

static void free_all(void) {
    while (held_count)
        __real_free(held[--held_count]);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void import(Bytes content) {
    const FileType type = file_type_of(content);
    Builder b = builder_begin();
    if (type == FILE_DDS)
        decode_picture(content);
    else if (type == FILE_GLTF || type == FILE_GLB)
        import_gltf(&b, content, false);
    else if (type == FILE_OBJ)
        import_obj(&b, content, false);
    model_is_valid(&b.model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *mark = memmem(data, size, "\n%%\n", 4);
    other_file = mark ? (Bytes){mark + 4, size - (size_t)(mark + 4 - data)} : (Bytes){0};
    held_count = 0;
    if (setjmp(on_failure) == 0)
        import((Bytes){data, mark ? (size_t)(mark - data) : size});
    free_all();
    return 0;
}
