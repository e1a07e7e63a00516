#include "engine/gs/inspect/texture.h"

#include "engine/gs/gs.h"
#include "engine/gs/memory/pages.h"
#include "render/reference/transfer.h"

#include <xxhash.h>

int texture_levels(const MemoryFrame *frame, const MemoryDraw *op, Texels *texels) {
    const uint64_t *all = frame->registers.items + op->first_register,
                   *context = all + bit_of(all[PRIM], CTXT);
    const int last = min_int(int_of(context[TEX1], 2, 4), 6);
    *texels = op->texels;
    for (int level = 0; level <= last; level++)
        texels->levels[level] = level_from_registers(context, level);
    return last;
}

static void read_area(const uint32_t *memory, Transfer t, Image *out) {
    t.area = (Rect){0, 0, out->width, out->height};
    t.pitch = (uint32_t)out->width;
    transfer_plainly(&(HostTransfer){&t, (uint32_t *)memory, out->pixels}, t.area);
}

/* Returns how many there are. */
static int read_colors(const uint32_t *memory, const Texels *texels, uint32_t colors[256]) {
    const int count = layout_is_indexed(&texels->levels[0]) ? 1 << texels->levels[0].bits : 0;
    read_area(memory,
              (Transfer){TRANSFER_COLORS, .alpha = texels->alpha, .palette = texels->palette},
              &(Image){.width = count, .height = 1, .pixels = colors});
    return count;
}

Image *texture_read(const uint32_t *memory, const Texels *texels, int level, TexturePart part) {
    uint32_t colors[256];
    const int count = read_colors(memory, texels, colors);
    Image *image = part == TEXTURE_PALETTE
                       ? image_create(16, count / 16, 1)
                       : image_create(image_level_side(texels->width, level),
                                      image_level_side(texels->height, level), 1);
    if (image && part == TEXTURE_PALETTE)
        memcpy(image->pixels, colors, image_bytes(image));
    else if (image)
        read_area(
            memory,
            (Transfer){TRANSFER_READ, texels->levels[level], .as_color = !count, texels->alpha},
            image);
    for (int i = 0; image && count && part == TEXTURE_COLORS && i < image->offsets[1]; i++)
        image->pixels[i] = colors[image->pixels[i]];
    return image;
}

uint64_t texture_key(const uint32_t *memory, const Texels *texels) {
    uint32_t colors[256];
    const Pages pages = pages_of(&texels->levels[0], (Rect){0, 0, texels->width, texels->height});
    uint64_t key = XXH3_64bits(texels, sizeof *texels);
    key = XXH3_64bits_withSeed(colors, sizeof *colors * (size_t)read_colors(memory, texels, colors),
                               key);
    for (uint32_t page = 0; page < MEMORY_PAGES; page++)
        if (pages_have(&pages, page))
            key = XXH3_64bits_withSeed(memory + (size_t)page * PAGE_WORDS,
                                       PAGE_WORDS * sizeof *memory, key);
    return key;
}
