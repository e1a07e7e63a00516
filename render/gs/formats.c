#include "render/gs/formats.h"

#include "render/image/image.h"
#include "render/support/memory.h"

#include <pthread.h>

/* The GameCube's compressed Z: the count of leading ones, then `mantissa` bits of what follows. */
typedef struct {
    int mantissa, max_ones;
} Compression;

static const Compression compressions[] = {
    [DEPTH_GX16_LINEAR] = {16, 0},
    [DEPTH_GX16_NEAR] = {14, 3},
    [DEPTH_GX16_MID] = {13, 7},
    [DEPTH_GX16_FAR] = {12, 12},
};

static int mantissa_shift(Compression form, int ones) {
    /* Short of the most ones, the bit after them is known to be 0 and is not stored. */
    return 24 - ones - form.mantissa - (ones < form.max_ones);
}

uint32_t depth_encode(DepthFormat format, uint32_t z) {
    if (format == DEPTH_Z32)
        return z;
    uint32_t largest = format == DEPTH_Z16 ? 0xffff : 0xffffff;
    z = z < largest ? z : largest;
    if (format == DEPTH_Z24 || format == DEPTH_Z16)
        return z;
    Compression form = compressions[format];
    int ones = 0;
    while (ones < form.max_ones && (z >> (23 - ones) & 1))
        ones++;
    uint32_t mantissa = z >> mantissa_shift(form, ones) & ((1U << form.mantissa) - 1);
    return (uint32_t)ones << form.mantissa | mantissa;
}

uint32_t depth_decode(DepthFormat format, uint32_t code) {
    if (format < DEPTH_GX16_LINEAR)
        return code;
    Compression form = compressions[format];
    int ones = (int)(code >> form.mantissa);
    uint32_t mantissa = code & ((1U << form.mantissa) - 1);
    return (0xffffff & ~(0xffffffU >> ones)) | mantissa << mantissa_shift(form, ones);
}

uint32_t texel_from_24(uint32_t rgb, AlphaExpansion alpha) {
    return rgb | rgba(0, 0, 0, alpha.black_is_clear && rgb == 0 ? 0 : alpha.ta0);
}

uint32_t texel_from_16(uint16_t texel, AlphaExpansion alpha) {
    uint32_t rgb = rgba((texel & 31) << 3, (texel >> 5 & 31) << 3, (texel >> 10 & 31) << 3, 0);
    return texel >> 15 ? rgb | rgba(0, 0, 0, alpha.ta1) : texel_from_24(rgb, alpha);
}

static LodTables tables;

static void fill_tables(void) {
    /* round(128 * log2(1 + m / 128)) */
    static const uint8_t finest[LOD_TABLE_SIZE] = {
        0,   1,   3,   4,   6,   7,   8,   10,  11,  13,  14,  15,  17,  18,  19,  20,
        22,  23,  24,  26,  27,  28,  29,  31,  32,  33,  34,  35,  37,  38,  39,  40,
        41,  42,  44,  45,  46,  47,  48,  49,  50,  51,  52,  53,  55,  56,  57,  58,
        59,  60,  61,  62,  63,  64,  65,  66,  67,  68,  69,  70,  71,  72,  73,  74,
        75,  76,  77,  78,  79,  80,  81,  81,  82,  83,  84,  85,  86,  87,  88,  89,
        90,  91,  91,  92,  93,  94,  95,  96,  97,  97,  98,  99,  100, 101, 102, 103,
        103, 104, 105, 106, 107, 107, 108, 109, 110, 111, 111, 112, 113, 114, 115, 115,
        116, 117, 118, 118, 119, 120, 121, 121, 122, 123, 124, 124, 125, 126, 127, 127};
    /* Where the console's coarser tables leave plain rounding. */
    static const uint8_t raised_1[] = {4, 10, 16, 26, 36, 40, 72, 76, 80, 90, 94, 104, 114, 120};
    static const uint8_t raised_0[] = {9, 28, 84, 92, 93, 112, 113, 124};
    static const uint8_t lowered_0[] = {51, 59, 67, 115};
    for (int m = 0; m < LOD_TABLE_SIZE; m++) {
        tables.entries[3][m] = finest[m];
        tables.entries[2][m] = (finest[m] + 1) >> 1;
        tables.entries[1][m] = (finest[m] + 1) >> 2;
        tables.entries[0][m] = (finest[m] + 2) >> 3;
    }
    for (size_t i = 0; i < COUNT_OF(raised_1); i++)
        tables.entries[1][raised_1[i]]++;
    for (size_t i = 0; i < COUNT_OF(raised_0); i++)
        tables.entries[0][raised_0[i]]++;
    for (size_t i = 0; i < COUNT_OF(lowered_0); i++)
        tables.entries[0][lowered_0[i]]--;
}

const LodTables *lod_tables(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    return &tables;
}
