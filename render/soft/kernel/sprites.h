/* Sprites.
 *
 * A sprite's texel column depends on x alone, and its row on y. So the columns are wrapped once,
 * each row of the texture that is needed is filtered across once, into a line, and blocks are then
 * cut from the lines. The arithmetic is that of any fragment. */
#pragma once

#include "render/soft/kernel/flat.h"

#include <stdlib.h>

/* One axis of a sprite: from coordinate c0 at position p0 to c1 at p1, in sixteenths. */
typedef struct {
    int p0, p1;
    float c0, c1;
} Span;

/* The exact coordinates at `count` pixels from `first`, by stepping a quotient and remainder. */
static void step_span(Span span, int first, int count, int32_t *out) {
    int64_t length = abs(span.p1 - span.p0);
    int64_t rise = ((int64_t)span.c1 - (int64_t)span.c0) * (span.p1 < span.p0 ? -1 : 1);
    int64_t start = rise * (16 * first - span.p0);
    int64_t value = floor_div(start, length), rest = start - value * length;
    int64_t step = floor_div(16 * rise, length), step_rest = 16 * rise - step * length;
    for (int i = 0; i < count; i++) {
        out[i] = (int32_t)((int64_t)span.c0 + value);
        rest += step_rest;
        value += step + (rest >= length);
        rest -= rest >= length ? length : 0;
    }
}

/* A sprite within a tile. */
typedef struct {
    Tile *tile;
    Batch *batch;
    Rect box, blocks; /* from the tile's corner; the second is whole blocks */
    Span spans[2];
    const Vertex *last; /* whose colour, Q and Z it has */
    uint32_t tag;
} Sprite;

/* Along one axis, from the sprite's first block. Where the blocks reach past its box, the
 * coordinate at that end repeats. */
typedef struct {
    Ints at[TILE_WIDTH / LANES];
    int count; /* of vectors */
} Coordinates;

INLINE void find_coordinates(const Sprite *s, int axis, Coordinates *out) {
    const Span span = s->spans[axis];
    const int corner = axis ? s->tile->area.y0 : s->tile->area.x0,
              start = axis ? s->blocks.y0 : s->blocks.x0;
    const int first = axis ? s->box.y0 : s->box.x0, end = axis ? s->box.y1 : s->box.x1;
    out->count = (end - start + LANES - 1) / LANES;
    if ((int)span.c1 - (int)span.c0 == span.p1 - span.p0) {
        for (int i = 0; i < out->count; i++) {
            const Ints place = min_ints(max_ints(lane_numbers() + start + i * LANES, splat(first)),
                                        splat(end - 1));
            out->at[i] = ((place + corner) << 4) + ((int)span.c0 - span.p0);
        }
        return;
    }
    int32_t *at = (int32_t *)out->at;
    step_span(span, corner + first, end - first, at + first - start);
    for (int i = 0; i < first - start; i++)
        at[i] = at[first - start];
    for (int i = end - start; i < out->count * LANES; i++)
        at[i] = at[i - 1];
}

/* The lanes of a block's row or column that lie from `first` to `end`. */
INLINE unsigned lanes_within(Ints places, int first, int end) {
    return ~sign_bits((places - first) | (end - 1 - places)) & ALL_LANES;
}

INLINE unsigned lanes_of_row(const Sprite *s, int y) {
    const RowMask skip = s->batch->program->state.skip_rows;
    const unsigned lanes = lanes_within(lane_y + y, s->box.y0, s->box.y1);
    return skip == SKIP_NO_ROWS ? lanes
                                : lanes & ~sign_bits((lane_y + y + (skip == SKIP_EVEN_ROWS)) << 31);
}

static void draw_by_fragment(const Sprite *s) {
    FlatBlock fragments = block_like(s->last->color, s->tag, s->last->q, s->last->z);
    Coordinates us, vs;
    find_coordinates(s, 0, &us);
    find_coordinates(s, 1, &vs);
    int32_t across[TILE_WIDTH + LANES] = {0}, down[TILE_HEIGHT + LANES] = {0};
    memcpy(across, us.at, (size_t)us.count * sizeof(Ints));
    memcpy(down, vs.at, (size_t)vs.count * sizeof(Ints));
    for (int y = s->blocks.y0; y < s->blocks.y1; y += BLOCK_HEIGHT) {
        fragments.v = as_rows(load(down + y - s->blocks.y0));
        for (int x = s->blocks.x0; x < s->blocks.x1; x += BLOCK_WIDTH) {
            const unsigned lanes =
                lanes_of_row(s, y) & lanes_within(lane_x + x, s->box.x0, s->box.x1);
            fragments.u = as_columns(load(across + x - s->blocks.x0));
            add_fragments(s->tile, s->batch, (Hit){(uint16_t)block_at(x, y), (uint16_t)lanes},
                          &fragments);
        }
    }
}

INLINE void fill_blocks(Ints *plane, Rect blocks, Ints words) {
    for (int y = blocks.y0; y < blocks.y1; y += BLOCK_HEIGHT)
#pragma GCC unroll 4
        for (Ints *at = plane + block_at(blocks.x0, y), *end = plane + block_at(blocks.x1, y);
             at < end; at++)
            *at = words;
}

static void draw_solid(const Sprite *s) {
    Tile *tile = s->tile;
    const Program *program = s->batch->program;
    const EarlyDepth depth = program->early_depth;
    const Output output = output_of(&program->state.output, tile->color_format);
    const Ints word = output_color(&output, 0, unpack_colors(splat((int32_t)s->last->color))) &
                      ~output.kept,
               z = splat((int32_t)s->last->z);
    const Ints code = encode_depths(depth.format, z), tag = splat((int32_t)s->tag) | 255;
    const Rect box = s->box, blocks = s->blocks;
    const bool has_tags = tile->has_tags;
    batch_flush(tile, s->batch);
    if (program->overwrites && !has_tags && rect_holds(box, blocks)) {
        fill_blocks(tile->color, blocks, word);
        if (depth.write)
            fill_blocks(tile->depth, blocks, code);
        return;
    }
    for (int y = blocks.y0; y < blocks.y1; y += BLOCK_HEIGHT) {
        const unsigned down = lanes_of_row(s, y);
        for (int x = blocks.x0; x < blocks.x1; x += BLOCK_WIDTH) {
            const unsigned block = block_at(x, y);
            Mask mask = mask_of(down & lanes_within(lane_x + x, box.x0, box.x1));
            mask = is_depth_met(depth) ? mask_of(meet_depth(tile, depth, block, mask, z)) : mask;
            put(&tile->color[block], mask, word | (tile->color[block] & output.kept));
            if (has_tags)
                put(&tile->tags[block], mask, tag);
        }
    }
}

/* The texels on either side of each pixel along an axis, and the second one's weight. */
typedef struct {
    Ints first[TILE_WIDTH / LANES], second[TILE_WIDTH / LANES], weights[TILE_WIDTH / LANES];
    int count;      /* of vectors */
    bool is_mixed;  /* some weight is not 0 */
    bool is_parted; /* and somewhere that is so, the second texel does not follow the first */
    bool is_run;    /* within the box, each pixel's first texel follows that of the one before */
} Taps;

INLINE void find_taps(const Sprite *s, int axis, Taps *taps) {
    const Program *program = s->batch->program;
    const TextureState *state = &program->state.texture;
    const int side = axis ? program->texture.height : program->texture.width,
              half = state->filter == FILTER_LINEAR ? 8 : 0;
    const Axis wrapping = {state->wrap[axis], (side & (side - 1)) == 0, splat(side), splat(0)};
    const int skipped = s->box.x0 - s->blocks.x0, last = s->box.x1 - 1 - s->blocks.x0;
    Coordinates all;
    find_coordinates(s, axis, &all);
    Ints mixed = splat(0), breaks = splat(0), gaps = splat(0);
    taps->first[0] = splat(0);
    for (int i = 0; i < all.count; i++) {
        const Ints at = (state->saturates ? saturated(all.at[i], splat(half)) : all.at[i]) - half;
        const Ints first = taps->first[i] = wrap_indices(&wrapping, at >> 4);
        if (axis == 0)
            breaks |= first - taps->first[0][0] -
                      (min_ints(max_ints(lane_numbers() + i * LANES, splat(skipped)), splat(last)) -
                       skipped);
        if (!half)
            continue;
        const Ints second = taps->second[i] = wrap_indices(&wrapping, (at >> 4) + 1);
        mixed |= taps->weights[i] = choose(is_equal(first, second), splat(0), at & 15);
        gaps |= choose(is_equal(taps->weights[i], splat(0)), splat(0), second - first - 1);
    }
    taps->count = all.count;
    taps->is_mixed = sign_bits(-mixed) != 0;
    taps->is_parted = sign_bits(gaps | -gaps) != 0;
    taps->is_run = sign_bits(breaks | -breaks) == 0;
}

INLINE Ints colors_of_run(const HostTexture *texture, uint32_t index_bits, ptrdiff_t at) {
    return index_bits
               ? look_up_16(texture->colors, load_bytes((const uint8_t *)texture->words + at))
               : load(texture->words + at);
}

INLINE void copy_texels(const HostTexture *texture, uint32_t index_bits, int32_t row,
                        const Ints *columns, int count, Ints *out) {
    const HostTexture t = {texture->words, .colors = texture->colors};
    for (int i = 0; i < count; i++)
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++)
            ((uint32_t *)&out[i])[lane] =
                texel_at(&t, index_bits, row + ((const int32_t *)&columns[i])[lane]);
}

/* The rows of the texture that a sprite needs, filtered across. */
typedef struct {
    Ints lines[2 * TILE_HEIGHT][TILE_WIDTH / LANES];
    int32_t starts[2 * TILE_HEIGHT + 2]; /* in the texture, after two that no row has */
    int count;
    /* By the pixel's row, as load_quads takes them: its upper and its lower line. */
    const void *rows[TILE_HEIGHT / BLOCK_HEIGHT][2][LANES];
} Lines;

/* Rows come in order, so one that is wanted again is among the last two. */
INLINE int line_for(Lines *lines, int32_t start) {
    const int32_t *last = &lines->starts[lines->count + 1];
    if (last[0] == start || last[-1] == start)
        return lines->count - 1 - (last[0] != start);
    lines->starts[lines->count + 2] = start;
    return lines->count++;
}

/* Any taps, one by one. */
INLINE void copy_lines(Lines *lines, const HostTexture *texture, uint32_t index_bits,
                       const Taps *across) {
    const int count = across->count, line_count = lines->count;
    for (int n = 0; n < line_count; n++)
        copy_texels(texture, index_bits, lines->starts[n + 2], across->first, count,
                    lines->lines[n]);
    for (int n = 0; across->is_mixed && n < line_count; n++) {
        Ints seconds[TILE_WIDTH / LANES];
        copy_texels(texture, index_bits, lines->starts[n + 2], across->second, count, seconds);
        for (int i = 0; i < count; i++)
            lines->lines[n][i] = pack_colors(lerp_colors(unpack_colors(lines->lines[n][i]),
                                                         unpack_colors(seconds[i]),
                                                         in_both_halves(across->weights[i])));
    }
}

/* Taps that follow each other, from texel `start` of each row. */
INLINE void read_runs(Lines *lines, const HostTexture *texture, uint32_t index_bits,
                      const Taps *across, ptrdiff_t start) {
    const HostTexture t = {texture->words, .colors = texture->colors};
    const int count = across->count, line_count = lines->count;
    const bool is_mixed = across->is_mixed;
    for (int n = 0; n < line_count; n++) {
        for (int i = 0; i < count; i++) {
            const ptrdiff_t at = lines->starts[n + 2] + start + (ptrdiff_t)i * LANES;
            const Ints first = colors_of_run(&t, index_bits, at);
            lines->lines[n][i] =
                is_mixed
                    ? pack_colors(lerp_colors(unpack_colors(first),
                                              unpack_colors(colors_of_run(&t, index_bits, at + 1)),
                                              in_both_halves(across->weights[i])))
                    : first;
        }
    }
}

/* A table of 256 is too large for vectors. */
INLINE void look_up_runs(Lines *lines, const HostTexture *texture, int count, ptrdiff_t start) {
    const uint32_t *colors = texture->colors;
    for (int n = 0, line_count = lines->count; n < line_count; n++) {
        const uint8_t *indices = (const uint8_t *)texture->words + (lines->starts[n + 2] + start);
        uint32_t *out = (uint32_t *)lines->lines[n];
        for (int i = 0; i < count; i++, indices += LANES, out += LANES)
#pragma GCC unroll 16
            for (int lane = 0; lane < LANES; lane++)
                out[lane] = colors[indices[lane]];
    }
}

/* Taps that are neighbours. It goes down the lines, so that their places stay in registers. */
INLINE void read_pairs(Lines *lines, const HostTexture *texture, uint32_t index_bits,
                       const Taps *across) {
    const uint32_t *words = texture->words, *colors = texture->colors;
    const int line_count = lines->count;
    for (int i = 0; i < across->count; i++) {
        const Ints weights = across->weights[i];
        int32_t places[LANES];
        memcpy(places, &across->first[i], sizeof places);
        Ints pairs[2 * TILE_HEIGHT][2];
        for (int n = 0; index_bits && n < line_count; n++)
            look_up_pairs((const uint8_t *)words + lines->starts[n + 2], colors, places, pairs[n]);
        for (int n = 0; n < line_count; n++) {
            const uint32_t *row = words + lines->starts[n + 2];
            lines->lines[n][i] = pack_colors(
                index_bits ? lerp_pairs(pairs[n], weights)
                           : lerp_pairs((Ints[2]){load_pairs(row, (uint32_t *)places, 1),
                                                  load_pairs(row, (uint32_t *)places + 2, 1)},
                                        weights));
        }
    }
}

static void make_lines(Lines *lines, const Sprite *s, const Taps *across, const Taps *down) {
    const HostTexture *texture = &s->batch->program->texture;
    const int32_t origin = texture->rows.origins[0], pitch = texture->rows.pitch;
    const ptrdiff_t run_start = across->first[0][0] - (s->box.x0 - s->blocks.x0);
    const int height = s->blocks.y1 - s->blocks.y0;
    const int32_t *upper = (const int32_t *)down->first, *lower = (const int32_t *)down->second,
                  *weights = (const int32_t *)down->weights;
    /* A run is read in whole vectors, which reach past its ends: only scratch has room for that. */
    const bool is_run = across->is_run && !across->is_parted && texture->has_margins &&
                        (texture->index_bits != 8 || !across->is_mixed);
    const bool is_in_place = is_run && !texture->index_bits && !across->is_mixed;
    lines->count = 0;
    lines->starts[0] = lines->starts[1] = INT32_MIN;
    for (int y = 0; y < height; y++) {
        for (int side = 0; side <= down->is_mixed; side++) {
            const int32_t start = origin + (side && weights[y] ? lower[y] : upper[y]) * pitch;
            lines
                ->rows[(unsigned)y / BLOCK_HEIGHT][side][(unsigned)y % BLOCK_HEIGHT * BLOCK_WIDTH] =
                is_in_place ? (const void *)(texture->words + (start + run_start))
                            : lines->lines[line_for(lines, start)];
        }
    }
    const bool is_paired = across->is_mixed && !across->is_parted;
    if (is_run && texture->index_bits == 8)
        look_up_runs(lines, texture, across->count, run_start);
    else if (is_run && texture->index_bits)
        read_runs(lines, texture, 4, across, run_start);
    else if (is_run)
        read_runs(lines, texture, 0, across, run_start);
    else if (is_paired && texture->index_bits)
        read_pairs(lines, texture, 8, across);
    else if (is_paired)
        read_pairs(lines, texture, 0, across);
    else if (texture->index_bits)
        copy_lines(lines, texture, 8, across);
    else
        copy_lines(lines, texture, 0, across);
}

/* How a block's colour comes from its texel. */
typedef enum { TINT_UNTEXTURED, TINT_NONE, TINT_MODULATE, TINT_ANY } Tint;

/* Adds the blocks to the batch, already textured. `tint` and `is_mixed` are constants. */
INLINE void add_blocks(const Sprite *s, const Lines *lines, const Taps *down, Tint tint,
                       bool is_mixed) {
    Tile *tile = s->tile;
    Batch *batch = s->batch;
    const Program *program = batch->program;
    const TextureState *state = &program->state.texture;
    const EarlyDepth depth = program->early_depth;
    const Colors color = unpack_colors(splat((int32_t)s->last->color));
    const Ints z = splat((int32_t)s->last->z), tag = splat((int32_t)s->tag);
    const Rect blocks = s->blocks;
    const bool meets_depth = is_depth_met(depth),
               is_labelled = tile->has_tags || program->tally ||
                             program->state.fog.mode != FOG_OFF || program->shades_with_z;
    const int width = (blocks.x1 - blocks.x0) / BLOCK_WIDTH;
    const unsigned left = lanes_within(lane_x + blocks.x0, s->box.x0, TILE_WIDTH),
                   right = lanes_within(lane_x + blocks.x1 - BLOCK_WIDTH, 0, s->box.x1);
    for (int y = blocks.y0, row = 0; y < blocks.y1; y += BLOCK_HEIGHT, row++) {
        if (batch->count + (unsigned)width > BATCH_SLOTS)
            batch_flush(tile, batch);
        const void *rows[2][LANES];
#pragma GCC unroll 4
        for (int i = 0; i < LANES; i += BLOCK_WIDTH) {
            rows[0][i] = tint == TINT_UNTEXTURED ? NULL : lines->rows[row][0][i];
            rows[1][i] = is_mixed ? lines->rows[row][1][i] : NULL;
        }
        const Shorts weights =
            is_mixed ? in_both_halves(as_rows(load((const int32_t *)down->weights + y - blocks.y0)))
                     : (Shorts){0};
        const unsigned whole = lanes_of_row(s, y), first = block_at(blocks.x0, y);
        unsigned count = batch->count, next = whole & left;
        for (int i = 0; i < width; i++, next = whole) {
            unsigned lanes = i == width - 1 ? next & right : next;
            if (meets_depth &&
                !(lanes = meet_depth(tile, depth, first + (unsigned)i, mask_of(lanes), z)))
                continue;
            Fragments *f = &batch->slots[count];
            batch->hits[count++] = (Hit){(uint16_t)(first + (unsigned)i), (uint16_t)lanes};
            Colors texel = color;
            if (tint != TINT_UNTEXTURED)
                texel =
                    unpack_colors(load_quads(rows[0], (size_t)i * BLOCK_WIDTH * sizeof(uint32_t)));
            if (is_mixed)
                texel = lerp_colors(
                    texel,
                    unpack_colors(load_quads(rows[1], (size_t)i * BLOCK_WIDTH * sizeof(uint32_t))),
                    weights);
            f->color = tint == TINT_MODULATE ? textured(TFX_MODULATE, true, texel, color)
                       : tint == TINT_ANY
                           ? textured(state->function, state->use_alpha, texel, color)
                           : texel;
            if (is_labelled)
                f->tag = tag, f->z = z, f->uncovered = splat(0);
        }
        batch->count = count;
    }
}

INLINE void add_tinted(const Sprite *s, const Lines *lines, const Taps *down, Tint tint) {
    if (down->is_mixed)
        add_blocks(s, lines, down, tint, true);
    else
        add_blocks(s, lines, down, tint, false);
}

static void draw_by_line(const Sprite *s) {
    const TextureState *state = &s->batch->program->state.texture;
    if (!state->enabled) {
        add_blocks(s, NULL, NULL, TINT_UNTEXTURED, false);
        return;
    }
    Taps across, down;
    Lines lines;
    find_taps(s, 0, &across);
    find_taps(s, 1, &down);
    make_lines(&lines, s, &across, &down);
    const bool modulates = state->function == TFX_MODULATE && state->use_alpha;
    if (modulates ? s->last->color == 0x80808080 : state->function == TFX_DECAL && state->use_alpha)
        add_tinted(s, &lines, &down, TINT_NONE);
    else if (modulates)
        add_tinted(s, &lines, &down, TINT_MODULATE);
    else
        add_tinted(s, &lines, &down, TINT_ANY);
}

static void draw_sprite(Tile *tile, Batch *batch, uint32_t tag, const Vertex *a, const Vertex *b) {
    const Program *program = batch->program;
    const Rect box = box_in_tile(tile, &program->state, pixel_box(a, b, b));
    Sprite s = {tile,
                batch,
                box,
                rect_rounded_out(box, BLOCK_WIDTH, BLOCK_HEIGHT),
                {{a->x, b->x, a->s, b->s}, {a->y, b->y, a->t, b->t}},
                b,
                tag | b->fog};
    for (int i = 0; program->is_textured && program->state.stq && i < 2; i++) {
        s.spans[i].c0 = affine_coordinate(s.spans[i].c0 * program->size_in_sixteenths[i], b->q);
        s.spans[i].c1 = affine_coordinate(s.spans[i].c1 * program->size_in_sixteenths[i], b->q);
    }
    if (program->sprites == SPRITES_BY_LINE)
        draw_by_line(&s);
    else if (program->sprites == SPRITES_SOLID)
        draw_solid(&s);
    else
        draw_by_fragment(&s);
}
