/* Transfers, eight pixels at a time and on all threads. */
#pragma once

#include "render/host_canvas.h"
#include "render/support/pool.h"

void transfer_quickly(const HostPass *pass, Pool *pool);
