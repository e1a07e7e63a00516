#include "render/soft/kernel/lanes_portable.h"

#include "render/soft/kernel/draw.h"

void kernel_portable(const Round *round, size_t tile) {
    draw_tile(round, tile);
}
