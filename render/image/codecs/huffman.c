#include "render/image/codecs/huffman.h"

#include <stdlib.h>
#include <string.h>

enum { SYMBOL_BITS = 9, LONGEST_CODE = 15 };

static int ascending(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Leaves are a count above a symbol, in order; none counts for less than `least`. Returns the
 * greatest depth. */
static int measure_tree(const uint64_t *leaves, size_t count, uint64_t least, uint8_t *lengths) {
    uint64_t weights[2 * HUFFMAN_MOST_SYMBOLS];
    uint16_t parents[2 * HUFFMAN_MOST_SYMBOLS];
    uint8_t depths[2 * HUFFMAN_MOST_SYMBOLS];
    const size_t root = 2 * count - 2;
    for (size_t i = 0; i < count; i++)
        weights[i] = leaves[i] >> SYMBOL_BITS > least ? leaves[i] >> SYMBOL_BITS : least;
    for (size_t leaf = 0, branch = count, next = count; next <= root; next++) {
        weights[next] = 0;
        for (int child = 0; child < 2; child++) {
            size_t lightest = leaf < count && (branch == next || weights[leaf] <= weights[branch])
                                  ? leaf++
                                  : branch++;
            weights[next] += weights[lightest];
            parents[lightest] = (uint16_t)next;
        }
    }
    int deepest = depths[root] = 0;
    for (size_t i = root; i-- > 0;) {
        depths[i] = depths[parents[i]] + 1;
        deepest = depths[i] > deepest ? depths[i] : deepest;
        if (i < count)
            lengths[leaves[i] % (1 << SYMBOL_BITS)] = depths[i];
    }
    return deepest;
}

static uint16_t reversed(unsigned code, int length) {
    unsigned out = 0;
    for (int i = 0; i < length; i++, code >>= 1)
        out = out << 1 | (code & 1);
    return (uint16_t)out;
}

void huffman_build(const uint32_t *counts, size_t symbols, int longest, uint8_t *lengths,
                   uint16_t *codes) {
    uint64_t leaves[HUFFMAN_MOST_SYMBOLS], total = 0;
    size_t count = 0;
    for (size_t s = 0; s < symbols; s++) {
        total += counts[s];
        if (counts[s] || count + symbols - s <= 2)
            leaves[count++] = (uint64_t)counts[s] << SYMBOL_BITS | s;
    }
    qsort(leaves, count, sizeof *leaves, ascending);
    memset(lengths, 0, symbols);
    /* Taking rare symbols for less rare flattens the tree. */
    for (uint64_t least = 1 + (total >> (longest + 1));
         count >= 2 && measure_tree(leaves, count, least, lengths) > longest;)
        least *= 2;

    unsigned next[LONGEST_CODE + 2] = {0};
    for (size_t s = 0; s < symbols; s++)
        next[lengths[s] + 1] += lengths[s] > 0;
    for (int length = 1; length <= LONGEST_CODE; length++)
        next[length] = (next[length - 1] + next[length]) << 1;
    for (size_t s = 0; s < symbols; s++)
        codes[s] = reversed(next[lengths[s]]++, lengths[s]);
}
