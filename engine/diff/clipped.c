/* A clipper cuts a triangle into pieces, and may drop those that are off screen. */
#include "engine/diff/align.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PIECES = 16, SLACK = 2 /* sixteenths, that rounding moves a new corner by */ };

typedef struct {
    double x, y;
} Point;

static double cross(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static Point point_of(const Corner *c) {
    return (Point){c->x, c->y};
}

static void weights_at(const Corners *t, Point p, double weights[3]) {
    const Point c[3] = {point_of(t->at), point_of(t->at + 1), point_of(t->at + 2)};
    for (int i = 0; i < 3; i++)
        weights[i] = cross(c[(i + 1) % 3], c[(i + 2) % 3], p) / cross(c[0], c[1], c[2]);
}

static double edge_length(const Corners *t, int i) {
    return abs(t->at[(i + 1) % 3].x - t->at[(i + 2) % 3].x) +
           abs(t->at[(i + 1) % 3].y - t->at[(i + 2) % 3].y);
}

/* Twice that of the part within a rectangle of pixels. */
static double area_within(const Corners *t, Rect rect) {
    Point from[8] = {point_of(t->at), point_of(t->at + 1), point_of(t->at + 2)}, to[8];
    const double limits[4] = {16.0 * rect.x0, 16.0 * rect.y0, 16.0 * (rect.x1 - 1),
                              16.0 * (rect.y1 - 1)};
    int count = 3;
    for (int side = 0; side < 4; side++) {
        int kept = 0;
        for (int i = 0; i < count && kept < 7; i++) {
            const Point a = from[i], b = from[(i + 1) % count];
            const double sign = side < 2 ? 1 : -1,
                         in_a = sign * ((side % 2 ? a.y : a.x) - limits[side]),
                         in_b = sign * ((side % 2 ? b.y : b.x) - limits[side]);
            if (in_a >= 0)
                to[kept++] = a;
            if ((in_a >= 0) != (in_b >= 0))
                to[kept++] = (Point){a.x + (b.x - a.x) * in_a / (in_a - in_b),
                                     a.y + (b.y - a.y) * in_a / (in_a - in_b)};
        }
        memcpy(from, to, (size_t)(count = kept) * sizeof *to);
    }
    double sum = 0;
    for (int i = 2; i < count; i++)
        sum += cross(from[0], from[i - 1], from[i]);
    return fabs(sum);
}

/* How many of its corners are well away from the triangle's own; -1 if it does not lie within that.
 */
static int new_corners(const Corners *whole, const Corners *piece) {
    const double area =
        fabs(cross(point_of(whole->at), point_of(whole->at + 1), point_of(whole->at + 2)));
    int count = 0;
    for (const Corner *c = piece->at; piece->prim == PRIM_TRIANGLES && c < piece->at + 3; c++) {
        double weights[3];
        weights_at(whole, point_of(c), weights);
        bool is_new = true;
        for (int i = 0; i < 3; i++) {
            if (!(weights[i] * area >= -SLACK * edge_length(whole, i)))
                return -1;
            is_new &= abs(c->x - whole->at[i].x) + abs(c->y - whole->at[i].y) > 8 * SLACK;
        }
        count += is_new;
    }
    return piece->prim == PRIM_TRIANGLES ? count : -1;
}

/* How many of the other side's shapes, from `first`, make up all that is seen of the triangle; or
 * 0. */
static int count_pieces(const Alignment *a, int side, int32_t shape, int32_t first) {
    const Stroke *stroke = stroke_of(&a->transcripts[side], (size_t)shape);
    Corners whole, piece;
    corners_of(&a->transcripts[side], (size_t)shape, &whole);
    if (whole.prim != PRIM_TRIANGLES || !corners_have_area(&whole))
        return 0;
    const Rect open = stroke->op.draw.state.scissor,
               all = {-COORDINATE_LIMIT, -COORDINATE_LIMIT, COORDINATE_LIMIT, COORDINATE_LIMIT};
    const double seen = area_within(&whole, open), size = area_within(&whole, all),
                 slack = fmin(seen / 4, SLACK * (edge_length(&whole, 0) + edge_length(&whole, 1) +
                                                 edge_length(&whole, 2)));
    double seen_pieces = 0, all_pieces = 0;
    int count = 0, fresh = 0;
    for (; count < MOST_PIECES && first + count < shape_count(a, !side) &&
           a->partners[!side][first + count] == NO_SHAPE;
         count++) {
        corners_of(&a->transcripts[!side], (size_t)first + (size_t)count, &piece);
        const int more = new_corners(&whole, &piece);
        if (more < 0 || (all_pieces += area_within(&piece, all)) > size + slack)
            break;
        fresh += more;
        seen_pieces += area_within(&piece, open);
    }
    return (count > 1 || fresh) && seen > 0 && fabs(seen_pieces - seen) <= slack ? count : 0;
}

void match_clipped(Alignment *a, int side) {
    for (int32_t shape = 0, next = 0; shape < shape_count(a, side); shape++) {
        int32_t *partner = &a->partners[side][shape];
        const int count = *partner == NO_SHAPE ? count_pieces(a, side, shape, next) : 0;
        for (int i = 0; i < count; i++) {
            *partner = next;
            a->partners[!side][next + i] = shape;
            a->is_piece[!side][next + i] = true;
        }
        if (*partner != NO_SHAPE)
            next = *partner + partner_count(a, side, shape);
    }
}

static double value_at(const Corners *t, Point p, Value value, bool in_perspective) {
    double weights[3], sum = 0, total = 0;
    weights_at(t, p, weights);
    for (int i = 0; i < 3; i++) {
        const double weight = weights[i] * (in_perspective ? t->at[i].q : 1);
        sum += weight * corner_value(&t->at[i], value);
        total += weight;
    }
    return sum / total;
}

/* A clipper that works before the projection gives colours in perspective, and the GS does not. */
void clipped_range(const Corners *whole, const Corner *at, Value value, double range[2]) {
    const Attribute attribute = attribute_of[value];
    range[0] = INFINITY, range[1] = -INFINITY;
    for (int in_perspective = attribute == OF_TEXELS; in_perspective <= (attribute != OF_Z);
         in_perspective++) {
        for (int i = 0; i < 4; i++) {
            const double there = value_at(
                             whole, (Point){at->x + (i & 1 ? 1 : -1), at->y + (i & 2 ? 1 : -1)},
                             value, in_perspective),
                         rounding = attribute == OF_TEXELS ? 1 / 8.0 : 1 + fabs(there) / (1 << 22);
            range[0] = fmin(range[0], there - rounding);
            range[1] = fmax(range[1], there + rounding);
        }
    }
}
