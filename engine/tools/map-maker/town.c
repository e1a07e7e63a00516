/* `town`: a canal between two streets, with a water gate at its -Z end and a belfry at the other.
 *
 * The water is at y = 0 and half clear. What it reflects is the town again, upside down. */
#include "engine/tools/map-maker/bake.h"
#include "engine/tools/map-maker/buildings.h"
#include "engine/tools/map-maker/figure.h"
#include "engine/tools/map-maker/maps.h"
#include "engine/tools/map-maker/scenery.h"
#include "engine/tools/map-maker/shapes.h"

enum { SEED = 52, STEPS = 300, LANTERNS = 12 };
enum { CANAL = 450, QUAY = 100, FRONTS = 1000, GATE = -4300, BELFRY = 3400, OUTSKIRTS = 5600 };
enum { HOUSES, STREETS, BRIDGES, GATEHOUSE, TOWER, FURNITURE, TREES, PART_COUNT };

static const char *const part_names[] = {"houses", "streets",   "bridges", "gate",
                                         "belfry", "furniture", "trees"};
static const float bridges[] = {-1750, 1500};
static const Vec to_sunset = {-0.1F, 0.1F, -0.99F};

static Vec lantern_at(int n) {
    return (Vec){n % 2 ? CANAL + 40 : -CANAL - 40, QUAY + 300, 2500 - 560 * (float)n};
}

/* Rows on both sides, with a lane at each bridge. */
static void build_houses(Prop *prop) {
    for (int side = -1, n = 0; side <= 1; side += 2) {
        for (float z = BELFRY - 300; z > GATE + 900; n++) {
            int bays = roll(SEED, n) < 0.6F ? 2 : 3;
            float width = BAY * (float)bays;
            prop_origin(prop,
                        (Vec){(FRONTS + 70 * roll(SEED + 1, n)) * (float)side, QUAY,
                              side < 0 ? z : z - width},
                        -90 * (float)side);
            building_house(prop, SEED * 100 + n, bays);
            z -= width;
            for (size_t i = 0; i < COUNT_OF(bridges); i++)
                z -= z <= bridges[i] + 450 && z + width > bridges[i] + 450 ? 330 : 0;
        }
    }
}

static void build_streets(Prop *prop) {
    const float length = BELFRY - GATE;
    for (int side = 0; side < 2; side++) {
        prop_origin(prop, (Vec){0, 0, (BELFRY + GATE) / 2.0F}, side ? 180 : 0);
        Vec along = {0, 0, -length}, edge = (Vec){CANAL, QUAY} - along / 2;
        prop->grain = 210;
        prop_dip(prop, &paint_cobbles, WHITE);
        shape_panel(prop, edge + (Vec){60}, (Vec){660}, along);
        prop_dip(prop, &paint_masonry, WHITE * 1.15F);
        shape_panel(prop, edge, (Vec){60}, along);
        prop_dip(prop, &paint_masonry, (Vec){0.75F, 0.78F, 0.7F});
        shape_panel(prop, edge + along - (Vec){0, QUAY}, -along, (Vec){0, QUAY});
        prop->grain = 1100;
        prop_dip(prop, &paint_cobbles, WHITE * 0.8F);
        shape_panel(prop, edge + (Vec){700, -1}, (Vec){OUTSKIRTS - CANAL - 700}, along);
    }
    prop_origin(prop, (Vec){0}, 0);
    shape_box(prop, (Vec){-OUTSKIRTS, 0, BELFRY}, (Vec){OUTSKIRTS, QUAY, BELFRY + 2000});
}

static void build_furniture(Prop *prop) {
    const Vec iron = {0.2F, 0.18F, 0.17F};
    for (int i = 0; i < LANTERNS; i++) {
        prop_origin(prop, lantern_at(i), 45);
        prop_dip(prop, &paint_plain, iron);
        LATHE(prop, 4, {17, -300}, {6, -250}, {4, -34}, {15, -22});
        LATHE(prop, 4, {30, 18}, {7, 36}, {0, 54});
        prop_dip(prop, &paint_plain, (Vec){4, 3, 1.4F});
        LATHE(prop, 4, {13, -22}, {21, 18});
    }
    for (int i = 0; i < 14; i++) {
        float x = roll_in(SEED + 2, i, 880, 950) * (i % 4 < 2 ? 1.0F : -1.0F);
        prop_origin(prop, (Vec){x, QUAY, 600 - 640 * floorf(ratio(i, 2)) - 85 * (float)(i % 2)},
                    25 * (float)i);
        prop_dip(prop, &paint_planks, WHITE * 1.2F);
        if (i % 3)
            LATHE(prop, 8, {29, 0}, {37, 45}, {29, 90}, {0, 86});
        else
            shape_box(prop, (Vec){-34, 0, -34}, (Vec){34, 68, 34});
    }
}

static void add_pennants(Prop *prop, float z) {
    enum { EACH_WAY = 20 };
    static const Vec dyes[] = {{1.1F, 0.3F, 0.2F}, {1.3F, 1.1F, 0.7F}, {0.25F, 0.55F, 0.7F}};
    for (int i = 0; i < 2 * EACH_WAY; i++) {
        float x = ratio(i, EACH_WAY) - 1, next = ratio(i + 1, EACH_WAY) - 1;
        Vec across = {FRONTS * (next - x), 130 * (next * next - x * x)};
        prop_origin(prop, (Vec){x * FRONTS, 520 + 130 * x * x, z}, 0);
        prop_dip(prop, &paint_plain, dyes[i % 3]);
        for (int corner = 0; corner < 4; corner++)
            prop_vertex(prop, corner < 2 ? across / 2 - (Vec){0, 46} : across * (float)(corner % 2),
                        0, 0);
        prop_stitch(prop, 1, 1);
    }
}

static void build_trees(Prop *prop) {
    static const Vec places[] = {
        {-760, QUAY, -1150}, {760, QUAY, -2600}, {-740, QUAY, 2300}, {760, QUAY, 900}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        prop_pen(prop, places[i], (Vec){0}, (Vec){0.5F, 0.62F, 0.5F});
        scenery_oak(prop, SEED + (int)i, (Vec){1.15F, 1.05F, 0.9F});
    }
}

static Lights evening(void) {
    Lights lights = {.sky = {0.68F, 0.66F, 0.72F},
                     .bounce = {0.52F, 0.42F, 0.34F},
                     .sun = {1.05F, 0.78F, 0.42F},
                     .to_sun = {-0.66F, 0.46F, -0.55F}};
    for (int i = 0; i < LANTERNS; i++)
        lights_add(&lights, (Lamp){lantern_at(i), {1.3F, 0.85F, 0.3F}, 700});
    return lights;
}

/* The parts are separate objects, but shade one another. */
static void define_parts(Stage *stage) {
    Prop *parts[PART_COUNT], *all = prop_create(FLT_MAX);
    for (int i = 0; i < PART_COUNT; i++)
        parts[i] = prop_create(i == HOUSES ? 330 : 480);
    build_houses(parts[HOUSES]);
    build_streets(parts[STREETS]);
    build_furniture(parts[FURNITURE]);
    add_pennants(parts[FURNITURE], -3400);
    add_pennants(parts[FURNITURE], 750);
    build_trees(parts[TREES]);
    for (size_t i = 0; i < COUNT_OF(bridges); i++) {
        prop_origin(parts[BRIDGES], (Vec){0, 0, bridges[i]}, 0);
        building_bridge(parts[BRIDGES], CANAL, QUAY);
    }
    prop_origin(parts[GATEHOUSE], (Vec){0, 0, GATE}, 0);
    building_gate(parts[GATEHOUSE], CANAL, QUAY);
    prop_origin(parts[TOWER], (Vec){0, QUAY, BELFRY + 400}, 180);
    building_belfry(parts[TOWER]);

    for (int i = 0; i < PART_COUNT; i++)
        for (size_t n = 0; n < parts[i]->blockers.count; n++)
            prop_block(all, parts[i]->blockers.items[n].low, parts[i]->blockers.items[n].high);
    Lights lights = evening();
    for (int i = 0; i < PART_COUNT; i++) {
        bake_among(parts[i], &lights, all);
        stage_define(stage, part_names[i], parts[i]);
    }
    prop_free(all);
}

static void add_boats(Stage *stage) {
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_planks, (Vec){0.8F, 0.7F, 0.6F});
    prop_pen(prop, (Vec){0}, (Vec){0}, (Vec){1, 1, 3.6F});
    PropVertex *hull = LATHE(prop, 10, {40, 0}, {62, 36}, {54, 38}, {40, 8}, {0, 8});
    /* The gunwale sweeps up at both ends, and the planks run along it. */
    for (int i = 0; i < 5 * 11; i++) {
        float along = hull[i].position[2], across = hull[i].v;
        hull[i].v = hull[i].u;
        hull[i].u = across;
        if (i / 11 == 1 || i / 11 == 2) {
            hull[i].position[1] += along * along / 1700;
            hull[i].tint *= 1.4F;
        }
    }
    prop_pen_at(prop, (Vec){0});
    for (int i = -1; i <= 1; i += 2)
        shape_box(prop, (Vec){-52, 0, 60 * (float)i - 14}, (Vec){52, 30, 60 * (float)i + 14});
    stage_define(stage, "boat", prop);
    stage_add(stage, "objects", "'name':'boats'");
    stage_place(stage, "boat",
                "'parent':'boats','position':[-250,0,-750],'rotation':{'ease':'smooth',"
                "'keys':[[0,[0,14,-2]],[50,[1,16,2]],[100,[0,14,-2]]],'loop':true}");
    stage_place(stage, "boat",
                "'parent':'boats','position':{'keys':[[0,[150,0,-2900]],[%d,[90,0,-1900]]]}",
                STEPS - 1);
    stage_place(stage, "boat", "'parent':'boats','position':[310,0,500],'rotation':[0,-5,0]");
}

/* Amber over the gate and blue behind the belfry, to suit each fog. The water sees the same. */
static Vec sky_color(Vec way) {
    float height = fabsf(way[1]);
    Vec amber = mix((Vec){240, 168, 70}, (Vec){140, 84, 52}, ramp(height, 0, 0.5F));
    amber = mix(amber, (Vec){255, 226, 140},
                ramp(dot((Vec){way[0], height, way[2]}, to_sunset), 0.93F, 1));
    Vec blue = mix((Vec){170, 214, 246}, (Vec){70, 134, 220}, ramp(height, 0, 0.45F));
    return mix(amber, blue, ramp(way[2], -0.5F, 0.5F));
}

static void add_sky_and_water(Stage *stage) {
    scenery_define_sky(stage, sky_color, true);
    stage_place(stage, "sky", "'layer':'background','fog':false,'z_write':false");
    Prop *prop = prop_create(FLT_MAX);
    for (int i = 0; i < 16; i++) {
        float bearing = 360 * ratio(i, 16), dusk = ramp(cosine_of(bearing), 0.5F, -0.5F);
        scenery_cloud(prop, bearing,
                      i % 2 ? roll_in(SEED, i, 11, 17) : roll_in(SEED, i, 1, 5) + 14 * dusk,
                      roll_in(SEED + 1, i, 16000, 26000) * (i % 3 ? 1.0F : -1.0F),
                      0.4F - 0.18F * dusk, mix(WHITE, (Vec){1.05F, 0.72F, 0.36F, 0.2F}, dusk));
    }
    stage_define(stage, "clouds", prop);
    stage_place(stage, "clouds", "'layer':'background','fog':false,'z_write':false");

    prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_water, (Vec){0.8F, 0.72F, 0.52F, 0.6F});
    shape_panel(prop, (Vec){-9000, 0, BELFRY}, (Vec){18000}, (Vec){0, 0, -24000});
    stage_define(stage, "water", prop);
    stage_place(stage, "water", "'fog':false,'scroll':[0.0004,0.002]");
}

/* A horseshoe, open to the sea beyond the gate. */
static void add_hills(Stage *stage) {
    enum { SIDES = 56, ROWS = 3 };
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_rock, WHITE);
    for (int row = 0; row <= ROWS; row++) {
        for (int side = 0; side <= SIDES; side++) {
            float u = ratio(side, SIDES), up = ratio(row, ROWS),
                  inland = ramp(fabsf(u - 0.5F), 0.5F, 0.4F);
            float y = up * inland * 4600 * fractal(SEED, u, up, 14, 2);
            prop_vertex(prop, around(160 - 320 * u, 5300 + 12000 * up, y), 30 * u, 6 * up)->tint =
                mix((Vec){0.3F, 0.6F, 0.3F}, (Vec){0.6F, 0.6F, 0.8F}, ramp(y, 600, 3000));
        }
    }
    prop_stitch(prop, SIDES, ROWS);
    stage_define(stage, "hills", prop);
    stage_place(stage, "hills", "'layer':'floor'");
}

void make_town(Stage *stage) {
    stage_set(
        stage,
        "'steps':%d,'fog':{'near':1000,'far':7500,'near_rate':0,'far_rate':85,'color':[112,72,20]},"
        "'zones':[{'name':'above the haze','min':[-60000,900,-60000],'max':[60000,60000,60000],"
        "'fog':{'near':1500,'far':10000,'near_rate':0,'far_rate':75,'color':[128,192,240]}}],"
        "'ambient':[160,140,130],'shadows':{'darkness':64},"
        "'lights':[{'type':'distant','direction':[0.66,-0.56,0.55],'color':[230,170,100]}]",
        STEPS);
    add_sky_and_water(stage);
    add_hills(stage);
    define_parts(stage);
    for (int i = 0; i < PART_COUNT; i++)
        stage_place(stage, part_names[i], "'layer':'objects'");
    stage_add(stage, "objects", "'name':'back streets'");
    for (int side = -1; side <= 1; side += 2)
        stage_place(stage, "houses",
                    "'name':'back houses','parent':'back "
                    "streets','position':[%d,0,-420],'rotation':[0,180,0]",
                    side * 3700);
    stage_add(stage, "objects", "'name':'reflection','scale':[1,-1,1]");
    for (int i = 0; i < PART_COUNT; i++)
        stage_place(stage, part_names[i], "'name':'mirrored %s','parent':'reflection'",
                    part_names[i]);
    add_boats(stage);

    stage_add(stage, "objects", "'name':'glows','layer':'effects'");
    for (int i = 0; i < LANTERNS; i++)
        scenery_glow(stage, "glows", lantern_at(i) + (Vec){0, 0, 30}, 260, (Vec){128, 88, 36});
    scenery_glow(stage, "glows", to_sunset * 40000, 22000, (Vec){112, 84, 40});

    figure_define(stage);
    stage_add(
        stage, "objects",
        "'name':'traveller','layer':'characters','shadow':{'length':600},'rotation':[0,180,0],"
        "'position':{'keys':[[0,[610,%d,-130]],[%d,[790,%d,%.0f]]]}",
        QUAY, STEPS, QUAY, -130 - STEPS * FIGURE_PACE);
    figure_place(stage, "traveller", FIGURE_WALKS);

    stage_camera(stage, "canal", "'eye':[370,340,700],'target':[150,470,-2000],'fov':60");
    stage_camera(stage, "rooftops", "'eye':[-300,960,-2350],'target':[120,560,2000],'fov':58");
    stage_camera(stage, "gate", "'eye':[-150,300,-1950],'target':[0,950,-4300],'fov':68");
    stage_camera(stage, "street", "'eye':[680,270,420],'target':[760,290,-1000],'fov':58");
}
