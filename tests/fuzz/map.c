/* Scenes, draw maps and rooms as JSON, and archives of them. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_play(map_load_bytes((Bytes){data, size}, &(Error){0}), true);
    return 0;
}
