/* Shapes, each added to a prop at its pen. */
#pragma once

#include "engine/tools/map-maker/prop.h"

/* A flat face, seen with `across` to the right and `up` upward. A panel repeats its paint; a card
 * shows it once, and a facade so many times. */
void shape_panel(Prop *prop, Vec corner, Vec across, Vec up);
void shape_card(Prop *prop, Vec corner, Vec across, Vec up);
void shape_facade(Prop *prop, Vec corner, Vec across, Vec up, float repeats_across,
                  float repeats_up);
/* An upright triangle on the line from `corner`. */
void shape_gable(Prop *prop, Vec corner, Vec across, float height);

/* It has an underside only if it is above the pen. A block also casts shade. */
void shape_box(Prop *prop, Vec low, Vec high);
void shape_block(Prop *prop, Vec low, Vec high);

typedef struct {
    float radius, y;
} Ring;

/* A profile turned about Y, facing outward if it is listed from the bottom. A paint with no span
 * goes round once, with its middle toward +Z. Returns the first vertex. */
PropVertex *shape_lathe(Prop *prop, int sides, const Ring *rings, int count);
#define LATHE(prop, sides, ...)                                                                    \
    shape_lathe(prop, sides, (const Ring[]){__VA_ARGS__}, COUNT_OF(((const Ring[]){__VA_ARGS__})))

void shape_rod(Prop *prop, int sides, Vec from, Vec to, float from_radius, float to_radius);
void shape_boulder(Prop *prop, int seed, float radius);

/* Half an ellipse in the XY plane, centred on x = 0 and running from z = 0 back to -depth. */
typedef struct {
    float half_width, spring, rise, depth;
} Arch;

/* The arch's underside. */
void shape_vault(Prop *prop, Arch arch);
/* The underside, with the wall above it on both faces, up to `top`. */
void shape_arch(Prop *prop, Arch arch, float top);
/* The underside, with a band of stones that wide on both faces. */
void shape_rib(Prop *prop, Arch arch, float width);
