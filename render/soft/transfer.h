/* A pass of transfers, by whole columns of local memory and on all threads. */
#pragma once

#include "render/reference/transfer.h"
#include "render/support/pool.h"

/* Does the part of a transfer that lies in `area`, which is whole columns; or all of one that is to
 * or from the palette. */
typedef void ColumnKernel(const HostTransfer *ends, Rect area);

/* One transfer, on this thread. */
void transfer_by_columns(const HostTransfer *ends, ColumnKernel *kernel);

/* False if the job was stopped. */
bool transfer_quickly(const HostPass *pass, ColumnKernel *kernel, Pool *pool, Error *error);
