/* Effects, the cues that change them, and the notes that queue those cues. */
#include "engine/input/limits.h"
#include "engine/kinds/scene/load/loader.h"
#include "render/support/integer.h"

#include <stdio.h>
#include <stdlib.h>

enum { QUEUE_LENGTH = 8, MOST_ACTIONS = 256 };

static const char *const action_names[] = {"feedback",   "fade",    "noise", "inversion", "z_write",
                                           "fog_switch", "visible", "fog",   NULL};

/* By effect: the keys that set it. */
static const char *const effect_keys[EFFECT_COUNT] = {"on alpha scale", "on steps from to", "on",
                                                      "on"};

typedef struct {
    const Action *actions;
    size_t count;
} Cue;

typedef struct {
    int step;
    size_t index;
    const Cue *cue;
} Note;

static void read_effect(Action *action, const Field *field, const char *other_key) {
    char keys[64];
    snprintf(keys, sizeof keys, "%s %s", other_key, effect_keys[action->type]);
    field_is_object(field, "", keys);
    action->alpha = get_int(field, "alpha", 0, 255, UNCHANGED);
    action->scale = (float)get_number(field, "scale", 0.01, 16, UNCHANGED);
    action->fade.steps =
        json_is_string(field_at(field, "steps").json)
            ? FADE_TO_THE_END + get_choice(field, "steps", (const char *[]){"rest", NULL}, 0)
            : get_int(field, "steps", 1, LIMIT_STEPS, 30);
    action->fade.from = get_color(field, "from", rgba(0, 0, 0, 128));
    action->fade.to = get_color(field, "to", 0);
}

static void read_switch(Loader *loader, Action *action, const Field *field) {
    field_is_object(field, "action object", "on");
    const char *name = get_string(field, "object", "");
    json_t *numbers = json_object_get(loader->objects, name);
    if (!numbers)
        field_fail_unknown(field, "object", "object", name, loader->objects);
    action->object = (uint32_t)json_integer_value(json_array_get(numbers, 0));
}

static Action read_action(Loader *loader, const Field *field) {
    field_is_object(field, "action", NULL);
    Action action = {.type = get_choice(field, "action", action_names, 0)};
    action.on = get_flag(field, "on", true);
    if (action.type < (ActionType)EFFECT_COUNT)
        read_effect(&action, field, "action");
    else if (action.type == ACTION_FOG)
        action.fog = read_fog(field, "action near far");
    else
        read_switch(loader, &action, field);
    return action;
}

/* A cue is one action, or a list of them. */
static Cue read_cue(Loader *loader, const Field *field) {
    bool is_one = json_is_object(field->json);
    size_t count = is_one ? 1 : field_length(field, 0, MOST_ACTIONS);
    Action *actions = map_alloc(&loader->scene->map, field, count, sizeof *actions);
    for (size_t i = 0; i < count && field_ok(field); i++) {
        Field item = is_one ? *field : field_item(field, i);
        actions[i] = read_action(loader, &item);
    }
    return (Cue){actions, count};
}

static void add_event(Loader *loader, const Field *field, int step, const Action *action) {
    field_allocated(field, ARRAY_PUSH(loader->scene->script.events, (Event){step, action}));
    if (action->type == ACTION_FADE && action->on)
        step += max_int(action->fade.steps, 0);
    loader->last_step = max_int(loader->last_step, min_int(step, LIMIT_STEPS - 1));
}

/* Declaring an effect is an action before step 0's cues. */
static void read_effects(Loader *loader, const Field *effects) {
    Scene *scene = loader->scene;
    field_is_object(effects, "", "task feedback fade noise inversion");
    scene->effect_task = get_int(effects, "task", 0, 255, TASK_EFFECTS);
    Action *actions = map_alloc(&scene->map, effects, EFFECT_COUNT, sizeof *actions);
    for (ActionType type = 0; type < (ActionType)EFFECT_COUNT && field_ok(effects); type++) {
        Field effect = field_at(effects, action_names[type]);
        scene->effect_layers[type] = read_layer(
            loader, &effect, "layer", layer_named(loader, type == ACTION_FADE ? "font" : "screen"));
        if (!effect.json)
            continue;
        actions[type] = (Action){type, get_flag(&effect, "on", true)};
        read_effect(&actions[type], &effect, "layer");
        add_event(loader, &effect, 0, &actions[type]);
    }
}

static Note read_note(const Field *field, json_t *numbers, const Cue *cues) {
    field_is_object(field, "step cue", "");
    char number[24];
    const char *name = json_string_value(field_at(field, "cue").json);
    if (!name) {
        snprintf(number, sizeof number, "%d", get_int(field, "cue", 0, INT32_MAX, 0));
        name = number;
    }
    if (!json_object_get(numbers, name))
        field_fail_unknown(field, "cue", "cue", name, numbers);
    return (Note){get_int(field, "step", 0, LIMIT_STEPS - 1, 0), field->index,
                  &cues[json_integer_value(json_object_get(numbers, name))]};
}

static int note_order(const void *first, const void *second) {
    const Note *a = first, *b = second;
    return a->step != b->step ? a->step - b->step : a->index < b->index ? -1 : 1;
}

/* A step's notes are queued from the last in the file, and taken from the last queued. So they act
 * in file order, and when the queue overflows it is the first ones that are lost. */
static void queue_notes(Loader *loader, const Field *field, Note *notes, size_t count) {
    qsort(notes, count, sizeof *notes, note_order);
    for (size_t i = 0; i < count; i++) {
        bool is_lost = i + QUEUE_LENGTH < count && notes[i + QUEUE_LENGTH].step == notes[i].step;
        if (is_lost)
            map_warn(&loader->scene->map, "notes[%zu] is dropped: step %d queues more than %d cues",
                     notes[i].index, notes[i].step, QUEUE_LENGTH);
        for (size_t a = 0; !is_lost && a < notes[i].cue->count; a++)
            add_event(loader, field, notes[i].step, &notes[i].cue->actions[a]);
        loader->last_step = max_int(loader->last_step, notes[i].step);
    }
}

void read_script(Loader *loader, const Field *document) {
    enum { MOST_NOTES = 20000 };
    Map *map = &loader->scene->map;
    Field effects = field_at(document, "effects"), cue_table = field_at(document, "cues"),
          note_list = field_at(document, "notes");
    read_effects(loader, &effects);
    size_t cue_count = 0, note_count = field_length(&note_list, 0, MOST_NOTES);
    Cue *cues = map_alloc(map, document, json_object_size(cue_table.json), sizeof *cues);
    Note *notes = map_alloc(map, document, note_count, sizeof *notes);
    json_t *numbers = json_object();
    for (Field cue = {0}; field_next_member(&cue_table, &cue); cue_count++) {
        cues[cue_count] = read_cue(loader, &cue);
        json_object_set_new(numbers, cue.key, json_integer((json_int_t)cue_count));
    }
    for (size_t i = 0; i < note_count && field_ok(document); i++) {
        Field note = field_item(&note_list, i);
        notes[i] = read_note(&note, numbers, cues);
    }
    json_decref(numbers);
    if (field_ok(document))
        queue_notes(loader, &note_list, notes, note_count);
}
