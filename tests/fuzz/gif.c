/* GIF data, planned and drawn. */
#include "engine/gs/gs.h"
#include "engine/gs/memory/plan.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static DrawList list;
    MemoryFrame frame = memory_plan_begin(&list);
    Gs gs = {{.registers = {[PRMODECONT] = 1}}, &frame};
    gif_feed(&gs, 3, (Bytes){data, size / QUADWORD * QUADWORD});
    gs_send_pixels(&gs);
    frame.display = (Display){{layout_of(PSM_CT32, 0, 1), {0, 0, 64, 32}}, .weight = 255};
    memory_plan(&frame,
                &(View){.width = 64, .height = 32, .is_traced = true, .deadline = fuzz_deadline()},
                &list);
    fuzz_draw(&list);
    memory_frame_free(&frame);
    return 0;
}
