/* What a file is, from its content alone. */
#pragma once

#include "render/support/error.h"
#include "render/support/memory.h"

typedef enum {
    FILE_UNKNOWN,
    FILE_JSON, /* an object, or text that would be one but for a comment before it */
    FILE_ARCHIVE,
    FILE_COMPRESSED, /* a tar, or any one file */

    /* Models that refshot reads itself, and then those that Assimp does, the likeliest to be whole
     * first. */
    FILE_GLTF,
    FILE_GLB,
    FILE_OBJ,
    FILE_COLLADA,
    FILE_FBX,
    FILE_PLY,
    FILE_STL,

    /* Pictures that the daemon decodes, and then those that the importer does. */
    FILE_PNG,
    FILE_JPEG,
    FILE_WEBP,
    FILE_DDS,
    FILE_BMP,
    FILE_TGA,

    /* These are known only so that a message can name them. */
    FILE_EMPTY,
    FILE_LFS_POINTER,
    FILE_UTF16,
    FILE_HTML,
    FILE_MTL,
    FILE_BLEND,
    FILE_3DS,
    FILE_USD,
    FILE_RAR,
    FILE_7Z,
    FILE_GIF,
    FILE_TIFF,
    FILE_PSD,
    FILE_KTX,
    FILE_AVIF,
    FILE_TIM2,
    FILE_PROGRAM,
    FILE_TYPE_COUNT
} FileType;

FileType file_type_of(Bytes content);

/* Such as "a Blender file; export it as glTF". NULL for FILE_UNKNOWN. */
const char *file_type_phrase(FileType type);

/* Says that a file is not what was wanted, and what it is or else what would do. Always false. */
bool fail_file_type(Error *error, FileType type, const char *wanted, const char *formats);

static inline bool file_type_is_archive(FileType type) {
    return type == FILE_ARCHIVE || type == FILE_COMPRESSED;
}

/* Whether the type is unknown, or rests on a few bytes that any file may have by chance. */
static inline bool file_type_is_guess(FileType type) {
    return type == FILE_UNKNOWN || type == FILE_TGA || type == FILE_UTF16;
}

static inline bool file_type_is_model(FileType type) {
    return type >= FILE_GLTF && type <= FILE_STL;
}

static inline bool file_type_is_picture(FileType type) {
    return type >= FILE_PNG && type <= FILE_TGA;
}

/* What a clone has in a file's place until `git lfs pull`. */
bool is_lfs_pointer(Bytes content);
