/* `field`: a trail that winds down a valley, past a lake, toward a windmill. It runs along -Z. */
#include "engine/tools/map-maker/bake.h"
#include "engine/tools/map-maker/figure.h"
#include "engine/tools/map-maker/maps.h"
#include "engine/tools/map-maker/scenery.h"
#include "engine/tools/map-maker/shapes.h"

enum { SEED = 7, STEPS = 480, HALF_COLUMNS = 28, HALF_ROWS = 30, MOST_TREES = 256 };

static const Vec lake = {-2300, -190, -5600}, mill = {1500, 0, -5600}, haze = {178, 208, 232};
static const Lights daylight = {.sky = {0.56F, 0.63F, 0.76F},
                                .bounce = {0.34F, 0.4F, 0.38F},
                                .sun = {0.92F, 0.8F, 0.52F},
                                .to_sun = {-0.62F, 0.7F, 0.3F}};

typedef struct {
    Vec trees[MOST_TREES]; /* w is the scale */
    int count;
} Wood;

static float trail_x(float z) {
    return 330 * sine_of(z / 13 + 20) * ramp(z, -16000, -6000) - 110;
}

static float off_trail(Vec at) {
    return fabsf(at[0] - trail_x(at[2]));
}

static float apart(Vec a, Vec b) {
    return radius_of(a[0] - b[0], a[2] - b[2]);
}

static float land_noise(int seed, Vec at, int bumps) {
    return fractal(SEED + seed, at[0] / 40000, at[2] / 40000, bumps, bumps);
}

/* The point of the ground above or below `at`. */
static Vec grounded(Vec at) {
    float wild = ramp(off_trail(at), 200, 3600), out = radius_of(at[0], at[2] + 3000);
    float y = 1150 * ramp(at[2], -4400, 5000) + wild * (land_noise(0, at, 9) - 0.36F) * 1300;
    y += ramp(off_trail(at), 150, 700) * (land_noise(1, at, 40) - 0.4F) * 150;
    y += ramp(out, 4500, 13000) * land_noise(2, at, 7) * 1900 +
         430 * ramp(apart(at, mill), 2600, 300);
    y += (lake[1] - 160 - y) *
         ramp(apart(at, lake) + 1500 * (land_noise(6, at, 16) - 0.5F), 2900, 1000) *
         ramp(off_trail(at), 250, 900);
    return (Vec){at[0], y, at[2]};
}

static Vec by_trail(float aside, float z) {
    return grounded((Vec){trail_x(z) + aside, 0, z});
}

static void plant(Wood *wood, Vec at, float scale) {
    wood->trees[wood->count] = grounded(at);
    wood->trees[wood->count++][3] = scale;
}

/* A few trees frame the view. The rest stand in groves, clear of the trail, lake and mill. */
static void plan_wood(Wood *wood) {
    static const Vec framing[] = {{-900, 0, -1150, 1},     {1500, 0, -2100, 0.95F},
                                  {-2100, 0, -2700, 0.9F}, {900, 0, 1500, 1},
                                  {-900, 0, 2300, 1.1F},   {2300, 0, -3000, 1.1F}};
    for (size_t i = 0; i < COUNT_OF(framing); i++)
        plant(wood, framing[i], framing[i][3]);
    for (int i = 0; wood->count < 170; i++) {
        Vec at = {roll_in(SEED, 3 * i, -8500, 8500), 0, roll_in(SEED, 3 * i + 1, -12500, 6000)};
        if (land_noise(3, at, 14) > 0.52F && off_trail(at) > (at[2] > -6500 ? 2000.0F : 500.0F) &&
            apart(at, lake) > 2500 && apart(at, mill) > 1400)
            plant(wood, at, roll_in(SEED, 3 * i + 2, 0.75F, 1.25F));
    }
}

/* Patches of lush and dry grass, darker where a tree's crown hides the sun. */
static Vec ground_tint(const Wood *wood, Vec at) {
    Vec tint = mix((Vec){0.74F, 0.88F, 0.84F}, (Vec){1.16F, 1.02F, 0.92F},
                   ramp(land_noise(4, at, 30), 0.35F, 0.65F));
    float shade = 0;
    for (const Vec *tree = wood->trees; tree < wood->trees + wood->count; tree++) {
        float scale = (*tree)[3];
        shade = fmaxf(shade, ramp(apart(at, *tree - daylight.to_sun * 480 * scale), 520 * scale,
                                  220 * scale));
    }
    tint = mix(tint, (Vec){1.5F, 1.1F, 1.5F}, ramp(at[1], lake[1] + 70, lake[1]));
    return mix(tint, (Vec){0.42F, 0.5F, 0.62F}, shade);
}

/* The grid bends with the trail, so that two of its lines are the trail's edges, and its squares
 * grow with distance. */
static void add_ground_sheet(Prop *prop, const Wood *wood, const Paint *paint, int half_columns) {
    prop_dip(prop, paint, WHITE);
    for (int row = -HALF_ROWS; row <= HALF_ROWS; row++) {
        for (int column = -half_columns; column <= half_columns; column++) {
            float i = (float)column, j = (float)row;
            Vec at = by_trail(105 * i + 0.6F * i * i * i, -1000 - 160 * j - 0.42F * j * j * j);
            Vec tint = ground_tint(wood, at);
            bool is_trail = paint == &paint_trail;
            prop_vertex(prop, at + (Vec){0, is_trail},
                        is_trail ? 0.5F + i / 4 : at[0] / paint->span, at[2] / paint->span)
                ->tint = is_trail ? WHITE * fminf(tint[1], 0.92F) : tint;
        }
    }
    prop_stitch(prop, 2 * half_columns, 2 * HALF_ROWS);
}

static void define_baked(Stage *stage, const char *name, Prop *prop) {
    bake(prop, &daylight);
    prop_rewind_paint(prop);
    stage_define(stage, name, prop);
}

static void add_ground(Stage *stage, const Wood *wood) {
    for (int i = 0; i < 2; i++) {
        Prop *prop = prop_create(FLT_MAX);
        add_ground_sheet(prop, wood, i ? &paint_trail : &paint_grass, i ? 2 : HALF_COLUMNS);
        define_baked(stage, i ? "trail" : "ground", prop);
        stage_place(stage, i ? "trail" : "ground", "'layer':'floor'");
    }
    Prop *water = prop_create(900);
    prop_dip(water, &paint_water, (Vec){0.7F, 1.2F, 1.6F});
    shape_panel(water, lake + (Vec){-2700, 0, 2700}, (Vec){5400}, (Vec){0, 0, -5400});
    stage_define(stage, "lake", water);
    stage_place(stage, "lake", "'layer':'floor','scroll':[0.0005,0.001]");
}

static void add_mountains(Stage *stage) {
    enum { SIDES = 96, ROWS = 6 };
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_rock, WHITE);
    for (int row = 0; row <= ROWS; row++) {
        for (int side = 0; side <= SIDES; side++) {
            float u = ratio(side % SIDES, SIDES), up = ratio(row, ROWS);
            float ridge = 1 - fabsf(2 * noise(SEED, u, up / 4, 22, 4) - 1);
            float y = up * (900 + 3800 * ridge * ridge + 3400 * fractal(SEED, u, up, 12, 2));
            prop_vertex(prop, around(-360 * u, 15500 + 14000 * up, y), 40 * ratio(side, SIDES),
                        -3 * up)
                ->tint =
                mix(mix((Vec){0.3F, 0.55F, 0.4F}, (Vec){0.5F, 0.6F, 0.85F}, ramp(y, 800, 2200)),
                    WHITE * 1.9F, ramp(y, 3600, 4800));
        }
    }
    prop_stitch(prop, SIDES, ROWS);
    define_baked(stage, "mountains", prop);
    stage_place(stage, "mountains", "'layer':'floor'");
}

static void add_trees(Stage *stage, const Wood *wood) {
    static const char *const kinds[] = {"oak", "beech", "pine"};
    for (int kind = 0; kind < 3; kind++) {
        Prop *prop = prop_create(FLT_MAX);
        if (kind == 2)
            scenery_pine(prop, SEED);
        else
            scenery_oak(prop, SEED + 10 * kind, kind ? (Vec){1.25F, 1.08F, 0.8F} : WHITE);
        define_baked(stage, kinds[kind], prop);
    }
    stage_add(stage, "objects", "'name':'trees'");
    for (int i = 0; i < wood->count; i++) {
        Vec at = wood->trees[i];
        int kind = at[1] > 900 || (i > 5 && i % 4 == 0) ? 2 : i % 2;
        stage_place(stage, kinds[kind],
                    "'parent':'trees','position':" VEC ",'rotation':[0,%.0f,0],'scale':%.2f",
                    XYZ(at), roll_in(SEED + 5, i, -35, 35), at[3]);
    }
}

static void add_undergrowth(Stage *stage, const Wood *wood) {
    Prop *prop = prop_create(FLT_MAX);
    for (int i = 0; i < 420; i++) {
        float out = roll(SEED + 6, i), far = roll(SEED + 7, i), size = roll_in(SEED + 8, i, 30, 56);
        Vec at = by_trail((150 + 1100 * out * out) * (i % 2 ? 1.0F : -1.0F),
                          500 - 3400 * far * (0.4F + 0.6F * far));
        Vec across = around(roll_in(SEED + 9, i, 50, 130), size * 1.7F, 0);
        prop_dip(prop, land_noise(5, at, 90) > 0.54F ? &paint_flowers : &paint_tuft,
                 ground_tint(wood, at));
        shape_card(prop, at - across / 2 - (Vec){0, 4}, across, (Vec){0, size, -size / 5});
        for (size_t corner = 1; corner <= 4; corner++)
            prop->mesh->vertices.items[prop->mesh->vertices.count - corner].normal = (Vec){0, 1};
    }
    for (int i = 0; i < 26; i++) {
        Vec at = by_trail(roll_in(SEED + 10, i, 520, 1500) * (i % 2 ? 1.0F : -0.6F),
                          -500 - 190 * (float)i);
        prop_dip(prop, &paint_leaves, ground_tint(wood, at) * 0.9F);
        scenery_foliage(prop, i, at + (Vec){0, 30}, roll_in(SEED + 11, i, 60, 115),
                        at - (Vec){0, 40});
    }
    define_baked(stage, "undergrowth", prop);
    stage_place(stage, "undergrowth", "'layer':'objects'");
}

static void add_rocks(Stage *stage) {
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_rock, WHITE * 0.9F);
    for (int i = 0; i < 16; i++) {
        float aside = roll_in(SEED + 12, i, 330, 1000) * (i % 3 ? -1.0F : 1.6F);
        prop_origin(prop, by_trail(aside, -150 - 260 * (float)i), 0);
        shape_boulder(prop, i, roll_in(SEED + 13, i, 35, 110));
    }
    define_baked(stage, "rocks", prop);
    stage_place(stage, "rocks", "'layer':'objects'");
}

static void add_fence(Stage *stage) {
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_planks, (Vec){1.2F, 1.25F, 1.3F});
    for (int i = 0; i < 18; i++) {
        Vec foot = by_trail(250, 300 - 200 * (float)i), next = by_trail(250, 100 - 200 * (float)i);
        Vec top = foot + (Vec){roll_in(SEED + 14, i, -6, 6), 108};
        shape_rod(prop, 5, foot - (Vec){0, 20}, top, 8, 7);
        shape_rod(prop, 5, top, top + (Vec){0, 6}, 7, 0);
        for (int rail = 0; rail < 2 && i < 17; rail++)
            shape_rod(prop, 4, foot + (Vec){0, rail ? 88 : 48}, next + (Vec){0, rail ? 84 : 44}, 5,
                      5);
    }
    define_baked(stage, "fence", prop);
    stage_place(stage, "fence", "'layer':'objects'");
}

static void add_windmill(Stage *stage) {
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_masonry, WHITE);
    LATHE(prop, 10, {330, -150}, {300, 260});
    prop_dip(prop, &paint_shutters, WHITE);
    LATHE(prop, 10, {290, 260}, {215, 815});
    prop_dip(prop, &paint_planks, WHITE);
    LATHE(prop, 10, {290, 200}, {390, 255}, {390, 280}, {280, 280});
    shape_rod(prop, 6, (Vec){0, 860}, (Vec){0, 860, 340}, 26, 22);
    prop_dip(prop, &paint_tiles, WHITE);
    LATHE(prop, 10, {275, 800}, {170, 990}, {0, 1160});
    define_baked(stage, "windmill", prop);
    Vec at = grounded(mill);
    stage_place(stage, "windmill", "'position':" VEC ",'rotation':[0,-32,0]", XYZ(at));

    prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_sail, WHITE);
    for (int i = 0; i < 4; i++) {
        prop_pen(prop, (Vec){0}, (Vec){0, 0, 90 * (float)i}, WHITE);
        shape_card(prop, (Vec){-10, 10}, (Vec){170}, (Vec){0, 620});
    }
    stage_define(stage, "sails", prop);
    stage_place(stage, "sails",
                "'parent':'windmill','position':[0,860,335],"
                "'rotation':{'keys':[[0,[0,0,30]],[120,[0,0,120]]],'loop':true}");
}

static Vec sky_color(Vec way) {
    Vec low = mix(haze + WHITE * 24, (Vec){116, 172, 236}, ramp(way[1], 0, 0.24F));
    return mix(low, (Vec){44, 100, 204}, ramp(way[1], 0.1F, 0.6F));
}

static void add_sky(Stage *stage) {
    scenery_define_sky(stage, sky_color, false);
    stage_place(stage, "sky", "'layer':'background','fog':false,'z_write':false");
    Prop *prop = prop_create(FLT_MAX);
    for (int i = 0; i < 22; i++)
        scenery_cloud(prop, 360 * ratio(i, 22) + 4,
                      i % 2 ? roll_in(SEED, i, 9, 13) : roll_in(SEED, i, 3, 6),
                      roll_in(SEED + 1, i, 14000, 24000) * (i % 3 ? 1.0F : -1.0F),
                      i % 2 ? 0.33F : 0.5F, WHITE);
    stage_define(stage, "clouds", prop);
    stage_place(stage, "clouds",
                "'layer':'background','fog':false,'z_write':false,"
                "'rotation':{'keys':[[0,[0,0,0]],[%d,[0,3,0]]]}",
                STEPS - 1);
}

static void add_walk(Stage *stage) {
    json_t *follow = stage_camera(stage, "follow", "'fov':58");
    json_t *portrait = stage_camera(stage, "portrait", "'fov':45");
    json_t *traveller = stage_add(
        stage, "objects", "'name':'traveller','layer':'characters','shadow':{'length':400}");
    float z = 0;
    for (int step = 0; step <= STEPS; step += 16) {
        Vec at = by_trail(0, z), way = normalized(by_trail(0, z - 10) - at);
        track_key(traveller, "position", "linear", step, at);
        /* The trail bends so little that an angle is near its sine. */
        track_key(traveller, "rotation", "linear", step, (Vec){way[1] * -45, 180 - way[0] * 60});
        track_key(follow, "eye", "spline", step, at + (Vec){95, 200, 480});
        track_key(follow, "target", "spline", step, at + (Vec){66, 160, 0});
        track_key(portrait, "eye", "spline", step, at + (Vec){-210, 130, -330});
        track_key(portrait, "target", "spline", step, at + (Vec){0, 100, 0});
        z += way[2] * 16 * FIGURE_PACE;
    }
    figure_define(stage);
    figure_place(stage, "traveller", FIGURE_WALKS);
}

void make_field(Stage *stage) {
    Vec light = -daylight.to_sun;
    stage_set(stage,
              "'steps':%d,'fog':{'near':1800,'far':19000,'near_rate':0,'far_rate':66,'color':" RGB
              "},"
              "'shades':[{'depth':3000,'size':[256,128],'alpha':72},"
              "{'depth':6000,'size':[128,64],'alpha':72}],'ambient':[146,152,170],"
              "'lights':[{'type':'distant','direction':" VEC ",'color':[200,184,146]}]",
              STEPS, XYZ(haze), XYZ(light));
    Wood wood = {0};
    plan_wood(&wood);
    add_sky(stage);
    add_mountains(stage);
    add_ground(stage, &wood);
    add_trees(stage, &wood);
    add_undergrowth(stage, &wood);
    add_rocks(stage);
    add_fence(stage);
    add_windmill(stage);
    add_walk(stage);
    stage_camera(stage, "windmill", "'eye':[-500,520,-2700],'target':[900,800,-5600],'fov':58");
    stage_camera(stage, "overlook", "'eye':[1500,1900,1200],'target':[-300,200,-4500],'fov':60");
}
