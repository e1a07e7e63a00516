/* The engine's arithmetic, against figures from the game that it follows (see docs/scenes.md). */
#include "engine/kinds/scene/fog.h"
#include "engine/kinds/scene/lens.h"
#include "engine/kinds/scene/script.h"
#include "tests/support/check.h"

#include <fenv.h>

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static int round_toward_zero(__attribute__((unused)) void **state) {
    return fesetround(FE_TOWARDZERO);
}

TEST(the_projection_has_the_games_bits) {
    const View view = {.width = 512, .height = 448, .aspect = 4.0 / 3};
    Lens lens = lens_of(&(Camera){.target = {0, 0, -1}, .fov = 45}, &view, 1);
    assert_int_equal(bits_of(lens.scale[0]), 0x441a827a);
    assert_int_equal(bits_of(lens.scale[1]), 0x443442e3);
    assert_int_equal(bits_of(lens.projection.az), 0x4f00003f);
    assert_int_equal(bits_of(lens.projection.cz), 0xc4ffe07f);
    lens = lens_of(&(Camera){.target = {0, 0, -1}, .fov = 0x1.3ffffep3F}, &view, 1);
    assert_int_equal(bits_of(lens.scale[0]), 0x4536e180);
}

TEST(fog_has_the_games_bits) {
    Fog brown = fog_by_depth(&(FogSetting){true, true, 1000, 7500, 0, 85});
    assert_int_equal(bits_of(brown.high), 0x437effff);
    assert_int_equal(bits_of(brown.low), 0x4218ffff);
    assert_int_equal(bits_of(brown.a), 0xbd0895f9);
    assert_int_equal(bits_of(brown.b), 0x43902c4e);
    Fog blue = fog_by_depth(&(FogSetting){true, true, 1500, 10000, 0, 75});
    assert_int_equal(bits_of(blue.low), 0x427effff);
    assert_int_equal(bits_of(blue.a), 0xbcb851ea);
    assert_int_equal(bits_of(blue.b), 0x43905fff);
}

TEST(trigonometry_is_close_to_libm) {
    for (int degrees = -180; degrees <= 180; degrees++) {
        float angle = radians_of((float)degrees), sine, cosine;
        sine_and_cosine(angle, &sine, &cosine);
        assert_true(fabsf(cosine - cosf(angle)) < 1e-6F);
        assert_true(fabsf(sine - sinf(angle)) < 1e-3F); /* a square root, so coarse near 0 */
        if (degrees > 0 && degrees < 90)
            assert_true(fabs(tangent(angle) / tan((double)angle) - 1) <= 0x1p-24);
    }
}

TEST(rand_is_newlibs) {
    static const int expected[] = {1481765933, 1085377743, 1270216262,
                                   1191391529, 812669700,  553475508};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(newlib_rand(&seed), expected[i]);
}

TEST(noise_calls_rand_as_the_console_does) {
    const Action on = {ACTION_NOISE, true}, off = {ACTION_NOISE, false};
    Script script = {.last_frame = 2040};
    assert_true(ARRAY_PUSH(script.events, (Event){1960, &on}) &&
                ARRAY_PUSH(script.events, (Event){1970, &off}));
    assert_true(script_prepare(&script, 2043));
    assert_int_equal(script_noise_at(&script, 0).rand_state, 5194877864407658025U);
    assert_int_equal(script_noise_at(&script, 1960).rand_state, 1647360203015709377U);
    assert_int_equal(script_noise_at(&script, 1961).rand_state, 2394494775808637049U);
    assert_int_equal(script_noise_at(&script, 1969).rand_state, 12694148121011518960U);
    assert_int_equal(script_noise_at(&script, 2041).rand_state, 12694148121011518960U);
    script_free(&script);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_projection_has_the_games_bits),
        cmocka_unit_test(fog_has_the_games_bits),
        cmocka_unit_test(trigonometry_is_close_to_libm),
        cmocka_unit_test(rand_is_newlibs),
        cmocka_unit_test(noise_calls_rand_as_the_console_does),
    };
    return cmocka_run_group_tests(tests, round_toward_zero, NULL);
}
