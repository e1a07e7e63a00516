/* What sets each of the dungeon's rooms apart. */
#include "engine/tools/map-maker/rooms.h"
#include "engine/tools/map-maker/shapes.h"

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
    lights_add(lights, (Lamp){{0, 230}, {3.2F, 1.9F, 0.75F}, 850});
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
    lights_add(lights, (Lamp){{0, 300}, {0.7F, 2.2F, 2}, 900});
}

static void add_disc(Prop *prop, float radius, float y, float span) {
    for (int i = 0; i < 2 * 13; i++) {
        Vec at = around(30 * (float)(i % 13), i < 13 ? radius : 0, y);
        prop_vertex(prop, at, at[0] / span, at[2] / span);
    }
    prop_stitch(prop, 12, 1);
}

/* Water falls from the fountain's bowl in a veil. */
static void build_pool(Prop *prop) {
    prop_dip(prop, &paint_water, (Vec){0.3F, 1, 1});
    add_disc(prop, 230, 40, 300);
    prop_dip(prop, &paint_water, (Vec){0.9F, 1.5F, 1.5F, 0.6F});
    PropVertex *veil = LATHE(prop, 12, {112, 40}, {104, 130}, {86, 172});
    for (int i = 0; i < 3 * 13; i++)
        veil[i].u *= 5;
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
    lights_add(lights, (Lamp){{0, 220}, {1.6F, 1.1F, 2.8F}, 800});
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
    lights_add(lights, (Lamp){{0, 150}, {4, 1.5F, 0.4F}, 850});
}

static void build_melt(Prop *prop) {
    prop_dip(prop, &paint_embers, WHITE * 1.2F);
    add_disc(prop, 220, 38, paint_embers.span);
}

static void furnish_shrine(Prop *prop, Lights *lights) {
    add_steps(prop);
    for (int i = 0; i < 4; i++)
        add_column(prop, around(i < 2 ? 105 + 40 * (float)i : 135 + 40 * (float)i, 480, 0), 420);
    lights_add(lights, (Lamp){{0, 240}, {1.3F, 2.2F, 3.4F}, 800});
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
     {30, 34, 50},
     {1, 1, 1},
     2800,
     furnish_hall,
     build_fire,
     "'blend':'add','rotation':{'keys':[[0,[0,0,0]],[30,[0,360,0]]],'loop':true}",
     {0, 220, 0, 520}},
    {"cistern",
     {22, 76, 72},
     {0.9F, 0.85F, 0.8F},
     2400,
     furnish_cistern,
     build_pool,
     "'scroll':[0,-0.01]",
     {0, 190, 0, 420}},
    {"crypt",
     {52, 34, 84},
     {0.7F, 0.7F, 0.7F},
     2200,
     furnish_crypt,
     build_sigil,
     "'blend':'add'," TURNING,
     {0, 170, 0, 420}},
    {"forge",
     {72, 20, 10},
     {0.9F, 0.7F, 0.6F},
     2600,
     furnish_forge,
     build_melt,
     "'scroll':[0.002,0.001]",
     {0, 150, 0, 600}},
    {"shrine",
     {30, 54, 104},
     {0.2F, 0.7F, 2.6F},
     2600,
     furnish_shrine,
     build_crystal,
     TURNING,
     {0, 240, 0, 700}},
};
