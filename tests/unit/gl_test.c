/* The GL back end equals the reference in every byte, on whichever device it is run.
 *
 * REFSHOT_GL_DEVICE chooses the device; SEED and LISTS choose other random lists. */
#include "render/gl/gl.h"
#include "render/reference/reference.h"
#include "render/soft/soft.h"
#include "tests/support/bundled_map.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/random_list.h"

#include <epoxy/gl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIB = 1 << 20, BUDGET = 4 * MIB, DEFAULT_LISTS = 120 };

static const DrawOptions all_planes = {.depth = true, .tags = true};

/* One context serves every test, since compiling for it is slow. */
static Gl *gl;
static Canvas *reference, *canvas;
static DrawList list;
static Error error;

static int open_canvases(__attribute__((unused)) void **state) {
    reference = reference_open(NULL);
    assert_no_error(canvas = gl_open(gl, &error));
    return 0;
}

static int close_canvases(__attribute__((unused)) void **state) {
    canvas_close(reference);
    canvas_close(canvas);
    drawlist_free(&list);
    return 0;
}

static void begin(int width, int height) {
    drawlist_begin(&list, &(FrameSetup){.width = width, .height = height});
}

static void check_list(void) {
    assert_no_error(canvases_agree(reference, canvas, &list, &all_planes, &error));
}

static Image *noise(int width, int height, uint64_t seed) {
    Random r = {seed};
    Image *image = image_create(width, height, 1);
    assert_non_null(image);
    for (int i = 0; i < width * height; i++)
        image->pixels[i] = random_word(&r);
    return image;
}

/* Adds to the frame, wrapping, so that a fragment lost or repeated anywhere shows. */
static Draw adding(Prim prim) {
    Draw draw = draw_plain(prim);
    draw.state.blend = (BlendState){true, BLEND_SRC, BLEND_ZERO, BLEND_FIX, BLEND_DST, 128};
    draw.state.output.wrap = true;
    draw.state.depth.write = true;
    return draw;
}

/* Stretches a surface over the whole frame. */
static void add_layer(uint32_t surface) {
    const Surface *source = &list.surfaces.items[surface];
    Draw draw = adding(PRIM_SPRITE);
    draw.state.texture = (TextureState){
        .enabled = true, .surface = surface, .filter = FILTER_LINEAR, .function = TFX_DECAL};
    Vertex corners[] = {{.q = 1},
                        {16 * list.width, 16 * list.height, .s = (float)(16 * source->width),
                         .t = (float)(16 * source->height), .q = 1}};
    drawlist_add(&list, draw, corners, 2);
}

/* Triangles within `reach` sixteenths of random points. */
static void add_crowd(int triangles, int reach) {
    Random r = {1};
    Vertex *vertices = calloc(3 * (size_t)triangles, sizeof *vertices);
    for (int i = 0, x = 0, y = 0; i < 3 * triangles; i++) {
        x = i % 3 ? x : random_int(&r, 0, 16 * list.width);
        y = i % 3 ? y : random_int(&r, 0, 16 * list.height);
        vertices[i] = (Vertex){x + random_int(&r, -reach, reach), y + random_int(&r, -reach, reach),
                               random_word(&r), random_word(&r), .q = 1};
    }
    drawlist_add(&list, adding(PRIM_TRIANGLES), vertices, 3 * (size_t)triangles);
    free(vertices);
}

TEST(random_lists) {
    assert_no_error(canvases_agree_at_random(reference, canvas, setting("SEED", 0),
                                             setting("LISTS", DEFAULT_LISTS), &error));
}

static bool is_on_llvmpipe(void) {
    char device[256];
    return gl_describe(gl, device, sizeof device, &error) && strstr(device, "llvmpipe");
}

/* Each frame has the one checked before it as its previous frame, on both canvases. */
static void check_view(const char *name, const Map *map, View view, Canvas *soft) {
    if (!map_check_view(map, &view, &error) || !map_build(map, &view, &list, &error) ||
        !canvases_agree(soft, canvas, &list, &all_planes, &error))
        fail_msg("%s at step %d: %s", name, view.step, error.text);
}

/* A GPU has time for every step at full size; llvmpipe for a few small ones. */
TEST(every_bundled_map) {
    enum { FEW = 3, NOISY_STEP = 1965 }; /* the cutscene has raster noise for only ten steps */
    bool is_slow = is_on_llvmpipe();
    Pool *pool = pool_create(4);
    Canvas *soft = soft_open(pool);
    assert_non_null(bundled_maps[0].name);
    for (const BundledMap *bundled = bundled_maps; bundled->name; bundled++) {
        Map *map = bundled_load(bundled->name, &error);
        assert_no_error(map);
        int steps = map_info(map)->steps, stride = is_slow ? (steps + FEW - 1) / FEW : 1;
        View view = is_slow ? (View){.width = 160, .height = 140} : (View){0};
        view.is_traced = true;
        for (; view.step < steps; view.step++)
            if (view.step % stride == 0 || view.step == NOISY_STEP)
                check_view(bundled->name, map, view, soft);
        map_release(map);
    }
    canvas_close(soft);
    pool_destroy(pool);
}

/* Each covers every pixel, which is the most that a shader's loops can be asked for. */
TEST(a_tile_with_100000_primitives) {
    Random r = {2};
    begin(8, 8);
    for (int i = 0; i < 100000; i++) {
        Vertex corners[] = {{-16, -16, random_word(&r), random_word(&r), .q = 1},
                            {400, -16, random_word(&r), random_word(&r), .q = 1},
                            {-16, 400, random_word(&r), random_word(&r), .q = 1}};
        Draw draw = adding(PRIM_TRIANGLES);
        draw.id = (uint32_t)i;
        drawlist_add(&list, draw, corners, 3);
    }
    check_list();
}

/* Their vertices take more than the 128 MiB that llvmpipe allows a storage block. */
TEST(a_million_and_a_half_triangles) {
    begin(64, 64);
    add_crowd(1500000, 8);
    check_list();
}

TEST(the_largest_target) {
    begin(TARGET_MAX_SIDE, TARGET_MAX_SIDE);
    add_crowd(300, 1000);
    Vertex corners[] = {{16 * (TARGET_MAX_SIDE - 9), 16 * (TARGET_MAX_SIDE - 9), .q = 1},
                        {16 * TARGET_MAX_SIDE, 16 * TARGET_MAX_SIDE, 5, 0x01020304, .q = 1}};
    drawlist_add(&list, adding(PRIM_SPRITE), corners, 2);
    check_list();
}

TEST(a_texture_larger_than_a_storage_block_and_the_budget) {
    Image *image = noise(IMAGE_MAX_SIDE, 2200, 3);
    begin(64, 64);
    add_layer(drawlist_texture(&list, image));
    check_list();
    assert_true(gl_usage(gl).texture_memory <= BUDGET);
    image_release(image);
}

/* Draws the images in one frame, and returns how many MiB were sent for it. */
static size_t mib_sent_for(Image *const *images, size_t count) {
    size_t before = gl_usage(gl).textures_sent;
    begin(32, 32);
    for (size_t i = 0; i < count; i++)
        add_layer(drawlist_texture(&list, images[i]));
    check_list();
    assert_true(gl_usage(gl).texture_memory <= BUDGET);
    return (gl_usage(gl).textures_sent - before) / MIB;
}

TEST(textures_stay_until_newer_ones_need_the_room) {
    Image *images[10];
    for (size_t i = 0; i < COUNT_OF(images); i++)
        images[i] = noise(512, 512, i);
    assert_int_equal(mib_sent_for(images, 2), 2);
    assert_int_equal(mib_sent_for(images, 2), 0);
    for (size_t i = 2; i < COUNT_OF(images); i++) {
        assert_int_equal(mib_sent_for(&images[i], 1), 1);
        assert_int_equal(mib_sent_for(&images[0], 1), 0);
    }
    assert_int_equal(mib_sent_for(&images[1], 1), 1);
    assert_true(mib_sent_for(images, COUNT_OF(images)) >= COUNT_OF(images) - BUDGET / MIB);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        image_release(images[i]);
}

TEST(feedback_stays_on_the_device) {
    begin(40, 30);
    add_crowd(20, 200);
    add_layer(SURFACE_PREVIOUS);
    GlUsage before = gl_usage(gl);
    for (int frame = 0; frame < 20; frame++) {
        assert_no_error(canvas_draw(reference, &list, &all_planes, &error));
        assert_no_error(canvas_draw(canvas, &list, &all_planes, &error));
    }
    assert_no_error(canvases_agree(reference, canvas, &list, &(DrawOptions){0}, &error));
    assert_int_equal(gl_usage(gl).planes_read_back, before.planes_read_back + 1);
    assert_int_equal(gl_usage(gl).textures_sent, before.textures_sent);
}

TEST(an_image_may_stand_for_the_previous_frame) {
    Image *image = noise(40, 30, 4);
    begin(40, 30);
    add_crowd(20, 200);
    add_layer(SURFACE_PREVIOUS);
    for (int frame = 0; frame < 4; frame++) {
        list.surfaces.items[SURFACE_PREVIOUS].image = frame == 1 ? image : NULL;
        check_list();
    }
    image_release(image);
}

typedef struct {
    pthread_t thread;
    uint64_t seed, count;
    bool agreed;
    Error error;
} Client;

static void *draw_as_client(void *context) {
    Client *c = context;
    Canvas *expected = reference_open(NULL), *actual = gl_open(gl, &c->error);
    c->agreed = actual && canvases_agree_at_random(expected, actual, c->seed, c->count, &c->error);
    canvas_close(expected);
    canvas_close(actual);
    return NULL;
}

TEST(sixteen_threads_at_once) {
    Client clients[16];
    uint64_t count = setting("LISTS", DEFAULT_LISTS) / 4 / COUNT_OF(clients) * 2 + 2;
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        clients[i].count = count;
        clients[i].seed = setting("SEED", 0) + 1000000 + count * i;
        assert_int_equal(pthread_create(&clients[i].thread, NULL, draw_as_client, &clients[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(clients); i++)
        pthread_join(clients[i].thread, NULL);
    for (size_t i = 0; i < COUNT_OF(clients); i++)
        if (!clients[i].agreed)
            fail_msg("%s", clients[i].error.text);
}

/* Drawn to the end, this frame would take llvmpipe most of an hour. */
TEST(a_stopped_job_ends_its_frame_and_the_next_is_right) {
    begin(512, 512);
    for (int i = 0; i < 50000; i++)
        add_layer(SURFACE_PREVIOUS);
    job_bind((JobBinding){&(Job){JOB_PAST_TIME_LIMIT}});
    const bool is_drawn = canvas_draw(canvas, &list, &(DrawOptions){0}, &error);
    job_bind((JobBinding){0});
    assert_false(is_drawn);
    assert_int_equal(error.code, ERROR_TIME_LIMIT);
    assert_non_null(strstr(error.text, "time limit"));
    begin(40, 30);
    add_crowd(20, 200);
    check_list();
}

static GLenum report_reset(void) {
    return GL_UNKNOWN_CONTEXT_RESET;
}

/* Nothing harmless makes a driver reset, so this replaces the call by which it would say so. */
TEST(a_lost_context_fails_its_canvases_and_a_new_one_works) {
    begin(40, 30);
    add_crowd(20, 200);
    check_list();
    Canvas *bystander = canvas;
    const Image *plane = canvas_read(bystander, PLANE_COLOR, &error);

    assert_no_error(canvas = gl_open(gl, &error));
    PFNGLGETGRAPHICSRESETSTATUSPROC real = epoxy_glGetGraphicsResetStatus;
    epoxy_glGetGraphicsResetStatus = report_reset;
    bool was_drawn = canvas_draw(canvas, &list, &all_planes, &error);
    epoxy_glGetGraphicsResetStatus = real;
    assert_false(was_drawn);
    assert_int_equal(error.code, ERROR_GL_CONTEXT_LOST);
    assert_non_null(strstr(error.text, "lost"));
    canvas_close(canvas);

    assert_no_error(canvas = gl_open(gl, &error));
    check_list();
    assert_memory_equal(plane->pixels, canvas_read(reference, PLANE_COLOR, &error)->pixels,
                        image_bytes(plane));
    assert_false(canvas_draw(bystander, &list, &all_planes, &error));
    canvas_close(bystander);
    check_list();
}

TEST(a_device_is_chosen_by_name_and_a_wrong_name_lists_them) {
    char ours[256], chosen[256];
    assert_no_error(gl_describe(gl, ours, sizeof ours, &error));
    Gl *named = gl_create(ours + 1, BUDGET);
    assert_no_error(gl_describe(named, chosen, sizeof chosen, &error));
    assert_string_equal(chosen, ours);
    gl_destroy(named);

    static const char *const wrong[] = {"no such card", "99"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        Gl *missing = gl_create(wrong[i], BUDGET);
        assert_null(gl_open(missing, &error));
        assert_int_equal(error.code, ERROR_NO_GL);
        assert_non_null(strstr(error.text, ours));
        gl_destroy(missing);
    }
}

/* The main function of a child that should find GL unavailable for this reason. */
static int expect_refusal(const char *reason) {
    bool is_refused =
        !gl_open(gl, &error) && error.code == ERROR_NO_GL && strstr(error.text, reason);
    gl_destroy(gl);
    if (!is_refused)
        print_error("expected \"%s\", got \"%s\"\n", reason, error.text);
    return !is_refused;
}

/* Libraries read their variables once, so this takes a new process. */
static bool is_refused_under(char *variable, char *reason) {
    char self[4096] = "", *arguments[] = {"env", variable, self, reason, NULL};
    pid_t child;
    int status = -1;
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0 &&
        posix_spawnp(&child, "env", NULL, NULL, arguments, environ) == 0)
        waitpid(child, &status, 0);
    return status == 0;
}

TEST(no_driver_is_an_error_that_says_so) {
    assert_true(is_refused_under("__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null", "no EGL driver"));
}

TEST(no_libegl_is_an_error_that_says_so) {
    char folder[] = "/tmp/refshot-gl-XXXXXX", library[64], variable[4096];
    const char *others = getenv("LD_LIBRARY_PATH");
    assert_non_null(mkdtemp(folder));
    snprintf(library, sizeof library, "%s/libEGL.so.1", folder);
    snprintf(variable, sizeof variable, "LD_LIBRARY_PATH=%s:%s", folder, others ? others : folder);
    assert_int_equal(symlink("/dev/null", library), 0);
    bool is_refused = is_refused_under(variable, "libEGL cannot be loaded");
    unlink(library);
    rmdir(folder);
    assert_true(is_refused);
}

#define canvas_test(name) cmocka_unit_test_setup_teardown(name, open_canvases, close_canvases)

int main(int argc, char **argv) {
    gl = gl_create(getenv("REFSHOT_GL_DEVICE"), BUDGET);
    if (argc > 1)
        return expect_refusal(argv[1]);
    char device[256];
    if (!gl_describe(gl, device, sizeof device, &error)) {
        print_error("%s\n", error.text);
        return 1;
    }
    print_message("GL device: %s\n", device);
    const struct CMUnitTest tests[] = {
        canvas_test(random_lists),
        canvas_test(every_bundled_map),
        canvas_test(a_tile_with_100000_primitives),
        canvas_test(a_million_and_a_half_triangles),
        canvas_test(the_largest_target),
        canvas_test(a_texture_larger_than_a_storage_block_and_the_budget),
        canvas_test(textures_stay_until_newer_ones_need_the_room),
        canvas_test(feedback_stays_on_the_device),
        canvas_test(an_image_may_stand_for_the_previous_frame),
        cmocka_unit_test(sixteen_threads_at_once),
        canvas_test(a_stopped_job_ends_its_frame_and_the_next_is_right),
        canvas_test(a_lost_context_fails_its_canvases_and_a_new_one_works),
        cmocka_unit_test(a_device_is_chosen_by_name_and_a_wrong_name_lists_them),
        cmocka_unit_test(no_driver_is_an_error_that_says_so),
        cmocka_unit_test(no_libegl_is_an_error_that_says_so),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gl_destroy(gl);
    return failures;
}
