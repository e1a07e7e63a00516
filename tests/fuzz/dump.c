/* A dump file, less the zeros of its memory and most of its first register block. */
#include "engine/kinds/dump/dump.h"
#include "tests/fuzz/fuzz.h"

enum { HEAD = 512, LEFT_OUT = (4 << 20) - 128, MIDDLE = 512, LEFT_OUT_AFTER = 7680 };

/* Not through map_load_bytes, which would spend the time on hashing. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static File file;
    Bytes input = {data, size};
    file.content.size = 0;
    fuzz_take(&file.content, &input, HEAD, LEFT_OUT);
    fuzz_take(&file.content, &input, MIDDLE, LEFT_OUT_AFTER);
    fuzz_take(&file.content, &input, input.size, 0);
    if (!dump_recognise(buffer_bytes(&file.content)))
        return 0;
    Field root = field_root(NULL, &(Reader){&(Error){0}});
    Map *map = map_create(dump_file.kind, &root);
    Spool stream;
    spool_borrow(&stream, buffer_bytes(&file.content));
    dump_load(&(Source){map, .stream = &stream}, &root);
    if (field_ok(&root))
        fuzz_play(map, true);
    else
        map_release(map);
    return 0;
}
