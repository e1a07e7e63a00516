/* What sets each of the dungeon's rooms apart. */
#include "engine/bundled/maker/rooms.h"
#include "engine/bundled/maker/shapes.h"

static void add_column(Prop *prop, Vec at, float height) {
    prop_pen_at(prop, at);
    prop_dip(prop, &paint_masonry, WHITE * 1.1F);
    LATHE(prop, 8, {66, 0}, {62, 44}, {42, 66}, {40, height * 0.35F}, {38, height - 90},
          {70, height - 30}, {70, height});
    prop_block(prop, (Vec){-30, 0, -30}, (Vec){30, height, 30});
}

/* A round kerb, for water or fire. */
static void add_basin(Prop *prop, float radius, float height) {
    prop_pen_at(prop, (Vec){0});
    prop_dip(prop, &paint_masonry, WHITE);
    LATHE(prop, 12, {radius + 50, 0}, {radius + 42, height - 6}, {radius + 34, height},
          {radius, height}, {radius - 6, 0});
}

static void add_steps(Prop *prop) {
    prop_dip(prop, &paint_flagstones, WHITE * 1.1F);
    for (int i = 0; i < 3; i++) {
        float radius = 250 - 60 * (float)i, y = 22 * (float)i;
        LATHE(prop, 8, {radius, y}, {radius, y + 22});
        LATHE(prop, 8, {radius, y + 22}, {i < 2 ? radius - 60 : 0, y + 22});
    }
}

static void furnish_hall(Prop *prop, Lights *lights) {
    add_steps(prop);
    prop_dip(prop, &paint_rock, WHITE * 0.7F);
    LATHE(prop, 8, {50, 66}, {22, 90}, {20, 125}, {66, 160}, {60, 166}, {0, 150});
    for (int i = 0; i < 4; i++)
        add_column(prop, (Vec){i % 2 ? 400 : -400, 0, i / 2 ? 560 : -560}, 750);
    lights_add(lights, (Lamp){{0, 230}, {2.6F, 1.6F, 0.65F}, 1100});
}

static void build_fire(Prop *prop) {
    prop_dip(prop, &paint_flame, WHITE);
    for (int i = 0; i < 3; i++) {
        Vec across = around(60 * (float)i + 30, 130, 0);
        shape_card(prop, (Vec){0, 140} - across / 2, across, (Vec){0, 170});
    }
}

static void furnish_cistern(Prop *prop, Lights *lights) {
    add_basin(prop, 230, 55);
    LATHE(prop, 8, {50, 0}, {24, 70}, {22, 130}, {90, 170}, {0, 166});
    for (int i = 0; i < 4; i++)
        add_column(prop, (Vec){i % 2 ? 400 : -400, 0, i / 2 ? 560 : -560}, i == 2 ? 260 : 750);
    lights_add(lights, (Lamp){{0, 300}, {0.5F, 1.7F, 1.5F}, 1200});
}

static void build_pool(Prop *prop) {
    prop_dip(prop, &paint_water, (Vec){0.4F, 1.3F, 1.25F});
    for (int i = 0; i < 2 * 13; i++) {
        Vec at = around(30 * (float)(i % 13), i < 13 ? 230 : 0, 40);
        prop_vertex(prop, at, at[0] / 300, at[2] / 300);
    }
    prop_stitch(prop, 12, 1);
    LATHE(prop, 8, {112, 40}, {104, 130}, {86, 172});
}

static void furnish_crypt(Prop *prop, Lights *lights) {
    for (int i = 0; i < 5; i++) {
        prop_pen(prop, i < 4 ? (Vec){i % 2 ? 420 : -420, 0, i / 2 ? 540 : -540} : (Vec){0},
                 (Vec){0, i < 4 ? 90 : 0}, WHITE);
        prop_dip(prop, &paint_masonry, WHITE);
        shape_block(prop, (Vec){-55, 0, -115}, (Vec){55, 80, 115});
        prop_dip(prop, &paint_rock, WHITE * 1.2F);
        if (i == 4)
            prop_pen(prop, (Vec){34, 0, 10}, (Vec){0, 24}, WHITE);
        shape_box(prop, (Vec){-64, 80, -124}, (Vec){64, 102, 124});
    }
    lights_add(lights, (Lamp){{0, 220}, {1.3F, 0.8F, 2.2F}, 1100});
}

static void build_sigil(Prop *prop) {
    prop_dip(prop, &paint_sigil, (Vec){0.7F, 0.4F, 1});
    shape_card(prop, (Vec){-290, 3, 290}, (Vec){580}, (Vec){0, 0, -580});
}

static void furnish_forge(Prop *prop, Lights *lights) {
    add_basin(prop, 220, 50);
    LATHE(prop, 8, {0, 420}, {230, 340}, {240, 380}, {110, 540}, {100, 800});
    prop_dip(prop, &paint_planks, WHITE);
    for (int i = 0; i < 4; i++) {
        prop_pen_at(prop, (Vec){i % 2 ? 500 : -470, 0, -480 - 90 * (float)i});
        LATHE(prop, 8, {32, 0}, {41, 50}, {32, 100}, {0, 96});
    }
    lights_add(lights, (Lamp){{0, 150}, {3.4F, 1.2F, 0.35F}, 1200});
}

static void build_melt(Prop *prop) {
    prop_dip(prop, &paint_embers, WHITE * 1.2F);
    for (int i = 0; i < 2 * 13; i++) {
        Vec at = around(30 * (float)(i % 13), i < 13 ? 220 : 0, 38);
        prop_vertex(prop, at, at[0] / 380, at[2] / 380);
    }
    prop_stitch(prop, 12, 1);
}

static void furnish_shrine(Prop *prop, Lights *lights) {
    add_steps(prop);
    for (int i = 0; i < 4; i++)
        add_column(prop, around(105 + 50 * (float)i, 460, 0), 420);
    lights_add(lights, (Lamp){{0, 240}, {1, 1.7F, 2.8F}, 1300});
}

static void build_crystal(Prop *prop) {
    for (int i = 0; i < 12; i++) {
        float turn = 60 * (float)(i % 6);
        prop_dip(prop, &paint_plain,
                 mix((Vec){0.2F, 0.5F, 0.95F}, (Vec){0.8F, 0.97F, 1}, roll(9, i)));
        for (int corner = 0; corner < 4; corner++)
            prop_vertex(prop,
                        corner < 2 ? around(turn + 60 * (float)corner, 55, 240)
                                   : (Vec){0, i < 6 ? 360 : 120},
                        0, 0);
        prop_stitch(prop, 1, 1)[3].tint = WHITE;
    }
}

#define TURNING "'rotation':{'keys':[[0,[0,0,0]],[240,[0,360,0]]],'loop':true}"

const Theme themes[THEME_COUNT] = {
    {"hall",
     {52, 34, 22},
     {1, 1, 1},
     2800,
     furnish_hall,
     build_fire,
     "'blend':'add','rotation':{'keys':[[0,[0,0,0]],[30,[0,360,0]]],'loop':true}",
     {0, 220, 0, 520}},
    {"cistern",
     {22, 76, 72},
     {0.7F, 0.9F, 1},
     2400,
     furnish_cistern,
     build_pool,
     "'scroll':[0,-0.01]",
     {0, 190, 0, 420}},
    {"crypt",
     {52, 34, 84},
     {0.45F, 0.5F, 2.6F},
     2200,
     furnish_crypt,
     build_sigil,
     "'blend':'add'," TURNING,
     {0, 170, 0, 420}},
    {"forge",
     {96, 26, 10},
     {0.9F, 0.7F, 0.6F},
     2600,
     furnish_forge,
     build_melt,
     "'scroll':[0.002,0.001]",
     {0, 150, 0, 600}},
    {"shrine",
     {44, 76, 132},
     {0.25F, 0.85F, 3},
     2600,
     furnish_shrine,
     build_crystal,
     TURNING,
     {0, 240, 0, 700}},
};
