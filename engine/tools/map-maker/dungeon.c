/* `dungeon`: a chain of rooms. The seed picks their widths, their ways on and the corridors'
 * lengths. The chain never heads back toward +Z, so it cannot cross itself. */
#include "engine/tools/map-maker/figure.h"
#include "engine/tools/map-maker/maps.h"
#include "engine/tools/map-maker/rooms.h"
#include "engine/tools/map-maker/scenery.h"

enum { SEED = 3, EYE_HEIGHT = 170, WALK_PACE = 14 };

typedef struct {
    Matrix to_world;
    int heading; /* in quarter turns to the left of -Z */
    float half_width;
    Wall way_on;
    int pieces; /* of the corridor beyond */
} Room;

static Vec in_room(const Room *room, Vec at) {
    return transform_point(&room->to_world, at);
}

/* That far beyond the door that leads on. */
static Vec beyond(const Room *room, float distance, float y) {
    float wall = room->way_on == WALL_FAR ? ROOM_HALF_LENGTH : room->half_width;
    return in_room(room, around(180 + 90 * (float)room->way_on, wall + distance, y));
}

static float corridor_length(const Room *room) {
    return (float)(room->pieces * CORRIDOR_PIECE);
}

static void plan_rooms(Room rooms[THEME_COUNT]) {
    Vec centre = {0};
    for (int i = 0, heading = 0; i < THEME_COUNT; i++) {
        int next = i == 0 ? 0 : heading ? 0 : roll(SEED, i) < 0.5F ? 1 : -1;
        rooms[i] = (Room){placement(centre, (Vec){0, 90 * (float)heading}, WHITE), heading,
                          roundf(roll_in(SEED + 1, i, 6, 7.6F)) * 100,
                          i + 1 < THEME_COUNT ? (Wall)((next - heading + 4) % 4) : WALL_NONE,
                          i == 0 ? 6 : (int)roll_in(SEED + 2, i, 3, 5)};
        centre = beyond(&rooms[i], corridor_length(&rooms[i]) + ROOM_HALF_LENGTH, 0);
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = roundf(centre[axis]);
        heading = next;
    }
}

static void add_flames(Stage *stage, const char *parent, const Lights *torches, int seed) {
    for (size_t i = 0; i < torches->lamp_count; i++) {
        const Lamp *torch = &torches->lamps[i];
        Vec hue = torch->color / fmaxf(torch->color[0], torch->color[2]);
        Vec tint = torch->color[2] > torch->color[0] ? hue * (Vec){90, 150, 255} : WHITE * 128;
        int beat = (int)roll_in(seed, (int)i, 3, 6);
        scenery_glow(stage, parent, torch->position, 190, hue * 110);
        stage_add(
            stage, "objects",
            "'parent':'%s','position':" VEC ",'blend':'add','sprite':{'texture':'%s','color':" RGB
            ",'size':{'keys':[[0,[46,70]],[%d,[52,60]],[%d,[42,78]],[%d,[46,70]]],'loop':true}}",
            parent, XYZ(torch->position), stage_texture(stage, &paint_flame), XYZ(tint), beat,
            2 * beat, 3 * beat + 1);
    }
}

static Lights gloom(Lights lamps, Vec fog) {
    lamps.sky = (Vec){0.17F, 0.21F, 0.32F} + fog / 1400;
    lamps.bounce = lamps.sky * 0.7F;
    return lamps;
}

static void add_room(Stage *stage, const Room *room, int number) {
    const Theme *theme = &themes[number];
    Prop *prop = prop_create(190);
    Lights torches = {0};
    room_build(prop, &torches, SEED + 10 * number, room->half_width, number > 0, room->way_on);
    for (size_t i = 0; i < torches.lamp_count; i++)
        torches.lamps[i].color *= theme->torch;
    Lights lights = gloom(torches, theme->fog);
    theme->furnish(prop, &lights);
    bake(prop, &lights);
    stage_define(stage, theme->name, prop);
    stage_place(stage, theme->name, "'position':" VEC ",'rotation':[0,%d,0]",
                XYZ(room->to_world.columns[3]), 90 * room->heading);
    add_flames(stage, theme->name, &torches, number);

    Vec shine = lights.lamps[lights.lamp_count - 1].color;
    json_t *name = json_sprintf("%s centrepiece", theme->name);
    prop = prop_create(FLT_MAX);
    theme->build_feature(prop);
    stage_define(stage, json_string_value(name), prop);
    stage_place(stage, json_string_value(name), "'parent':'%s',%s", theme->name,
                theme->feature_members);
    json_decref(name);
    scenery_glow(stage, theme->name, theme->halo, theme->halo[3], normalized(shine) * 120);

    Vec low = in_room(room, (Vec){-room->half_width, 0, -ROOM_HALF_LENGTH});
    Vec high = in_room(room, (Vec){room->half_width, ROOM_HEIGHT, ROOM_HALF_LENGTH});
    stage_add(stage, "zones",
              "'name':'%s','min':" VEC ",'max':" VEC ",'fog':{'near':400,'far':%.0f,'near_rate':0,"
              "'far_rate':70,'color':" RGB "}",
              theme->name, XYZ(low), XYZ(high), theme->fog_far, XYZ(theme->fog));
    Vec eye = in_room(room, (Vec){number % 2 ? -230 : 250, 175, 840});
    Vec target = in_room(room, (Vec){number % 2 ? 20 : -10, 195, 0});
    stage_camera(stage, theme->name, "'eye':" VEC ",'target':" VEC ",'fov':65", XYZ(eye),
                 XYZ(target));
}

/* Every other piece is turned round, so that the torches alternate. */
static void add_corridors(Stage *stage, const Room rooms[THEME_COUNT]) {
    Prop *prop = prop_create(100);
    Lights torches = {0};
    corridor_build(prop, &torches);
    Lights lights = gloom(torches, (Vec){20, 30, 40});
    bake(prop, &lights);
    stage_define(stage, "passage", prop);
    stage_add(stage, "objects", "'name':'corridors'");
    for (const Room *room = rooms; room->way_on != WALL_NONE; room++) {
        for (int i = 0; i < room->pieces; i++) {
            Vec at = beyond(room, ((float)i + 0.5F) * CORRIDOR_PIECE, 0);
            stage_place(stage, "passage",
                        "'parent':'corridors','position':[%.0f,0,%.0f],'rotation':[0,%d,0]", at[0],
                        at[2], 90 * room[1].heading + 180 * (i % 2));
            add_flames(stage, "passage", &torches, i);
        }
    }
    Vec eye = beyond(rooms, 430, 150) + (Vec){50}, target = beyond(rooms, 2000, 150) - (Vec){60};
    stage_camera(stage, "corridor", "'eye':" VEC ",'target':" VEC ",'fov':60", XYZ(eye),
                 XYZ(target));
}

typedef struct {
    json_t *camera;
    Vec at;
    int step;
} Tour;

static void walk_to(Tour *tour, Vec eye, Vec target) {
    tour->step += (int)(length_of(eye - tour->at) / WALK_PACE);
    tour->at = eye;
    track_key(tour->camera, "eye", "spline", tour->step, eye);
    track_key(tour->camera, "target", "spline", tour->step, target);
}

/* Through each room, round what stands in its middle, and down the corridor to the next. */
static int add_walk(Stage *stage, const Room rooms[THEME_COUNT]) {
    const Vec entrance = {0, EYE_HEIGHT, ROOM_HALF_LENGTH - 60}, middle = {0, EYE_HEIGHT + 20};
    Tour tour = {stage_camera(stage, "walk", "'fov':68"), in_room(rooms, entrance)};
    for (const Room *room = rooms;; room++) {
        float side = room->way_on == WALL_LEFT ? -1 : 1;
        walk_to(&tour, in_room(room, entrance), in_room(room, middle));
        walk_to(&tour, in_room(room, (Vec){side * 120, EYE_HEIGHT, 460}), in_room(room, middle));
        if (room->way_on == WALL_NONE)
            return tour.step + 1;
        walk_to(&tour, in_room(room, (Vec){side * 330, EYE_HEIGHT, 90}),
                beyond(room, 100, EYE_HEIGHT));
        if (room->way_on == WALL_FAR)
            walk_to(&tour, in_room(room, (Vec){150, EYE_HEIGHT, -400}),
                    beyond(room, 400, EYE_HEIGHT));
        for (int i = 0; i < room->pieces; i++) {
            float along = (float)(i * CORRIDOR_PIECE);
            walk_to(&tour, beyond(room, along, EYE_HEIGHT), beyond(room, along + 900, EYE_HEIGHT));
        }
    }
}

void make_dungeon(Stage *stage) {
    Room rooms[THEME_COUNT];
    plan_rooms(rooms);
    stage_set(stage,
              "'fog':{'near':200,'far':3600,'near_rate':0,'far_rate':85,'color':[74,92,112]},"
              "'ambient':[150,126,118],'shadows':{'direction':[-0.3,-0.7,0.55]},"
              "'lights':[{'type':'point','position':[0,230,0],'color':[255,190,110],'start':600,'"
              "end':1400}]");
    for (int i = 0; i < THEME_COUNT; i++)
        add_room(stage, &rooms[i], i);
    add_corridors(stage, rooms);
    stage_set(stage, "'steps':%d", add_walk(stage, rooms));
    figure_define(stage);
    stage_add(stage, "objects",
              "'name':'traveller','layer':'characters','shadow':{'length':400},"
              "'position':[-70,0,370],'rotation':[0,160,0]");
    figure_place(stage, "traveller", FIGURE_STANDS);
}
