/* Skies, plants and lights that several maps share. */
#pragma once

#include "engine/tools/map-maker/stage.h"

#define SKY_RADIUS 60000.0F

/* Defines the prop "sky": a dome, or a whole ball for water to reflect. The unit vector toward each
 * point gives its colour, in 0..255. */
void scenery_define_sky(Stage *stage, Vec (*color)(Vec way), bool is_whole);
/* A cloud in the sky at that bearing and height in degrees, facing the middle. A negative
 * width mirrors it. */
void scenery_cloud(Prop *prop, float bearing, float height, float width, float tallness, Vec tint);

/* A ball of leaves, whose normals point away from `heart`. */
void scenery_foliage(Prop *prop, int seed, Vec centre, float radius, Vec heart);
/* Trees about 8 and 11 metres tall. */
void scenery_oak(Prop *prop, int seed, Vec tint);
void scenery_pine(Prop *prop, int seed);

/* Adds an additive halo, as the child of an earlier object. */
json_t *scenery_glow(Stage *stage, const char *parent, Vec position, float size, Vec color);
