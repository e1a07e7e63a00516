#include "engine/input/file_type.h"

#include "engine/input/json.h"
#include "engine/input/json_text.h"

#include <stdlib.h>

static const char *const phrases[FILE_TYPE_COUNT] = {
    [FILE_JSON] = "JSON",
    [FILE_ARCHIVE] = "an archive",
    [FILE_COMPRESSED] = "a compressed file",
    [FILE_GLTF] = "a glTF model",
    [FILE_GLB] = "a GLB model",
    [FILE_OBJ] = "an OBJ model",
    [FILE_COLLADA] = "a COLLADA model",
    [FILE_FBX] = "an FBX model",
    [FILE_PLY] = "a PLY model",
    [FILE_STL] = "an STL model",
    [FILE_PNG] = "a PNG picture",
    [FILE_JPEG] = "a JPEG picture",
    [FILE_WEBP] = "a WebP picture",
    [FILE_DDS] = "a DDS texture",
    [FILE_BMP] = "a BMP picture",
    [FILE_TGA] = "a TGA picture",
    [FILE_EMPTY] = "empty",
    [FILE_LFS_POINTER] = "a Git LFS pointer; `git lfs pull` fetches the file itself",
    [FILE_UTF16] = "UTF-16 text; save it as UTF-8",
    [FILE_HTML] = "a web page; a download may have saved that in the file's place",
    [FILE_MTL] = "an OBJ's material file, which goes with its model",
    [FILE_BLEND] = "a Blender file (.blend); export it as glTF",
    [FILE_3DS] = "a 3D Studio model (.3ds); convert it to glTF",
    [FILE_USD] = "a USD scene; convert it to glTF",
    [FILE_RAR] = "a RAR archive; pack it again as a zip",
    [FILE_7Z] = "a 7z archive; pack it again as a zip",
    [FILE_GIF] = "a GIF picture",
    [FILE_TIFF] = "a TIFF picture",
    [FILE_PSD] = "a Photoshop picture",
    [FILE_KTX] = "a KTX texture",
    [FILE_AVIF] = "an AVIF picture",
    [FILE_TIM2] = "a TIM2 picture",
    [FILE_PROGRAM] = "a program (ELF)",
};

const char *file_type_phrase(FileType type) {
    return phrases[type];
}

bool fail_file_type(Error *error, FileType type, const char *wanted, const char *formats) {
    if (type == FILE_EMPTY || type == FILE_UTF16)
        return FAIL(error, ERROR_INVALID, "the file is %s", phrases[type]);
    return FAIL(error, ERROR_INVALID, "not %s: %s %s", wanted,
                phrases[type] ? "it seems to be" : "expected",
                phrases[type] ? phrases[type] : formats);
}

#define AT(offset, mark) offset, mark, sizeof(mark) - 1

static const struct {
    FileType type;
    size_t offset;
    const char *mark;
    size_t size;
} signatures[] = {
    {FILE_ARCHIVE, AT(0, "PK\3\4")},
    {FILE_ARCHIVE, AT(0, "PK\5\6")},
    {FILE_COMPRESSED, AT(0, "\x1f\x8b")},
    {FILE_COMPRESSED, AT(0, "\3757zXZ")},
    {FILE_COMPRESSED, AT(0, "\x28\xb5\x2f\xfd")},
    {FILE_COMPRESSED, AT(0, "BZh")},
    {FILE_ARCHIVE, AT(257, "ustar")},
    {FILE_GLB, AT(0, "glTF")},
    {FILE_FBX, AT(0, "Kaydara FBX Binary")},
    {FILE_PNG, AT(0, "\x89PNG\r\n\x1a\n")},
    {FILE_JPEG, AT(0, "\xff\xd8\xff")},
    {FILE_WEBP, AT(8, "WEBPVP8")},
    {FILE_DDS, AT(0, "DDS \x7c\0\0\0")},
    {FILE_BLEND, AT(0, "BLENDER")},
    {FILE_USD, AT(0, "PXR-USDC")},
    {FILE_USD, AT(0, "#usda ")},
    {FILE_RAR, AT(0, "Rar!\x1a\7")},
    {FILE_7Z, AT(0, "7z\xbc\xaf\x27\x1c")},
    {FILE_GIF, AT(0, "GIF87a")},
    {FILE_GIF, AT(0, "GIF89a")},
    {FILE_TIFF, AT(0, "II*\0")},
    {FILE_TIFF, AT(0, "MM\0*")},
    {FILE_PSD, AT(0, "8BPS\0")},
    {FILE_KTX, AT(0, "\xabKTX ")},
    {FILE_AVIF, AT(4, "ftypavif")},
    {FILE_TIM2, AT(0, "TIM2\4")},
    {FILE_PROGRAM, AT(0, "\177ELF")},
};

bool is_lfs_pointer(Bytes content) {
    return bytes_start_with(content, "version https://git-lfs");
}

/* Little-endian; 0 past the end. */
static uint32_t number_at(Bytes content, size_t offset, size_t size) {
    uint32_t number = 0;
    if (offset + size <= content.size)
        memcpy(&number, content.data + offset, size);
    return number;
}

/* Within the part where a header or a first tag would be. */
static bool has_near_start(Bytes content, const void *mark, size_t size) {
    enum { NEAR = 4096 };
    return memmem(content.data, content.size < NEAR ? content.size : NEAR, mark, size) != NULL;
}

static bool mentions(Bytes content, const char *text) {
    return has_near_start(content, text, strlen(text));
}

/* This tells a vertex from prose such as a change log's "v 1.2 fixes the roof". */
static bool starts_with_three_numbers(Bytes text) {
    char line[256] = "", *at = line, *end;
    memcpy(line, text.data, text.size < sizeof line ? text.size : sizeof line - 1);
    line[strcspn(line, "\r\n")] = 0;
    for (int i = 0; i < 3; i++, at = end + strcspn(end, " \t")) {
        (void)strtod(at, &end);
        if (end == at)
            return false;
    }
    return true;
}

static bool has_vertex_line(Bytes text) {
    for (size_t i = 0; i + 2 < text.size && text.data[i]; i++) {
        if (text.data[i] != 'v' || (text.data[i + 1] != ' ' && text.data[i + 1] != '\t'))
            continue;
        size_t start = i;
        while (start > 0 && (text.data[start - 1] == ' ' || text.data[start - 1] == '\t'))
            start--;
        if ((start == 0 || text.data[start - 1] == '\n' || text.data[start - 1] == '\r') &&
            starts_with_three_numbers((Bytes){text.data + i + 1, text.size - i - 1}))
            return true;
    }
    return false;
}

static FileType type_of_text(Bytes text) {
    static const char wide_collada[] = "<\0C\0O\0L\0L\0A\0D\0A";
    if (json_looks_like_object(text))
        return bytes_contain(text, "\"asset\"") &&
                       bytes_start_with(json_text_member(text, "asset"), "{") &&
                       !json_text_member(text, "kind").size
                   ? FILE_GLTF
                   : FILE_JSON;
    if (is_lfs_pointer(text))
        return FILE_LFS_POINTER;
    if (has_vertex_line(text))
        return FILE_OBJ;
    if (mentions(text, "<COLLADA") || has_near_start(text, wide_collada, sizeof wide_collada - 1))
        return FILE_COLLADA;
    if (mentions(text, "FBXHeaderExtension:"))
        return FILE_FBX;
    if ((bytes_start_with(text, "ply") || bytes_start_with(text, "PLY")) &&
        mentions(text, "format "))
        return FILE_PLY;
    if (mentions(text, "solid") && mentions(text, "facet normal"))
        return FILE_STL;
    if (json_looks_like_object(json_text_after_comments(text)))
        return FILE_JSON;
    return mentions(text, "<html") || mentions(text, "<!DOCTYPE html") ? FILE_HTML
           : mentions(text, "newmtl ")                                 ? FILE_MTL
                                                                       : FILE_UNKNOWN;
}

static bool is_tga(Bytes content) {
    const uint32_t has_palette = number_at(content, 1, 1), type = number_at(content, 2, 1) & ~8U;
    const uint32_t bits = number_at(content, 16, 1);
    return has_palette <= 1 && type >= 1 && type <= 3 && (has_palette || type != 1) &&
           number_at(content, 12, 2) && number_at(content, 14, 2) &&
           (bits == 15 || (bits % 8 == 0 && bits >= 8 && bits <= 32));
}

/* These have a short mark or none, so their headers must make sense too. */
static FileType type_by_header(Bytes content) {
    const uint32_t bmp_header = number_at(content, 14, 4);
    if (bytes_start_with(content, "BM") && bmp_header >= 12 && bmp_header <= 124)
        return FILE_BMP;
    if (content.size == 84 + 50 * (uint64_t)number_at(content, 80, 4) && content.size > 84)
        return FILE_STL;
    if (bytes_start_with(content, "MM") && number_at(content, 2, 4) == content.size)
        return FILE_3DS;
    if (bytes_start_with(content, "\xff\xfe") || bytes_start_with(content, "\xfe\xff"))
        return FILE_UTF16;
    return is_tga(content) ? FILE_TGA : FILE_UNKNOWN;
}

FileType file_type_of(Bytes content) {
    if (content.size == 0)
        return FILE_EMPTY;
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (content.size >= signatures[i].offset + signatures[i].size &&
            memcmp(content.data + signatures[i].offset, signatures[i].mark, signatures[i].size) ==
                0)
            return signatures[i].type;
    const FileType type = type_of_text(without_bom(content));
    return type != FILE_UNKNOWN ? type : type_by_header(content);
}
