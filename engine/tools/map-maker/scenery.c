#include "engine/tools/map-maker/scenery.h"

#include "engine/tools/map-maker/shapes.h"

void scenery_define_sky(Stage *stage, Vec (*color)(Vec way), bool is_whole) {
    enum { SIDES = 20 };
    static const float heights[] = {-90, -32, -12, -4, 0, 4, 8, 13, 20, 32, 55, 90};
    const size_t first = is_whole ? 0 : 3;
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_plain, WHITE);
    for (size_t row = first; row < COUNT_OF(heights); row++) {
        for (int side = 0; side <= SIDES; side++) {
            Vec way = around(-360 * ratio(side % SIDES, SIDES), cosine_of(heights[row]),
                             sine_of(heights[row]));
            prop_vertex(prop, way * SKY_RADIUS, 0, 0)->tint = color(way) / 255;
        }
    }
    prop_stitch(prop, SIDES, (int)(COUNT_OF(heights) - first) - 1);
    stage_define(stage, "sky", prop);
}

void scenery_cloud(Prop *prop, float bearing, float height, float width, float tallness, Vec tint) {
    Vec foot = around(bearing, cosine_of(height), sine_of(height)) * (SKY_RADIUS * 0.8F);
    Vec across = around(bearing - 90, width, 0);
    prop_dip(prop, &paint_cloud, tint);
    shape_card(prop, foot - across / 2, across, normalized(cross(across, foot)) * width * tallness);
}

void scenery_foliage(Prop *prop, int seed, Vec centre, float radius, Vec heart) {
    Vec lit_from = transform_point(&prop->pen, heart);
    for (int i = 0; i < 4; i++) {
        Vec degrees = {i < 3 ? roll_in(seed, i, -25, 25) : -80,
                       60 * (float)i + 360 * roll(seed, 4)};
        Matrix turn = placement((Vec){0}, degrees, WHITE * radius);
        for (int corner = 0; corner < 4; corner++)
            prop_vertex(prop,
                        centre + transform_direction(
                                     &turn, (Vec){corner % 2 ? 1 : -1, corner / 2 ? 1 : -1}),
                        (float)(corner % 2), corner / 2 ? 0 : 1);
        PropVertex *card = prop_stitch(prop, 1, 1);
        for (int corner = 0; corner < 4; corner++)
            card[corner].normal = normalized(card[corner].position - lit_from);
    }
}

void scenery_oak(Prop *prop, int seed, Vec tint) {
    enum { BOUGHS = 6 };
    const Vec fork = {12, 250, 0}, heart = {0, 430, 0};
    prop_dip(prop, &paint_bark, WHITE);
    LATHE(prop, 7, {70, -60}, {42, 15}, {30, 90}, {27, 240}, {12, 480});
    for (int i = 0; i < BOUGHS + 4; i++) {
        float turn = i < BOUGHS ? 360 * ratio(i, BOUGHS) : 120 * (float)i;
        Vec end = i < BOUGHS
                      ? around(turn, roll_in(seed, i, 190, 270), roll_in(seed + 1, i, 370, 480))
                  : i < BOUGHS + 3 ? around(turn, 130, roll_in(seed, i, 560, 630))
                                   : (Vec){0, 690};
        prop_dip(prop, &paint_bark, WHITE * 0.8F);
        if (i < BOUGHS)
            shape_rod(prop, 4, fork - (Vec){12, 40}, end, 17, 5);
        prop_dip(prop, &paint_leaves, tint * roll_in(seed + 2, i, 0.85F, 1.1F));
        scenery_foliage(prop, seed * 16 + i, end, roll_in(seed + 3, i, 170, 215), heart);
    }
}

void scenery_pine(Prop *prop, int seed) {
    prop_dip(prop, &paint_bark, WHITE * 0.8F);
    LATHE(prop, 5, {34, -80}, {16, 400});
    for (int i = 0; i < 6; i++) {
        float radius = 300 - 42 * (float)i, y = 110 + 150 * (float)i;
        prop_pen(prop, (Vec){0}, (Vec){0, 360 * roll(seed, i)}, WHITE);
        prop_dip(prop, &paint_needles, WHITE * (0.9F + 0.06F * (float)i));
        LATHE(prop, 8, {radius, y}, {radius * 0.12F * (float)(i < 5), y + 330 - 10 * (float)i});
    }
}

json_t *scenery_glow(Stage *stage, const char *parent, Vec position, float size, Vec color) {
    return stage_add(stage, "objects",
                     "'parent':'%s','position':" VEC ",'blend':'add',"
                     "'sprite':{'texture':'%s','size':%.0f,'color':" RGB "}",
                     parent, XYZ(position), stage_texture(stage, &paint_glow), size, XYZ(color));
}
