/* The packets of models, sprites and plates. */
#include "engine/kinds/scene/triangles.h"
#include "render/support/integer.h"

/* An object that is being sent. */
typedef struct {
    const Object *object;
    const Placed *placed;
    Fog fog;
    Packet packet; /* what all of its packets have in common */
} Sender;

static BlendState blend_of(BlendType type) {
    static const BlendColor inputs[][3] = {
        [BLEND_TYPE_MIX] = {BLEND_SRC, BLEND_DST, BLEND_DST},
        [BLEND_TYPE_ADD] = {BLEND_SRC, BLEND_ZERO, BLEND_DST},
        [BLEND_TYPE_SUBTRACT] = {BLEND_ZERO, BLEND_SRC, BLEND_DST},
        [BLEND_TYPE_COVER] = {BLEND_DST, BLEND_ZERO, BLEND_SRC},
    };
    return (BlendState){true, inputs[type][0], inputs[type][1], BLEND_SRC_ALPHA, inputs[type][2]};
}

static const AlphaTestState color_only = {TEST_NEVER, 0, AFAIL_FB_ONLY};

static Sender sender_of(const Frame *frame, const Object *object, const Placed *placed) {
    Sender s = {object, placed,
                .packet = {draw_plain(PRIM_TRIANGLES), object->layer, object->task}};
    if (!frame->view->off[OFF_FOG] && placed_has(placed, ACTION_FOG_SWITCH))
        s.fog = object->tint_rate > 0 ? fog_constant(object->tint_rate, object->tint) : frame->fog;
    Draw *draw = &s.packet.draw;
    draw->id = object->label.id;
    draw->name = object->label.name;
    draw->state.fog = fog_state(&s.fog, object->fog_per_pixel, frame->lens.projection);
    draw->state.depth = (DepthState){TEST_GEQUAL, true};
    if (!placed_has(placed, ACTION_Z_WRITE) || object->blend != BLEND_TYPE_MIX)
        draw->state.alpha_test = color_only;
    return s;
}

/* The GS takes the level from depth alone: K is the level at depth 1, in sixteenths. It is found
 * from how many texels of this mesh a pixel would span there, were the mesh facing the camera. */
static int32_t level_at_unit_depth(const Frame *frame, const ModelMesh *mesh,
                                   const Matrix *to_world) {
    const Vec *c = to_world->columns;
    float scale = (length_of(c[0]) + length_of(c[1]) + length_of(c[2])) / 3;
    float span = divide(mesh->texel_density, scale * frame->lens.scale[0]);
    int32_t bits; /* a float's top bits are its logarithm, near enough */
    memcpy(&bits, &span, sizeof bits);
    return clamp_int((bits >> 19) - 127 * 16, -2048, 2047);
}

static TextureState texture_of(Frame *frame, const Material *material, const Image *image) {
    return (TextureState){.enabled = true,
                          .surface = drawlist_texture(frame->list, image),
                          .wrap = {{material->wrap[0]}, {material->wrap[1]}},
                          .filter = material->filter,
                          .min_filter = material->min_filter,
                          .mip = material->mip,
                          .max_level = material->mip == MIP_NONE ? 0 : image->levels - 1,
                          .use_alpha = material->alpha_mode != ALPHA_OPAQUE};
}

/* Returns the opacity that the vertices get. */
static float set_alpha_stages(const Sender *s, const Material *material, Packet *packet) {
    DrawState *state = &packet->draw.state;
    float opacity = s->placed->opacity;
    packet->sorted = opacity < 127.0F / 128 || material->alpha_mode == ALPHA_BLEND ||
                     s->object->blend != BLEND_TYPE_MIX;
    opacity = packet->sorted ? opacity : 1;
    int32_t reference = (int32_t)((float)material->cutoff * opacity);
    if (packet->sorted)
        state->blend = blend_of(s->object->blend);
    if (material->alpha_mode == ALPHA_MASK) {
        state->depth.write = state->alpha_test.test == TEST_ALWAYS;
        state->alpha_test = (AlphaTestState){TEST_GEQUAL, reference, AFAIL_KEEP};
    } else if (packet->sorted && state->alpha_test.test == TEST_ALWAYS) {
        state->alpha_test = (AlphaTestState){TEST_GEQUAL, reference, AFAIL_FB_ONLY};
    }
    return opacity;
}

/* It goes where the mesh beneath has just been drawn, and fades to nothing in the fog. */
static void set_glow_stages(DrawState *state) {
    state->blend = blend_of(BLEND_TYPE_ADD);
    state->depth.write = false;
    state->fog.color = 0;
}

/* Far is low. The game's key for a skinned model is not a depth, and nearly always lowest. */
static float sort_key(const Frame *frame, size_t node, const PosedMesh *posed,
                      const Matrix *to_clip) {
    if (posed->mesh->bones.count)
        return divide(to_clip->columns[2][3], to_clip->columns[3][3]);
    const Model *model = frame->pose.model;
    Box box = EMPTY_BOX;
    for (uint32_t n = 0; n < model->nodes.items[node].meshes.count; n++) {
        const ModelMesh *mesh = node_mesh(model, &model->nodes.items[node], n);
        for (int i = 0; !box_is_empty(&mesh->box) && i < 2; i++)
            box_add(&box, i ? mesh->box.high : mesh->box.low);
    }
    Vec centre = transform_point(to_clip, box_centre(&box));
    return divide(centre[2], centre[3]);
}

static void send_mesh(Frame *frame, const Sender *s, const Lighting *lighting, size_t node,
                      const PosedMesh *posed) {
    const Object *object = s->object;
    const Model *model = &object->asset->model;
    const Material *material = &model->materials.items[posed->mesh->material];
    Matrix to_world = asset_to_world(object->asset, s->placed);
    to_world = multiply(&to_world, &posed->to_model);
    MeshShading shading = {.to_clip = multiply(&frame->lens.to_clip, &to_world), .posed = *posed};
    const Sight sight = box_sight(&frame->lens, &shading.to_clip, &posed->box);
    if (sight == SIGHT_NONE)
        return;

    Packet packet = s->packet;
    bool is_skinned = posed->mesh->bones.count > 0;
    if (material->lit)
        shading.lighting = lighting_before(lighting, &to_world);
    shading.is_in_bounds = sight == SIGHT_WHOLE;
    shading.drops_unseen = frame->view->is_only_drawn;
    shading.darkest = material->lit ? 0 : 1;
    shading.brightest = material->lit && is_skinned ? 255.0F / 128 : 1;
    shading.opacity = set_alpha_stages(s, material, &packet);
    if (material->is_glow)
        set_glow_stages(&packet.draw.state);
    shading.fog = s->fog;
    shading.sides = material->sides;
    shading.mirrored = is_mirror(&to_world);
    if (frame->scene->clips_as_the_game)
        shading.cutting =
            material->lit || material->is_glow || is_skinned ? CUT_NEVER : CUT_IF_NEAR;
    for (int i = 0; i < 2; i++) /* by twos, which a mirrored texture needs to repeat */
        shading.scroll[i] = (float)fmod((double)object->scroll[i] * frame->view->step, 2);

    const Image *image = model_image(model, material);
    if (image) {
        packet.draw.state.stq = true;
        packet.draw.state.texture = texture_of(frame, material, image);
        if (packet.draw.state.texture.max_level > 0)
            packet.draw.state.texture.lod_k = level_at_unit_depth(frame, posed->mesh, &to_world);
    }
    if (packet.sorted)
        packet.key = sort_key(frame, node, posed, &shading.to_clip);
    frame_send_triangles(frame, &shading, &packet);
}

static void send_model(Frame *frame, Sender *s) {
    const Object *object = s->object;
    const Model *model = &object->asset->model;
    if (!frame_pose(frame, object, object->asset))
        return;
    Lighting lighting = lighting_at(frame->scene, frame->view->step, frame->ambient,
                                    s->placed->to_world.columns[3]);
    for (size_t node = 0; node < model->nodes.count; node++) {
        if (object->parts) {
            s->packet.draw.id = object->parts[node].id;
            s->packet.draw.name = object->parts[node].name;
        }
        if (part_is_hidden(frame, object, node))
            continue;
        PosedMesh posed;
        for (uint32_t n = 0; n < model->nodes.items[node].meshes.count; n++)
            if (frame_pose_mesh(frame, node, n, &posed))
                send_mesh(frame, s, &lighting, node, &posed);
    }
}

/* Makes the packet a sprite of the whole picture, which may be NULL, between the corners. */
static void send_picture(Frame *frame, Packet *packet, const Image *picture, Filter filter,
                         Vertex corners[2]) {
    packet->draw.prim = PRIM_SPRITE;
    corners[0].q = corners[1].q = 1;
    if (picture) {
        Material material = {
            .wrap = {WRAP_CLAMP, WRAP_CLAMP}, .filter = filter, .alpha_mode = ALPHA_BLEND};
        packet->draw.state.texture = texture_of(frame, &material, picture);
        corners[1].s = (float)(16 * picture->width);
        corners[1].t = (float)(16 * picture->height);
    }
    frame_send_vertices(frame, *packet, corners, 2);
}

static void send_sprite(Frame *frame, Sender *s) {
    const Lens *lens = &frame->lens;
    const Vec *axes = s->placed->to_world.columns;
    Vec clip = transform_point(&lens->to_clip, axes[3]);
    if (!(clip[3] > lens->near && clip[3] < lens->far))
        return;
    Vec color = vec_clamp(track_at(&s->object->color, frame->view->step), 0, 255);
    Vertex centre = lens_project(lens, clip);
    centre.color =
        rgba((int)color[0], (int)color[1], (int)color[2], (int)(color[3] * s->placed->opacity));
    centre.fog = s->fog.on ? fog_factor_at(&s->fog, clip[3]) : 255;
    Vec half = track_at(&s->object->size, frame->view->step) *
               (Vec){length_of(axes[0]), length_of(axes[1])} *
               (Vec){lens->scale[0], lens->scale[1]} * (8 * centre.q);
    IntVec extent = __builtin_convertvector(vec_clamp(half, 0, 0x1p22F), IntVec);
    Vertex corners[2] = {centre, centre};
    for (int i = 0; i < 2; i++) {
        corners[i].x += i ? extent[0] : -extent[0];
        corners[i].y += i ? extent[1] : -extent[1];
    }
    s->packet.sorted = true;
    s->packet.key = clip[2] * centre.q;
    s->packet.draw.state.blend = blend_of(s->object->blend);
    send_picture(frame, &s->packet, s->object->picture, FILTER_LINEAR, corners);
}

static void send_plate(Frame *frame, Sender *s) {
    s->packet.draw.state.z_texture =
        (ZTextureState){ZTEX_REPLACE,
                        drawlist_texture(frame->list, s->object->depth),
                        {{WRAP_CLAMP}, {WRAP_CLAMP}},
                        .mask = s->object->z_mask};
    Vertex corners[2] = {
        {.color = 0x80808080, .fog = 255},
        {16 * frame->lens.width, 16 * frame->lens.height, .color = 0x80808080, .fog = 255}};
    send_picture(frame, &s->packet, s->object->picture, FILTER_NEAREST, corners);
}

/* The object keeps its place, its scale and its own rotation, but its +Z faces the camera. */
static void turn_to_camera(const Frame *frame, const Object *object, Placed *placed) {
    const Lens *lens = &frame->lens;
    Matrix facing = {{lens->right, -lens->down, -lens->forward, placed->to_world.columns[3]}};
    if (object->billboard == BILLBOARD_UPRIGHT) {
        facing.columns[0] = normalized(lens->right * (Vec){1, 0, 1});
        facing.columns[1] = (Vec){0, 1, 0};
        facing.columns[2] = cross(facing.columns[0], facing.columns[1]);
    }
    const Vec *axes = placed->to_world.columns;
    Matrix own = placement((Vec){0}, track_at(&object->rotation, frame->view->step),
                           (Vec){length_of(axes[0]), length_of(axes[1]), length_of(axes[2])});
    placed->to_world = multiply(&facing, &own);
}

void frame_send_objects(Frame *frame) {
    const Scene *scene = frame->scene;
    for (size_t i = 0; i < scene->objects.count && !frame->list->failed; i++) {
        const Object *object = &scene->objects.items[i];
        Placed *placed = &frame->placed[i];
        if (placed->hidden || placed->opacity <= 1.0F / 128 ||
            layer_is_hidden(scene, frame->view, object->layer))
            continue;
        if (object->billboard != BILLBOARD_OFF)
            turn_to_camera(frame, object, placed);
        Sender sender = sender_of(frame, object, placed);
        if (object->shape == SHAPE_MODEL)
            send_model(frame, &sender);
        else if (object->shape == SHAPE_SPRITE)
            send_sprite(frame, &sender);
        else if (object->shape == SHAPE_PLATE)
            send_plate(frame, &sender);
        if (object->shadow.on)
            frame_cast_shadow(frame, object, placed);
    }
    frame_settle_triangles(frame);
    if (frame->shadows.count)
        frame_send(frame, &(Packet){.draw.name = "shadows",
                                    .layer = scene->shadow_layer,
                                    .type = PACKET_SHADOWS});
}
