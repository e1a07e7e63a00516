/* What the GS's privileged registers say to show. */
#pragma once

#include "engine/gs/memory/frame.h"

/* A dump has an image of these registers, at the console's own offsets. */
enum {
    PMODE = 0x00,
    SMODE1 = 0x10,
    SMODE2 = 0x20,
    DISPFB1 = 0x70,
    DISPLAY1 = 0x80,
    DISPFB2 = 0x90,
    DISPLAY2 = 0xa0,
    BGCOLOR = 0xe0,
    PRIVILEGED_BYTES = 8192,
};

Display display_from_registers(const uint8_t *block);

/* The box round both circuits; 0 by 0 if neither is on. */
void display_size(const Display *display, int *width, int *height);
