/* The `scene` kind, as loaded: what stands where, and how it is lit, fogged and filmed.
 *
 * In this folder "the game" is the PS2 game whose engine Toyz/piney_apples documents. */
#pragma once

#include "engine/kinds/scene/script.h"
#include "engine/kinds/scene/track.h"
#include "engine/map/kind.h"
#include "engine/model/model.h"

enum { TASK_SCENE = 24, TASK_SHADES = 96, TASK_EFFECTS = 96 };

/* Layers are numbered from the oldest. */
typedef struct {
    const char *name;
    int priority;
} Layer;

/* For each index of a model: the first vertex of its mesh at the same position, and the edge that
 * starts there. An edge's number is negative when it is walked the other way. */
typedef struct {
    uint32_t vertex;
    int32_t edge;
} Welded;

typedef struct {
    Model model;
    bool in_metres;
    const Welded *welded; /* if it casts a shadow */
} Asset;

typedef enum { BLEND_TYPE_MIX, BLEND_TYPE_ADD, BLEND_TYPE_SUBTRACT, BLEND_TYPE_COVER } BlendType;
typedef enum { BILLBOARD_OFF, BILLBOARD_FULL, BILLBOARD_UPRIGHT } Billboard;
typedef enum { SHAPE_NONE, SHAPE_MODEL, SHAPE_SPRITE, SHAPE_PLATE } Shape;

typedef struct {
    json_t *names;      /* as a view's `animations`; may be NULL */
    float start, speed; /* the step at which it begins; seconds of it for each of the map's */
    bool loop;
} Playback;

typedef struct {
    bool on;
    Asset *asset; /* NULL for the object's own */
    float length; /* 0 for three times its height */
    float opacity;
} Shadow;

typedef struct {
    Track position, rotation, scale, opacity;
    MapObject label;        /* a child has its parent's */
    const char *own_name;   /* NULL if it has none */
    const MapObject *parts; /* by node, if each has a name and an id of its own */
    uint32_t namesake;      /* the first object with its name, which may be itself */
    int32_t parent;         /* an earlier object, or NO_ROW */
    uint32_t layer;
    int task;
    bool switches[SWITCH_COUNT]; /* by action, from ACTION_Z_WRITE */
    bool fog_per_pixel;
    float tint_rate; /* a constant fog, which replaces the depth fog unless this is 0 */
    uint32_t tint;
    BlendType blend;
    Billboard billboard;

    Shape shape;
    Asset *asset;
    Playback playback;
    float scroll[2]; /* textures for each step */
    Shadow shadow;
    const Image *picture, *depth; /* of a sprite or a plate */
    uint32_t z_mask;
    Track size, color; /* of a sprite */
} Object;

typedef struct {
    Track place; /* a point light's position, or the direction in which a distant one shines */
    Track color, intensity;
    bool is_distant;
    float start, end;
    int priority;
} Light;

typedef enum { CAMERA_KEYED, CAMERA_FRAMING, CAMERA_OF_MODEL } CameraType;

typedef struct {
    Track eye, target, up, fov; /* a framing camera looks in the direction `target` */
    CameraType type;
    size_t object;
    const ModelCamera *of_model;
} SceneCamera;

/* What holds while the camera is in a box. */
typedef struct {
    Box box;
    Vec ambient;
    FogSetting fog;
    uint32_t background;
} Zone;

typedef struct {
    float depth;
    int size[2], alpha;
    uint32_t layer;
} Shade;

typedef struct {
    Map map;
    Zone outside; /* wherever no zone is */
    Box bounds;   /* at step 0, if any camera frames it */
    float depth_scale;
    bool clips_as_the_game;
    bool is_cutscene; /* the scene is drawn only from step 1 to the script's last frame */
    ARRAY(Layer) layers;
    ARRAY(Asset *) assets;
    ARRAY(Object) objects;
    ARRAY(Light) lights; /* by falling priority */
    ARRAY(SceneCamera) cameras;
    ARRAY(Zone) zones;
    ARRAY(Shade) shades;

    Track shadow_direction;
    int shadow_darkness;
    uint32_t shadow_layer;

    Script script;
    int effect_task;
    uint32_t effect_layers[EFFECT_COUNT];
} Scene;
