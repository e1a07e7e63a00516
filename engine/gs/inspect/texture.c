#include "engine/gs/inspect/texture.h"

#include "engine/gs/gs.h"
#include "engine/gs/memory/pages.h"
#include "render/reference/transfer.h"
#include "render/soft/soft.h"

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

int texture_read_palette(const uint32_t *memory, const Texels *texels, uint32_t colors[256]) {
    const int count = layout_is_indexed(&texels->levels[0]) ? 1 << texels->levels[0].bits : 0;
    const Transfer t = {TRANSFER_COLORS, .area = {0, 0, count, 1}, .pitch = (uint32_t)count,
                        .alpha = texels->alpha, .palette = texels->palette};
    transfer_plainly(&(HostTransfer){&t, (uint32_t *)memory, colors}, t.area);
    return count;
}

void texture_read_area(const uint32_t *memory, const Texels *texels, int level, Rect area,
                       const uint32_t *colors, uint32_t *out) {
    const bool is_indexed = layout_is_indexed(&texels->levels[0]);
    soft_read(memory,
              &(Transfer){TRANSFER_READ, texels->levels[level], area,
                          .pitch = (uint32_t)(area.x1 - area.x0), .as_color = !is_indexed,
                          texels->alpha},
              out);
    for (int64_t i = 0, count = is_indexed && colors ? rect_size(area) : 0; i < count; i++)
        out[i] = colors[out[i]];
}

Image *texture_read(const uint32_t *memory, const Texels *texels, int level, TexturePart part) {
    uint32_t colors[256];
    const int count = texture_read_palette(memory, texels, colors);
    Image *image = part == TEXTURE_PALETTE
                       ? image_create(16, count / 16, 1)
                       : image_create(image_level_side(texels->width, level),
                                      image_level_side(texels->height, level), 1);
    if (image && part == TEXTURE_PALETTE)
        memcpy(image->pixels, colors, image_bytes(image));
    else if (image)
        texture_read_area(memory, texels, level, (Rect){0, 0, image->width, image->height},
                          part == TEXTURE_COLORS ? colors : NULL, image->pixels);
    return image;
}

uint64_t texture_key(const uint32_t *memory, const Texels *texels) {
    uint32_t colors[256];
    const Pages pages = pages_of(&texels->levels[0], (Rect){0, 0, texels->width, texels->height});
    uint64_t key = XXH3_64bits(texels, sizeof *texels);
    key = XXH3_64bits_withSeed(
        colors, sizeof *colors * (size_t)texture_read_palette(memory, texels, colors), key);
    for (uint32_t page = 0; page < MEMORY_PAGES; page++)
        if (pages_have(&pages, page))
            key = XXH3_64bits_withSeed(memory + (size_t)page * PAGE_WORDS,
                                       PAGE_WORDS * sizeof *memory, key);
    return key;
}
