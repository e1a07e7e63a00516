#include "server/allocator.h"

#include "render/support/budget.h"
#include "render/support/memory.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* The allocator beneath. A sanitizer calls these before it can check any code. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define BENEATH(name) __asm__("__interceptor_" #name)
#else
#define BENEATH(name) __asm__("__libc_" #name)
#endif
#define EARLY __attribute__((no_sanitize("address", "thread")))

void *next_malloc(size_t size) BENEATH(malloc);
void *next_calloc(size_t count, size_t size) BENEATH(calloc);
void *next_realloc(void *block, size_t size) BENEATH(realloc);
void *next_memalign(size_t alignment, size_t size) BENEATH(memalign);
void next_free(void *block) BENEATH(free);

#ifdef __SANITIZE_ADDRESS__
/* LeakSanitizer excuses the dynamic loader's blocks by their caller, which is now this file. */
const char *loader_suppressions(void) __asm__("__lsan_default_suppressions");
const char *loader_suppressions(void) {
    return "leak:ld-linux\n";
}
#endif

/* Anything smaller is only counted, so that it never fails for the budget. */
enum { WORTH_ASKING = 64 << 10 };

static bool is_on;

EARLY static size_t cost_of(void *block) {
    return is_on && block ? malloc_usable_size(block) + sizeof(size_t) : 0;
}

/* Adds what it has charged to `paid`. */
EARLY static bool ask(size_t size, size_t *paid) {
    if (!is_on || size < WORTH_ASKING)
        return true;
    *paid += size;
    if (budget_take(size))
        return true;
    errno = ENOMEM;
    return false;
}

EARLY static void *settle(void *block, size_t paid) {
    if (is_on)
        budget_count((ptrdiff_t)(cost_of(block) - paid));
    return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
EARLY void *malloc(size_t size) {
    size_t paid = 0;
    return ask(size, &paid) ? settle(next_malloc(size), paid) : NULL;
}

EARLY void *calloc(size_t count, size_t size) {
    size_t paid = 0, bytes;
    return ask(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes, &paid)
               ? settle(next_calloc(count, size), paid)
               : NULL;
}

EARLY void *realloc(void *block, size_t size) {
    const size_t before = cost_of(block);
    size_t paid = before;
    if (!ask(size > before ? size - before : 0, &paid))
        return NULL;
    void *moved = next_realloc(block, size);
    return settle(moved, moved || !size ? paid : paid - before);
}

EARLY void *memalign(size_t alignment, size_t size) {
    size_t paid = 0;
    return ask(size, &paid) ? settle(next_memalign(alignment, size), paid) : NULL;
}

EARLY void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

EARLY int posix_memalign(void **block, size_t alignment, size_t size) {
    void *made = memalign(alignment, size);
    if (made)
        *block = made;
    return made ? 0 : ENOMEM;
}

EARLY void free(void *block) {
    settle(NULL, cost_of(block));
    next_free(block);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void allocator_start(size_t budget) {
    /* A heap for each thread would reserve most of a gigabyte, and each would keep its own peak. */
    mallopt(M_ARENA_MAX, 1);
    /* A request's buffers stay in the heap for the next: fresh pages cost as much as encoding. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    budget_set_limit(budget);
    is_on = true;
}

void allocator_trim(bool is_idle) {
    enum { WHEN_IDLE = 32 << 20 };
    static ptrdiff_t lasting; /* what the last trim could not give back */
    const ptrdiff_t margin = is_idle ? WHEN_IDLE : (ptrdiff_t)budget_limit() / 16,
                    counted = (ptrdiff_t)(budget_use().total - budget_elsewhere),
                    spare = (ptrdiff_t)process_memory(getpid()) - counted;
    if (spare > lasting + margin) {
        malloc_trim(0);
        lasting = (ptrdiff_t)process_memory(getpid()) - counted;
    }
    lasting = lasting > spare ? spare : lasting;
    lasting = lasting < 0 ? 0 : lasting;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Of the cgroup at that path, and of those above it. */
static size_t limit_of_cgroup(const char *root, char *path, const char *file) {
    size_t limit = SIZE_MAX;
    for (char *slash = path + strlen(path); slash; slash = strrchr(path, '/')) {
        char name[PATH_MAX], text[32] = "";
        *slash = 0;
        snprintf(name, sizeof name, "%s%s/%s", root, path, file);
        FILE *stream = fopen(name, "re");
        if (stream && fgets(text, sizeof text, stream) && strtoull(text, NULL, 10))
            limit = least(limit, strtoull(text, NULL, 10));
        if (stream)
            fclose(stream);
    }
    return limit;
}

size_t allocator_default_budget(void) {
    struct rlimit space;
    getrlimit(RLIMIT_AS, &space);
    size_t limit = SIZE_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX / 2]; groups && fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = 0;
        if (bytes_start_with(text_bytes(line), "0::"))
            limit = least(limit, limit_of_cgroup("/sys/fs/cgroup", line + 3, "memory.max"));
        else if (strstr(line, ":memory:"))
            limit = least(limit, limit_of_cgroup("/sys/fs/cgroup/memory",
                                                 strstr(line, ":memory:") + strlen(":memory:"),
                                                 "memory.limit_in_bytes"));
    }
    if (groups)
        fclose(groups);
    const size_t machine = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return least(least(machine, space.rlim_cur) / 2, limit / 4 * 3);
}
