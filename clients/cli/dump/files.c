/* textures and cut: files made from a dump. */
#include "clients/cli/check/suite.h"
#include "clients/cli/dump/session.h"
#include "clients/cli/terminal.h"
#include "engine/input/archive.h"
#include "engine/input/compressed.h"
#include "engine/input/disk.h"

#include <strings.h>

static bool ends_in(const char *path, const char *ending) {
    return strlen(path) > strlen(ending) &&
           strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

/* The daemon names the files, so none may lead out of the folder. */
static bool write_folder(const Files *files, const char *output, Error *error) {
    const Path folder = path_in(&(Path){"."}, output, "");
    for (size_t i = 0; i < files->held.count; i++) {
        const File *file = files->held.items[i];
        if (!strchr(file->path, '/') &&
            !disk_write(path_in(&folder, file->path, "").text, buffer_bytes(&file->content), error))
            return false;
    }
    return true;
}

/* Returns their index; NULL on failure. */
static json_t *save_textures(const Session *s, const char *output) {
    Error *error = s->call->error;
    Buffer tar = {0};
    Files files = {0};
    const bool ok = session_get(s, "/v1/textures?", "step", &tar) &&
                    archive_unpack(&files, buffer_bytes(&tar), error) &&
                    (ends_in(output, ".tar") ? disk_write(output, buffer_bytes(&tar), error)
                                             : write_folder(&files, output, error));
    const File *index = ok ? files_get(&files, "textures.json", error) : NULL;
    json_t *json = index ? json_parse(buffer_bytes(&index->content), error) : NULL;
    files_close(&files);
    buffer_free(&tar);
    return json;
}

static void print_texture(const json_t *texture) {
    enum { SHOWN = 3 };
    const json_t *draws = json_object_get(texture, "draws");
    Buffer line = {0};
    for (size_t i = 0; i < json_array_size(draws) && i < SHOWN; i++)
        buffer_printf(&line, "%s%lld", i ? "," : "", json_integer_value(json_array_get(draws, i)));
    if (json_array_size(draws) > SHOWN)
        buffer_printf(&line, " +%zu", json_array_size(draws) - SHOWN);
    terminal_line(INK_PLAIN, NULL, "%-31s %-24s %s", json_text(texture, "name"),
                  buffer_cell(texture).text, line.data ? (const char *)line.data : "");
    buffer_free(&line);
}

static bool list_textures(Session *s) {
    const char *output = flag(s->call, "output");
    json_t *index =
        output ? save_textures(s, output) : session_json(s, "/v1/textures?format=json", "step");
    const json_t *textures = json_object_get(index, "textures");
    if (index && flag(s->call, "json"))
        terminal_json(json_incref(index));
    else if (index)
        terminal_line(INK_PLAIN, NULL, "%-31s %-24s %s", "name", "texture@block", "draws");
    for (size_t i = 0; !flag(s->call, "json") && i < json_array_size(textures); i++)
        print_texture(json_array_get(textures, i));
    json_decref(index);
    return textures != NULL;
}

Outcome command_textures(const Invocation *call) {
    return session_run(call, list_textures);
}

/* PCSX2 goes by the name's ending. */
static bool write_cut(Session *s) {
    const char *output = flag(s->call, "output");
    const bool is_xz = ends_in(output, ".xz"), is_packed = is_xz || ends_in(output, ".zst");
    Buffer dump = {0}, packed = {0};
    bool ok = session_get(s, "/v1/cut?", "from to", &dump);
    if (ok && is_packed)
        compressed_write(&packed, buffer_bytes(&dump), is_xz ? "xz" : "zstd");
    const Bytes file = buffer_bytes(is_packed ? &packed : &dump);
    ok = ok && (!packed.failed || error_no_memory(s->call->error)) &&
         disk_write(output, file, s->call->error);
    if (ok && flag(s->call, "json"))
        terminal_json(json_pack("{sosI}", "output", json_lossy_string(output), "bytes",
                                (json_int_t)file.size));
    buffer_free(&dump);
    buffer_free(&packed);
    return ok;
}

Outcome command_cut(const Invocation *call) {
    return flag(call, "output") ? session_run(call, write_cut)
                                : outcome_of(FAIL(call->error, ERROR_INVALID,
                                                  "say where the dump goes: -o part.gs"));
}
