/* Running Assimp over files held in memory. It sees only those that were offered. */
#include "engine/importer/importer.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    Bytes content;
} Offer;

static ARRAY(Offer) offers;

typedef struct {
    struct aiFile file;
    Bytes content;
    size_t at;
} Stream;

void offer_file(const char *name, Bytes content) {
    Offer offer = {strdup(name), content};
    need_memory(offer.name && ARRAY_PUSH(offers, offer));
}

static size_t stream_read(struct aiFile *file, char *out, size_t size, size_t count) {
    Stream *stream = (Stream *)file;
    size_t left = size ? (stream->content.size - stream->at) / size : 0;
    count = count < left ? count : left;
    memcpy(out, stream->content.data + stream->at, size * count);
    stream->at += size * count;
    return count;
}

static size_t stream_tell(struct aiFile *file) {
    return ((Stream *)file)->at;
}

static size_t stream_size(struct aiFile *file) {
    return ((Stream *)file)->content.size;
}

static enum aiReturn stream_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    Stream *stream = (Stream *)file;
    size_t at = origin == aiOrigin_SET   ? offset
                : origin == aiOrigin_CUR ? stream->at + offset
                                         : stream->content.size - offset;
    if (at > stream->content.size)
        return aiReturn_FAILURE;
    stream->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *stream_open(struct aiFileIO *io, const char *name, const char *mode) {
    (void)io;
    (void)mode;
    for (size_t i = 0; i < offers.count; i++) {
        if (strcmp(offers.items[i].name, name) != 0)
            continue;
        Stream *stream = allocate(1, sizeof *stream);
        *stream = (Stream){{.ReadProc = stream_read,
                            .TellProc = stream_tell,
                            .FileSizeProc = stream_size,
                            .SeekProc = stream_seek},
                           offers.items[i].content};
        return &stream->file;
    }
    return NULL;
}

static void stream_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    free(file);
}

const struct aiScene *assimp_import(const char *name) {
    struct aiFileIO io = {stream_open, stream_close, NULL};
    const struct aiScene *scene = aiImportFileEx(name, aiProcess_Triangulate, &io);
    if (!scene || !scene->mRootNode)
        fail("the model cannot be read: %s", aiGetErrorString());
    return scene;
}
