/* The town's buildings. Each stands on the prop's origin, with its front toward +Z. */
#pragma once

#include "engine/tools/map-maker/prop.h"

#define BAY 280.0F /* the width of a window's bay, and the height of a storey */

/* Its front runs from x = 0 to `bays` bays. */
void building_house(Prop *prop, int seed, int bays);
/* These span a canal of that half width, whose water is at the origin and quays at `quay`. */
void building_bridge(Prop *prop, float half_width, float quay);
void building_gate(Prop *prop, float half_width, float quay);
void building_belfry(Prop *prop);
