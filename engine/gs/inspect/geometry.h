/* A draw's geometry as a model: in pixels of its buffer with Y up, and with Z from 0 to 1,024 over
 * the Z buffer's range. Each appends to `out`. */
#pragma once

#include "engine/gs/memory/frame.h"

void geometry_write_obj(const MemoryFrame *frame, const MemoryDraw *op, Buffer *out);
void geometry_write_gltf(const MemoryFrame *frame, const MemoryDraw *op, Buffer *out);
