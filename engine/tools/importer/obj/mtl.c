/* Reading MTL files. */
#include "engine/tools/importer/obj/mtl.h"

#include "engine/input/words.h"
#include "engine/tools/importer/obj/text.h"

#include <strings.h>

Mtl mtl_begin(void) {
    return (Mtl){.numbers = json_object(), .files = json_object()};
}

typedef struct {
    Mtl *mtl;
    const char *path;
    Lines lines;
    MtlMaterial *material; /* NULL before the first */
} MtlFile;

static void pass_over(const MtlFile *file, Bytes keyword, const char *expected) {
    warn("%s, line %zu: %.*s is passed over; expected %s", file->path, file->lines.number,
         shown_length(keyword), keyword.data, expected);
}

/* One number stands for all three. */
static bool read_color(const MtlFile *file, Bytes keyword, Bytes rest, float color[3]) {
    float read[3];
    const size_t count = take_numbers(&rest, 3, read);
    for (size_t i = 0; count % 2 && i < 3; i++)
        color[i] = clamp_float(read[i % count], 0, 1);
    if (count % 2 == 0)
        pass_over(file, keyword, "one number or three");
    return count % 2;
}

static bool read_share(const MtlFile *file, Bytes keyword, Bytes rest, float *share) {
    if (bytes_start_with(rest, "-halo"))
        take_word(&rest);
    const bool is_number = take_numbers(&rest, 1, share) == 1;
    *share = clamp_float(*share, 0, 1);
    if (!is_number)
        pass_over(file, keyword, "a number");
    return is_number;
}

/* Takes an option and its values, unless what comes next is the file's name. */
static bool take_option(Bytes *line, TextureMap *map) {
    Bytes rest = *line;
    const Bytes option = take_word(&rest);
    char name[16];
    snprintf(name, sizeof name, "%.*s", shown_length(option), option.data);
    float numbers[3];
    if (has_word("-s -o -t -mm -bm -boost -texres", name)) {
        const size_t count = take_numbers(&rest, 3, numbers);
        for (size_t i = 0; i < count && i < 2 && has_word("-s -o", name); i++)
            (name[1] == 's' ? map->scale : map->offset)[i] = numbers[i];
    } else if (has_word("-clamp -blendu -blendv -cc -imfchan -type -colorspace", name)) {
        map->is_clamped |= word_is(take_word(&rest), "on") && word_is(option, "-clamp");
    } else {
        return false;
    }
    *line = rest;
    return true;
}

/* Exporters write the keyword alone for a map that is not there. */
static void read_map(Bytes rest, TextureMap *map) {
    *map = (TextureMap){.scale = {1, 1}};
    while (rest.size && take_option(&rest, map)) {
    }
    map->name = unquoted(rest).size ? copy_text(unquoted(rest)) : NULL;
}

static void note_undrawn(MtlMaterial *material, Bytes keyword) {
    static const struct {
        const char *what, *keywords[6];
    } sorts[COUNT_OF(material->undrawn)] = {
        {"bump and normal maps", {"bump", "map_bump", "norm", "map_Kn", "disp"}},
        {"specular and roughness maps", {"map_Ks", "map_Ns", "map_Pr", "map_Pm"}},
        {"reflection maps", {"refl", "map_refl"}},
    };
    for (size_t i = 0; i < COUNT_OF(sorts); i++)
        for (const char *const *word = sorts[i].keywords; *word; word++)
            material->undrawn[i] = word_is(keyword, *word) ? sorts[i].what : material->undrawn[i];
}

static void read_statement(const MtlFile *file, Bytes keyword, Bytes rest) {
    MtlMaterial *m = file->material;
    if (word_is(keyword, "Kd"))
        m->has_diffuse |= read_color(file, keyword, rest, m->diffuse);
    else if (word_is(keyword, "Ke"))
        read_color(file, keyword, rest, m->emission);
    else if (word_is(keyword, "d"))
        m->has_dissolve |= read_share(file, keyword, rest, &m->dissolve);
    else if (word_is(keyword, "Tr"))
        m->has_transparency |= read_share(file, keyword, rest, &m->transparency);
    else if (word_is(keyword, "map_Kd"))
        read_map(rest, &m->diffuse_map);
    else if (word_is(keyword, "map_d"))
        read_map(rest, &m->dissolve_map);
    else if (word_is(keyword, "map_Ke"))
        read_map(rest, &m->emission_map);
    else if (rest.size)
        note_undrawn(m, keyword);
}

/* A name that comes again goes on with the same material. */
static void begin_material(MtlFile *file, Bytes name) {
    Mtl *mtl = file->mtl;
    const char *text = copy_text(name);
    if (!json_object_get(mtl->numbers, text))
        need_memory(json_object_set_new_nocheck(
                        mtl->numbers, text, json_integer((json_int_t)mtl->materials.count)) == 0 &&
                    ARRAY_PUSH(mtl->materials, (MtlMaterial){text}));
    file->material = &mtl->materials.items[json_whole(mtl->numbers, text)];
    file->material->file = file->path;
    file->material->line = file->lines.number;
}

static void read_file(Mtl *mtl, Bytes name) {
    const char *text = copy_text(unquoted(name));
    if (json_object_get(mtl->files, text))
        return;
    json_object_set_nocheck(mtl->files, text, json_true());
    const Found found = ask_for(SOUGHT_MATERIALS, "", text);
    MtlFile file = {mtl, found.path, {without_bom(found.content)}};
    for (Bytes line; take_line(&file.lines, &line);) {
        const Bytes keyword = take_word(&line);
        if (word_is(keyword, "newmtl"))
            begin_material(&file, line);
        else if (file.material)
            read_statement(&file, keyword, line);
    }
    const char *phrase = file.material ? NULL : file_type_phrase(file_type_of(found.content));
    if (!found.path)
        warn("material file %s", found.reason);
    else if (!file.material)
        warn("material file %s holds no material%s%s", found.path, phrase ? ": it is " : "",
             phrase ? phrase : "");
    mtl->lacks_file |= !file.material;
}

static bool ends_in_mtl(Bytes word) {
    word.size -= word.size > 0 && word.data[word.size - 1] == '"';
    return word.size >= 4 && word_is((Bytes){word.data + word.size - 4, 4}, ".mtl");
}

/* Spaces part the names on a line, but exporters also leave them inside a name. */
void mtl_read_files(Mtl *mtl, Bytes names) {
    while (names.size) {
        const uint8_t *start = names.data;
        Bytes word = take_word(&names);
        while (names.size && !ends_in_mtl(word))
            word = take_word(&names);
        read_file(mtl, (Bytes){start, (size_t)(word.data + word.size - start)});
    }
}

const MtlMaterial *mtl_find(const Mtl *mtl, const char *name, size_t line) {
    if (json_object_get(mtl->numbers, name))
        return &mtl->materials.items[json_whole(mtl->numbers, name)];
    for (size_t i = 0; i < mtl->materials.count; i++) {
        const MtlMaterial *material = &mtl->materials.items[i];
        if (strcasecmp(material->name, name) != 0)
            continue;
        warn("line %zu: no material is named \"%.100s\", so \"%.100s\" is used", line, name,
             material->name);
        return material;
    }
    /* Those two are what Blender writes for no material. */
    if (!mtl->lacks_file && !has_word("None (null)", name))
        warn("line %zu: no material is named \"%.100s\", so its faces are grey", line, name);
    return NULL;
}
