#include "engine/kinds/dump/unpack.h"

#include "engine/input/compressed.h"
#include "engine/input/limits.h"
#include "engine/kinds/dump/file.h"

static bool take_block(void *context, Bytes block) {
    Unpacking *u = context;
    if ((u->size += block.size) > LIMIT_DUMP_BYTES)
        u->failed = !FAIL(&u->error, ERROR_TOO_LARGE, "unpacked, it is over the limit of %zu MiB",
                          LIMIT_DUMP_BYTES / MIB);
    else if (u->wish == UNPACK_KEEPING)
        u->failed = !spool_append(u->to, block, &u->error);
    return !u->failed && u->wish != UNPACK_NO_MORE;
}

/* A plain file is copied too, as its owner may change it while the map is in use. */
static void unpack(void *context) {
    Unpacking *u = context;
    SpoolReader from = {u->from};
    if (dump_is_likely(spool_read(&from, 0, MIB))) {
        for (Bytes block; (block = spool_read(&from, u->size, MIB)).size && take_block(u, block);)
            continue;
    } else if (!compressed_unpack(u->from, (BlockSink){take_block, u}, &u->is_cut_short,
                                  &u->error)) {
        u->failed = true;
    }
    u->failed |= !spool_reader_close(&from, &u->error);
    spool_end(u->to);
}

void unpacking_start(Unpacking *u, const Spool *from, Spool *to) {
    *u = (Unpacking){from, to};
    spool_begin(to, SPOOL_MOST_BLOCKS);
    task_start(&u->task, unpack, u);
}

bool unpacking_finish(Unpacking *u, bool ok, Error *error) {
    if (!ok)
        u->wish = error->code == ERROR_INVALID ? UNPACK_CHECKING : UNPACK_NO_MORE;
    task_wait(&u->task);
    if (u->failed)
        *error = u->error;
    return ok && !u->failed;
}
