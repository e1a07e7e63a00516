/* What a scene's cues do over time. The effect task is run through once, when the map is loaded,
 * so that its state at any step is quick to find. */
#pragma once

#include "engine/kinds/scene/fog.h"
#include "engine/kinds/scene/noise.h"

/* The first four are the screen effects, in the order that the task sends them. */
typedef enum {
    ACTION_FEEDBACK,
    ACTION_FADE,
    ACTION_NOISE,
    ACTION_INVERSION,
    ACTION_Z_WRITE,
    ACTION_FOG_SWITCH,
    ACTION_VISIBLE,
    ACTION_FOG,
} ActionType;

enum { EFFECT_COUNT = ACTION_Z_WRITE, SWITCH_COUNT = ACTION_FOG - ACTION_Z_WRITE };
enum { UNCHANGED = -1, FADE_TO_THE_END = -1 };

typedef struct {
    int start, steps;
    uint32_t from, to;
} Fade;

typedef struct {
    ActionType type;
    bool on;
    int alpha;   /* of feedback, or UNCHANGED */
    float scale; /* likewise */
    Fade fade;
    FogSetting fog;
    uint32_t object; /* the first with the name that a switch is on */
} Action;

/* An action at its step. */
typedef struct {
    int step;
    const Action *action;
} Event;

typedef struct {
    int step; /* from which it holds */
    bool on[EFFECT_COUNT];
    int noise_restarts; /* at that step */
    int feedback_alpha;
    float feedback_scale;
    Fade fade;
} Effects;

typedef struct {
    ARRAY(Event) events; /* in the order that they act */
    int last_frame;
    ARRAY(Effects) changes;
    ARRAY(Noise) noises; /* before every so many steps */
} Script;

/* Once the events and the last frame are in. False if memory ran out. */
bool script_prepare(Script *script, int steps);
void script_free(Script *script);

/* These give the state in which the task sends its effects at that step. */
const Effects *script_effects_at(const Script *script, int step);
Noise script_noise_at(const Script *script, int step);

uint32_t fade_color_at(const Fade *fade, int step);
