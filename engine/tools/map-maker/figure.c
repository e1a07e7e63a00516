#include "engine/tools/map-maker/figure.h"

#include "engine/tools/map-maker/shapes.h"

enum { STRIDE_STEPS = 32, KEY_STEPS = 4, LIFT_STEPS = 150 };

static const Vec tunic = {0.2F, 0.42F, 0.72F}, scarlet = {0.92F, 0.2F, 0.16F},
                 leather = {0.5F, 0.31F, 0.17F}, linen = {0.95F, 0.9F, 0.78F},
                 brass = {1, 0.8F, 0.34F}, skin = {1.05F, 0.84F, 0.68F},
                 hair = {0.86F, 0.56F, 0.24F};

static Vec cloth(float u, float v) {
    float folds = noise(200, u + 0.05F * noise(201, u, v, 3, 4), v, 12, 2);
    return WHITE * (186 + 58 * folds + 12 * noise(202, u, v, 32, 32));
}

/* It goes round the head, so a texel is about three times as wide as it is tall. */
static Vec face(float u, float v) {
    float x = fabsf(u - 0.5F) * 2.7F, eye = radius_of((x - 0.2F) / 0.1F, (v - 0.56F) / 0.085F);
    float iris = radius_of((x - 0.19F) / 0.058F, (v - 0.56F) / 0.08F);
    if (eye < 1.25F && v < 0.515F)
        return (Vec){48, 28, 24};
    if (eye < 1)
        return iris < 0.45F ? (Vec){16, 28, 40} : iris < 1 ? (Vec){40, 120, 124} : WHITE * 250;
    if (fabsf(x - 0.21F) < 0.11F && fabsf(v - 0.42F + x * 0.1F - 0.02F) < 0.012F)
        return (Vec){130, 76, 36};
    if (x < 0.07F && fabsf(v - 0.83F + x * x * 3) < 0.009F)
        return (Vec){168, 92, 76};
    return skin * 228 * (1 - 0.14F * ramp(radius_of(x * 2, v - 0.72F), 0.05F, 0));
}

const Paint paint_cloth = {"cloth", cloth, 64, 64, 0, TWO_SIDED};
static const Paint paint_face = {"face", face, 256, 128, 0, SOLID};

static void build_hips(Prop *prop) {
    prop_pen(prop, (Vec){0}, (Vec){0}, (Vec){1, 1, 0.95F});
    prop_dip(prop, &paint_cloth, brass);
    LATHE(prop, 10, {23, -19}, {22, -15});
    prop_dip(prop, &paint_cloth, tunic);
    LATHE(prop, 10, {22, -15}, {17.5F, -3}, {12.5F, 8});
    prop_dip(prop, &paint_cloth, leather);
    LATHE(prop, 10, {15, 4}, {13.8F, 11});
    shape_box(prop, (Vec){14, -8, -6}, (Vec){22, 5, 7});
    prop_dip(prop, &paint_cloth, brass);
    shape_box(prop, (Vec){-3, 4, 13}, (Vec){3, 11, 16});
}

static void build_chest(Prop *prop) {
    prop_pen(prop, (Vec){0}, (Vec){0}, (Vec){1, 1, 0.72F});
    prop_dip(prop, &paint_cloth, tunic);
    LATHE(prop, 10, {13.5F, 0}, {15, 14}, {17.5F, 27}, {15, 35}, {5, 39});
    prop_dip(prop, &paint_cloth, leather);
    prop_pen(prop, (Vec){0, 19}, (Vec){0, 0, -42}, (Vec){1.36F, 1, 0.78F});
    LATHE(prop, 10, {16, -2}, {16, 2});
    prop_pen_at(prop, (Vec){0});
    prop_dip(prop, &paint_cloth, scarlet);
    LATHE(prop, 10, {15, 31}, {12.5F, 36}, {9, 39}, {9.5F, 42}, {4, 43});
    /* A sword, slung across the back. */
    prop_pen(prop, (Vec){-3, 14, -19}, (Vec){8, 0, 32}, WHITE);
    prop_dip(prop, &paint_cloth, leather * 0.8F);
    LATHE(prop, 4, {0, -56}, {3.6F, -48}, {3.8F, 24}, {1.7F, 25}, {1.7F, 42});
    prop_dip(prop, &paint_cloth, brass);
    shape_box(prop, (Vec){-9, 23, -2}, (Vec){9, 26, 2});
    LATHE(prop, 4, {0, 40}, {3.4F, 43}, {0, 47});
}

static void build_head(Prop *prop) {
    prop_dip(prop, &paint_cloth, hair);
    prop_pen(prop, (Vec){0, 16, -2}, (Vec){-32}, WHITE);
    LATHE(prop, 10, {12, -5}, {13.6F, 2}, {11.5F, 9}, {6, 13}, {0, 14});
    prop_pen_at(prop, (Vec){0});
    for (int i = 0; i < 22; i++) {
        float turn = 360 * ratio(i, 14) + (i < 14 ? 0 : 12 * (float)i),
              back = ramp(cosine_of(turn), 0.8F, 0);
        Vec tip = i < 14 ? around(turn + 8, 14.5F + 2 * back, 15.5F - back * roll_in(203, i, 9, 15))
                         : around(turn, 17, roll_in(203, i, 22, 33)) - (Vec){0, 0, 6};
        prop_dip(prop, &paint_cloth, hair * roll_in(204, i, 0.85F, 1.2F));
        shape_rod(prop, 4, around(turn, i < 14 ? 8.5F : 4, 24) - (Vec){0, 0, 1}, tip, 5, 0);
    }
    prop_dip(prop, &paint_face, WHITE);
    LATHE(prop, 10, {0, 0}, {6, 2}, {10, 7}, {11.4F, 13}, {10.6F, 20}, {0, 26});
}

static void build_cape(Prop *prop) {
    enum { COLUMNS = 8, ROWS = 3 };
    for (int row = ROWS; row >= 0; row--) {
        for (int column = 0; column <= COLUMNS; column++) {
            float down = ratio(row, ROWS), pleat = (float)(column % 2) * 4 * down;
            Vec at = around(115 + 130 * ratio(column, COLUMNS), 15 + 10 * down + pleat,
                            pleat - 52 * down);
            prop_dip(prop, &paint_cloth, scarlet * (0.9F + pleat / 24));
            prop_vertex(prop, at * (Vec){1, 1, 0.6F} + (Vec){0, 0, 4}, ratio(column, COLUMNS),
                        down);
        }
    }
    prop_stitch(prop, COLUMNS, ROWS);
}

static void build_arm(Prop *prop) {
    prop_dip(prop, &paint_cloth, linen);
    LATHE(prop, 7, {0, -28}, {4.6F, -25}, {5.4F, -10});
    prop_dip(prop, &paint_cloth, tunic);
    LATHE(prop, 7, {7, -13}, {7, -2}, {4.6F, 4}, {0, 5});
}

static void build_forearm(Prop *prop) {
    prop_dip(prop, &paint_cloth, linen);
    LATHE(prop, 7, {4, -10}, {4.6F, 0}, {0, 3});
    prop_dip(prop, &paint_cloth, leather);
    LATHE(prop, 7, {0, -32}, {4, -29}, {4.6F, -24}, {3.2F, -20}, {5.8F, -8});
}

static void build_thigh(Prop *prop) {
    prop_dip(prop, &paint_cloth, linen * 0.85F);
    LATHE(prop, 7, {0, -44}, {6.2F, -40}, {8.2F, -28}, {6.6F, -4}, {0, 3});
}

static void build_shin(Prop *prop) {
    prop_dip(prop, &paint_cloth, leather * 1.3F);
    LATHE(prop, 7, {6.4F, -12}, {7.8F, -3}, {0, 2});
    prop_dip(prop, &paint_cloth, leather * 0.85F);
    LATHE(prop, 7, {5.4F, -42}, {4.6F, -32}, {6.4F, -11});
    prop_pen(prop, (Vec){0, -46, 4.5F}, (Vec){0}, (Vec){1, 1, 2.1F});
    LATHE(prop, 8, {0, 0}, {6, 0.2F}, {5.6F, 5}, {0, 10});
}

/* In a walk, a joint turns from `rest` by `lean` + `swing` * cos(the stride's angle - `lag`). */
typedef struct {
    const char *name, *parent, *prop;
    float lag;
    Vec position, rest, lean, swing, afloat;
} Joint;

static const Joint joints[] = {
    {"hips", NULL, "hips", 180, {0, 92}, {0}, {0}, {0, 6}, {4}},
    {"chest", "hips", "chest", 0, {0, 9}, {0}, {4}, {0, 12}, {-12}},
    {"head", "chest", "head", 180, {0, 41, 1}, {-6}, {3}, {0, 5}, {-16}},
    {"cape", "chest", "cape", 60, {0, 35, -6}, {10}, {8}, {4, 0, 5}, {42, 0, -14}},
    {"left arm", "chest", "arm", 0, {18, 30}, {4, 0, 12}, {0}, {26}, {10, 0, 58}},
    {"left forearm", "left arm", "forearm", 20, {0, -25}, {-16}, {-12}, {14}, {-14, 0, 12}},
    {"right arm", "chest", "arm", 180, {-18, 30}, {4, 0, -12}, {0}, {26}, {10, 0, -66}},
    {"right forearm", "right arm", "forearm", 200, {0, -25}, {-16}, {-12}, {14}, {-14, 0, -12}},
    {"left thigh", "hips", "thigh", 180, {8.5F, -5}, {0, 0, 5}, {-8, 0, -4}, {24}, {-22, 0, 8}},
    {"left shin", "left thigh", "shin", 255, {0, -41}, {0}, {24}, {23}, {68}},
    {"right thigh", "hips", "thigh", 0, {-8.5F, -5}, {0, 0, -5}, {-8, 0, 4}, {24}, {2, 0, -3}},
    {"right shin", "right thigh", "shin", 75, {0, -41}, {0}, {24}, {23}, {18}},
};

void figure_define(Stage *stage) {
    static const struct {
        const char *name;
        void (*build)(Prop *prop);
    } parts[] = {{"hips", build_hips},   {"chest", build_chest}, {"head", build_head},
                 {"cape", build_cape},   {"arm", build_arm},     {"forearm", build_forearm},
                 {"thigh", build_thigh}, {"shin", build_shin}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Prop *prop = prop_create(FLT_MAX);
        prop->is_lit = true;
        parts[i].build(prop);
        stage_define(stage, parts[i].name, prop);
    }
}

static void animate(json_t *object, const Joint *joint, Acting acting) {
    bool loops = acting.stop < 0;
    for (int step = 0; step <= (loops ? STRIDE_STEPS : acting.stop); step += KEY_STEPS) {
        float angle = 360 * ratio(step, STRIDE_STEPS);
        float vigour = loops ? 1 : ramp((float)(acting.stop - step), 0, 16);
        const char *ease = step == acting.stop ? "step" : "spline";
        Vec turn = joint->lean + joint->swing * cosine_of(angle - joint->lag);
        track_key(object, "rotation", ease, step, joint->rest + turn * vigour);
        if (!joint->parent)
            track_key(object, "position", ease, step,
                      joint->position - (Vec){0, vigour * (3 + 3 * cosine_of(2 * angle))});
    }
    if (loops)
        track_loop(object, "rotation");
    if (loops && !joint->parent)
        track_loop(object, "position");
    if (acting.lift) {
        track_key(object, "rotation", "smooth", acting.lift, joint->rest);
        track_key(object, "rotation", "smooth", acting.lift + LIFT_STEPS, joint->afloat);
    }
}

void figure_place(Stage *stage, const char *parent, Acting acting) {
    for (const Joint *joint = joints; joint < joints + COUNT_OF(joints); joint++) {
        json_t *object =
            stage_place(stage, joint->prop, "'name':'%s','parent':'%s','position':" VEC,
                        joint->name, joint->parent ? joint->parent : parent, XYZ(joint->position));
        animate(object, joint, acting);
    }
}
