#include "engine/map/timeline.h"

#include "engine/map/checkpoints.h"
#include "render/support/clock.h"

#include <stdlib.h>

struct Timeline {
    Checkpoints *checkpoints;
    size_t budget;
};

/* A warm seek draws half this many frames on average. */
enum { SHORTEST_INTERVAL = 12 };

Timeline *timeline_create(size_t budget) {
    Timeline *timeline = malloc(sizeof *timeline);
    Checkpoints *checkpoints = timeline ? checkpoints_create(budget) : NULL;
    if (!checkpoints) {
        free(timeline);
        return NULL;
    }
    *timeline = (Timeline){checkpoints, budget};
    return timeline;
}

void timeline_destroy(Timeline *timeline) {
    if (timeline)
        checkpoints_destroy(timeline->checkpoints);
    free(timeline);
}

size_t timeline_bytes(Timeline *timeline) {
    return checkpoints_bytes(timeline->checkpoints);
}

/* Spaced so that a whole run fits in most of the budget. */
static int interval_of(const Playhead *head, const View *view) {
    size_t frame =
        4 * (map_has_memory(head->map) ? MEMORY_WORDS : (size_t)view->width * (size_t)view->height);
    size_t interval =
        (size_t)map_info(head->map)->steps / (head->timeline->budget / 4 * 3 / frame + 1) + 1;
    return interval > SHORTEST_INTERVAL ? (int)interval : SHORTEST_INTERVAL;
}

/* Everything but the step that a frame depends on. */
static Run *open_run(const Playhead *head, const View *view) {
    Buffer key = {0};
    buffer_printf(&key, "%s %s ", map_info(head->map)->hash.hex, head->backend);
    if (!map_has_memory(head->map))
        buffer_printf(&key, "%d %d %a %a %d", view->width, view->height, view->aspect, view->fov,
                      view->has_camera);
    buffer_append(&key, &view->camera, sizeof view->camera);
    buffer_append(&key, view->off, sizeof view->off);
    json_append_new(
        &key, json_pack("[s?oO?]", view->camera_name, json_keys(view->animations), view->hide),
        JSON_SORT_KEYS);
    FOR_EACH_SHOT_FIELD (field)
        if (field->group & FIELDS_OF_KINDS && !field->only_shows)
            json_append_new(&key, json_pack("[O?]", json_object_get(view->fields, field->name)), 0);
    Run *run =
        key.failed ? NULL : run_open(head->timeline->checkpoints, hash_of(buffer_bytes(&key)));
    buffer_free(&key);
    return run;
}

static void set_previous(Playhead *head, Image *image) {
    image_release(head->previous);
    head->previous = image;
}

static View at_step(const View *view, int step) {
    View other = *view;
    other.step = step;
    other.has_upto = other.has_event = other.is_traced = other.marks_draws = false;
    return other;
}

/* The previous frame is `head->previous` if set, or else on the canvas. Before step 0 it is black,
 * unless the map has brought its own. */
static bool build(Playhead *head, const View *view, Error *error) {
    const double start = clock_ms();
    if (head->is_ahead && head->ahead_step == view->step && !view->is_traced) {
        const DrawList used = *head->list;
        *head->list = head->ahead;
        head->ahead = used;
    } else if (!map_build(head->map, view, head->list, error)) {
        return false;
    }
    head->is_ahead = false;
    head->build_ms += clock_ms() - start;
    Surface *memory = &head->list->surfaces.items[SURFACE_MEMORY];
    if (map_has_memory(head->map) && !memory->image)
        memory->image = head->previous;
    Surface *previous = &head->list->surfaces.items[SURFACE_PREVIOUS];
    if (previous->image || !drawlist_reads_previous(head->list))
        return true;
    if (view->step == 0) {
        set_previous(head, image_create(view->width, view->height, 1));
        if (!head->previous)
            return error_no_memory(error);
        memset(head->previous->pixels, 0, image_bytes(head->previous));
    }
    previous->image = head->previous;
    return true;
}

/* A step being drawn, and the next being built. */
typedef struct {
    Playhead *head;
    const DrawOptions *options;
    View next;
    Error *error;
    bool is_drawn;
} Overlap;

/* If building fails, it is tried again in its turn. */
static void draw_or_build(void *context, size_t turn) {
    Overlap *o = context;
    Playhead *head = o->head;
    if (turn == 0)
        o->is_drawn = canvas_draw(head->canvas, head->list, o->options, o->error);
    else
        head->is_ahead = map_build(head->map, &o->next, &head->ahead, &(Error){0});
}

/* `goes_on` says that the next step follows, for its colour alone. A dump's list is built on one
 * thread, and depends on no pixel, so that is done meanwhile. */
static bool draw(Playhead *head, const View *view, const DrawOptions *options, bool goes_on,
                 Error *error) {
    head->steps_on_canvas = 0;
    View drawn = *view;
    drawn.is_only_drawn = true;
    if (!build(head, &drawn, error))
        return false;
    Overlap overlap = {head, options, at_step(&drawn, view->step + 1), error};
    head->ahead_step = overlap.next.step;
    pool_run_in_order(view->pool,
                      1 + (goes_on && map_has_memory(head->map) && pool_threads(view->pool) > 1),
                      draw_or_build, &overlap);
    if (!overlap.is_drawn)
        return false;
    head->frames_drawn++;
    head->steps_on_canvas =
        view->has_upto || view->has_event || head->list->is_partial ? 0 : view->step + 1;
    return true;
}

static Image *copy_frame(Playhead *head, Error *error) {
    const Image *frame =
        canvas_read(head->canvas, map_has_memory(head->map) ? PLANE_MEMORY : PLANE_COLOR, error);
    Image *copy = frame ? image_copy(frame) : NULL;
    if (frame && !copy)
        error_no_memory(error);
    return copy;
}

static bool save(Playhead *head, Run *run, const View *view, Error *error) {
    Image *copy = copy_frame(head, error);
    if (copy)
        run_save(run, view->step, copy, view->step % interval_of(head, view) == 0);
    image_release(copy);
    return copy != NULL;
}

/* The latest step up to the view's that can be drawn now; its previous frame is made ready.
 * `unbroken` says that every step after the one on the canvas is known to need the one before. */
static int latest_drawable(Playhead *head, Run *run, const View *view, bool unbroken) {
    int saved;
    set_previous(head, run_find_before(run, view->step, &saved));
    int step = saved + 1;
    if (head->steps_on_canvas >= step && head->steps_on_canvas <= view->step) {
        step = head->steps_on_canvas;
        set_previous(head, NULL);
    }
    for (View at = at_step(view, view->step); !unbroken && at.step > step; at.step--)
        if (!map_needs_previous(head->map, &at))
            return at.step;
    return step;
}

/* Draws from `step` up to the next checkpoint, or the frame before the view's, and saves that. */
static bool draw_span(Playhead *head, Run *run, const View *view, int step, Error *error) {
    const int interval = interval_of(head, view);
    for (View at = at_step(view, step);; at.step++) {
        if (!draw(head, &at, &(DrawOptions){0}, at.step < view->step - 1, error))
            return false;
        set_previous(head, NULL);
        if (at.step % interval == 0 || at.step == view->step - 1)
            return save(head, run, &at, error);
    }
}

/* Makes the frame before the view's ready. Whoever needs a span that another is drawing waits for
 * its checkpoint, so no span is drawn twice. */
static bool catch_up(Playhead *head, Run *run, const View *view, Error *error) {
    bool ok = true, drew = false;
    for (int step; ok && (step = latest_drawable(head, run, view, drew)) < view->step;) {
        Claim claim;
        if (run_claim(run, step, &claim)) {
            drew = ok = draw_span(head, run, view, step, error);
            run_end_claim(run, &claim);
        }
        ok = ok && job_check(error);
    }
    return ok;
}

static bool next_needs_this(const Playhead *head, const View *view) {
    View next = at_step(view, view->step + 1);
    return !view->has_upto && !view->has_event && next.step < map_info(head->map)->steps &&
           map_needs_previous(head->map, &next);
}

static View traced_if(const View *view, bool is_wanted) {
    View other = *view;
    other.is_traced |= is_wanted || view->has_upto;
    return other;
}

bool playhead_draw(Playhead *head, const View *asked, Error *error) {
    head->options.tags |= head->options.depth && map_has_memory(head->map); /* depth goes by them */
    const View view = traced_if(asked, head->options.tags || head->options.depth);
    const View first = at_step(&view, map_first_step(head->map, &view));
    const bool goes_on = view.step < head->last_step;
    const bool worth_saving =
        next_needs_this(head, &view) && (!goes_on || view.step % interval_of(head, &view) == 0);
    if (!worth_saving && !map_needs_previous(head->map, &first))
        return draw(head, &view, &head->options, goes_on, error);
    Run *run = open_run(head, &view);
    if (!run)
        return error_no_memory(error);
    bool ok = catch_up(head, run, &first, error) &&
              draw(head, &view, &head->options, goes_on, error) &&
              (!worth_saving || !head->steps_on_canvas || save(head, run, &view, error));
    run_close(run);
    return ok;
}

bool playhead_prepare(Playhead *head, const View *view, Error *error) {
    const View first = at_step(view, map_first_step(head->map, view));
    if (!map_needs_previous(head->map, &first))
        return true;
    Run *run = open_run(head, view);
    if (!run)
        return error_no_memory(error);
    const bool ok = catch_up(head, run, &first, error);
    run_close(run);
    return ok && (head->previous || (head->previous = copy_frame(head, error)));
}

bool playhead_build(Playhead *head, const View *asked, Error *error) {
    const View view = traced_if(asked, true);
    return playhead_prepare(head, &view, error) && build(head, &view, error);
}

void playhead_finish(Playhead *head) {
    drawlist_free(&head->ahead);
    head->is_ahead = false;
    set_previous(head, NULL);
}
