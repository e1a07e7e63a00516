/* Reading an OBJ file's lines. */
#include "engine/input/limits.h"
#include "engine/tools/importer/obj/obj.h"
#include "engine/tools/importer/obj/text.h"

#include <sodium.h>

typedef struct {
    Obj *obj;
    Lines lines;
    ObjRun run; /* that the next face would start */
    bool is_in_run;
    const char *group;
    json_t *named_objects; /* their numbers, by their `o` lines' names */
    size_t listed_colors;  /* how many have been given apart from their positions */
} Parser;

static void add_numbers(Parser *p, ObjList list, const float *numbers) {
    for (size_t i = 0; i < obj_width(list); i++)
        need_memory(ARRAY_PUSH(p->obj->lists[list], numbers[i]));
}

/* Takes as many numbers as there are, which is at least `least`. The rest stay as they were. */
static size_t read_numbers(const Parser *p, Bytes line, size_t least, size_t most, float *out) {
    const size_t count = take_numbers(&line, most, out);
    const Bytes next = take_word(&line);
    if (count >= least)
        return count;
    if (next.size)
        fail("line %zu: expected a number, not \"%.*s\"", p->lines.number, shown_length(next),
             next.data);
    fail("line %zu: expected %zu numbers, and there are only %zu", p->lines.number, least, count);
}

/* `count` is 3 or 4. An alpha that is not given is NaN. */
static void set_color(Parser *p, size_t vertex, const float *channels, size_t count) {
    while (obj_count(p->obj, OBJ_COLOR) <= vertex)
        add_numbers(p, OBJ_COLOR, (const float[]){NAN, NAN, NAN, NAN});
    memcpy(p->obj->lists[OBJ_COLOR].items + 4 * vertex, channels, count * sizeof *channels);
}

/* x y z, and then w, or r g b, or r g b a. */
static void read_position(Parser *p, Bytes line) {
    float v[7];
    const size_t count = read_numbers(p, line, 3, COUNT_OF(v), v);
    const size_t vertex = obj_count(p->obj, OBJ_POSITION);
    for (int i = 0; count == 4 && i < 3; i++)
        v[i] /= v[3];
    add_numbers(p, OBJ_POSITION, v);
    if (count >= 6)
        set_color(p, vertex, v + 3, count - 3);
    if (!is_model_number(v[0]) || !is_model_number(v[1]) || !is_model_number(v[2]))
        need_memory(ARRAY_PUSH(p->obj->invalid_positions,
                               (ObjMention){(uint32_t)vertex + 1, p->lines.number}));
}

static void read_attribute(Parser *p, ObjList list, Bytes line) {
    float v[3] = {0};
    read_numbers(p, line, list == OBJ_UV ? 1 : 3, 3, v);
    add_numbers(p, list, v);
}

/* Rippers list colours as `vc` or `#vcolor`, one for each position. */
static void read_listed_color(Parser *p, Bytes line) {
    float channels[4];
    const size_t count = take_numbers(&line, 4, channels);
    if (count >= 3)
        set_color(p, p->listed_colors++, channels, count);
}

/* ZBrush's are in hexadecimal: for each position a mask, and then red, green and blue. */
static void read_packed_colors(Parser *p, Bytes line) {
    uint8_t bytes[4];
    for (size_t at = 0;
         at + 8 <= line.size &&
         sodium_hex2bin(bytes, 4, (const char *)line.data + at, 8, NULL, NULL, NULL) == 0;
         at += 8)
        set_color(
            p, p->listed_colors++,
            (const float[]){(float)bytes[1] / 255, (float)bytes[2] / 255, (float)bytes[3] / 255},
            3);
}

static void begin_object(Parser *p, const char *name) {
    p->run.object = p->obj->objects.count;
    p->is_in_run = false;
    need_memory(ARRAY_PUSH(p->obj->objects, name));
}

/* An object's name that comes again goes on with that object. */
static void read_object(Parser *p, Bytes line) {
    const char *name = copy_text(line);
    const json_t *known = json_object_get(p->named_objects, name);
    if (known) {
        p->run.object = (size_t)json_integer_value(known);
        p->is_in_run = false;
    } else if (*name) {
        begin_object(p, name);
        json_object_set_new_nocheck(p->named_objects, name,
                                    json_integer((json_int_t)p->run.object));
    }
}

static void read_group(Parser *p, Bytes line) {
    if (!bytes_equal(line, text_bytes(p->group)))
        begin_object(p, p->group = copy_text(line));
}

static void read_material(Parser *p, Bytes line) {
    if (!line.size || (p->run.material && bytes_equal(line, text_bytes(p->run.material))))
        return;
    p->run.material = copy_text(line);
    p->run.material_line = p->lines.number;
    p->is_in_run = false;
}

/* A negative number counts back from the last so far. */
static uint32_t place_in(Parser *p, ObjList list, int64_t number) {
    const int64_t place = number < 0 ? (int64_t)obj_count(p->obj, list) + 1 + number : number;
    if (place <= 0 && list == OBJ_POSITION)
        fail("line %zu: a face names vertex %lld, and there is none; they count from 1",
             p->lines.number, (long long)number);
    if (place > p->obj->highest[list].number)
        p->obj->highest[list] = (ObjMention){(uint32_t)place, p->lines.number};
    return place > 0 ? (uint32_t)place : 0;
}

/* Such as 1, 1/2, 1//3 or 1/2/3. A ripper may add a colour's. */
static ObjCorner read_corner(Parser *p, Bytes word) {
    ObjCorner corner = {0};
    const uint8_t *at = word.data, *end = at + word.size;
    for (ObjList list = 0; list < OBJ_LISTS && at < end; list++, at += at < end && *at == '/') {
        const bool is_negative = *at == '-';
        int64_t number = 0;
        for (at += is_negative || *at == '+';
             at < end && *at >= '0' && *at <= '9' && number < UINT32_MAX / 20; at++)
            number = 10 * number + (*at - '0');
        for (bool is_fraction = at < end && *at == '.'; is_fraction;) /* 2.0 is 2 */
            is_fraction = ++at < end && *at == '0';
        if (at < end && *at != '/')
            break;
        corner.in[list] = place_in(p, list, is_negative ? -number : number);
    }
    if (at < end)
        fail("line %zu: expected a face's corner, such as 1/2/3, not \"%.*s\"", p->lines.number,
             shown_length(word), word.data);
    return corner;
}

static void read_face(Parser *p, Bytes line) {
    Obj *obj = p->obj;
    const uint8_t *comment = memchr(line.data, '#', line.size);
    const size_t first = obj->corners.count;
    line.size = comment ? (size_t)(comment - line.data) : line.size;
    while (line.size)
        need_memory(ARRAY_PUSH(obj->corners, read_corner(p, take_word(&line))));
    const size_t count = obj->corners.count - first;
    if (count < 3) {
        obj->corners.count = first;
        leave_out("faces of fewer than three corners");
        return;
    }
    if (obj->objects.count == 0)
        begin_object(p, "defaultobject");
    p->run.first_face = obj->face_sizes.count;
    p->run.first_corner = first;
    p->run.line = p->lines.number;
    need_memory((p->is_in_run || ARRAY_PUSH(obj->runs, p->run)) &&
                ARRAY_PUSH(obj->face_sizes, (uint32_t)count));
    p->is_in_run = true;
    if (obj->face_sizes.count > LIMIT_TRIANGLES)
        fail_as(ERROR_TOO_LARGE, "the model has over the limit of %d faces", LIMIT_TRIANGLES);
}

static void read_statement(Parser *p, Bytes keyword, Bytes rest) {
    if (word_is(keyword, "f"))
        read_face(p, rest);
    else if (word_is(keyword, "v"))
        read_position(p, rest);
    else if (word_is(keyword, "vt") || word_is(keyword, "vn"))
        read_attribute(p, word_is(keyword, "vt") ? OBJ_UV : OBJ_NORMAL, rest);
    else if (word_is(keyword, "usemtl"))
        read_material(p, rest);
    else if (word_is(keyword, "o"))
        read_object(p, rest);
    else if (word_is(keyword, "g"))
        read_group(p, rest);
    else if (word_is(keyword, "vc") || word_is(keyword, "#vcolor"))
        read_listed_color(p, rest);
    else if (word_is(keyword, "#MRGB"))
        read_packed_colors(p, rest);
    else if (word_is(keyword, "l") || word_is(keyword, "p"))
        leave_out(word_is(keyword, "l") ? "lines" : "points");
    else if (word_is(keyword, "curv") || word_is(keyword, "surf"))
        leave_out("curves and curved surfaces");
}

void obj_parse(Obj *obj, Bytes content, bool only_materials) {
    obj->mtl = mtl_begin();
    Parser p = {obj, {without_bom(content)}, .group = "", .named_objects = json_object()};
    for (Bytes line; take_line(&p.lines, &line);) {
        const Bytes keyword = take_word(&line);
        if (word_is(keyword, "mtllib"))
            mtl_read_files(&obj->mtl, line);
        else if (!only_materials)
            read_statement(&p, keyword, line);
    }
}
