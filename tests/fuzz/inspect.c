/* GIF packets, played for two steps from power-on, through the routes that look into a dump. */
#include "engine/kinds/dump/file.h"
#include "tests/fuzz/requests.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const routes[] = {"events?vertices=true",
                                         "events?rect=1,1,9,9&address=64",
                                         "memory?event=1",
                                         "textures?format=tar",
                                         "texture?draw=0&as=palette",
                                         "texture?draw=1",
                                         "geometry?draw=0&format=gltf",
                                         "pixel?x=3&y=2",
                                         "shot?show=wireframe&highlight=0",
                                         "shot?buffer=depth&upto=2"};
    /* Both circuits show 64 x 32 pixels, at pages 0 and 1, mixed by alpha. */
    const uint64_t place = 3 << 23 | UINT64_C(255) << 32 | UINT64_C(31) << 44;
    const uint64_t privileged[PRIVILEGED_BYTES / 8] = {
        3, [14] = 1 << 9, [16] = place, [18] = 1 | 1 << 9, [20] = place};
    Buffer dump = {0};
    buffer_append(&dump, (uint32_t[11]){UINT32_MAX, 36, 9}, 44);
    buffer_append(&dump, privileged, sizeof privileged);
    for (int step = 0; step < 2; step++) {
        buffer_append(&dump, (uint8_t[]){PACKET_TRANSFER, 3}, 2);
        buffer_append(&dump, &(uint32_t){(uint32_t)size & ~15U}, 4);
        buffer_append(&dump, data, size & ~15U);
        buffer_append(&dump, (uint8_t[]){PACKET_VSYNC, 0}, 2);
    }
    fuzz_request("PUT", (char[]){"/v1/maps/d"}, buffer_bytes(&dump));
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        char route[96];
        snprintf(route, sizeof route, "/v1/%s&map=d&step=1", routes[i]);
        fuzz_request("GET", route, (Bytes){0});
    }
    fuzz_request("GET", (char[]){"/v1/cut?map=d&from=1"}, (Bytes){0});
    /* The second step has the state that the first left; and the other dump lacks an end. */
    fuzz_request("GET", (char[]){"/v1/drawdiff?a=d&b=d&offset=1&details=true"}, (Bytes){0});
    memset(dump.data + dump.size - 2 - (size & ~15U) / 3, 0, (size & ~15U) / 3);
    fuzz_request("PUT", (char[]){"/v1/maps/e"}, buffer_bytes(&dump));
    fuzz_request("GET", (char[]){"/v1/drawdiff?a=d&b=e&details=true"}, (Bytes){0});
    fuzz_request("GET", (char[]){"/v1/drawdiff?a=e&b=d&position_tolerance=1"}, (Bytes){0});
    buffer_free(&dump);
    return 0;
}
