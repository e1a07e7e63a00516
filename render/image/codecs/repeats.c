#include "render/image/codecs/repeats.h"

#include "render/support/simd.h"

static inline uint64_t eight_at(const uint8_t *at) {
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline bool are_32_equal(const uint8_t *at, size_t distance) {
    typedef uint64_t Four __attribute__((vector_size(32)));
    Four here, there;
    memcpy(&here, at, sizeof here);
    memcpy(&there, at - distance, sizeof there);
    here ^= there;
    here |= __builtin_shufflevector(here, here, 2, 3, 0, 1);
    return !(here[0] | here[1]);
}

/* How many bytes from `at` equal those a distance before, up to `most`. */
static inline size_t length_at(const uint8_t *at, size_t distance, size_t most) {
    size_t length = 0;
    uint64_t difference = 0;
    while (length < most &&
           !(difference = eight_at(at + length) ^ eight_at(at + length - distance))) {
        length += 8;
        /* One this long is likely to go on. */
        while (length >= 16 && length + 32 <= most && are_32_equal(at + length, distance))
            length += 32;
    }
    length += difference ? (size_t)__builtin_ctzll(difference) / 8 : 0;
    return length < most ? length : most;
}

typedef struct {
    Sequence *next;
    const uint8_t *literals; /* the first byte that is in no sequence yet */
} Found;

static inline void add_repeat(Found *found, const uint8_t *at, size_t length, size_t distance) {
    for (size_t part; length >= SHORTEST_REPEAT; length -= part) {
        part = length < LONGEST_REPEAT ? length : LONGEST_REPEAT;
        *found->next++ =
            (Sequence){(uint32_t)(at - found->literals), (uint16_t)part, (uint16_t)distance};
        found->literals = at += part;
    }
}

/* A zero costs a bit or two as it is, so only long runs gain. */
static void find_zeros(Found *found, const uint8_t *at, const uint8_t *end) {
    while (end - at >= 16) {
        if (eight_at(at) | eight_at(at + 8)) {
            at += 8;
            continue;
        }
        while (at > found->literals && at[-1] == 0)
            at--;
        const size_t length = length_at(at + 1, 1, (size_t)(end - at - 1));
        add_repeat(found, at + 1, length, 1);
        at += 1 + length;
    }
}

enum { HASH_BITS = 12 };

/* Where each hash was last seen, as the low bits of an offset. */
typedef struct {
    uint16_t of_6_bytes[1 << HASH_BITS], of_16_bytes[1 << HASH_BITS];
} Seen;

static inline size_t distance_since(uint16_t *table, uint64_t key, size_t offset) {
    uint16_t *last = &table[key * 0x9e3779b97f4a7c15 >> (64 - HASH_BITS)];
    const size_t distance = (uint16_t)(offset - *last);
    *last = (uint16_t)offset;
    return distance;
}

/* At each pixel: the one to its left, the one above, and where the next few were last seen. A far
 * repeat takes more bits to name, so it has to be longer. */
static inline void find_in_row(const Rows *rows, size_t step, Found *found, Seen *seen,
                               const uint8_t *row) {
    for (const uint8_t *at = row + 1, *end = row + rows->stride; at < end;) {
        const size_t offset = (size_t)(at - rows->data),
                     reach = offset < FARTHEST_REPEAT ? offset : FARTHEST_REPEAT;
        const uint64_t next = eight_at(at);
        const size_t distances[] = {
            step, rows->stride, distance_since(seen->of_6_bytes, next << 16, offset),
            distance_since(seen->of_16_bytes, next * 31 + eight_at(at + 8), offset)};
        size_t best = SHORTEST_REPEAT - 1, distance = 0, left = (size_t)(end - at);
#pragma GCC unroll 4
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            if (best == left || distances[i] - 1 >= reach || at[best] != (at - distances[i])[best])
                continue;
            const size_t length = length_at(at, distances[i], left);
            if (length > best + (i > 0 && distance ? step : 0)) {
                best = length;
                distance = distances[i];
            }
        }
        if (distance) {
            while (at > found->literals && at - distance > rows->data &&
                   at[-1] == (at - distance)[-1])
                at--, best++;
            add_repeat(found, at, best, distance);
        }
        at += distance ? best : step;
        at += (size_t)(end - at) % step;
    }
}

WIDE(repeats_find, (const Rows *rows, Sequence *out), (rows, out)) {
    const Rows copy = *rows; /* which no store can be taken to change */
    rows = &copy;
    const uint8_t *end = rows->data + rows->count * rows->stride;
    Found found = {out, rows->data};
    Seen seen = {0};
    if (!rows->has_repeats)
        find_zeros(&found, rows->data, end);
    for (const uint8_t *row = rows->data; rows->has_repeats && row < end; row += rows->stride)
        if (rows->pixel_bytes == 3) /* as a constant, it needs no division */
            find_in_row(rows, 3, &found, &seen, row);
        else
            find_in_row(rows, rows->pixel_bytes, &found, &seen, row);
    *found.next = (Sequence){(uint32_t)(end - found.literals)};
}
