#include "engine/kinds/scene/lens.h"

static float half_tangent(float fov) {
    return tangent(0x1.1df46ap-6F * fov / 2);
}

/* Looking along `up`, the picture's top is where it would be had the camera tilted there from -Z.
 */
static void set_axes(Lens *lens, Vec forward, Vec up) {
    lens->forward = length_of(forward) > 0 ? normalized(forward) : (Vec){0, 0, -1};
    Vec right = cross(lens->forward, length_of(up) > 0 ? normalized(up) : (Vec){0, 1, 0});
    if (length_of(right) < 1e-6F)
        right = cross(lens->forward, fabsf(lens->forward[1]) > 0.5F ? (Vec){0, 0, lens->forward[1]}
                                                                    : (Vec){0, 1, 0});
    lens->right = normalized(right);
    lens->down = cross(lens->forward, lens->right);
}

static Matrix view_matrix(const Lens *lens) {
    Matrix m;
    for (int i = 0; i < 3; i++)
        m.columns[i] = (Vec){lens->right[i], lens->down[i], lens->forward[i], 0};
    m.columns[3] = -transform_direction(&m, lens->eye);
    m.columns[3][3] = 1;
    return m;
}

/* A pixel's width over its height. For a 512 x 448 frame this is the game's figure, under 7/6. */
static float pixel_aspect(const View *view) {
    if (view->aspect == 0x1.5555555555555p0 /* 4:3 */)
        return 0x1.555556p0F * (float)view->height / (float)view->width;
    /* The nudge keeps square pixels at 1, which rounding toward zero would just miss. */
    return (float)(view->aspect * view->height / view->width * (1 + 0x1p-40));
}

Lens lens_of(const Camera *camera, const View *view, float depth_scale) {
    Lens lens = {.eye = vec_of(camera->eye), .width = view->width, .height = view->height};
    set_axes(&lens, vec_of(camera->target) - lens.eye, vec_of(camera->up));
    lens.scale[0] = (float)view->width / (2 * half_tangent(camera->fov));
    lens.scale[1] = pixel_aspect(view) * lens.scale[0];

    lens.near = 8 * depth_scale;
    lens.far = 0x1p20F * depth_scale;
    volatile float z_max = 0x1p28F; /* so that no compiler rounds the difference for us */
    float span = lens.far - lens.near;
    lens.projection.az = lens.far * lens.near * (z_max - 1) / span;
    lens.projection.cz = (-z_max * lens.near + lens.far) / span;

    int centre = view->width > 2048 || view->height > 2048 ? 4096 : 2048;
    lens.side = (float)(2 * centre - 1);
    lens.origin[0] = 16 * centre - 8 * view->width;
    lens.origin[1] = 16 * centre - 8 * view->height;
    Matrix projection = {{{lens.scale[0]},
                          {0, lens.scale[1]},
                          {(float)centre, nextafterf((float)centre, 0), lens.projection.cz, 1},
                          {0, 0, lens.projection.az, 0}}};
    Matrix to_view = view_matrix(&lens);
    lens.to_clip = multiply(&projection, &to_view);
    return lens;
}

uint32_t lens_z_at(const Lens *lens, float depth) {
    return saturated_z(16 * divide(lens->projection.cz * depth + lens->projection.az, depth));
}

Camera camera_looking(Vec eye, Vec target, Vec up, float fov) {
    return (Camera){
        {eye[0], eye[1], eye[2]}, {target[0], target[1], target[2]}, {up[0], up[1], up[2]}, fov};
}

Camera camera_framing(const Box *box, Vec direction, const View *view) {
    const float margin = 1.06F, fov = view->fov > 0 ? view->fov : CAMERA_DEFAULT_FOV;
    Lens axes;
    set_axes(&axes, direction, (Vec){0});
    Vec centre = box_centre(box);
    float across = half_tangent(fov) / margin, down = across / (float)view->aspect;
    float size = length_of(box->high - box->low), distance = 0;
    for (int i = 0; i < 8; i++) {
        Vec corner = box_corner(box, i) - centre;
        float needed =
            fmaxf(fabsf(dot(corner, axes.right)) / across, fabsf(dot(corner, axes.down)) / down);
        distance = fmaxf(distance, fmaxf(needed, size / 2) - dot(corner, axes.forward));
    }
    return camera_looking(centre - axes.forward * distance, centre, (Vec){0}, fov);
}
