/* What refshot encodes, libpng decodes, with every checksum right. */
#include "render/image/codecs/png.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

#include <png.h>
#include <stdlib.h>

typedef enum { NOISE, GRAIN, FLAT, TILES, SKEWED, STYLE_COUNT } Style;

static uint32_t word_at(Random *r, Style style, int x, int y) {
    const uint32_t any = random_word(r);
    if (style == GRAIN)
        return (uint32_t)(x / 3 + y) * 0x01010101 + (x % 97 < 60 ? any & 0x03030303 : 0);
    if (style == FLAT)
        return any % 5000 ? 0x80402010 : any;
    if (style == TILES)
        return (uint32_t)(x % 8 + y % 8 * 8 + (x / 8 ^ y / 8) % 5 * 64) * 0x9e3779b1;
    /* Counts that halve from one value to the next would need codes that are too long. */
    return style == SKEWED ? (uint32_t)__builtin_ctz(any | 1U << 30) * 0x01010101 : any;
}

static void take_bytes(png_structp png, png_bytep out, size_t size) {
    Bytes *rest = png_get_io_ptr(png);
    assert_true(size <= rest->size);
    memcpy(out, rest->data, size);
    *rest = (Bytes){rest->data + size, rest->size - size};
}

static void complain(__attribute__((unused)) png_structp png, png_const_charp text) {
    fail_msg("%s", text);
}

static void check_decoded(Bytes file, const PngHeader *header, const uint32_t *words) {
    static const size_t sizes[] = {
        [PNG_RGB] = 3, [PNG_RGBA] = 4, [PNG_GREY_8] = 1, [PNG_GREY_16] = 2};
    const size_t size = sizes[header->layout];
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, complain, complain);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, take_bytes);
    png_read_png(png, info, PNG_TRANSFORM_SWAP_ENDIAN, NULL);
    assert_int_equal(png_get_rowbytes(png, info), size * (size_t)header->width);
    assert_int_equal(png_get_image_height(png, info), header->height);
    int wrong = 0;
    for (int y = 0; words && y < header->height; y++)
        for (size_t x = 0; x < (size_t)header->width; x++)
            wrong += memcmp(png_get_rows(png, info)[y] + size * x, words++, size) != 0;
    assert_int_equal(wrong, 0);
    png_destroy_read_struct(&png, &info, NULL);
}

TEST(every_layout_comes_back_and_threads_change_no_byte) {
    static const int sizes[][2] = {{1, 1},   {1, 300},   {300, 1},   {5, 3},
                                   {87, 86}, {4096, 35}, {11000, 3}, {517, 449}};
    Random r = {3};
    Pool *pool = pool_create(3);
    for (size_t n = 0; n < COUNT_OF(sizes) * STYLE_COUNT * 4; n++) {
        PngHeader header = {(PngLayout)(n % 4), sizes[n / 4 / STYLE_COUNT][0],
                            sizes[n / 4 / STYLE_COUNT][1]};
        uint32_t *words = calloc((size_t)header.width * (size_t)header.height, sizeof *words);
        assert_non_null(words);
        for (int i = 0; words && i < header.width * header.height; i++)
            words[i] =
                word_at(&r, (Style)(n / 4 % STYLE_COUNT), i % header.width, i / header.width);
        Buffer alone = {0}, together = {0};
        png_encode(&alone, &header, words);
        header.pool = pool;
        png_encode(&together, &header, words);
        check_decoded(buffer_bytes(&alone), &header, words);
        assert_int_equal(alone.size, together.size);
        assert_memory_equal(alone.data, together.data, alone.size);
        buffer_free(&alone);
        buffer_free(&together);
        free(words);
    }
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_comes_back_and_threads_change_no_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
