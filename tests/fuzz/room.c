/* A room's header byte and two tags, and then its object stream. */
#include "engine/input/encoding.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 3)
        return 0;
    Buffer stream = {0};
    buffer_printf(&stream, "data:;base64,");
    base64_encode(&stream, (Bytes){data + 3, size - 3});
    json_t *room = json_pack("{sssis[ii]ss}", "kind", "room", "mode", data[0] % 8, "tags", data[1],
                             data[2], "stream", stream.data);
    fuzz_play(map_load_json(room, &(Error){0}), true);
    json_decref(room);
    buffer_free(&stream);
    return 0;
}
