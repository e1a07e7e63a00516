#include "engine/model/import.h"

#include "engine/input/disk.h"
#include "engine/limits.h"
#include "engine/texture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool spawn_importer(int socket, pid_t *child, Error *error) {
    static const char name[] = "refshot-import";
    char path[PATH_MAX];
    disk_path_of_sibling(path, name);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    int status = posix_spawn(child, path, &actions, NULL, (char *[]){path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 || FAIL(error, ERROR_UNAVAILABLE, "cannot start %s beside the daemon: %s",
                               name, strerror(status));
}

static bool serve_file(int socket, const Source *source, const File *model, const char *name) {
    Error error;
    const File *file = files_read(source->files, model->path, name, &error);
    return file ? message_send(socket, MESSAGE_FILE, buffer_bytes(&file->content))
                : message_send(socket, MESSAGE_NO_FILE, text_bytes(error.text));
}

static bool converse(int socket, Model *model, const Source *source, const File *file,
                     Error *error) {
    Buffer body = {0};
    MessageType type = MESSAGE_BROKEN;
    for (bool going = message_send(socket, MESSAGE_FILE, buffer_bytes(&file->content)); going;) {
        type = message_receive(socket, &body);
        if (type == MESSAGE_WARNING)
            map_warn(source->map, "%s", (const char *)body.data);
        going = type == MESSAGE_WARNING ||
                (type == MESSAGE_WANT && serve_file(socket, source, file, (const char *)body.data));
    }
    bool ok = false;
    if (type == MESSAGE_FAILURE)
        error_set(error, ERROR_INVALID, "%s", (const char *)body.data);
    else if (type != MESSAGE_MODEL)
        error_set(error, ERROR_INVALID,
                  "the importer stopped: the file is damaged, or needs over %d seconds or %zu MiB",
                  LIMIT_IMPORT_SECONDS, LIMIT_IMPORT_MEMORY / MIB);
    else
        ok = model_read(model, buffer_bytes(&body)) ||
             FAIL(error, ERROR_INVALID,
                  "the model is damaged: it has an index out of range, or a number that is "
                  "infinite, NaN or beyond 1e12");
    buffer_free(&body);
    return ok;
}

static bool run_importer(Model *model, const Source *source, const File *file, Error *error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return FAIL(error, ERROR_UNAVAILABLE, "cannot start the importer: %s", strerror(errno));
    const struct timeval patience = {.tv_sec = LIMIT_IMPORT_SECONDS};
    setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(sockets[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    pid_t child;
    bool started = spawn_importer(sockets[1], &child, error);
    close(sockets[1]);
    bool ok = started && converse(sockets[0], model, source, file, error);
    close(sockets[0]);
    if (started) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    return ok;
}

/* A picture that is missing or damaged is a warning; one past a limit is an error. */
static bool load_picture(Model *model, size_t i, bool mipmaps, const Source *source,
                         const File *from, Error *error) {
    const Picture *picture = &model->pictures.items[i];
    const char *name = model_text(model, picture->name);
    Bytes content = {(const uint8_t *)model_text(model, picture->content.first),
                     picture->content.count};
    const File *file = content.size ? NULL : files_read(source->files, from->path, name, error);
    const Image *image = NULL;
    if (file || content.size) {
        image = texture_decode(source->map, file ? buffer_bytes(&file->content) : content, mipmaps,
                               error);
        if (!image)
            error_prefix(error, "%.300s", name);
    }
    if (!image && error->kind != ERROR_INVALID)
        return false;
    if (!image)
        map_warn(source->map, "texture %s", error->text);
    return ARRAY_PUSH(model->images, image) || error_no_memory(error);
}

static bool load_pictures(Model *model, const Source *source, const File *from, Error *error) {
    bool *mipmaps = calloc(model->pictures.count + 1, sizeof *mipmaps);
    if (!mipmaps)
        return error_no_memory(error);
    for (size_t i = 0; i < model->materials.count; i++) {
        const Material *material = &model->materials.items[i];
        if (material->picture != NO_ROW)
            mipmaps[material->picture] |= material->mip != MIP_NONE;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < model->pictures.count; i++)
        ok = load_picture(model, i, mipmaps[i], source, from, error);
    free(mipmaps);
    return ok;
}

/* The importer's colours run to 255; under a texture, 128 is full strength. */
static void scale_textured_colors(Model *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ModelMesh *mesh = &model->meshes.items[i];
        if (!model_image(model, &model->materials.items[mesh->material]))
            continue;
        for (uint32_t v = 0; v < mesh->vertices.count; v++) {
            uint32_t *color = &model->vertices.items[mesh->vertices.first + v].color;
            *color = rgba((channel_of(*color, 0) + 1) / 2, (channel_of(*color, 1) + 1) / 2,
                          (channel_of(*color, 2) + 1) / 2, channel_of(*color, 3));
        }
    }
}

bool model_import(Model *model, const Source *source, const File *file, Error *error) {
    if (model_format_of(buffer_bytes(&file->content)) == MODEL_UNKNOWN)
        return FAIL(error, ERROR_INVALID, "not a glTF, GLB or OBJ file");
    if (!run_importer(model, source, file, error) || !load_pictures(model, source, file, error))
        return false;
    scale_textured_colors(model);
    model_finish(model);
    return true;
}
