/* `cutscene`: the traveller crosses a polished floor under the moon, and is lifted by a sigil.
 *
 * The floor writes no Z, so reflections are simply drawn after it, upside down and beneath it. */
#include "engine/tools/map-maker/bake.h"
#include "engine/tools/map-maker/figure.h"
#include "engine/tools/map-maker/maps.h"
#include "engine/tools/map-maker/scenery.h"
#include "engine/tools/map-maker/shapes.h"

enum { SEED = 31, LAST_FRAME = 2040, ARRIVAL = 320, LIFT = 620 };

static const Vec to_moon = {0, 0.215F, -0.977F}, sigil_color = {0.3F, 0.8F, 1};
static const Lights moonlight = {.sky = {0.2F, 0.27F, 0.48F},
                                 .bounce = {0.1F, 0.14F, 0.28F},
                                 .sun = {0.5F, 0.58F, 0.7F},
                                 .to_sun = {0.2F, 0.5F, -0.8F},
                                 .lamps = {{{0, 160, 0}, {0.5F, 1.2F, 1.5F}, 2000}},
                                 .lamp_count = 1};

static void set_script(Stage *stage) {
    static const int notes[][2] = {{1, 5},     {80, 800},  {400, 6},   {1960, 11},
                                   {1970, 12}, {1980, 15}, {2000, 16}, {2020, 999}};
    stage_set(
        stage,
        "'cutscene':{'last_frame':%d},'fog':{'near':7500,'far':20000,'color':[0,0,0]},"
        "'layers':{'sky':1,'moon':2,'clouds':3,'floor':4,'prop':5,'default':6,'filter':7,"
        "'foreground':8},"
        "'effects':{'task':96,'feedback':{'layer':'foreground','alpha':88},"
        "'fade':{'steps':30,'from':[0,0,0,128],'to':[0,0,0,0]},"
        "'noise':{'layer':100,'on':false}},"
        "'cues':{'5':{'action':'feedback','alpha':88},'800':[],"
        "'6':{'action':'feedback','alpha':80},'11':{'action':'noise','on':true},"
        "'12':{'action':'noise','on':false},'15':{'action':'feedback','alpha':96},'16':[],"
        "'999':{'action':'fade','steps':'rest','from':[255,255,255,0],'to':[255,255,255,128]}}",
        LAST_FRAME);
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        stage_add(stage, "notes", "'step':%d,'cue':%d", notes[i][0], notes[i][1]);
}

static Vec sky_color(Vec way) {
    Vec color = mix((Vec){26, 44, 88}, (Vec){4, 6, 24}, ramp(way[1], -0.05F, 0.5F));
    return mix(color, (Vec){64, 96, 156}, ramp(dot(way, to_moon), 0.9F, 1.02F)) *
           ramp(way[1], -0.07F, 0);
}

static void add_sky(Stage *stage) {
    static const char backdrop[] = "'fog':false,'z_write':false";
    scenery_define_sky(stage, sky_color, false);
    stage_place(stage, "sky", "'layer':'sky',%s", backdrop);

    Prop *prop = prop_create(FLT_MAX);
    for (int i = 0; i < 140; i++) {
        float bearing = 360 * roll(SEED, i), height = roll_in(SEED + 1, i, 4, 42);
        float size = roll_in(SEED + 2, i, 130, 240);
        prop_dip(prop, &paint_plain, (Vec){0.8F, 0.9F, 1} * roll_in(SEED + 3, i, 0.5F, 1));
        shape_card(prop, around(bearing, cosine_of(height), sine_of(height)) * SKY_RADIUS,
                   around(bearing - 90, size, 0), (Vec){0, size});
    }
    stage_define(stage, "stars", prop);
    stage_place(stage, "stars", "'layer':'moon',%s", backdrop);

    Vec moon = to_moon * 50000;
    stage_add(stage, "objects",
              "'name':'moon','layer':'moon','position':" VEC
              ",'sprite':{'texture':'%s','size':16000}",
              XYZ(moon), stage_texture(stage, &paint_moon));

    prop = prop_create(FLT_MAX);
    for (int i = 0; i < 9; i++)
        scenery_cloud(prop, 40 * (float)i + 6, roll_in(SEED + 4, i, 1, 5), i % 2 ? 30000 : -26000,
                      0.2F, (Vec){0.24F, 0.32F, 0.5F, 0.15F});
    stage_define(stage, "clouds", prop);
    stage_place(stage, "clouds",
                "'layer':'clouds',%s,'rotation':{'keys':[[0,[0,0,0]],[%d,[0,24,0]]]}", backdrop,
                LAST_FRAME);
}

/* Its vertices hold the sheen that runs toward the moon. */
static void add_floor(Stage *stage) {
    enum { HALF = 8 };
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_flagstones, WHITE);
    for (int row = -HALF; row <= HALF; row++) {
        for (int column = -HALF; column <= HALF; column++) {
            float i = (float)column, j = (float)row;
            Vec at = {i * (150 + 5 * i * i * fabsf(i)), 0, -j * (200 + 5 * j * j * fabsf(j))};
            float sheen = ramp(fabsf(at[0]), 500 + fabsf(at[2]) / 6, 0) * ramp(at[2], 1800, -1500);
            prop_vertex(prop, at, at[0] / 520, at[2] / 520)->tint =
                (Vec){0.14F, 0.2F, 0.38F} + (Vec){0.6F, 0.7F, 0.8F} * sheen;
        }
    }
    prop_stitch(prop, 2 * HALF, 2 * HALF);
    stage_define(stage, "floor", prop);
    stage_place(stage, "floor", "'layer':'floor','z_write':false");

    prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_sigil, sigil_color);
    shape_card(prop, (Vec){-330, 0, 330}, (Vec){660}, (Vec){0, 0, -660});
    stage_define(stage, "sigil", prop);
    stage_place(stage, "sigil",
                "'layer':'filter','blend':'add','opacity':{'keys':[[%d,0.2],[%d,0.9]]},"
                "'rotation':{'keys':[[%d,[0,0,0]],[%d,[0,500,0]]]}",
                ARRIVAL, ARRIVAL + 80, ARRIVAL, LAST_FRAME);
}

static void add_ruins(Stage *stage) {
    Prop *prop = prop_create(FLT_MAX);
    prop_dip(prop, &paint_masonry, WHITE);
    for (int i = 0; i < 8; i++) {
        float top = i % 3 == 1 ? roll_in(SEED + 5, i, 200, 380) : 620;
        prop_origin(prop, around(36 * (float)i + (i < 4 ? 18.0F : 90.0F), 1150, 0), 0);
        LATHE(prop, 6, {78, 0}, {54, 60}, {48, top}, {top > 600 ? 80 : 40, top + 40},
              {0, top + 44});
    }
    for (int i = 0; i < 5; i++) {
        prop_origin(prop, (Vec){0, 0, -2300 - 1500 * (float)(i * i + i) / 2}, 0);
        for (int side = -1; side <= 1; side += 2)
            shape_box(prop, (Vec){760 * (float)side - 70, 0, -120},
                      (Vec){760 * (float)side + 70, 700});
        if (i == 0)
            shape_rib(prop, (Arch){690, 700, 690, 120}, 140);
    }
    bake(prop, &moonlight);
    stage_define(stage, "ruins", prop);
    stage_place(stage, "ruins", "'layer':'prop'");
}

/* He is on the feedback's own layer and so over it: he stays sharp, and his trail lies behind. */
static void add_traveller(Stage *stage, const char *name, const char *members) {
    json_t *traveller = stage_add(
        stage, "objects",
        "'name':'%s',%s,'rotation':{'keys':[[1000,[0,180,0]],[1500,[0,900,0]]],'ease':'smooth'}",
        name, members);
    track_key(traveller, "position", "linear", 0, (Vec){0, 0, ARRIVAL * FIGURE_PACE});
    track_key(traveller, "position", "linear", ARRIVAL, (Vec){0});
    track_key(traveller, "position", "smooth", LIFT, (Vec){0});
    track_key(traveller, "position", "smooth", 860, (Vec){0, 90});
    track_key(traveller, "position", "smooth", 1200, (Vec){0, 60});
    track_key(traveller, "position", "smooth", 1600, (Vec){0, 150});
    track_key(traveller, "position", "smooth", LAST_FRAME, (Vec){0, 520, -500});
    figure_place(stage, name, (Acting){ARRIVAL, LIFT});
}

static void add_wisps(Stage *stage) {
    stage_add(stage, "objects",
              "'name':'wisps','layer':'filter','opacity':{'keys':[[%d,0],[%d,1]]},"
              "'position':{'keys':[[1600,[0,0,0]],[%d,[0,400,-500]]],'ease':'smooth'},"
              "'rotation':{'keys':[[0,[0,0,0]],[120,[0,360,0]]],'loop':true}",
              ARRIVAL, ARRIVAL + 60, LAST_FRAME);
    for (int i = 0; i < 14; i++)
        scenery_glow(stage, "wisps",
                     around(137 * (float)i, roll_in(SEED + 6, i, 130, 300), 30 + 20 * (float)i),
                     roll_in(SEED + 7, i, 36, 60),
                     i % 3 ? sigil_color * 255 : (Vec){255, 210, 130});
}

static void add_cameras(Stage *stage) {
    static const struct {
        int step;
        Vec eye, target;
    } keys[] = {
        {0, {130, 90, 2000}, {0, 190, 1000}},   {320, {-170, 110, 620}, {0, 170, -100}},
        {480, {-340, 150, -220}, {0, 120, 0}},  {620, {260, 260, -300}, {0, 110, 0}},
        {730, {330, 130, 280}, {0, 140, 0}},    {822, {10, 80, 590}, {0, 150, 0}},
        {1000, {-260, 130, 560}, {0, 180, 0}},  {1250, {-520, 420, 380}, {0, 130, 0}},
        {1500, {-200, 160, -480}, {0, 220, 0}}, {1700, {420, 150, 200}, {0, 280, -60}},
        {1880, {60, 300, 380}, {0, 500, -360}}, {LAST_FRAME, {0, 480, 40}, {0, 610, -500}},
    };
    json_t *camera = stage_camera(stage, "director", "'fov':58");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        track_key(camera, "eye", "spline", keys[i].step, keys[i].eye);
        track_key(camera, "target", "spline", keys[i].step, keys[i].target);
    }
    stage_camera(stage, "wide", "'eye':[0,260,2300],'target':[0,380,0],'fov':60");
}

void make_cutscene(Stage *stage) {
    Vec light = -to_moon;
    set_script(stage);
    stage_set(stage,
              "'ambient':[104,116,170],'lights':[{'type':'distant','direction':" VEC
              ",'color':[210,225,255]},"
              "{'type':'distant','direction':[-0.6,0.3,-0.6],'color':[80,130,150]}]",
              XYZ(light));
    add_sky(stage);
    add_floor(stage);
    add_ruins(stage);
    add_wisps(stage);
    figure_define(stage);
    add_traveller(stage, "traveller", "'layer':'foreground'");
    stage_add(stage, "objects",
              "'name':'reflection','layer':'default','scale':[1,-1,1],'opacity':0.4");
    stage_place(stage, "ruins", "'name':'mirrored ruins','parent':'reflection'");
    add_traveller(stage, "mirrored traveller", "'parent':'reflection'");
    add_cameras(stage);
}
