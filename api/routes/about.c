/* The routes that describe the daemon. */
#include "api/routes/routes.h"
#include "api/routes/shot_request.h"
#include "engine/input/limits.h"
#include "engine/kinds/room/rom/rom.h"

bool get_health(Call *call) {
    return reply_json(call->reply, json_pack("{ss}", "status", "ok"));
}

bool get_readiness(Call *call) {
    const Api *api = call->api;
    if (api->load.is_stopping)
        return FAIL(call->error, ERROR_STOPPING, "the daemon is stopping");
    if (api->load.waiting + api->load.running >= api->settings.workers + api->settings.queue)
        return FAIL(call->error, ERROR_BUSY, "the queue is full");
    return store_is_ready(api->store, call->error) && get_health(call);
}

static json_t *limits_json(const ApiSettings *settings) {
    const struct {
        const char *name;
        size_t value;
    } limits[] = {
        {"frame_side", TARGET_MAX_SIDE},
        {"texture_side", IMAGE_MAX_SIDE},
        {"file_bytes", LIMIT_FILE_BYTES},
        {"unpacked_bytes", LIMIT_UNPACKED_BYTES},
        {"archive_files", LIMIT_ARCHIVE_FILES},
        {"json_bytes", LIMIT_JSON_BYTES},
        {"json_memory_bytes", LIMIT_JSON_MEMORY},
        {"draw_map_bytes", LIMIT_DRAW_MAP_BYTES},
        {"json_depth", JSON_PARSER_MAX_DEPTH},
        {"texture_bytes", LIMIT_TEXTURE_BYTES},
        {"triangles", LIMIT_TRIANGLES},
        {"objects", LIMIT_OBJECTS},
        {"concave_corners", LIMIT_CONCAVE_CORNERS},
        {"steps", LIMIT_STEPS},
        {"dump_bytes", LIMIT_DUMP_BYTES},
        {"dump_steps", LIMIT_DUMP_STEPS},
        {"dump_step_bytes", LIMIT_DUMP_STEP_BYTES},
        {"memory_passes", LIMIT_MEMORY_PASSES},
        {"clip_pixels", LIMIT_CLIP_PIXELS},
        {"pixel_fragments", LIMIT_PIXEL_FRAGMENTS},
        {"import_seconds", LIMIT_IMPORT_SECONDS},
        {"import_memory_bytes", LIMIT_IMPORT_MEMORY},
        {"drawing_seconds", (size_t)settings->time_limit},
        {"rom_bytes", LIMIT_ROM_BYTES},
        {"stall_seconds", (size_t)settings->stall_limit},
        {"memory_bytes", (size_t)settings->memory_mib * MIB},
        {"upload_quota_bytes", (size_t)settings->upload_quota_mib * MIB},
        {"workers", (size_t)settings->workers},
        {"queue_length", (size_t)settings->queue},
        {"in_flight_bytes", (size_t)settings->in_flight_mib * MIB},
        {"shot_cache_bytes", (size_t)settings->shot_cache_mib * MIB},
        {"gl_texture_bytes", (size_t)settings->gl_texture_mib * MIB},
        {"map_cache_bytes", (size_t)settings->map_cache_mib * MIB},
        {"checkpoint_bytes", (size_t)settings->checkpoint_mib * MIB},
    };
    json_t *json = json_object();
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        json_object_set_new(json, limits[i].name, json_integer((json_int_t)limits[i].value));
    return json;
}

bool get_info(Call *call) {
    Api *api = call->api;
    return reply_json(call->reply,
                      json_pack("{sssssisisosos{sIsI}}", "name", "refshot", "version",
                                REFSHOT_VERSION, "revision", RENDER_REVISION, "map_format",
                                MAP_FORMAT_VERSION, "backends", canvas_pool_describe(api->canvases),
                                "limits", limits_json(&api->settings), "in_use", "map_cache_bytes",
                                (json_int_t)registry_bytes(api->maps), "checkpoint_bytes",
                                (json_int_t)timeline_bytes(api->timeline)));
}
