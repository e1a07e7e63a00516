#include "engine/tools/map-maker/rooms.h"

#include "engine/tools/map-maker/shapes.h"

enum { WALL_HEIGHT = 440, DOOR_SPRING = 230, DOOR_RISE = 150 };

/* On a wall that faces the pen's +Z. */
static void add_torch(Prop *prop, Lights *torches, Vec at, float reach) {
    Vec head = at + (Vec){0, 40, 42};
    prop_dip(prop, &paint_planks, WHITE * 0.5F);
    shape_rod(prop, 4, at - (Vec){0, 30}, head - (Vec){0, 12}, 3, 5);
    shape_rod(prop, 5, head - (Vec){0, 22, 3}, head, 4, 13);
    lights_add(
        torches,
        (Lamp){transform_point(&prop->pen, head + (Vec){0, 26, 4}), {3.2F, 1.9F, 0.7F}, reach});
}

/* It faces the pen's +Z. */
static void add_wall(Prop *prop, float half, float height, bool has_door) {
    const float gap = has_door ? CORRIDOR_HALF_WIDTH : 0;
    for (int i = 0; i < 2; i++) {
        float left = i ? gap : -half;
        prop_dip(prop, &paint_masonry, WHITE);
        shape_panel(prop, (Vec){left, 60}, (Vec){half - gap}, (Vec){0, height - 60});
        prop_dip(prop, &paint_flagstones, WHITE * 0.8F);
        shape_panel(prop, (Vec){left, 0, 22}, (Vec){half - gap}, (Vec){0, 62, -22});
        prop_block(prop, (Vec){left, 0, -50}, (Vec){left + half - gap, height, -1});
        if (has_door)
            shape_box(prop, (Vec){i ? gap - 12 : -gap - 50, 0, -20},
                      (Vec){i ? gap + 50 : 12 - gap, DOOR_SPRING, 30});
    }
    if (!has_door)
        return;
    prop_dip(prop, &paint_masonry, WHITE);
    shape_arch(prop, (Arch){gap, DOOR_SPRING, DOOR_RISE, 20}, height);
    Matrix pen = prop->pen;
    prop->pen.columns[3] += pen.columns[2] * 30;
    prop_dip(prop, &paint_flagstones, WHITE * 1.1F);
    shape_rib(prop, (Arch){gap - 12, DOOR_SPRING, DOOR_RISE - 12, 50}, 62);
    prop->pen = pen;
}

/* An arch across the room, on two piers. */
static void add_rib(Prop *prop, Arch vault, float z, float stand_out) {
    prop_pen_at(prop, (Vec){0, 0, z + 35});
    prop_dip(prop, &paint_flagstones, WHITE);
    shape_rib(prop, (Arch){vault.half_width - stand_out, vault.spring, vault.rise - stand_out, 70},
              stand_out + 8);
    for (int i = 0; i < 2; i++) {
        prop_pen(prop, (Vec){i ? vault.half_width : -vault.half_width, 0, z},
                 (Vec){0, i ? -90 : 90}, WHITE);
        shape_panel(prop, (Vec){-35}, (Vec){0, 0, stand_out}, (Vec){0, vault.spring});
        shape_panel(prop, (Vec){-35, 0, stand_out}, (Vec){70}, (Vec){0, vault.spring});
        shape_panel(prop, (Vec){35, 0, stand_out}, (Vec){0, 0, -stand_out}, (Vec){0, vault.spring});
    }
}

static void add_floor_and_vault(Prop *prop, Arch vault) {
    prop_pen_at(prop, (Vec){0, 0, vault.depth / 2});
    prop_dip(prop, &paint_flagstones, WHITE);
    shape_panel(prop, (Vec){-vault.half_width}, (Vec){2 * vault.half_width},
                (Vec){0, 0, -vault.depth});
    prop_dip(prop, &paint_masonry, WHITE * 0.8F);
    shape_vault(prop, vault);
}

void room_build(Prop *prop, Lights *torches, int seed, float half_width, bool has_entrance,
                Wall way_on) {
    const Arch vault = {half_width, WALL_HEIGHT, ROOM_HEIGHT - WALL_HEIGHT, 2 * ROOM_HALF_LENGTH};
    add_floor_and_vault(prop, vault);
    add_rib(prop, vault, 330, 55);
    add_rib(prop, vault, -330, 55);
    for (Wall wall = WALL_FAR; wall < WALL_NONE; wall++) {
        bool is_end = wall % 2 == 0;
        float turn = 90 * (float)wall;
        prop_pen(prop, around(turn + 180, is_end ? ROOM_HALF_LENGTH : half_width, 0),
                 (Vec){0, turn}, WHITE);
        add_wall(prop, is_end ? half_width : ROOM_HALF_LENGTH, is_end ? ROOM_HEIGHT : WALL_HEIGHT,
                 wall == way_on || (wall == WALL_NEAR && has_entrance));
        for (int side = -1; side <= 1; side += 2) {
            if (wall != WALL_NEAR)
                add_torch(prop, torches,
                          (Vec){(is_end ? 300.0F : 330.0F) * (float)side, 220, is_end ? 0 : 55},
                          560);
            prop_dip(prop, &paint_banner, WHITE * 1.3F);
            if (!is_end)
                shape_card(prop, (Vec){620 * (float)side - 65, 130, 8}, (Vec){130}, (Vec){0, 290});
        }
    }
    prop_dip(prop, &paint_rock, WHITE * 0.8F);
    for (int i = 0; i < 5; i++) {
        prop_pen_at(prop, (Vec){(half_width - roll_in(seed, i, 50, 150)) * (i % 2 ? 1.0F : -1.0F),
                                0, roll_in(seed + 1, i, -850, -420)});
        shape_boulder(prop, seed + i, roll_in(seed + 2, i, 25, 70));
    }
    prop_pen_at(prop, (Vec){0});
}

void corridor_build(Prop *prop, Lights *torches) {
    const Arch vault = {CORRIDOR_HALF_WIDTH, DOOR_SPRING, DOOR_RISE, CORRIDOR_PIECE};
    add_floor_and_vault(prop, vault);
    add_rib(prop, vault, 0, 22);
    for (int i = 0; i < 2; i++) {
        prop_pen(prop, (Vec){i ? vault.half_width : -vault.half_width}, (Vec){0, i ? -90 : 90},
                 WHITE);
        add_wall(prop, CORRIDOR_PIECE / 2.0F, DOOR_SPRING, false);
    }
    add_torch(prop, torches, (Vec){0, 175, 22}, 470);
}
