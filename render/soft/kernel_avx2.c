#include "render/soft/kernel/lanes_avx2.h"

#include "render/soft/kernel/draw.h"
#include "render/soft/kernel/transfer.h"

const Kernel kernel_avx2 = {draw_tile, move_columns};
