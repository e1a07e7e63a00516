#include "render/soft/kernel/lanes_portable.h"

#include "render/soft/kernel/columns.h"
#include "render/soft/kernel/draw.h"

const Kernel kernel_portable = {draw_tile, move_columns};
