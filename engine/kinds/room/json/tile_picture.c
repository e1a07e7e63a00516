#include "engine/kinds/room/json/tile_picture.h"

#include "render/image/codecs/png.h"

enum { PALETTE_COLORS = PALETTE_ROWS * PALETTE_COLUMNS };

static uint16_t narrow(uint32_t rgb) {
    return (uint16_t)(channel_of(rgb, 0) >> 3 | channel_of(rgb, 1) >> 3 << 5 |
                      channel_of(rgb, 2) >> 3 << 10);
}

/* The size is checked in the header, so that a huge picture is refused before it is decoded. */
static Image *get_picture(const Field *field, Whereabouts where, uint64_t most_pixels) {
    enum { AT_WIDTH = 16, AT_HEIGHT = 20, HEADER_END = 24 };
    const File *file = get_file(field, where);
    if (!file)
        return NULL;
    Bytes png = buffer_bytes(&file->content);
    if (!png_is_file(png) || png.size < HEADER_END) {
        field_fail(field, NULL, "not a PNG");
        return NULL;
    }
    uint64_t width = 0, height = 0;
    for (int i = 0; i < 4; i++) {
        width = width << 8 | png.data[AT_WIDTH + i];
        height = height << 8 | png.data[AT_HEIGHT + i];
    }
    Error error;
    Image *image = NULL;
    if (width * height > most_pixels)
        field_fail(field, NULL, "%d x %d pixels are more than the limit of %d", (int)width,
                   (int)height, (int)most_pixels);
    else if (!(image = png_decode(png, &error)))
        field_fail_with(field, NULL, &error);
    return image;
}

static bool names_png(const Field *field, Whereabouts where) {
    const char *text = json_string_value(field->json);
    const File *file =
        text && (strchr(text, '.') || is_data_uri(text)) ? get_file(field, where) : NULL;
    return file && png_is_file(buffer_bytes(&file->content));
}

static void read_palette(const Field *field, Whereabouts where, uint16_t *palette) {
    Buffer words = {0};
    if (names_png(field, where)) {
        Image *image = get_picture(field, where, PALETTE_COLORS);
        for (int i = 0; image && i < image->offsets[1]; i++)
            buffer_append(&words, &(uint16_t){narrow(image->pixels[i])}, 2);
        image_release(image);
        field_allocated(field, !words.failed);
    } else {
        get_hex_run(field, 2, where, &words);
    }
    size_t count = words.size / 2;
    if (count == 0 || count > PALETTE_COLORS || count % PALETTE_COLUMNS)
        field_fail(field, NULL, "expected 1 to %d rows of %d colours, not %zu colours",
                   PALETTE_ROWS, PALETTE_COLUMNS, count);
    for (size_t i = 0; i < count && field_ok(field); i++)
        palette[i] = (uint16_t)(word_at(words.data + 2 * i) & ~PIXEL_OPAQUE);
    buffer_free(&words);
}

/* Column 0 is transparent, so its colour stands for that unless another column has it too. */
static int column_of(const uint16_t *row, int pixel) {
    for (int column = 1; pixel && column <= PALETTE_COLUMNS; column++)
        if ((row[column % PALETTE_COLUMNS] | PIXEL_OPAQUE) == pixel)
            return column % PALETTE_COLUMNS;
    return pixel ? -1 : 0;
}

/* Turns colours into columns of the first row that has them all. A PNG's own indices would not
 * survive the many programs that reorder or drop a palette. */
static bool index_tile(Tile tile, const uint16_t *palette) {
    for (const uint16_t *row = palette; row < palette + PALETTE_COLORS; row += PALETTE_COLUMNS) {
        int matched = 0;
        while (matched < TILE_PIXELS && column_of(row, tile[matched]) >= 0)
            matched++;
        if (matched < TILE_PIXELS)
            continue;
        for (int i = 0; i < TILE_PIXELS; i++)
            tile[i] = (uint16_t)column_of(row, tile[i]);
        return true;
    }
    return false;
}

static void cut_tiles(const Field *field, const Image *image, Tiles *tiles) {
    const int columns = image->width / TILE_SIDE;
    for (int t = 0; t < tiles->count && field_ok(field); t++) {
        int x = t % columns * TILE_SIDE, y = t / columns * TILE_SIDE;
        for (int i = 0; i < TILE_PIXELS; i++) {
            uint32_t color = image_at(image, x + i % TILE_SIDE, y + i / TILE_SIDE);
            tiles->pictures[t][i] = channel_of(color, 3) < 128 ? 0 : narrow(color) | PIXEL_OPAQUE;
        }
        if (tiles->has_palette && !index_tile(tiles->pictures[t], tiles->palette))
            field_fail(field, NULL,
                       "no one row of the palette has all the colours of tile 0x%03X, at (%d, %d)",
                       t, x, y);
    }
}

void tiles_from_json(const Field *set, Whereabouts where, Arena *arena, Tiles *tiles) {
    Field field = field_at(set, "image"), palette = field_at(set, "palette");
    *tiles = (Tiles){.has_palette = palette.json != NULL};
    if (palette.json)
        read_palette(&palette, where, tiles->palette);
    Image *image = get_picture(&field, where, MOST_TILES * TILE_PIXELS);
    if (!image)
        return;
    tiles->count = image->offsets[1] / TILE_PIXELS;
    if (image->width % TILE_SIDE || image->height % TILE_SIDE)
        field_fail(&field, NULL, "%d x %d pixels are not whole tiles of 8 x 8", image->width,
                   image->height);
    else if (field_allocated(&field, (tiles->pictures =
                                          arena_alloc(arena, (size_t)tiles->count, sizeof(Tile)))))
        cut_tiles(&field, image, tiles);
    image_release(image);
}
