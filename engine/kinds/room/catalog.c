/* The table is part of the program, so a mistake in it is an assertion, which any test meets. */
#include "engine/kinds/room/catalog.h"

#include "render/support/embed.h"

#include <assert.h>
#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

EMBED(table_text, "engine/kinds/room/objects.tsv")

enum { MOST_STEPS = 512 };

static ObjectType types[OBJECT_ID_END];
static Step steps[MOST_STEPS];
static size_t step_count;

static bool take(const char **at, const char *text) {
    bool is_next = strncmp(*at, text, strlen(text)) == 0;
    *at += is_next ? strlen(text) : 0;
    return is_next;
}

static void expect(const char **at, const char *text) {
    __attribute__((unused)) bool is_next = take(at, text);
    assert(is_next);
}

/* The place in `names` of the first that comes next, or -1. */
static int take_one_of(const char **at, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (take(at, names[i]))
            return i;
    return -1;
}

static int read_number(const char **at, int base) {
    char *end;
    long value = strtol(*at, &end, base);
    assert(end > *at);
    *at = end;
    return (int)value;
}

static Variable read_variable(const char **at) {
    static const char letters[] = "1abs??nkixyg"; /* by Variable */
    if (take(at, "s?"))
        return read_number(at, 10) == 26 ? VAR_S_OR_26 : VAR_S_OR_32;
    const char *letter = strchr(letters, *(*at)++);
    assert(letter);
    return (Variable)(letter - letters);
}

static Sum read_sum(const char **at) {
    Sum sum = {0};
    do {
        int sign = take(at, "-") ? -1 : 1;
        bool has_factor = isdigit(**at);
        int factor = has_factor ? read_number(at, 10) : 1;
        Variable variable = !has_factor || take(at, "*") ? read_variable(at) : VAR_ONE;
        sum.times[variable] = (int8_t)(sum.times[variable] + sign * factor);
    } while (take(at, "+") || **at == '-');
    return sum;
}

static void read_pair(const char **at, Sum *first, Sum *second) {
    *first = read_sum(at);
    expect(at, ",");
    *second = read_sum(at);
}

static void read_option(const char **at, Step *step, Repeat **repeat) {
    if (take(at, "p(")) {
        step->source = take(at, "FU")   ? SOURCE_UPPER_FLOOR
                       : take(at, "FL") ? SOURCE_LOWER_FLOOR
                                        : read_number(at, 16);
    } else if (take(at, "t(")) {
        step->skip = read_number(at, 10);
    } else if (take(at, "at(")) {
        read_pair(at, &step->dx, &step->dy);
    } else if (take(at, "rep(")) {
        assert(*repeat < step->repeats + COUNT_OF(step->repeats));
        (*repeat)->count = read_sum(at);
        expect(at, ",");
        read_pair(at, &(*repeat)->dx, &(*repeat)->dy);
        ++*repeat;
    } else if (take(at, "to(")) {
        step->block.to = take(at, "U") ? TO_UPPER : 0;
        step->block.to |= take(at, "L") ? TO_LOWER : 0;
    } else if (take(at, "mirror")) {
        step->block.mirror = true;
    } else if (take(at, "xor")) {
        step->block.toggle_bits = WORD_FLIP_X;
    } else {
        expect(at, "or");
        step->block.set_bits = WORD_FLIP_X;
    }
    take(at, ")");
}

static Step read_step(const char **at) {
    static const char *const fills[] = {"C(", "R(", "F(", "P(", NULL}; /* by Fill */
    const Repeat once = {.count.times[VAR_ONE] = 1};
    Step step = {.source = SOURCE_OWN, .repeats = {once, once}};
    if (take(at, "probe(")) {
        read_pair(at, &step.dx, &step.dy);
        while (step.probe_count < (int)COUNT_OF(step.probe_tiles) && take(at, ","))
            step.probe_tiles[step.probe_count++] = read_number(at, 10);
    } else {
        int fill = take_one_of(at, fills);
        assert(fill >= 0);
        step.block.fill = (Fill)fill;
        read_pair(at, &step.width, &step.height);
    }
    expect(at, ")");
    for (Repeat *repeat = step.repeats; take(at, " ");)
        read_option(at, &step, &repeat);
    return step;
}

/* Moves to the next column. False if that holds a dash, or the row has no more. */
static bool has_column(const char **at) {
    return take(at, "\t") && !take(at, "-");
}

static Drawing read_drawing(const char **at) {
    Drawing drawing = {steps + step_count, 0};
    for (bool more = has_column(at); more; more = take(at, "; ")) {
        assert(step_count < MOST_STEPS);
        steps[step_count++] = read_step(at);
        drawing.count++;
    }
    return drawing;
}

static Condition read_condition(const char **at) {
    static const char *const names[] = {
        "never",   "dark_world", "attic_bombed", "wall_moved", "water_switched", "!water_switched",
        "dam_dry", "spout_on",   "flag_1000",    "boss_dead",  "floor_bombed",   "opened",
        NULL};
    int condition = has_column(at) ? take_one_of(at, names) : WHEN_NEVER;
    assert(condition >= 0);
    return (Condition)condition;
}

static void read_row(const char *at) {
    ObjectType type = {0};
    const char *ids = strchr(at, '\t') + 1;
    snprintf(type.what, sizeof type.what, "%.*s", (int)(ids - 1 - at), at);
    at = strchr(ids, '\t') + 1;
    type.words = read_number(&at, 10);
    type.count = has_column(&at) ? read_sum(&at) : (Sum){0};
    type.usual = read_drawing(&at);
    type.changes = read_condition(&at);
    type.changed = read_drawing(&at);
    type.flattens = read_condition(&at);
    assert(*at == '\n' || *at == '\r');
    do {
        int id = read_number(&ids, 16);
        expect(&ids, ":");
        type.data = read_number(&ids, 16);
        assert(id < OBJECT_ID_END && !types[id].what[0]);
        types[id] = type;
    } while (take(&ids, " "));
}

static void read_table(void) {
    for (const char *line = (const char *)table_text().data; *line; line = strchr(line, '\n') + 1)
        if (*line != '#')
            read_row(line);
}

const ObjectType *object_type(int id) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_table);
    return id >= 0 && id < OBJECT_ID_END && types[id].what[0] ? &types[id] : NULL;
}
