/* The planner's passes leave memory, the palette and the picture as the interpreter does. SEED and
 * LISTS choose other random frames. */
#include "engine/gs/memory/plan.h"
#include "render/gl/gl.h"
#include "render/reference/reference.h"
#include "render/soft/soft.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/random_frame.h"

static bool are_equal(const char *what, const Image *expected, const Image *actual, int words,
                      Error *error) {
    if (!actual)
        return false;
    if (memcmp(expected->pixels, actual->pixels, (size_t)words * sizeof(uint32_t)) == 0)
        return true;
    int i = 0;
    while (expected->pixels[i] == actual->pixels[i])
        i++;
    return FAIL(error, ERROR_INTERNAL, "word %d of %s is %08x, not %08x", i % MEMORY_WORDS,
                i < MEMORY_WORDS ? what : "the palette", actual->pixels[i], expected->pixels[i]);
}

static void copy_frame(const void *from, MemoryFrame *frame) {
    frame->start = ((const MemoryFrame *)from)->start;
    memory_frame_copy(frame, from);
}

/* Plans the frame's first `count` ops and draws them, and runs them on `memory`, which begins as
 * the canvas's will. */
static bool agree(Canvas *canvas, const MemoryFrame *whole, size_t count, bool is_traced,
                  Image *memory, Error *error) {
    Image *picture = image_create(RANDOM_FRAME_WIDTH, RANDOM_FRAME_HEIGHT, 1);
    for (size_t i = 0; i < count; i++)
        interpret_op(whole, &whole->ops.items[i], memory);
    interpret_display(&whole->display, memory, picture);

    DrawList list = {0};
    MemoryFrame frame = *whole;
    frame.ops.count = count;
    memory_plan(copy_frame, &frame,
                &(View){.width = picture->width, picture->height, .is_traced = is_traced}, &list);
    const bool ok = canvas_draw(canvas, &list, &(DrawOptions){is_traced, is_traced}, error) &&
                    are_equal("memory", memory, canvas_read(canvas, PLANE_MEMORY, error),
                              MEMORY_WORDS + PALETTE_SLOTS, error) &&
                    are_equal("the picture", picture, canvas_read(canvas, PLANE_COLOR, error),
                              picture->width * picture->height, error);
    drawlist_free(&list);
    image_release(picture);
    return ok;
}

/* Says in the error how few of the frame's ops are enough to go wrong. */
static void find_op_at_fault(Canvas *canvas, MemoryFrame *frame, const Image *start, bool is_traced,
                             Error *error) {
    static const char *const kinds[] = {"a draw", "an upload", "a copy", "a palette's load"};
    frame->start = start;
    for (size_t count = 1; count <= frame->ops.count; count++) {
        Image *memory = image_copy(start);
        const bool ok = agree(canvas, frame, count, is_traced, memory, error);
        image_release(memory);
        if (!ok) {
            error_prefix(error, "after op %zu, %s", count - 1,
                         kinds[frame->ops.items[count - 1].kind]);
            return;
        }
    }
}

/* An even seed starts from noise, and an odd one goes on from what the canvas was left with. */
static bool agree_at_random(Canvas *canvas, uint64_t first, uint64_t count, Error *error) {
    Image *noise = random_memory(1), *last = NULL;
    bool ok = true;
    for (uint64_t seed = first - first % 2; ok && seed < first + count; seed++) {
        const bool is_traced = seed % 3 == 0;
        const Image *start = seed % 2 ? last : noise;
        MemoryFrame frame = {seed % 2 ? NULL : noise};
        random_frame_make(&frame, seed);
        Image *memory = image_copy(start);
        if (!(ok = agree(canvas, &frame, frame.ops.count, is_traced, memory, error))) {
            find_op_at_fault(canvas, &frame, start, is_traced, error);
            error_prefix(error, "seed %llu", (unsigned long long)seed);
        }
        memory_frame_free(&frame);
        image_release(last);
        last = memory;
    }
    image_release(noise);
    image_release(last);
    return ok;
}

static void check_back_end(Canvas *canvas, uint64_t turn, uint64_t share) {
    const uint64_t all = setting("LISTS", 150), count = all / share;
    Error error;
    assert_no_error(agree_at_random(canvas, setting("SEED", 0) + turn * all, count, &error));
    canvas_close(canvas);
}

TEST(random_frames_on_the_reference) {
    check_back_end(reference_open(NULL), 0, 1);
}

TEST(random_frames_on_soft) {
    Pool *pool = pool_create(3);
    for (SimdLevel level = SIMD_PORTABLE; level <= simd_best(); level++) {
        simd_level = level;
        check_back_end(soft_open(level == SIMD_AVX2 ? pool : NULL), 2 + level, 1);
    }
    pool_destroy(pool);
}

TEST(random_frames_on_gl) {
    Gl *gl = gl_create(getenv("REFSHOT_GL_DEVICE"), 1 << 20);
    Error error;
    Canvas *canvas = gl_open(gl, &error);
    assert_no_error(canvas);
    check_back_end(canvas, 1, 5);
    gl_destroy(gl);
}

/* Games keep fonts and masks in the byte that a 24-bit Z leaves free. */
TEST(alpha_drawn_into_the_spare_byte_of_its_own_z_buffer_leaves_the_z) {
    MemoryOp op = {OP_DRAW, .draw = {draw_plain(PRIM_SPRITE), layout_of(PSM_CT32, 0, 1),
                                     layout_of(PSM_Z24, 0, 1)}};
    op.draw.draw.count = 2;
    op.draw.draw.state.depth = (DepthState){TEST_ALWAYS, true};
    op.draw.draw.state.output.keep_bits = 0xffffff;
    Vertex corners[2] = {{0, 0, 0x123456, 0x7f000000}, {16 * 64, 16 * 32, 0x123456, 0x7f000000}};
    Image *memory = random_memory(1), *start = image_copy(memory);
    const MemoryFrame frame = {start, {&op, 1}, {corners, 2}};
    Canvas *canvas = reference_open(NULL);
    Error error;
    assert_no_error(agree(canvas, &frame, 1, false, memory, &error));
    for (int i = 0; i < PAGE_BLOCKS * BLOCK_WORDS; i++)
        assert_int_equal(memory->pixels[i], 0x7f123456);
    canvas_close(canvas);
    image_release(memory);
    image_release(start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_frames_on_the_reference),
        cmocka_unit_test(random_frames_on_soft),
        cmocka_unit_test(random_frames_on_gl),
        cmocka_unit_test(alpha_drawn_into_the_spare_byte_of_its_own_z_buffer_leaves_the_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
