#include "engine/gs/display.h"

#include "engine/gs/gs.h"
#include "render/support/integer.h"

static uint64_t register_at(const uint8_t *block, int offset) {
    uint64_t value;
    memcpy(&value, block + offset, sizeof value);
    return value;
}

/* With `halved`, each field shows the same lines. */
static Circuit read_circuit(uint64_t dispfb, uint64_t display, bool halved) {
    const int across = int_of(display, 23, 26) + 1, down = int_of(display, 27, 28) + 1;
    const int width = (int_of(display, 32, 43) + 1) / across,
              height = (int_of(display, 44, 54) + 1) / down;
    const int x = int_of(dispfb, 32, 42), y = int_of(dispfb, 43, 53);
    Layout layout = layout_of(bits_of(dispfb, 15, 19), PAGE_BLOCKS * bits_of(dispfb, 0, 8),
                              bits_of(dispfb, 9, 14));
    if (layout.bits < 16)
        layout = layout_of(PSM_CT32, layout.base, layout.width);
    bool is_unset = layout.width == 0 && across == 1 && bits_of(display, 32, 54) == 0;
    return (Circuit){layout,
                     is_unset ? (Rect){0}
                              : (Rect){x, y, x + width, y + (halved ? (height + 1) / 2 : height)}};
}

/* How far a circuit starts after the other, in its own pixels. */
static void place_circuit(Circuit *circuit, uint64_t own, uint64_t other, bool halved) {
    circuit->x = max_int(0, int_of(own, 0, 11) - int_of(other, 0, 11)) / (int_of(own, 23, 26) + 1);
    circuit->y =
        max_int(0, int_of(own, 12, 22) - int_of(other, 12, 22)) / (int_of(own, 27, 28) + 1) >>
        halved;
}

Display display_from_registers(const uint8_t *block) {
    const uint64_t pmode = register_at(block, PMODE), first = register_at(block, DISPLAY1),
                   second = register_at(block, DISPLAY2);
    const bool halved = bits_of(register_at(block, SMODE2), 0, 1) == 3;
    Display display = {.background =
                           bits_of(register_at(block, BGCOLOR), 0, 23) | rgba(0, 0, 0, 128),
                       .weight = bit_of(pmode, 5) ? bits_of(pmode, 8, 15) : MERGE_BY_PIXEL,
                       .alpha_from_back = bit_of(pmode, 6)};
    if (bit_of(pmode, 0))
        display.front = read_circuit(register_at(block, DISPFB1), first, halved);
    if (bit_of(pmode, 1) && !bit_of(pmode, 7))
        display.back = read_circuit(register_at(block, DISPFB2), second, halved);
    if (!rect_is_empty(display.front.area) && !rect_is_empty(display.back.area)) {
        place_circuit(&display.front, first, second, halved);
        place_circuit(&display.back, second, first, halved);
    }
    return display;
}

void display_size(const Display *display, int *width, int *height) {
    *width = *height = 0;
    for (int i = 0; i < 2; i++) {
        const Circuit *c = i ? &display->back : &display->front;
        if (rect_is_empty(c->area))
            continue;
        *width = clamp_int(c->x + c->area.x1 - c->area.x0, *width, TARGET_MAX_SIDE);
        *height = clamp_int(c->y + c->area.y1 - c->area.y0, *height, TARGET_MAX_SIDE);
    }
}
