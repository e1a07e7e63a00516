#include "render/soft/kernel/lanes_avx2.h"

#include "render/soft/kernel/draw.h"

void kernel_avx2(const Round *round, size_t tile) {
    draw_tile(round, tile);
}
