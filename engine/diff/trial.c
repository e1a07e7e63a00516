/* Building the host's frame with one difference taken over from the guest. */
#include "engine/diff/trial.h"

#include "engine/gs/memory/plan.h"

#include <stdlib.h>

typedef struct {
    const StepDiff *diff;
    int side;
    const Transcript *host, *guest;
    const Difference *d;
    bool drops;        /* the difference's shapes are left out, and no more */
    bool *is_touched;  /* by the host's shape */
    int32_t *next;     /* for an order: by one more than a shape, the moved one that follows it */
    Image **images[2]; /* whole, by side and by what is sampled */
    Borrowed *borrowed;

    MemoryFrame *frame; /* or else the list */
    DrawList *list;
    MemoryDraw run;           /* that shapes are being added to */
    const Stroke *strokes[2]; /* that those come from: the host's, and the guest's or NULL */
    bool failed;
} Trial;

static bool takes_texture(const Difference *d) {
    bool is_so = d->kind == DIFFERS_TEXTURE;
    for (Aspects left = d->aspects; left; left &= left - 1)
        is_so |= aspect_rows[__builtin_ctzll(left)].part.offset == 1;
    return is_so;
}

int trial_side(const StepDiff *diff, const Difference *d) {
    for (Aspects left = d->aspects; left; left &= left - 1)
        if (!aspect_rows[__builtin_ctzll(left)].part.offset)
            return -1;
    if (!takes_texture(d))
        return side_of(d);
    const int32_t shapes[2] = {(int32_t)d->shapes.items[0],
                               diff->alignment.partners[0][d->shapes.items[0]]};
    for (int side = 0; side < 2; side++) {
        const Stroke *guest = stroke_of(&diff->transcripts[!side], (size_t)shapes[!side]);
        if (!guest->sampled || diff->transcripts[!side].sampled.items[guest->sampled].image)
            return side;
    }
    return -1;
}

/* Zeros lie round what was read. NULL if that was drawn. */
static const Image *whole_image(Trial *t, int side, const Stroke *stroke) {
    const Sampled *s = &t->diff->transcripts[side].sampled.items[stroke->sampled];
    const int width = stroke->op.texels.width, height = stroke->op.texels.height;
    if (!s->image || (s->image->width == width && s->image->height == height))
        return s->image;
    Image **image = &t->images[side][stroke->sampled];
    if (*image || (t->failed |=
                   !ARRAY_RESERVE(*t->borrowed, 1) || !(*image = image_create(width, height, 1))))
        return *image;
    t->borrowed->items[t->borrowed->count++] = *image;
    memset((*image)->pixels, 0, image_bytes(*image));
    for (int y = 0; y < s->image->height; y++)
        memcpy((*image)->pixels + (ptrdiff_t)(s->area.y0 + y) * width + s->area.x0,
               s->image->pixels + (ptrdiff_t)y * s->image->width,
               sizeof(uint32_t) * (size_t)s->image->width);
    return *image;
}

static void add_draw(Trial *t, MemoryDraw op) {
    DrawState *state = &op.draw.state;
    if (t->frame) {
        memory_frame_add(t->frame, &(MemoryOp){OP_DRAW, .draw = op});
        return;
    }
    if (op.image)
        state->texture.surface = drawlist_texture(t->list, op.image);
    if (!t->list->passes.items[t->list->passes.count - 1].has_depth)
        state->depth = (DepthState){0};
    drawlist_add_draw(t->list, &op.draw);
}

static void end_run(Trial *t) {
    if (t->strokes[0] && t->run.draw.count != t->strokes[0]->op.draw.count)
        t->run.snapshot_count = 0;
    if (t->run.draw.count)
        add_draw(t, t->run);
    t->run.draw.count = 0;
    t->strokes[0] = NULL;
}

static void take_state(Trial *t, const Stroke *guest, bool takes_vertices) {
    MemoryDraw *op = &t->run;
    const DrawState *theirs = &guest->op.draw.state;
    for (Aspects left = t->d->aspects; left; left &= left - 1) {
        const Part part = aspect_rows[__builtin_ctzll(left)].part;
        memcpy((char *)op + part.offset, (const char *)&guest->op + part.offset, part.size);
    }
    const bool has_other_scale = op->draw.state.stq != theirs->stq ||
                                 op->texels.width != guest->op.texels.width ||
                                 op->texels.height != guest->op.texels.height;
    if (!takes_texture(t->d) && !(takes_vertices && has_other_scale && theirs->texture.enabled))
        return;
    op->image = whole_image(t, !t->side, guest);
    op->texels = guest->op.texels;
    op->draw.state.texture = op->image ? theirs->texture : (TextureState){0};
    op->draw.state.stq = theirs->stq;
}

static void join_run(Trial *t, const Stroke *own, const Stroke *guest, bool takes_vertices,
                     bool is_moved) {
    if (t->strokes[0] == own && t->strokes[1] == guest)
        return;
    end_run(t);
    t->strokes[0] = own, t->strokes[1] = guest;
    t->run = own->op;
    t->run.draw.indexed = false;
    t->run.draw.count = t->run.vertex_count = 0;
    t->run.draw.alpha_margins[0] = t->run.draw.alpha_margins[1] = 0;
    t->run.draw.first = (uint32_t)(t->frame ? t->frame->vertices.count : t->list->vertices.count);
    if (own->kind == STROKE_UPLOAD || is_moved)
        t->run.image = whole_image(t, t->side, own);
    if (is_moved && !t->frame && !t->run.image)
        t->run.draw.state.texture = (TextureState){0};
    if (guest)
        take_state(t, guest, takes_vertices);
}

static void add_vertex(Trial *t, Vertex v) {
    t->failed |= t->frame ? !ARRAY_PUSH(t->frame->vertices, v) : !ARRAY_PUSH(t->list->vertices, v);
    t->run.draw.count += !t->failed;
}

/* A change of state brings the attributes that the host may have left unset. */
static uint32_t attributes_taken(const Difference *d, const Corners *own) {
    return d->attributes | (d->kind == DIFFERS_STATE ? ~own->used : 0) |
           (takes_texture(d) ? 1U << OF_TEXELS : 0) |
           (d->aspects >> ASPECT_IIP & 1 ? 1U << OF_COLOR | 1U << OF_ALPHA : 0);
}

static Vertex merged(Vertex v, const Vertex *raw, const Corner *c, uint32_t attributes) {
    const uint32_t channels =
        (attributes >> OF_COLOR & 1 ? 0xffffff : 0) | (attributes >> OF_ALPHA & 1 ? 0xff000000 : 0);
    if (attributes >> OF_POSITION & 1)
        v.x = c->x, v.y = c->y;
    if (attributes >> OF_TEXELS & 1)
        v.s = raw->s, v.t = raw->t, v.q = raw->q;
    v.z = attributes >> OF_Z & 1 ? c->z : v.z;
    v.fog = attributes >> OF_FOG & 1 ? c->fog : v.fog;
    v.color = (v.color & ~channels) | (c->color & channels);
    return v;
}

/* Where corners do not answer to corners, the guest's are taken whole. */
static void add_changed(Trial *t, int32_t shape) {
    const Alignment *a = &t->diff->alignment;
    const int32_t partner = a->partners[t->side][shape];
    const Stroke *own = stroke_of(t->host, (size_t)shape),
                 *guest = stroke_of(t->guest, (size_t)partner);
    Corners c[2];
    int order[3];
    corners_of(t->host, (size_t)shape, &c[0]);
    corners_of(t->guest, (size_t)partner, &c[1]);
    corners_pair(&c[0], &c[1], order);
    const uint32_t attributes = attributes_taken(t->d, &c[0]) & c[1].used;
    const bool is_whole = attributes && (c[0].prim == PRIM_SPRITE || a->is_piece[t->side][shape] ||
                                         a->is_piece[!t->side][partner]);
    join_run(t, own, guest, attributes >> OF_TEXELS & 1 || is_whole, false);
    if (is_whole && a->partners[!t->side][partner] != shape)
        return;
    for (int n = 0; n < (is_whole ? partner_count(a, t->side, shape) : 1); n++)
        for (int i = 0; i < c[0].count; i++)
            add_vertex(t, is_whole ? *shape_vertex(t->guest, (size_t)partner + (size_t)n, i)
                                   : merged(*shape_vertex(t->host, (size_t)shape, i),
                                            shape_vertex(t->guest, (size_t)partner, order[i]),
                                            &c[1].at[order[i]], attributes));
}

static void add_as_it_is(Trial *t, int32_t shape, bool is_moved) {
    join_run(t, stroke_of(t->host, (size_t)shape), NULL, false, is_moved);
    for (int i = 0; i < stroke_corner_count(t->strokes[0]); i++)
        add_vertex(t, *shape_vertex(t->host, (size_t)shape, i));
}

static void add_followers(Trial *t, int32_t shape) {
    while (t->next && (shape = t->next[shape + 1]) != NO_SHAPE)
        add_as_it_is(t, shape, true);
}

/* False if the difference leaves it as it is. */
static bool add_stroke(Trial *t, const Stroke *stroke) {
    bool is_touched = false;
    if (stroke == t->host->strokes.items) {
        add_followers(t, NO_SHAPE);
        end_run(t);
    }
    for (uint32_t i = stroke->first_shape; t->d && i < stroke->end_shape; i++)
        is_touched |= t->is_touched[i] || (t->next && t->next[i + 1] != NO_SHAPE);
    for (int32_t i = (int32_t)stroke->first_shape; is_touched && i < (int32_t)stroke->end_shape;
         i++) {
        if (t->is_touched[i] && !t->drops)
            add_changed(t, i);
        if (t->is_touched[i])
            continue;
        add_as_it_is(t, i, false);
        add_followers(t, i);
    }
    end_run(t);
    return is_touched;
}

static void fill_frame(const void *context, MemoryFrame *frame) {
    Trial *t = (Trial *)context;
    const MemoryFrame *from = &t->host->frame;
    t->frame = frame;
    frame->start = from->start;
    frame->display = from->display;
    frame->failed |= !ARRAY_APPEND(frame->vertices, from->vertices) ||
                     !ARRAY_APPEND(frame->indices, from->indices) ||
                     !ARRAY_APPEND(frame->snapshots, from->snapshots) ||
                     !ARRAY_APPEND(frame->stream, from->stream);
    const Stroke *stroke = t->host->strokes.items;
    for (size_t place = 0; place < from->ops.count && !t->failed; place++) {
        if (stroke < ARRAY_END(t->host->strokes) && stroke->first_place == place &&
            add_stroke(t, stroke++))
            place = stroke[-1].end_place - 1;
        else if (from->ops.items[place].kind != OP_READBACK)
            memory_frame_add(frame, &from->ops.items[place]);
    }
}

static void build_list(Trial *t, const DrawList *from, DrawList *list) {
    t->list = list;
    *list = (DrawList){from->width, from->height, from->aspect, from->projection};
    t->failed |= !ARRAY_APPEND(list->surfaces, from->surfaces) ||
                 !ARRAY_APPEND(list->vertices, t->host->frame.vertices) ||
                 !ARRAY_APPEND(list->indices, t->host->frame.indices);
    const Stroke *stroke = t->host->strokes.items;
    for (const Pass *pass = from->passes.items; pass < ARRAY_END(from->passes) && !t->failed;
         pass++) {
        drawlist_add_pass(list, *pass);
        t->failed |= list->failed;
        if (!t->failed && stroke < ARRAY_END(t->host->strokes) && stroke->kind == STROKE_CLEAR)
            add_stroke(t, stroke++);
        for (uint32_t i = 0; i < pass->draw_count && !t->failed; i++)
            if (pass->internal || !add_stroke(t, stroke++))
                drawlist_add_draw(list, &from->draws.items[pass->first_draw + i]);
    }
}

/* Each moved shape follows the one that it does in B. */
static void chain_moved(Trial *t) {
    const Alignment *a = &t->diff->alignment;
    for (int32_t i = 0; i <= shape_count(a, 0); i++)
        t->next[i] = NO_SHAPE;
    for (int32_t j = 0, before = NO_SHAPE; j < shape_count(a, 1); j++) {
        for (int32_t i = a->partners[1][j], end = i == NO_SHAPE ? i : i + partner_count(a, 1, j);
             i < end; i++) {
            if (t->is_touched[i] && i != before)
                t->next[before + 1] = i;
            before = t->is_touched[i] || !a->is_moved[i] ? i : before;
        }
    }
}

static void mark_touched(Trial *t) {
    const Alignment *a = &t->diff->alignment;
    for (const uint32_t *shape = t->d->shapes.items; shape < ARRAY_END(t->d->shapes); shape++) {
        const bool is_own = t->side == side_of(t->d);
        for (int n = 0; n < (is_own ? 1 : partner_count(a, 0, (int32_t)*shape)); n++)
            t->is_touched[is_own ? (int32_t)*shape : a->partners[0][*shape] + n] = true;
    }
    if (t->next)
        chain_moved(t);
}

void trial_build(const StepDiff *diff, int side, const Difference *d, DrawList *list,
                 Borrowed *textures) {
    const Transcript *host = &diff->transcripts[side];
    const bool is_order = d && d->kind == DIFFERS_ORDER;
    Trial t = {diff,
               side,
               host,
               &diff->transcripts[!side],
               d,
               d && (d->kind <= DIFFERS_ORDER || trial_side(diff, d) < 0),
               calloc(host->shapes.count + 1, sizeof(bool)),
               is_order ? malloc((host->shapes.count + 1) * sizeof(int32_t)) : NULL,
               {calloc(diff->transcripts[0].sampled.count, sizeof(Image *)),
                calloc(diff->transcripts[1].sampled.count, sizeof(Image *))},
               textures};
    t.failed = !t.is_touched || (is_order && !t.next) || !t.images[0] || !t.images[1];
    if (d && !t.failed)
        mark_touched(&t);
    if (!t.failed && transcript_has_memory(host))
        memory_plan(fill_frame, &t, &(View){.width = host->view.width, host->view.height}, list);
    else if (!t.failed)
        build_list(&t, host->head->list, list);
    list->failed |= t.failed;
    free(t.is_touched);
    free(t.next);
    free(t.images[0]);
    free(t.images[1]);
}
