/* What a MemoryFrame means: its ops in order, a pixel at a time, straight in swizzled memory.
 *
 * It is the planner's oracle, so it shares none of its code, nor that of the transfers. It takes
 * from the product only a pixel's address and its cell, and the reference's coverage and pixel
 * stages.
 *
 * - An upload goes row by row from the top, and each row from the left.
 * - A copy goes in its own two directions. It reads 128 pixels, writes them, and repeats; a batch
 *   runs on from one row into the next.
 * - A primitive samples memory as it was at the draw's last snapshot, so it sees none of its own
 *   pixels.
 * - Its fragments go as an upload's pixels do. Each reads its colour and Z from memory, and then
 *   writes its Z, and then the bits of its colour that are not masked.
 * - But within one cell, where only colour and Z can share an address, all its Z is written first
 *   and then all its colour; and its tests meet what was there before it. */
#pragma once

#include "engine/gs/memory/frame.h"

/* `memory` has the palette's row, as local_memory.h says. The frame's `start` is not looked at. */
void interpret_op(const MemoryFrame *frame, const MemoryOp *op, Image *memory);

/* Fills the picture with what the display shows. */
void interpret_display(const Display *display, const Image *memory, Image *picture);
