#include "render/soft/kernel/lanes_avx2.h"

#include "render/soft/kernel/draw.h"
#include "render/soft/kernel/spread.h"
#include "render/soft/kernel/transfer.h"

const Kernel kernel_avx2 = {find_spread, draw_tile, move_columns};
