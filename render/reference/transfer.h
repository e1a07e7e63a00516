/* Transfers, a pixel at a time. */
#pragma once

#include "render/list/host_canvas.h"

/* A transfer, with both its ends found. */
typedef struct {
    const Transfer *transfer;
    uint32_t *memory;
    void *linear; /* the stream, which is only read, or the surface's words */
} HostTransfer;

/* The pass's nth. */
static inline HostTransfer host_transfer(const HostPass *pass, size_t n) {
    const Transfer *t = &pass->list->transfers.items[pass->pass->first_transfer + n];
    return (HostTransfer){t, pass->color.words,
                          transfer_has_surface(t) ? (void *)pass->surfaces[t->surface]->pixels
                                                  : pass->list->stream.items};
}

/* Does the part of it that lies in `area`. */
void transfer_plainly(const HostTransfer *ends, Rect area);
