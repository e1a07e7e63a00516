#include "engine/tools/importer/host.h"
#include "engine/tools/importer/importer.h"
#include "engine/tools/importer/pictures/pictures.h"
#include "engine/tools/importer/sandbox.h"

#include <stdio.h>
#include <unistd.h>

static void read_model(Buffer *file, bool only_needs) {
    const Bytes content = buffer_bytes(file);
    const FileType type = file_type_of(content);
    Builder b = builder_begin();
    if (type == FILE_GLTF || type == FILE_GLB)
        import_gltf(&b, content, only_needs);
    else if (type == FILE_OBJ)
        import_obj(&b, content, only_needs);
    else if (file_type_is_model(type))
        import_with_assimp(&b, content, type);
    else
        fail("not a model");
    buffer_free(file);
    host_finish_job(type > FILE_OBJ ? assimp_version() : "");
    for (size_t i = 0; !only_needs && i < MODEL_TABLES; i++)
        host_send(MESSAGE_RESULT, model_table(&b.model, i));
}

static void read_picture(Bytes content) {
    Image *picture = decode_picture(content);
    const int size[] = {picture->width, picture->height};
    host_finish_job("");
    host_send(MESSAGE_RESULT, (Bytes){(const uint8_t *)size, sizeof size});
    host_send(MESSAGE_RESULT, (Bytes){(const uint8_t *)picture->pixels, image_bytes(picture)});
    image_release(picture);
}

int main(void) {
    if (isatty(STDIN_FILENO)) {
        fputs("refshot-import is started by refshot and refshotd, not by hand\n", stderr);
        return 2;
    }
    json_object_seed(0); /* which reads a device */
    if (!sandbox_enter())
        fail("the importer cannot enter its sandbox");
    Buffer file = {0};
    MessageType job;
    while ((job = host_receive(&file)) == MESSAGE_READ_PICTURE)
        read_picture(buffer_bytes(&file));
    if (job == MESSAGE_READ_MODEL || job == MESSAGE_LIST_NEEDS)
        read_model(&file, job == MESSAGE_LIST_NEEDS);
    _exit(0);
}
