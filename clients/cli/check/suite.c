#include "clients/cli/check/suite.h"

#include "clients/cli/dump/find.h"
#include "clients/cli/lfs.h"
#include "engine/input/disk.h"
#include "engine/input/hex.h"
#include "engine/input/words.h"

#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>

enum { SUITE_VERSION = 1, MOST_SHOTS = 200000, LONGEST_PART = 200 };

#define SHOT_FIELDS (FIELDS_MAP | FIELDS_MOMENT | FIELDS_USUAL)

static FieldNames entry_keys(const char *first) {
    FieldNames keys;
    snprintf(keys.text, sizeof keys.text, "%.12smap %.450s rooms steps cameras backends compare",
             first, shot_field_names(SHOT_FIELDS, false).text);
    return keys;
}

Path path_in(const Path *folder, const char *name, const char *ending) {
    Path path;
    bool stands_alone = name[0] == '/' || strcmp(folder->text, ".") == 0;
    snprintf(path.text, sizeof path.text, "%.2500s%s%.1500s%.20s", stands_alone ? "" : folder->text,
             stands_alone ? "" : "/", name, ending);
    return path;
}

/* A name becomes a path beneath refs/. */
static bool is_good_name(const char *name) {
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\\')
            return false;
    for (const char *part = name;; part += strcspn(part, "/") + 1) {
        size_t length = strcspn(part, "/");
        if (length > LONGEST_PART || (length <= 2 && strspn(part, ".") >= length))
            return false;
        if (!part[length])
            return strlen(name) <= 1024;
    }
}

typedef enum { AXIS_ROOMS, AXIS_STEPS, AXIS_CAMERAS, AXIS_BACKENDS, AXIS_COUNT } Axis;

static const char *const plurals[] = {"rooms", "steps", "cameras", "backends"};
static const char *const singles[] = {"room", "step", "camera", "backend"};

static int get_place(const Field *parent, const char *key, Axis axis, int least) {
    return axis == AXIS_ROOMS ? get_hex(parent, key, least, LAST_ROOM_NUMBER, least)
                              : get_int(parent, key, least, INT32_MAX / 2, least);
}

static json_t *place_json(Axis axis, int place) {
    return axis == AXIS_ROOMS ? json_sprintf("0x%03X", place) : json_integer(place);
}

static json_t *range_json(Axis axis, int from, int to, int every) {
    json_t *values = json_array();
    for (int place = from; place <= to && json_array_size(values) <= MOST_SHOTS; place += every)
        json_array_append_new(values, place_json(axis, place));
    return values;
}

/* The values that an entry takes along the axis, or one null if it has none. */
static json_t *read_axis(const Field *entry, Axis axis) {
    Field field = field_at(entry, plurals[axis]);
    if (!field.json)
        return json_pack("[n]");
    if (field_has(entry, singles[axis]))
        field_fail(&field, NULL, "give either this or \"%s\"", singles[axis]);
    if (axis == AXIS_ROOMS && json_is_string(field.json)) {
        get_choice(&field, NULL, (const char *const[]){"all", NULL}, 0);
        return range_json(axis, 0, ROM_ROOMS - 1, 1);
    }
    bool is_counted = axis == AXIS_ROOMS || axis == AXIS_STEPS;
    if (is_counted && json_is_object(field.json) && field_is_object(&field, "to", "from every")) {
        int from = get_place(&field, "from", axis, 0), to = get_place(&field, "to", axis, from);
        return range_json(axis, from, to, get_place(&field, "every", axis, 1));
    }
    json_t *values = json_array();
    for (size_t i = 0, count = field_length(&field, 1, MOST_SHOTS); i < count; i++) {
        Field item = field_item(&field, i);
        json_array_append_new(values, is_counted ? place_json(axis, get_place(&item, NULL, axis, 0))
                                                 : json_string(get_string(&item, NULL, "")));
    }
    return values;
}

/* `point` has a value from each axis. */
static void add_shot(Suite *suite, const Field *entry, json_t *const point[AXIS_COUNT]) {
    json_t *fields = json_object();
    for (Field member = {0}; field_next_member(entry, &member);)
        if (shot_field_named(member.key, SHOT_FIELDS))
            json_object_set(fields, member.key, member.json);
    Buffer name = {0};
    buffer_printf(&name, "%s", get_string(entry, "name", ""));
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (json_is_null(point[axis]))
            continue;
        json_object_set(fields, singles[axis], point[axis]);
        if (axis == AXIS_STEPS)
            buffer_printf(&name, "-%lld", json_integer_value(point[axis]));
        else
            buffer_printf(&name, "-%s", json_string_value(point[axis]));
    }
    const char *text = field_allocated(entry, !name.failed) ? (const char *)name.data : "";
    if (!is_good_name(text))
        field_fail(entry, "name",
                   "\"%.300s\" cannot be a file's path beneath the references' folder", text);
    else if (json_object_get(suite->shots, text))
        field_fail(entry, "name", "another shot is named \"%.300s\" too", text);
    else if (json_object_size(suite->shots) >= MOST_SHOTS)
        field_fail(entry, NULL, "a suite has at most %d shots", MOST_SHOTS);
    json_object_set_new(suite->shots, text,
                        json_pack("{sO*ss*sO*}", "shot", field_has(entry, "map") ? fields : NULL,
                                  "image", get_string(entry, "image", NULL), "compare",
                                  field_at(entry, "compare").json));
    json_decref(fields);
    buffer_free(&name);
}

/* `steps` is another form of `step`, and so on. */
static const char *single_of(const char *key) {
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        if (strcmp(key, plurals[axis]) == 0)
            return singles[axis];
    return key;
}

static bool is_displaced(const char *key, const Field *own) {
    for (Field member = {0}; field_next_member(own, &member);) {
        const ShotField *field =
            json_is_null(member.json) ? NULL : shot_field_named(single_of(member.key), SHOT_FIELDS);
        if (field && (strcmp(field->name, single_of(key)) == 0 ||
                      (field->rivals && has_word(field->rivals, single_of(key)))))
            return true;
    }
    return false;
}

/* An entry's own fields win over the defaults, their other forms and their rivals. */
static json_t *with_defaults(const Field *own, const Field *defaults) {
    json_t *merged = json_object();
    for (Field member = {0}; field_next_member(defaults, &member);)
        if (!is_displaced(member.key, own))
            json_object_set_new(merged, member.key, json_deep_copy(member.json));
    json_t *rules = json_incref(json_object_get(merged, "compare"));
    json_object_update(merged, own->json);
    if (json_object_update(rules, json_object_get(own->json, "compare")) == 0)
        json_object_set(merged, "compare", rules);
    json_decref(rules);
    return merged;
}

static void add_shots(Suite *suite, Field entry) {
    json_t *axes[AXIS_COUNT], *point[AXIS_COUNT];
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        axes[axis] = read_axis(&entry, axis);
    /* `i` has a digit for each axis, and is past the last point once any is left over. */
    for (size_t i = 0; field_ok(&entry); i++) {
        size_t rest = i;
        for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
            size_t size = json_array_size(axes[axis]);
            point[axis] = size ? json_array_get(axes[axis], rest % size) : NULL;
            rest = size ? rest / size : SIZE_MAX;
        }
        if (rest)
            break;
        add_shot(suite, &entry, point);
    }
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        json_decref(axes[axis]);
}

/* Each is named by its path, beneath the entry's name if that has one. */
static void add_dumps(Suite *suite, const Field *entry, json_t *dumps) {
    json_t *name = json_incref(field_at(entry, "name").json);
    for (void *at = json_object_iter(dumps); at; at = json_object_iter_next(dumps, at)) {
        const char *rest = json_string_value(json_object_iter_value(at));
        json_object_set_new(entry->json, "map", json_string_nocheck(json_object_iter_key(at)));
        json_object_set_new(entry->json, "name",
                            name ? json_sprintf("%s/%s", json_string_value(name), rest)
                                 : json_string(rest));
        add_shots(suite, *entry);
    }
    json_decref(name);
}

static void read_entry(Suite *suite, const Field *own, const Field *defaults) {
    if (!field_is_object(own, "", entry_keys("name image ").text))
        return;
    Field entry = *own;
    entry.json = with_defaults(own, defaults);
    const char *map = json_text(entry.json, "map");
    json_t *dumps = map && !json_object_get(json_object_get(suite->document, "maps"), map)
                        ? dump_files_find(suite->folder.text, map)
                        : NULL;
    get_string(&entry, "name", NULL);
    if (!dumps && map && !field_has(own, "name") && strpbrk(map, "*?[/"))
        field_fail(own, "map", "no dump is found at \"%.300s\"", map);
    if (!dumps)
        field_is_object(own, "name", NULL);
    if (!field_has(&entry, "map") && !field_has(&entry, "image"))
        field_fail(&entry, NULL, "a shot needs a \"map\", an \"image\" or both");
    if (dumps && field_ok(own))
        add_dumps(suite, &entry, dumps);
    else
        add_shots(suite, entry);
    json_decref(dumps);
    json_decref(entry.json);
}

static bool read_document(Suite *suite, Error *error) {
    Field root = field_root(suite->document, &(Reader){error});
    Field shots = field_at(&root, "shots"), defaults = field_at(&root, "defaults"),
          maps = field_at(&root, "maps");
    if (get_int(&root, "version", 1, INT32_MAX, 1) > SUITE_VERSION)
        field_fail(&root, "version", "made for a newer refshot; this one reads version %d",
                   SUITE_VERSION);
    field_is_object(&root, "shots", "version name refs root maps defaults");
    field_is_object(&defaults, "", entry_keys("").text);
    for (Field map = {0}; field_next_member(&maps, &map);)
        if (!json_is_object(map.json))
            get_string(&map, NULL, NULL);
    suite->name = get_string(&root, "name", NULL);
    suite->refs = path_in(&suite->folder, get_string(&root, "refs", "refs"), "");
    if (field_has(&root, "root"))
        suite->root = path_in(&suite->folder, get_string(&root, "root", ""), "");
    for (size_t i = 0, count = field_length(&shots, 1, SIZE_MAX); i < count; i++) {
        Field entry = field_item(&shots, i);
        read_entry(suite, &entry, &defaults);
    }
    return field_ok(&root);
}

bool suite_load(Suite *suite, const Invocation *call) {
    const char *path = call->words[0], *output = flag(call, "output");
    *suite = (Suite){.shots = json_object()};
    Path copy = path_in(&(Path){"."}, path, "");
    suite->folder = path_in(&(Path){"."}, dirname(copy.text), "");
    suite->output =
        path_in(output ? &(Path){"."} : &suite->folder, output ? output : "refshot-out", "");
    Buffer text = {0};
    bool ok = disk_read(path, &text, call->error) &&
              lfs_check_fetched(buffer_bytes(&text), "it", call->error) &&
              (suite->document = json_parse(buffer_bytes(&text), call->error)) &&
              read_document(suite, call->error);
    buffer_free(&text);
    if (!ok)
        error_prefix(call->error, "%s", path);
    return ok;
}

void suite_free(Suite *suite) {
    json_decref(suite->document);
    json_decref(suite->shots);
}

static bool passes_filters(const json_t *filters, const char *name) {
    for (size_t i = 0; i < json_array_size(filters); i++) {
        const char *filter = json_string_value(json_array_get(filters, i));
        if (strstr(name, filter) || fnmatch(filter, name, 0) == 0)
            return true;
    }
    return !filters;
}

json_t *suite_select(Suite *suite, const Invocation *call) {
    const char *shard = flag(call, "shard");
    char *end = "";
    long share = shard ? strtol(shard, &end, 10) : 1,
         shares = *end == '/' ? strtol(end + 1, &end, 10) : !shard;
    if (*end || share < 1 || share > shares || shares > INT32_MAX) {
        error_set(call->error, ERROR_INVALID, "--shard: expected I/N, with I from 1 to N");
        return NULL;
    }
    suite->shard = (int)share, suite->shards = (int)shares;
    json_t *names = json_array();
    long matches = 0;
    for (void *at = json_object_iter(suite->shots); at;
         at = json_object_iter_next(suite->shots, at))
        if (passes_filters(json_object_get(call->flags, "filter"), json_object_iter_key(at)) &&
            matches++ % shares == share - 1)
            json_array_append_new(names, json_string(json_object_iter_key(at)));
    if (matches)
        return names;
    json_decref(names);
    fail_unknown(call->error, "shot", flag(call, "filter"), suite->shots);
    error_prefix(call->error, "--filter");
    return NULL;
}
