/* The two picture formats that refshot reads itself. */
#include "render/image/codecs/npy.h"
#include "render/image/codecs/png.h"
#include "tests/fuzz/fuzz.h"

#include <libdeflate.h>
#include <stdlib.h>

/* Else almost every change would stop at a checksum. */
static void mend_checksums(uint8_t *png, size_t size) {
    for (size_t at = 8, length; at + 12 <= size; at += 12 + length) {
        uint32_t word;
        memcpy(&word, png + at, sizeof word);
        if ((length = __builtin_bswap32(word)) > size - at - 12)
            return;
        word = __builtin_bswap32(libdeflate_crc32(0, png + at + 4, length + 4));
        memcpy(png + at + 8 + length, &word, sizeof word);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *copy = memcpy(malloc(size), data, size);
    const Bytes file = {copy, size};
    if (npy_is_file(file))
        image_release(npy_decode_words(file, &(Error){0}));
    if (png_is_file(file)) {
        mend_checksums(copy, size);
        png_comment(file);
        image_release(png_decode(file, &(Error){0}));
    }
    free(copy);
    return 0;
}
