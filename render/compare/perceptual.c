#include "render/compare/perceptual.h"

typedef struct {
    double channels[3];
} Change;

/* Translucent pixels are seen over a ground that varies with the pixel's byte offset, each channel
 * at its own period, so that no colour can hide against it. */
static Change change_between(uint32_t from, uint32_t to, const Image *image, int x, int y) {
    static const double periods[] = {1, 1.618033988749895, 2.618033988749895};
    int from_alpha = channel_of(from, 3), to_alpha = channel_of(to, 3);
    double offset = 4 * ((double)y * image->width + x);
    Change change;
    for (int c = 0; c < 3; c++) {
        change.channels[c] = channel_of(from, c) - channel_of(to, c);
        if (from_alpha == 255 && to_alpha == 255)
            continue;
        int ground = (int64_t)(offset / periods[c]) % 2 ? 207 : 48;
        change.channels[c] = ((channel_of(from, c) - ground) * from_alpha -
                              (channel_of(to, c) - ground) * to_alpha) /
                             255.0;
    }
    return change;
}

static double weighed(Change change, double red, double green, double blue) {
    return change.channels[0] * red + change.channels[1] * green + change.channels[2] * blue;
}

static double brightness_of(Change change) {
    return weighed(change, 0.29889531, 0.58662247, 0.11448223);
}

bool perceptual_differs(const Image *a, const Image *b, int x, int y, double threshold) {
    const double largest = 35215; /* between any two colours */
    Change change = change_between(image_at(a, x, y), image_at(b, x, y), a, x, y);
    double luma = brightness_of(change), i = weighed(change, 0.59597799, -0.27417610, -0.32180189),
           q = weighed(change, 0.21147017, -0.52261711, 0.31114694);
    return 0.5053 * luma * luma + 0.299 * i * i + 0.1957 * q * q > largest * threshold * threshold;
}

typedef struct {
    int x, y;
} Point;

/* Lists the neighbours that the picture has, column by column. */
static int neighbours_of(const Image *image, Point at, Point out[8]) {
    int count = 0;
    for (int x = at.x - 1; x <= at.x + 1; x++)
        for (int y = at.y - 1; y <= at.y + 1; y++)
            if ((x != at.x || y != at.y) && image_has(image, x, y))
                out[count++] = (Point){x, y};
    return count;
}

/* An area is flat where three neighbours are equal. The picture's border counts as one. */
enum { FLAT = 3 };

static bool is_flat(const Image *image, Point at) {
    if (!image_has(image, at.x, at.y))
        return false;
    Point around[8];
    int count = neighbours_of(image, at, around), equal = count < 8;
    for (int i = 0; i < count; i++)
        equal += image_at(image, around[i].x, around[i].y) == image_at(image, at.x, at.y);
    return equal >= FLAT;
}

bool perceptual_is_antialiased(const Image *image, const Image *other, int x, int y) {
    Point around[8], ends[2] = {{0}};
    double steepest[2] = {0, 0}; /* down, and up */
    int count = neighbours_of(image, (Point){x, y}, around), level = count < 8;
    for (int i = 0; i < count; i++) {
        double slope = brightness_of(change_between(
            image_at(image, x, y), image_at(image, around[i].x, around[i].y), image, x, y));
        int way = slope > 0;
        level += slope == 0;
        if (way ? slope > steepest[1] : slope < steepest[0]) {
            steepest[way] = slope;
            ends[way] = around[i];
        }
    }
    if (level >= FLAT || steepest[0] == 0 || steepest[1] == 0)
        return false;
    return (is_flat(image, ends[0]) && is_flat(other, ends[0])) ||
           (is_flat(image, ends[1]) && is_flat(other, ends[1]));
}
