#include "engine/model/import.h"

#include "engine/input/file_type.h"
#include "engine/model/pictures.h"

static bool receive_tables(Model *model, Importer *importer, Error *error) {
    Buffer table = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < MODEL_TABLES; i++)
        if ((ok = importer_next_result(importer, &table, error)))
            model_take_table(model, i, &table);
    buffer_free(&table);
    return ok && (model_is_valid(model) ||
                  FAIL(error, ERROR_INVALID,
                       "the model is damaged: it has an index out of range, or a number that "
                       "is " NOT_A_MODEL_NUMBER));
}

static bool read_tables(Model *model, const Source *source, const File *file, Error *error) {
    Importer importer = {0};
    ImportJob job = {MESSAGE_READ_MODEL, buffer_bytes(&file->content), source->files, file->path,
                     json_array()};
    const bool ok = importer_run(&importer, &job, error) && receive_tables(model, &importer, error);
    importer_stop(&importer);
    for (size_t i = 0; i < json_array_size(job.warnings); i++) {
        const char *text = json_string_value(json_array_get(job.warnings, i));
        if (file == source->file || bytes_start_with(text_bytes(text), "texture "))
            map_warn(source->map, "%s", text);
        else
            map_warn(source->map, "%.300s: %s", file->path, text);
    }
    json_decref(job.warnings);
    if (job.library[0])
        memcpy(source->map->info.importer, job.library, sizeof job.library);
    return ok;
}

bool model_import(Model *model, const Source *source, const File *file, Error *error) {
    const FileType type = file_type_of(buffer_bytes(&file->content));
    if (!file_type_is_model(type))
        return fail_file_type(error, type, "a model", "glTF, GLB, OBJ, COLLADA, FBX, PLY or STL");
    if (!read_tables(model, source, file, error) || !model_load_pictures(model, source, error))
        return false;
    model_finish(model);
    return true;
}
