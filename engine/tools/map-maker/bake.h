/* Light and shade, worked out once and kept in a prop's vertex colours. */
#pragma once

#include "engine/tools/map-maker/prop.h"

typedef struct {
    Vec position, color;
    float reach;
} Lamp;

enum { MOST_LAMPS = 16 };

typedef struct {
    Vec sky, bounce; /* light from all above, and from all below */
    Vec sun, to_sun;
    Lamp lamps[MOST_LAMPS];
    size_t lamp_count;
} Lights;

void lights_add(Lights *lights, Lamp lamp);

/* Multiplies each vertex's tint by the light that gets to it past the prop's blockers. */
void bake(Prop *prop, const Lights *lights);
/* The same, past another prop's. */
void bake_among(Prop *prop, const Lights *lights, const Prop *surroundings);
