/* GIF data, planned and drawn. */
#include "engine/gs/gs.h"
#include "engine/gs/memory/plan.h"
#include "tests/fuzz/fuzz.h"

static void play(const void *data, MemoryFrame *frame) {
    frame->display = (Display){{layout_of(PSM_CT32, 0, 1), {0, 0, 64, 32}}, .weight = 255};
    Gs gs;
    gs_begin(&gs, &(GsState){.registers = {[PRMODECONT] = 1}}, frame);
    gif_feed(&gs, 3, *(const Bytes *)data);
    gs_end(&gs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static DrawList list;
    fuzz_begin_job();
    memory_plan(play, &(Bytes){data, size / QUADWORD * QUADWORD},
                &(View){.width = 64, .height = 32, .is_traced = true}, &list);
    fuzz_draw(&list);
    return 0;
}
