#include "engine/map/formats.h"

#include "engine/input/words.h"

#include <strings.h>

/* Every format of every kind of map. */
extern const MapFormat scene_json, draw_json, room_json, dump_file, savestate_file, rom_file;
static const MapFormat *const formats[] = {&scene_json, &draw_json,      &room_json,
                                           &dump_file,  &savestate_file, &rom_file};

static const MapFormat *first_to_recognise(Bytes content, bool by_guess) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognise && formats[i]->is_guess == by_guess &&
            formats[i]->recognise(content))
            return formats[i];
    return NULL;
}

/* The kinds' signatures come first, so that a compressed dump is not taken for an archive; then all
 * other signatures; and only then guesses. */
Recognised map_recognise(Bytes content) {
    const MapFormat *format = first_to_recognise(content, false);
    FileType type = format ? FILE_UNKNOWN : file_type_of(content);
    if (type == FILE_COMPRESSED && json_stream_is_likely(content, NULL))
        type = FILE_JSON;
    if (!format && file_type_is_guess(type))
        format = first_to_recognise(content, true);
    return (Recognised){format, format ? FILE_UNKNOWN : type};
}

const MapFormat *map_format_of_archive(Files *files) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->member && files_has(files, formats[i]->member))
            return formats[i];
    return NULL;
}

const MapFormat *map_format_named(const Field *document) {
    const char *names[COUNT_OF(formats) + 1] = {0};
    const MapFormat *named[COUNT_OF(formats)] = {0};
    for (size_t i = 0, count = 0; i < COUNT_OF(formats); i++) {
        if (!formats[i]->recognise && !formats[i]->member) {
            names[count] = formats[i]->kind->name;
            named[count++] = formats[i];
        }
    }
    if (!json_object_get(document->json, "kind"))
        field_fail(document, "kind",
                   "missing; a map says whether it is a \"scene\", a \"draw\" or a \"room\"");
    return named[get_choice(document, "kind", names, 0)];
}

static bool has_ending(const char *name, const char *endings) {
    size_t length = strlen(name);
    for (char ending[16]; endings && next_word(&endings, ending, sizeof ending);)
        if (length > strlen(ending) && strcasecmp(name + length - strlen(ending), ending) == 0)
            return true;
    return false;
}

bool map_is_likely(const char *name, Bytes start) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_ending(name, formats[i]->endings))
            return true;
    return has_ending(name, ".gltf .glb .obj .dae .fbx .ply .stl .zip .tar .tgz .tar.gz") ||
           map_recognise(start).format || json_stream_is_likely(start, "\"kind\" \"draws\"");
}
