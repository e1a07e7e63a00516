/* What a draw map adds when it has the GS's local memory: buffers, transfers and a display. */
#pragma once

#include "engine/kinds/draw/draw_map.h"

/* in_memory_read.c */
/* The map's `memory`, which the map then owns; NULL on failure. */
const Image *memory_read_start(const Source *source, const Field *field);
/* Adds a draw, whose state has been read and whose vertices are in the map, after the transfers
 * that come before it. */
void memory_read_draw(MemoryFrame *frame, const Field *field, const DrawMap *map,
                      const StoredDraw *stored);
/* The frame's last transfers, and its display. */
void memory_read_end(MemoryFrame *frame, const Field *field, const MapInfo *info);

/* in_memory_write.c */
extern const char *const carrying_names[];
void memory_write_start(const Image *memory, Buffer *out);
/* Sets the draw's buffers, and those of its texture, in its JSON. */
void memory_write_buffers(const MemoryDraw *op, json_t *draw);
void memory_write_snapshots(const MemoryFrame *frame, const MemoryDraw *op, json_t *draw);
json_t *memory_transfer_json(const MemoryFrame *frame, const MemoryOp *op);
json_t *memory_display_json(const Display *display);
