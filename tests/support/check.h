/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* Defines a test that has no use for cmocka's state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Fails with the text of the Error in scope. */
#define assert_no_error(call)                                                                      \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", error.text);                                                            \
    } while (0)

/* A number from the environment, such as SEED or LISTS. */
static inline uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}
