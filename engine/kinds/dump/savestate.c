/* A PCSX2 savestate, as a dump of one step in which nothing is drawn. */
#include "engine/kinds/dump/dump.h"
#include "engine/kinds/dump/export/writer.h"

/* The display's registers come just before a tag. */
static const uint8_t *find_privileged(Files *files, Error *error) {
    enum { BEFORE_TAG = PRIVILEGED_BYTES + 4 };
    static const char member[] = "PCSX2 Internal Structures.dat", tag[32] = "vuMicroRegs";
    const File *file = files_get(files, member, error);
    const Bytes all = file ? buffer_bytes(&file->content) : (Bytes){0};
    const uint8_t *found = all.size > BEFORE_TAG ? memmem(all.data + BEFORE_TAG,
                                                          all.size - BEFORE_TAG, tag, sizeof tag)
                                                 : NULL;
    if (!found)
        error_set(error, ERROR_INVALID, "%s: %s", member,
                  file ? "it lacks the tag vuMicroRegs, before which the display's registers lie"
                       : "the savestate lacks this member");
    return found ? found - BEFORE_TAG : NULL;
}

static void keep_screenshot(DumpMap *map, Files *files, const Field *document) {
    const File *file = files_get(files, "Screenshot.png", &(Error){0});
    uint8_t *copy = file ? map_alloc(&map->map, document, file->content.size, 1) : NULL;
    if (copy)
        map->saved_png =
            (Bytes){memcpy(copy, file->content.data, file->content.size), file->content.size};
}

void savestate_load(const Source *source, const Field *document) {
    Error error;
    const Bytes state = buffer_bytes(&source->file->content);
    const uint8_t *privileged = NULL;
    if (!dump_check_state(state, &error))
        error_prefix(&error, "%s", source->file->path);
    else
        privileged = find_privileged(source->files, &error);
    if (!privileged) {
        field_fail_with(document, NULL, &error);
        return;
    }
    Buffer dump = {0};
    writer_start_file(&dump, state, privileged);
    buffer_append(&dump, (uint8_t[]){PACKET_VSYNC, 0}, 2);
    Spool stream;
    spool_borrow(&stream, buffer_bytes(&dump));
    if (field_allocated(document, !dump.failed))
        dump_load(&(Source){source->map, .stream = &stream}, document);
    buffer_free(&dump);
    ((DumpMap *)source->map)->first_whole = 0; /* saved memory is all that it is meant to show */
    keep_screenshot((DumpMap *)source->map, source->files, document);
}
