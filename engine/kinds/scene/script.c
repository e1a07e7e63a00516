#include "engine/kinds/scene/script.h"

#include "render/support/integer.h"

#include <stdlib.h>

enum { NOISE_INTERVAL = 128 };

static void apply(const Script *script, Effects *effects, const Action *action) {
    if (action->type >= (ActionType)EFFECT_COUNT)
        return;
    effects->on[action->type] = action->on;
    effects->noise_restarts += action->type == ACTION_NOISE && action->on;
    if (action->alpha != UNCHANGED)
        effects->feedback_alpha = action->alpha;
    if (action->scale != UNCHANGED)
        effects->feedback_scale = action->scale;
    if (action->type != ACTION_FADE)
        return;
    effects->fade = action->fade;
    effects->fade.start = effects->step;
    /* The task sees the frame counter already moved on by one. */
    if (action->fade.steps == FADE_TO_THE_END)
        effects->fade.steps = max_int(script->last_frame - (effects->step + 1), 1);
}

const Effects *script_effects_at(const Script *script, int step) {
    size_t low = 0, high = script->changes.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(script->changes.items[middle].step <= step ? &low : &high) = middle;
    }
    return &script->changes.items[low];
}

static void run_noise(const Script *script, Noise *noise, int first, int last) {
    for (int step = first; step <= last; step++) {
        const Effects *effects = script_effects_at(script, step);
        for (int i = 0; effects->step == step && i < effects->noise_restarts; i++)
            noise_switch_on(noise);
        if (effects->on[ACTION_NOISE])
            noise_advance(noise);
    }
}

Noise script_noise_at(const Script *script, int step) {
    Noise noise = script->noises.items[step / NOISE_INTERVAL];
    run_noise(script, &noise, step - step % NOISE_INTERVAL, step);
    return noise;
}

bool script_prepare(Script *script, int steps) {
    Effects effects = {.feedback_alpha = 0x58, .feedback_scale = 0x1.03d70ap0F};
    for (size_t i = 0; i < script->events.count; i++) {
        const Event *event = &script->events.items[i];
        if (event->step != effects.step) {
            if (!ARRAY_PUSH(script->changes, effects))
                return false;
            effects.step = event->step;
            effects.noise_restarts = 0;
        }
        apply(script, &effects, event->action);
    }
    if (!ARRAY_PUSH(script->changes, effects))
        return false;
    Noise noise;
    noise_set_up(&noise);
    for (int step = 0; step < steps; step += NOISE_INTERVAL) {
        if (!ARRAY_PUSH(script->noises, noise))
            return false;
        run_noise(script, &noise, step, step + NOISE_INTERVAL - 1);
    }
    return true;
}

void script_free(Script *script) {
    free(script->events.items);
    free(script->changes.items);
    free(script->noises.items);
}

uint32_t fade_color_at(const Fade *fade, int step) {
    int done = min_int(step - fade->start, fade->steps), out[4];
    for (int c = 0; c < 4; c++)
        out[c] = channel_of(fade->from, c) +
                 (channel_of(fade->to, c) - channel_of(fade->from, c)) * done / fade->steps;
    return rgba(out[0], out[1], out[2], out[3]);
}
