/* A file's material: the rows that it becomes, and what is baked into its meshes' vertices. */
#pragma once

#include "engine/tools/importer/importer.h"

/* One drawing of a mesh. */
typedef struct {
    Material material;
    uint32_t row; /* of that, once it is added */
    Vec color;
    bool is_linear; /* that colour and the vertices' are linear light, not sRGB */
    unsigned uv_set;
    float uv_matrix[2][3]; /* to UVs whose V runs down the picture */
} Coat;

/* Emitted light is a second drawing, added to the first, as it would be on the console. */
typedef struct {
    Coat base, glow;
} Look;

/* White, lit and two-sided, with UVs that start at a picture's top left; and no glow. */
Look default_look(void);

/* For formats whose UVs start at the bottom left. */
void coat_set_upward_uvs(Coat *coat, const float scale[2], const float offset[2]);

static inline bool look_glows(const Look *look) {
    return look->glow.color[0] > 0 || look->glow.color[1] > 0 || look->glow.color[2] > 0;
}

/* Adds its materials. The glow takes its sides and its alpha from the base. */
void add_look(Builder *b, Look *look);

/* A vertex's colour for the GS, where 255 is white and alpha 128 is opaque. */
uint32_t baked_color(const Coat *coat, Vec of_vertex);
