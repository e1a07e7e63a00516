/* Serves the dashboard: clients/web/, which the build packs into the program. */
#include "api/conditions.h"
#include "api/routes/routes.h"
#include "engine/input/archive.h"
#include "render/support/embed.h"

EMBED(packed_files, BUILD_FOLDER "/web.tar")

/* Trusted Types turns any assignment of markup into an error, so a name can never become HTML. */
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "            \
    "require-trusted-types-for 'script'; trusted-types 'none'"

/* The module that clients/web/lib/shot-fields.d.ts describes. */
static void write_shot_fields(Buffer *module) {
    static const char *const forms[] = {"whole",  "number", "ratio",  "hex",   "switch",
                                        "choice", "text",   "vector", "names", "json"};
    json_t *fields = json_array();
    FOR_EACH_SHOT_FIELD (field)
        json_array_append_new(fields, json_pack("{ssssss*ss*ss*ss*}", "key", field->name, "form",
                                                forms[field->form], "kind", field->kind, "label",
                                                field->label, "example", field->example, "rival",
                                                field->rivals));
    buffer_printf(module, "export const SHOT_FIELDS = ");
    json_append_new(module, fields, 0);
    buffer_printf(module, ";\n");
}

bool dashboard_unpack(Files *files, Error *error) {
    if (!archive_unpack(files, packed_files(), error))
        return false;
    Buffer module = {0};
    write_shot_fields(&module);
    return files_add(files, "lib/shot-fields.js", &module, error) != NULL;
}

static const char *type_of(const char *path) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(types); i++)
        if (strcmp(ending, types[i][0]) == 0)
            return types[i][1];
    return "application/octet-stream";
}

static bool send_file(Call *call, const char *path) {
    const Files *files = &call->api->dashboard;
    size_t i = 0;
    while (i < files->held.count && strcmp(files->held.items[i]->path, path) != 0)
        i++;
    if (i == files->held.count)
        return FAIL(call->error, ERROR_NOT_FOUND, "the dashboard has no file %.200s", path);
    Bytes content = buffer_bytes(&files->held.items[i]->content);
    if (!conditions_for_reading(call->request, fingerprint_of(content).text, false, call->reply,
                                call->error))
        return false;
    reply_header(call->reply, "Cache-Control", "no-cache");
    reply_header(call->reply, "Content-Security-Policy", POLICY);
    reply_header(call->reply, "Content-Type", "%s", type_of(path));
    if (call->reply->status != 304)
        buffer_append(&call->reply->body, content.data, content.size);
    return true;
}

bool get_dashboard(Call *call) {
    return send_file(call, "index.html");
}

bool get_dashboard_file(Call *call) {
    return send_file(call, call->name);
}
