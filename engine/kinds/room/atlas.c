#include "engine/kinds/room/atlas.h"

#include <stdlib.h>

static bool is_animated(const Tiles *tiles, int word) {
    int n = (word & WORD_TILE) - FIRST_ANIMATED_TILE;
    return tiles->animated && n >= 0 && n < ANIMATED_TILES;
}

static const uint16_t *picture_of(const Tiles *tiles, int word, int frame) {
    static const Tile nothing;
    int tile = word & WORD_TILE;
    if (is_animated(tiles, word))
        return tiles->animated[frame * ANIMATED_TILES + tile - FIRST_ANIMATED_TILE];
    return tile < tiles->count ? tiles->pictures[tile] : nothing;
}

static uint32_t texel_of(int color, bool widens) {
    uint32_t texel = rgba((color & 31) << 3, (color >> 5 & 31) << 3, (color >> 10 & 31) << 3, 128);
    return widens ? texel | (texel >> 5 & 0x070707) : texel;
}

/* Returns how many pixels are opaque. */
static int copy_tile(Image *image, int slot, const Tiles *tiles, int word, int frame, bool widens) {
    const uint16_t *picture = picture_of(tiles, word, frame);
    const uint16_t *row =
        tiles->palette + PALETTE_COLUMNS * (word >> WORD_PALETTE_SHIFT & (PALETTE_ROWS - 1));
    const int flip = (word & WORD_FLIP_X ? 007 : 0) | (word & WORD_FLIP_Y ? 070 : 0);
    uint32_t *corner =
        image->pixels + TILE_SIDE * (slot / ATLAS_COLUMNS * image->width + slot % ATLAS_COLUMNS);
    int opaque = 0;
    for (int i = 0; i < TILE_PIXELS; i++) {
        int pixel = picture[i ^ flip];
        if (pixel)
            corner[i / TILE_SIDE * image->width + i % TILE_SIDE] =
                texel_of(tiles->has_palette ? row[pixel] : pixel, widens);
        opaque += pixel != 0;
    }
    return opaque;
}

Image *atlas_make(Atlas *atlas, const Painting *painting, const Tiles *tiles, bool widens) {
    ARRAY(uint16_t) words = {0};
    int slots = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < painting->writes.count; i++) {
        Write write = painting->writes.items[i];
        AtlasPlace *place = &atlas->places[atlas_key(write.word)];
        if (write.only_priority || place->is_used)
            continue;
        *place = (AtlasPlace){(uint16_t)slots, is_animated(tiles, write.word), .is_clear = true,
                              .is_used = true};
        slots += place->is_animated ? ANIMATION_FRAMES : 1;
        ok = ARRAY_PUSH(words, write.word);
    }
    int rows = (slots + ATLAS_COLUMNS - 1) / ATLAS_COLUMNS;
    Image *image = ok ? image_create(TILE_SIDE * ATLAS_COLUMNS, TILE_SIDE * rows, 1) : NULL;
    if (image)
        memset(image->pixels, 0, image_bytes(image));
    for (size_t i = 0; image && i < words.count; i++) {
        AtlasPlace *place = &atlas->places[atlas_key(words.items[i])];
        for (int frame = 0; frame < (place->is_animated ? ANIMATION_FRAMES : 1); frame++) {
            int opaque =
                copy_tile(image, place->slot + frame, tiles, words.items[i], frame, widens);
            place->is_clear &= opaque == 0;
            place->has_gaps |= opaque < TILE_PIXELS;
        }
    }
    free(words.items);
    atlas->image = image;
    return image;
}
