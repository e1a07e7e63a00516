#include "render/soft/program.h"

#include <stdlib.h>
#include <string.h>

static void fold_alpha_test(Program *program) {
    const AlphaTestState *alpha = &program->state->alpha_test;
    bool only_stops_z = alpha->fail == AFAIL_FB_ONLY;
    if (alpha->test == TEST_NEVER && only_stops_z)
        program->depth.write = false;
    bool is_moot = (alpha->test == TEST_GEQUAL && alpha->reference == 0) ||
                   (only_stops_z && !program->depth.write);
    program->alpha_test = is_moot ? TEST_ALWAYS : alpha->test;
}

static Order order_of(const Program *program) {
    const DrawState *state = program->state;
    bool may_discard = program->alpha_test != TEST_ALWAYS || state->dest_alpha != DEST_ALPHA_OFF;
    if (program->z_texture || state->antialias != ANTIALIAS_OFF ||
        (may_discard && program->depth.write))
        return ORDER_LATE;
    bool replaces = !state->blend.enabled && !state->output.keep_bits && !state->overlay;
    return replaces && !may_discard ? ORDER_DEFERRED : ORDER_EARLY;
}

static Program compile(const DrawState *state, const HostPass *pass) {
    Program program = {.state = state, .depth = state->depth};
    program.depth.write &= pass->depth != NULL;
    if (state->texture.enabled)
        program.texture = pass->surfaces[state->texture.surface];
    if (state->z_texture.op != ZTEX_DISABLE)
        program.z_texture = pass->surfaces[state->z_texture.surface];
    if (state_is_textured(state)) {
        const Surface *sized = &pass->list->surfaces.items[state_sized_surface(state)];
        program.size_in_sixteenths[0] = (float)(16 * sized->width);
        program.size_in_sixteenths[1] = (float)(16 * sized->height);
    }
    fold_alpha_test(&program);
    program.order = order_of(&program);
    /* Under any other test, a draw's writes only make it harder for its later fragments to pass. */
    const bool is_late = program.order == ORDER_LATE,
               may_reject = !is_late || (!program.z_texture && state->depth.test != TEST_NOTEQUAL);
    program.early_depth =
        (EarlyDepth){pass->pass->depth_format, may_reject ? state->depth.test : TEST_ALWAYS,
                     program.depth.write && !is_late};
    program.is_textured = state_is_textured(state);
    program.has_vertex_fog = state->fog.mode == FOG_VERTEX;
    program.shades_with_z = is_late || state->fog.mode > FOG_VERTEX;
    const OutputState *output = &state->output;
    program.plain_output = pass->pass->color_format == COLOR_32 && !output->dither &&
                           !output->wrap && !output->set_alpha_bit && !output->keep_bits;
    return program;
}

bool programs_compile(Programs *programs, const HostPass *pass) {
    uint32_t count = pass->pass->draw_count;
    programs->distinct.count = programs->by_draw.count = 0;
    programs->use_depth = programs->write_depth = false;
    if (!ARRAY_RESERVE(programs->distinct, count) || !ARRAY_RESERVE(programs->by_draw, count))
        return false;
    Program *last = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const DrawState *state = &pass->list->draws.items[pass->pass->first_draw + i].state;
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are all we ask */
        if (!last || memcmp(last->state, state, sizeof *state) != 0) {
            last = &programs->distinct.items[programs->distinct.count++];
            *last = compile(state, pass);
            programs->write_depth |= last->depth.write;
            programs->use_depth |= last->depth.write || last->depth.test != TEST_ALWAYS;
        }
        programs->by_draw.items[i] = last;
    }
    return true;
}

void programs_free(Programs *programs) {
    free(programs->distinct.items);
    free(programs->by_draw.items);
}
