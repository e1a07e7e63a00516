/* When each surface of a list is last needed, so that a back end can reuse or skip it. */
#pragma once

#include "render/list/drawlist.h"

/* By surface, the last pass that draws to it or samples it. The caller frees the array; NULL if
 * memory ran out. */
size_t *lifetimes_of_surfaces(const DrawList *list);

/* Calls `visit` for each surface that a pass samples or draws to, perhaps more than once. */
void lifetimes_visit(const DrawList *list, const Pass *pass,
                     void (*visit)(void *context, uint32_t surface), void *context);

/* The most bytes that the surfaces which are drawn to take at any one time. */
size_t lifetimes_peak_bytes(const DrawList *list, const size_t *last_pass);
