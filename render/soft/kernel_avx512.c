#include "render/soft/kernel/lanes_avx512.h"

#include "render/soft/kernel/columns.h"
#include "render/soft/kernel/draw.h"

const Kernel kernel_avx512 = {draw_tile, move_columns};
