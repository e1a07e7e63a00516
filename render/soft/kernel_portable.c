#include "render/soft/kernel/lanes_portable.h"

#include "render/soft/kernel/draw.h"
#include "render/soft/kernel/spread.h"
#include "render/soft/kernel/transfer.h"

const Kernel kernel_portable = {find_spread, draw_tile, move_columns};
