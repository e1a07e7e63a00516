#include "render/soft/kernel/lanes_avx512.h"

#include "render/soft/kernel/draw.h"

void kernel_avx512(const Round *round, size_t tile) {
    draw_tile(round, tile);
}
