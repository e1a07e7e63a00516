/* A savestate's two members, less the zeros of its memory and of most of its display's registers.
 */
#include "engine/input/archive.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes input = {data, size};
    Buffer state = {0}, inside = {0}, tar = {0};
    fuzz_take(&state, &input, 512, (4 << 20) - 128);
    fuzz_take(&state, &input, 125, 0);
    fuzz_take(&inside, &input, 512, 7680);
    fuzz_take(&inside, &input, input.size, 0);
    archive_write_tar(&tar,
                      (ArchiveMember[]){{"GS.bin", buffer_bytes(&state)},
                                        {"PCSX2 Internal Structures.dat", buffer_bytes(&inside)}},
                      2);
    fuzz_play(map_load_bytes(buffer_bytes(&tar), &(Error){0}), true);
    buffer_free(&state);
    buffer_free(&inside);
    buffer_free(&tar);
    return 0;
}
