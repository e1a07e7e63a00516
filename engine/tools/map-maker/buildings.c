#include "engine/tools/map-maker/buildings.h"

#include "engine/tools/map-maker/shapes.h"

/* Four walls of whole bays and storeys, from the front left corner. */
static void add_walls(Prop *prop, Vec corner, float width, float depth, int storeys) {
    const Vec sides[] = {{width}, {0, 0, -depth}, {-width}, {0, 0, depth}};
    for (int i = 0; i < 4; i++) {
        float bays = roundf(length_of(sides[i]) / BAY);
        shape_facade(prop, corner, sides[i], (Vec){0, BAY * (float)storeys},
                     bays * BAY / prop->mesh->paint->span, (float)storeys);
        corner += sides[i];
    }
}

/* Centred on the pen, with its ridge along Z. */
static void add_roof(Prop *prop, float width, float length, float height, Vec wall, Vec tiles) {
    const float eave = 45, half = width / 2 + eave, drop = height * eave * 2 / width;
    for (int i = 0; i < 2; i++) {
        float side = i ? -1 : 1;
        Vec corner = {side * half, -drop, side * (length / 2 + eave)},
            slope = {-side * half, height + drop};
        prop_dip(prop, &paint_tiles, tiles);
        shape_panel(prop, corner, (Vec){0, 0, -2 * corner[2]}, slope);
        prop_dip(prop, &paint_plaster, wall);
        shape_gable(prop, (Vec){-side * width / 2, 0, side * length / 2}, (Vec){side * width},
                    height);
        prop_dip(prop, &paint_planks, WHITE * 0.7F);
        shape_panel(prop, corner - (Vec){0, 22}, slope, (Vec){0, 24});
        corner[0] = -corner[0];
        shape_panel(prop, corner + (Vec){side * half, height + drop - 22},
                    (Vec){-side * half, -slope[1]}, (Vec){0, 24});
    }
}

void building_house(Prop *prop, int seed, int bays) {
    static const Vec washes[] = {
        {1, 1, 1}, {1.05F, 0.88F, 0.62F}, {1.05F, 0.76F, 0.66F}, {0.9F, 0.94F, 0.9F}};
    const int storeys = 1 + (int)roll_in(seed, 0, 0.6F, 2.5F);
    const float width = BAY * (float)bays, depth = 2 * BAY, top = BAY * (float)(storeys + 1);
    const float jetty = roll_in(seed, 1, 20, 70), ridge = roll_in(seed, 2, 220, 340);
    const Vec wash = washes[(int)(4 * roll(seed, 3))];
    const Vec tiles =
        roll(seed, 4) < 0.25F ? (Vec){0.5F, 0.9F, 1.5F} : WHITE * roll_in(seed, 5, 0.8F, 1.1F);
    prop_dip(prop, &paint_doorway, WHITE);
    add_walls(prop, (Vec){0}, width, depth, 1);
    prop_dip(prop, roll(seed, 6) < 0.45F ? &paint_timbers : &paint_shutters, wash);
    add_walls(prop, (Vec){0, BAY, jetty}, width, depth + jetty, storeys);
    prop_block(prop, (Vec){0, 0, -depth}, (Vec){width, BAY, 0});
    prop_block(prop, (Vec){0, BAY, -depth}, (Vec){width, top + 30, jetty});
    prop_dip(prop, &paint_planks, WHITE * 0.7F);
    shape_panel(prop, (Vec){0, BAY - 24}, (Vec){width}, (Vec){0, 24, jetty});
    if (roll(seed, 7) < 0.5F) {
        prop_dip(prop, &paint_awning, WHITE * 1.2F);
        shape_card(prop, (Vec){BAY, 195, 170}, (Vec){BAY}, (Vec){0, 70, -170});
    }
    prop_dip(prop, &paint_masonry, (Vec){1, 0.85F, 0.75F});
    prop_pen(prop, (Vec){width * 0.25F, top, -200}, (Vec){0, 45}, WHITE);
    LATHE(prop, 4, {44, 0}, {44, ridge + 60}, {0, ridge + 62});
    prop_pen(prop, (Vec){width / 2, top, (jetty - depth) / 2}, (Vec){0, bays == 2 ? 0 : 90}, WHITE);
    add_roof(prop, bays == 2 ? width : depth + jetty, bays == 2 ? depth + jetty : width, ridge,
             wash, tiles);
}

/* A strip across the canal between two humped edges, each given as y, z and, in w, its hump. */
static void add_humped(Prop *prop, float reach, Vec from, Vec to) {
    enum { PIECES = 10 };
    const float span = prop->mesh->paint->span;
    for (int i = 0; i < 2 * (PIECES + 1); i++) {
        Vec edge = i > PIECES ? to : from;
        float x = 2 * ratio(i % (PIECES + 1), PIECES) - 1,
              y = fmaxf(edge[1] + edge[3] * (1 - x * x), 0);
        prop_vertex(prop, (Vec){x * reach, y, edge[2]}, x * reach / span,
                    (edge[2] - y + to[3] * (1 - x * x)) / span);
    }
    prop_stitch(prop, PIECES, 1);
}

void building_bridge(Prop *prop, float half_width, float quay) {
    const float reach = half_width + 230, half = 150;
    const Vec deck = {0, quay, half, 230}, coping = deck + (Vec){0, 84, 7};
    prop_dip(prop, &paint_masonry, WHITE * 1.15F);
    prop_pen_at(prop, (Vec){0, 0, half + 8});
    shape_rib(prop, (Arch){half_width - 30, 20, 250, 2 * half + 16}, 55);
    prop_block(prop, (Vec){-half_width, 275, -2 * half}, (Vec){half_width, 300, 0});
    for (int side = 0; side < 2; side++) {
        prop_pen(prop, (Vec){0}, (Vec){0, side ? 180 : 0}, WHITE);
        prop_dip(prop, &paint_cobbles, WHITE);
        add_humped(prop, reach, deck, deck - (Vec){0, 0, half});
        prop_dip(prop, &paint_plaster, WHITE);
        add_humped(prop, reach, coping - (Vec){0, 18}, coping);
        add_humped(prop, reach, coping, coping - (Vec){0, 0, 37});
        prop_dip(prop, &paint_masonry, WHITE * 0.9F);
        add_humped(prop, reach, (Vec){0, -140, half, 430}, deck + (Vec){0, 75});
        add_humped(prop, -reach, deck - (Vec){0, 0, 30}, coping - (Vec){0, 0, 37});
        for (int end = -1; end <= 1; end += 2)
            shape_box(prop, (Vec){reach * (float)end - 28, 0, half - 44},
                      (Vec){reach * (float)end + 28, quay + 115, half + 12});
    }
}

static void add_tower(Prop *prop, float radius, float height) {
    prop_dip(prop, &paint_masonry, WHITE);
    LATHE(prop, 10, {radius * 1.15F, 0}, {radius, 500}, {radius, height - 120},
          {radius + 60, height});
    prop_dip(prop, &paint_shutters, WHITE);
    LATHE(prop, 10, {radius + 60, height}, {radius + 60, height + BAY});
    prop_dip(prop, &paint_tiles, WHITE);
    LATHE(prop, 10, {radius + 130, height + 260}, {radius * 0.6F, height + 520}, {12, height + 980},
          {0, height + 1200});
    prop_block(prop, (Vec){-radius, 0, -radius} * 0.8F,
               (Vec){radius * 0.8F, height + 400, radius * 0.8F});
}

void building_gate(Prop *prop, float half_width, float quay) {
    const float top = 1400, depth = 360;
    const Arch opening = {half_width, 620, half_width, depth};
    prop_dip(prop, &paint_masonry, WHITE);
    shape_arch(prop, opening, top);
    shape_block(prop, (Vec){-half_width - 150, top, -depth - 40},
                (Vec){half_width + 150, top + 70, 40});
    for (int i = -2; i <= 2; i++)
        shape_box(prop, (Vec){190 * (float)i - 55, top + 70, -10},
                  (Vec){190 * (float)i + 55, top + 170, 40});
    /* A raised portcullis. */
    prop_dip(prop, &paint_planks, WHITE * 0.5F);
    for (int i = -4; i <= 4; i++)
        shape_rod(prop, 3, (Vec){95 * (float)i, 730, -90}, (Vec){95 * (float)i, 1100, -90}, 10, 16);
    for (int i = 0; i < 3; i++)
        shape_rod(prop, 3, (Vec){-half_width, 800 + 95 * (float)i, -90},
                  (Vec){half_width, 800 + 95 * (float)i, -90}, 14, 14);
    prop_pen_at(prop, (Vec){0, 0, 25});
    prop_dip(prop, &paint_masonry, WHITE * 1.4F);
    shape_rib(prop, (Arch){half_width - 12, opening.spring, half_width - 12, depth + 50}, 110);
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1, x = side * (half_width + 290);
        prop_pen_at(prop, (Vec){x, 0, -depth / 2});
        prop_dip(prop, &paint_masonry, WHITE);
        shape_box(prop, (Vec){-290, 0, -depth / 2}, (Vec){290, top, depth / 2});
        add_tower(prop, 280, 1550);
        prop_dip(prop, &paint_banner, WHITE * 1.5F);
        shape_card(prop, (Vec){-110, 700, 300}, (Vec){220}, (Vec){0, 600});
        prop_pen_at(prop, (Vec){x + side * 2500});
        prop_dip(prop, &paint_masonry, WHITE * 0.9F);
        shape_block(prop, (Vec){-2300, 0, -300}, (Vec){2300, quay + 800, -60});
    }
}

void building_belfry(Prop *prop) {
    prop_dip(prop, &paint_doorway, WHITE);
    add_walls(prop, (Vec){-4 * BAY}, 8 * BAY, 3 * BAY, 1);
    prop_dip(prop, &paint_shutters, WHITE * 1.1F);
    add_walls(prop, (Vec){-4 * BAY, BAY}, 8 * BAY, 3 * BAY, 2);
    add_walls(prop, (Vec){-BAY, BAY, 30}, 2 * BAY, 2 * BAY, 5);
    prop_pen(prop, (Vec){0, 3 * BAY, -1.5F * BAY}, (Vec){0, 90}, WHITE);
    add_roof(prop, 3 * BAY, 8 * BAY, 330, WHITE, WHITE);
    prop_pen_at(prop, (Vec){0, 6 * BAY, 30 - BAY});
    prop_dip(prop, &paint_plaster, WHITE);
    shape_box(prop, (Vec){-320, 1, -320}, (Vec){320, 60, 320});
    prop_dip(prop, &paint_tiles, (Vec){0.45F, 1.3F, 1.9F});
    LATHE(prop, 10, {280, 60}, {310, 220}, {240, 400}, {70, 540}, {14, 660}, {0, 900});
}
