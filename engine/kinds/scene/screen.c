/* Screen effects. Their figures are for a 512 x 448 frame, and scale with any other. */
#include "engine/kinds/scene/frame.h"

static Packet effect_packet(const char *name, Prim prim, uint32_t layer, int task) {
    Packet packet = {draw_plain(prim), layer, task};
    packet.draw.name = name;
    packet.draw.state.gouraud = false;
    packet.draw.state.overlay = true;
    return packet;
}

/* A texture of that size blended over the frame, enlarged about the centre, where it is in front.
 */
static void send_strip(Frame *frame, Packet packet, const int size[2], float scale, uint32_t z,
                       int alpha) {
    DrawState *state = &packet.draw.state;
    state->texture =
        (TextureState){true, SURFACE_PREVIOUS, {{WRAP_CLAMP}, {WRAP_CLAMP}}, FILTER_LINEAR};
    state->alpha_test = (AlphaTestState){TEST_NEVER, 0, AFAIL_FB_ONLY};
    state->depth.test = TEST_GEQUAL;
    state->blend = blend_mix();
    const Lens *lens = &frame->lens;
    const int sides[2] = {lens->width, lens->height};
    int32_t edges[2][2];
    for (int axis = 0; axis < 2; axis++) {
        float centre = (float)(lens->origin[axis] + 8 * sides[axis]),
              half = 8 * (scale * (float)sides[axis]);
        edges[axis][0] = (int32_t)(centre - half) - 8 - lens->origin[axis];
        edges[axis][1] = (int32_t)(centre + half) - 8 - lens->origin[axis];
    }
    Vertex corners[4];
    for (int i = 0, column = 0, row = 0; i < 4; i++, column = i % 2, row = i / 2)
        corners[i] = (Vertex){edges[0][column],
                              edges[1][row],
                              z,
                              rgba(128, 128, 128, alpha),
                              (float)(16 * column * size[0]),
                              (float)(16 * row * size[1]),
                              1,
                              255};
    frame_send_vertices(frame, packet, corners, 4);
}

/* Sent last to first, so that they draw in the order listed. */
void frame_send_shades(Frame *frame) {
    for (size_t i = frame->scene->shades.count; i-- > 0 && !frame->view->off[OFF_SHADES];) {
        const Shade *shade = &frame->scene->shades.items[i];
        Packet packet = effect_packet("shade", PRIM_STRIP, shade->layer, TASK_SHADES);
        packet.type = PACKET_SCALES;
        memcpy(packet.box + 2, shade->size, sizeof shade->size);
        send_strip(frame, packet, shade->size, 1, lens_z_at(&frame->lens, shade->depth),
                   shade->alpha);
    }
}

static Packet task_packet(const Frame *frame, const char *name, Prim prim, ActionType effect) {
    return effect_packet(name, prim, frame->scene->effect_layers[effect],
                         frame->scene->effect_task);
}

static void send_fade(Frame *frame, uint32_t color) {
    Packet packet = task_packet(frame, "fade", PRIM_STRIP, ACTION_FADE);
    packet.draw.state.blend = blend_mix();
    Vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (Vertex){i / 2 * 16 * frame->lens.width, i % 2 * (16 * frame->lens.height - 1),
                              .color = color, .q = 1, .fog = 255};
    frame_send_vertices(frame, packet, corners, 4);
}

static void send_inversion(Frame *frame) {
    Packet packet = task_packet(frame, "inversion", PRIM_SPRITE, ACTION_INVERSION);
    packet.draw.state.blend = (BlendState){true, BLEND_SRC, BLEND_DST, BLEND_SRC_ALPHA, BLEND_ZERO};
    Vertex corners[2];
    for (int i = 0; i < 2; i++)
        corners[i] = (Vertex){i * 16 * frame->lens.width,
                              i * 16 * frame->lens.height,
                              UINT32_MAX,
                              0x80ffffff,
                              .q = 1,
                              .fog = 255};
    frame_send_vertices(frame, packet, corners, 2);
}

/* V is the row's place in the frame, and wraps round the copy's 32 rows. */
static void send_band(Frame *frame, const NoiseBand *band) {
    const int width = frame->lens.width, height = frame->lens.height;
    const int copied = (NOISE_ROWS * height + 447) / 448;
    Packet packet = task_packet(frame, "noise", PRIM_SPRITE, ACTION_NOISE);
    packet.type = PACKET_COPIES;
    memcpy(packet.box, (int[]){0, band->y * height / 448, width, copied}, sizeof packet.box);
    packet.draw.state.texture.enabled = true;
    Vertex corners[2 * NOISE_ROWS];
    for (int i = 0; i < 2 * band->height; i++) {
        int far = i % 2, row = band->y + i / 2 + far, v = 16 * row * copied / NOISE_ROWS;
        corners[i] = (Vertex){band->shifts[i / 2] * width / 512 + far * 16 * width,
                              16 * row * height / 448,
                              UINT32_MAX,
                              0x80808080,
                              (float)(far * 16 * width),
                              (float)v,
                              1,
                              255};
    }
    frame_send_vertices(frame, packet, corners, 2 * (size_t)band->height);
}

void frame_send_effects(Frame *frame) {
    const View *view = frame->view;
    const Script *script = &frame->scene->script;
    const Effects *effects = script_effects_at(script, view->step);
    if (effects->on[ACTION_FEEDBACK] && !view->off[OFF_FEEDBACK])
        send_strip(frame, task_packet(frame, "feedback", PRIM_STRIP, ACTION_FEEDBACK),
                   (int[]){view->width, view->height}, effects->feedback_scale,
                   lens_z_at(&frame->lens, 0), effects->feedback_alpha);
    if (effects->on[ACTION_FADE] && !view->off[OFF_FADE])
        send_fade(frame, fade_color_at(&effects->fade, view->step));
    if (effects->on[ACTION_NOISE] && !view->off[OFF_NOISE]) {
        Noise noise = script_noise_at(script, view->step);
        for (int i = 0; i < NOISE_BANDS; i++)
            send_band(frame, &noise.bands[i]);
    }
    if (effects->on[ACTION_INVERSION])
        send_inversion(frame);
}
