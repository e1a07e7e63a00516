#include "render/soft/kernel/lanes_avx2.h"

#include "render/soft/kernel/columns.h"
#include "render/soft/kernel/draw.h"

const Kernel kernel_avx2 = {draw_tile, move_columns};
