#include "render/soft/kernel/lanes_portable.h"

#include "render/soft/kernel/draw.h"
#include "render/soft/kernel/transfer.h"

const Kernel kernel_portable = {draw_tile, move_columns};
