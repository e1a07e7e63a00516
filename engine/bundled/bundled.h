/* The maps built into the program. Each is an ordinary archive, written at build time by maker/. */
#pragma once

#include "render/support/memory.h"

typedef struct {
    const char *name;
    Bytes (*archive)(void);
} BundledMap;

/* Ends with a NULL name. */
extern const BundledMap bundled_maps[];

/* NULL if there is none. */
const BundledMap *bundled_find(const char *name);
