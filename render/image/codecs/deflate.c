/* One block with codes of its own, as RFC 1951 has it. */
#include "render/image/codecs/deflate.h"

#include "render/image/codecs/huffman.h"
#include "render/image/codecs/repeats.h"
#include "render/support/simd.h"

#include <stdlib.h>

enum { END_OF_BLOCK = 256, DISTANCES = 286, SYMBOLS = DISTANCES + 30, LONGEST_CODE = 14 };

/* Literals and lengths, and then distances. */
typedef struct {
    uint8_t lengths[SYMBOLS];
    uint16_t codes[SYMBOLS];
} Code;

/* A symbol, and the bits that follow it. */
typedef struct {
    unsigned symbol, extra, extra_bits;
} Token;

/* Past the first few values, each doubling of a value has 2^`kept` symbols. */
static inline Token token_of(unsigned first, unsigned value, unsigned kept) {
    const unsigned bits = 31U - (unsigned)__builtin_clz(value | 1U << kept) - kept;
    return (Token){first + (bits << kept) + (value >> bits), value & ((1U << bits) - 1), bits};
}

static inline Token length_token(unsigned length) {
    return length == LONGEST_REPEAT ? (Token){DISTANCES - 1}
                                    : token_of(END_OF_BLOCK + 1, length - 3, 2);
}

static inline Token distance_token(unsigned distance) {
    return token_of(DISTANCES, distance - 1, 1);
}

static void build_code(const uint8_t *at, const Sequence *sequence, Code *code) {
    uint32_t counts[4][SYMBOLS] = {
        {[END_OF_BLOCK] = 1}}; /* apart, so that equal bytes do not wait on each other */
    for (;; at += sequence++->length) {
        const uint8_t *end = at + sequence->literals;
        for (; end - at >= 4; at += 4)
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++)
                counts[i][at[i]]++;
        for (; at < end; at++)
            counts[0][*at]++;
        if (!sequence->length)
            break;
        counts[0][length_token(sequence->length).symbol]++;
        counts[0][distance_token(sequence->distance).symbol]++;
    }
    for (size_t s = 0; s < END_OF_BLOCK; s++)
        counts[0][s] += counts[1][s] + counts[2][s] + counts[3][s];
    huffman_build(counts[0], DISTANCES, LONGEST_CODE, code->lengths, code->codes);
    huffman_build(counts[0] + DISTANCES, SYMBOLS - DISTANCES, LONGEST_CODE,
                  code->lengths + DISTANCES, code->codes + DISTANCES);
}

/* It stores eight bytes at a time, and holds fewer than eight bits between calls. */
typedef struct {
    uint8_t *at;
    uint64_t bits, count;
} BitWriter;

/* At most 56 of them. */
static inline void put_bits(BitWriter *w, uint64_t bits, uint64_t count) {
    w->bits |= bits << w->count;
    w->count += count;
    memcpy(w->at, &w->bits, sizeof w->bits);
    w->at += w->count / 8;
    w->bits >>= w->count & 56;
    w->count %= 8;
}

static inline void put_token(BitWriter *w, const Code *code, Token token) {
    const unsigned length = code->lengths[token.symbol];
    put_bits(w, code->codes[token.symbol] | (uint64_t)token.extra << length,
             length + token.extra_bits);
}

/* The lengths of the code, themselves coded, with runs shortened. */
static void put_header(BitWriter *w, const Code *code, bool is_last) {
    enum { AGAIN = 16, FEW_ZEROS, MANY_ZEROS, KINDS, DYNAMIC = 2 };
    static const uint8_t order[KINDS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                         11, 4,  12, 3, 13, 2, 14, 1, 15};
    Token tokens[SYMBOLS];
    uint32_t counts[KINDS] = {0};
    size_t count = 0;
    for (unsigned s = 0, run; s < SYMBOLS; s += run) {
        const unsigned length = code->lengths[s], most = !length                               ? 138
                                                         : s && code->lengths[s - 1] == length ? 6
                                                                                               : 1;
        for (run = 1; run < most && s + run < SYMBOLS && code->lengths[s + run] == length;)
            run++;
        run = run < 3 ? 1 : run;
        tokens[count] = run == 1   ? (Token){length}
                        : length   ? (Token){AGAIN, run - 3, 2}
                        : run < 11 ? (Token){FEW_ZEROS, run - 3, 3}
                                   : (Token){MANY_ZEROS, run - 11, 7};
        counts[tokens[count++].symbol]++;
    }
    Code inner;
    huffman_build(counts, KINDS, 7, inner.lengths, inner.codes);
    put_bits(w,
             is_last | DYNAMIC << 1 | (DISTANCES - 257) << 3 | (SYMBOLS - DISTANCES - 1) << 8 |
                 (KINDS - 4) << 13,
             17);
    for (size_t i = 0; i < KINDS; i++)
        put_bits(w, inner.lengths[order[i]], 3);
    for (size_t i = 0; i < count; i++)
        put_token(w, &inner, tokens[i]);
}

static BitWriter put_sequences(BitWriter w, const Code *shared, const uint8_t *at,
                               const Sequence *sequence) {
    const Code code = *shared;
    for (;; at += sequence++->length) {
        const uint8_t *end = at + sequence->literals;
        for (; end - at >= 4; at += 4) {
            uint64_t bits = 0, count = 0;
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++) {
                bits |= (uint64_t)code.codes[at[i]] << count;
                count += code.lengths[at[i]];
            }
            put_bits(&w, bits, count);
        }
        for (; at < end; at++)
            put_token(&w, &code, (Token){*at});
        if (!sequence->length)
            break;
        put_token(&w, &code, length_token(sequence->length));
        put_token(&w, &code, distance_token(sequence->distance));
    }
    put_token(&w, &code, (Token){END_OF_BLOCK});
    return w;
}

WIDE(deflate_rows, (const Rows *rows, bool is_last, Buffer *out), (rows, is_last, out)) {
    enum { MOST_HEADER_BYTES = 1024 };
    const size_t size = rows->count * rows->stride;
    Sequence *sequences = malloc((size / SHORTEST_REPEAT + 1) * sizeof *sequences);
    BitWriter w = {sequences ? buffer_extend(out, 2 * size + MOST_HEADER_BYTES) : NULL};
    if (!(out->failed |= !w.at)) {
        Code code;
        repeats_find(rows, sequences);
        build_code(rows->data, sequences, &code);
        put_header(&w, &code, is_last);
        w = put_sequences(w, &code, rows->data, sequences);
        /* An empty stored block brings the next to the start of a byte. */
        put_bits(&w, 0, is_last ? 0 : 3);
        put_bits(&w, 0, -w.count % 8);
        put_bits(&w, is_last ? 0 : 0xffff0000, is_last ? 0 : 32);
        out->size = (size_t)(w.at - out->data);
    }
    free(sequences);
}
