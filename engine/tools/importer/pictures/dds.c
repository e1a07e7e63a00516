/* The first level of a DDS file's first picture. */
#include "engine/tools/importer/pictures/pictures.h"
#include "engine/tools/importer/pictures/squish_library.h"

enum { HEIGHT = 12, WIDTH = 16, FLAGS = 80, FOURCC = 84, BITS = 88, MASKS = 92, DXGI = 128 };
enum { HAS_ALPHA = 1 | 2, HAS_FOURCC = 4, HAS_PALETTE = 0x20, IS_GREY = 0x20000 };

typedef struct {
    int bc; /* 1 to 3, or 0 for texels of that many bits */
    uint32_t bits, masks[4];
} Format;

static void need_bytes(Bytes file, uint64_t size) {
    if (file.size < size)
        fail("unreadable DDS: it is cut short at byte %zu of %llu", file.size,
             (unsigned long long)size);
}

static uint32_t word_at(Bytes file, size_t offset) {
    uint32_t word;
    need_bytes(file, offset + sizeof word);
    memcpy(&word, file.data + offset, sizeof word);
    return word;
}

static Format dxgi_format(uint32_t code) {
    static const struct {
        uint32_t first, last;
        Format format;
    } known[] = {
        {27, 29, {0, 32, {0xff, 0xff00, 0xff0000, 0xff000000}}},
        {70, 72, {1}},
        {73, 75, {2}},
        {76, 78, {3}},
        {85, 85, {0, 16, {0xf800, 0x7e0, 0x1f}}},
        {86, 86, {0, 16, {0x7c00, 0x3e0, 0x1f, 0x8000}}},
        {87, 87, {0, 32, {0xff0000, 0xff00, 0xff, 0xff000000}}},
        {88, 88, {0, 32, {0xff0000, 0xff00, 0xff}}},
        {90, 91, {0, 32, {0xff0000, 0xff00, 0xff, 0xff000000}}},
        {92, 93, {0, 32, {0xff0000, 0xff00, 0xff}}},
        {115, 115, {0, 16, {0xf00, 0xf0, 0xf, 0xf000}}},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (code >= known[i].first && code <= known[i].last)
            return known[i].format;
    fail("a DDS in DXGI format %u%s is not read; only plain texels and BC1 to BC3 are", code,
         code >= 97 && code <= 99 ? " (BC7)" : "");
}

static Format format_of(Bytes file, size_t *start) {
    const uint32_t flags = word_at(file, FLAGS);
    Format format = {.bits = word_at(file, BITS)};
    const char *fourcc = (const char *)file.data + FOURCC;
    const bool is_dx10 = flags & HAS_FOURCC && memcmp(fourcc, "DX10", 4) == 0;
    *start = is_dx10 ? DXGI + 20 : DXGI;
    if (is_dx10)
        return dxgi_format(word_at(file, DXGI));
    if (flags & HAS_FOURCC && (memcmp(fourcc, "DXT", 3) != 0 || fourcc[3] < '1' || fourcc[3] > '5'))
        fail("a DDS in the format %.4s is not read; only plain texels and BC1 to BC3 are", fourcc);
    if (flags & HAS_FOURCC)
        return (Format){(fourcc[3] - '0') / 2 + 1};
    if (flags & HAS_PALETTE || format.bits % 8 || format.bits < 8 || format.bits > 32)
        fail("a DDS with %u bits to a texel%s is not read", format.bits,
             flags & HAS_PALETTE ? " and a palette" : "");
    for (size_t c = 0; c < (flags & HAS_ALPHA ? 4U : 3U); c++)
        format.masks[c] = word_at(file, MASKS + (flags & IS_GREY && c < 3 ? 0 : 4 * c));
    return format;
}

static int scaled(uint32_t texel, uint32_t mask, int otherwise) {
    return mask ? (int)(((uint64_t)(texel & mask) * 255 + mask / 2) / mask) : otherwise;
}

static void read_texels(const Format *format, const uint8_t *at, Image *image) {
    const uint32_t *masks = format->masks;
    for (int i = 0; i < image->offsets[1]; i++, at += format->bits / 8) {
        uint32_t texel = 0;
        memcpy(&texel, at, format->bits / 8);
        image->pixels[i] = rgba(scaled(texel, masks[0], 0), scaled(texel, masks[1], 0),
                                scaled(texel, masks[2], 0), scaled(texel, masks[3], 255));
    }
}

static size_t block_size(int bc) {
    return bc == 1 ? 8 : 16;
}

static void read_blocks(int bc, const uint8_t *at, Image *image) {
    for (int top = 0; top < image->height; top += 4) {
        for (int left = 0; left < image->width; left += 4, at += block_size(bc)) {
            uint32_t texels[16];
            squish_decode(bc, at, texels);
            for (int i = 0; i < 16; i++)
                if (image_has(image, left + i % 4, top + i / 4))
                    image->pixels[(top + i / 4) * image->width + left + i % 4] = texels[i];
        }
    }
}

Image *decode_dds(Bytes file) {
    size_t start;
    const Format format = format_of(file, &start);
    Image *image = new_picture(word_at(file, WIDTH), word_at(file, HEIGHT));
    const uint64_t width = (uint64_t)image->width, height = (uint64_t)image->height;
    need_bytes(file,
               start + (format.bc ? (width + 3) / 4 * ((height + 3) / 4) * block_size(format.bc)
                                  : width * height * format.bits / 8));
    if (format.bc)
        read_blocks(format.bc, file.data + start, image);
    else
        read_texels(&format, file.data + start, image);
    return image;
}
