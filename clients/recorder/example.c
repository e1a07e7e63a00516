/* A port in miniature: it draws a tiled floor and a pane of glass that slides over it, and records
 * that in the file that it is given. Built with -DSLIP it has a fault that real ports have had. */
#include "refshot_recorder.h"

enum { PRIM = 0x00, RGBAQ = 0x01, UV = 0x03, XYZ2 = 0x05, TEX0 = 0x06, SCISSOR = 0x40 };
enum { ALPHA = 0x42, COLCLAMP = 0x46, TEST = 0x47, FRAME = 0x4c, ZBUF = 0x4e };
enum { SPRITE = 6, TEXTURED = 0x110, BLENDED = 0x40 };
enum { WIDTH = 320, HEIGHT = 224, TILE_BLOCK = 4096 };

static refshot_recorder recorder;

/* A port has one place through which its registers pass. The recorder goes there. */
static void gs_write(unsigned address, uint64_t value) {
    refshot_recorder_write(&recorder, address, value);
}

/* Each of its pixels is half a texel. */
static void draw_sprite(unsigned attributes, uint32_t color, unsigned x, unsigned y, unsigned width,
                        unsigned height) {
    gs_write(PRIM, SPRITE | attributes);
    gs_write(RGBAQ, color);
    gs_write(UV, 0);
    gs_write(XYZ2, 16 * x | 16 * y << 16);
    gs_write(UV, 8 * width | 8 * height << 16);
    gs_write(XYZ2, 16 * (x + width) | 16 * (y + height) << 16);
}

/* (source - destination) * fix / 128 + destination */
static void blend_by(uint64_t fix) {
#ifdef SLIP
    fix = 0;
#endif
    gs_write(ALPHA, 0x64 | fix << 32);
}

static void draw_frame(unsigned frame) {
    uint32_t tile[16 * 16];
    for (int i = 0; i < 16 * 16; i++)
        tile[i] = (i ^ i >> 4) & 8 ? 0x80306090 : 0x80a0c0e0;
    refshot_recorder_upload(&recorder, TILE_BLOCK, 1, 0, 0, 0, 16, 16, tile);
    gs_write(TEX0, TILE_BLOCK | 1 << 14 | 4 << 26 | (uint64_t)4 << 30);
    draw_sprite(TEXTURED, 0x80808080, 0, 0, WIDTH, HEIGHT);
    blend_by(93);
    draw_sprite(BLENDED, 0x80ff8000, 40 + 20 * frame, 60, 120, 100);
}

int main(int count, char **words) {
    refshot_recorder_open(&recorder, count > 1 ? words[1] : "port.gs", NULL);
    gs_write(FRAME, WIDTH / 64 << 16);
    gs_write(ZBUF, (uint64_t)1 << 32);
    gs_write(SCISSOR, (WIDTH - 1) << 16 | (uint64_t)(HEIGHT - 1) << 48);
    gs_write(TEST, 3 << 16);
    gs_write(COLCLAMP, 1);
    refshot_recorder_show(&recorder, 0, WIDTH / 64, 0, WIDTH, HEIGHT);
    for (unsigned frame = 0; frame < 4; frame++) {
        draw_frame(frame);
        refshot_recorder_vsync(&recorder, (int)(frame & 1));
    }
    const refshot_error error = refshot_recorder_close(&recorder);
    if (error)
        perror(refshot_error_text(error));
    return error != REFSHOT_OK;
}
