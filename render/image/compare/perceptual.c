#include "render/image/compare/perceptual.h"

typedef struct {
    double channels[3];
} Change;

/* Translucent pixels are seen over a ground that varies with the pixel's byte offset, each channel
 * at its own period, so that no colour can hide against it. */
static Change change_over_ground(uint32_t from, uint32_t to, double offset) {
    static const double periods[] = {1, 1.618033988749895, 2.618033988749895};
    Change change;
    for (int c = 0; c < 3; c++) {
        int ground = (int64_t)(offset / periods[c]) % 2 ? 207 : 48;
        change.channels[c] = ((channel_of(from, c) - ground) * channel_of(from, 3) -
                              (channel_of(to, c) - ground) * channel_of(to, 3)) /
                             255.0;
    }
    return change;
}

static inline Change change_between(uint32_t from, uint32_t to, const Image *image, int x, int y) {
    if (channel_of(from & to, 3) != 255)
        return change_over_ground(from, to, 4 * ((double)y * image->width + x));
    return (Change){{channel_of(from, 0) - channel_of(to, 0),
                     channel_of(from, 1) - channel_of(to, 1),
                     channel_of(from, 2) - channel_of(to, 2)}};
}

static double weighed(Change change, double red, double green, double blue) {
    return change.channels[0] * red + change.channels[1] * green + change.channels[2] * blue;
}

static double brightness_of(Change change) {
    return weighed(change, 0.29889531, 0.58662247, 0.11448223);
}

static bool is_visible(Change change, double threshold) {
    const double largest = 35215; /* between any two colours */
    double luma = brightness_of(change), i = weighed(change, 0.59597799, -0.27417610, -0.32180189),
           q = weighed(change, 0.21147017, -0.52261711, 0.31114694);
    return 0.5053 * luma * luma + 0.299 * i * i + 0.1957 * q * q > largest * threshold * threshold;
}

bool perceptual_differs(const Image *a, const Image *b, int x, int y, double threshold) {
    return is_visible(change_between(image_at(a, x, y), image_at(b, x, y), a, x, y), threshold);
}

/* The measure is convex, so within a cube of changes it is greatest at a corner. */
int perceptual_harmless_gap(double threshold) {
    for (int gap = 1; gap <= 255; gap++)
        for (int corner = 0; corner < 4; corner++)
            if (is_visible((Change){{gap, corner & 1 ? gap : -gap, corner & 2 ? gap : -gap}},
                           threshold))
                return gap - 1;
    return 255;
}

typedef struct {
    int x, y;
} Point;

/* Column by column: of equal slopes, the first counts. */
static const Point neighbours[8] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1},
                                    {0, 1},   {1, -1}, {1, 0},  {1, 1}};

static bool is_inside(const Image *image, int x, int y) {
    return x > 0 && y > 0 && x < image->width - 1 && y < image->height - 1;
}

/* An area is flat where three neighbours are equal. The picture's border counts as one. */
enum { FLAT = 3 };

static bool is_flat(const Image *image, Point at) {
    if (!image_has(image, at.x, at.y))
        return false;
    bool inside = is_inside(image, at.x, at.y);
    int equal = !inside;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        int x = at.x + neighbours[i].x, y = at.y + neighbours[i].y;
        equal += (inside || image_has(image, x, y)) &&
                 image_at(image, x, y) == image_at(image, at.x, at.y);
    }
    return equal >= FLAT;
}

bool perceptual_is_antialiased(const Image *image, const Image *other, int x, int y) {
    bool inside = is_inside(image, x, y);
    double lowest = 0, highest = 0;
    int level = !inside, down = 0, up = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        Point at = {x + neighbours[i].x, y + neighbours[i].y};
        if (!inside && !image_has(image, at.x, at.y))
            continue;
        double slope = brightness_of(
            change_between(image_at(image, x, y), image_at(image, at.x, at.y), image, x, y));
        level += slope == 0;
        /* Without branches, which noise would mislead. */
        down += (slope < lowest) * (i - down);
        up += (slope > highest) * (i - up);
        lowest = slope < lowest ? slope : lowest;
        highest = slope > highest ? slope : highest;
    }
    if (level >= FLAT || lowest == 0 || highest == 0)
        return false;
    const Point ends[2] = {{x + neighbours[down].x, y + neighbours[down].y},
                           {x + neighbours[up].x, y + neighbours[up].y}};
    return (is_flat(image, ends[0]) && is_flat(other, ends[0])) ||
           (is_flat(image, ends[1]) && is_flat(other, ends[1]));
}
