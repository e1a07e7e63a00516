/* Makes the recorder's calls that standard input lists, and prints what closing it returns. Each is
 * ten 64-bit words: its letter, the size of the data that follows, and eight arguments. */
#include "clients/recorder/refshot_recorder.h"

#include <stdlib.h>

static refshot_recorder recorder;
static uint64_t data[(REFSHOT_MEMORY_BYTES + 2 * REFSHOT_DISPLAY_BYTES) / 8];

static void call(const char *path, uint64_t letter, size_t size, const uint64_t *n) {
    const unsigned a = (unsigned)n[0], b = (unsigned)n[1], c = (unsigned)n[2], d = (unsigned)n[3],
                   e = (unsigned)n[4];
    const refshot_start start = {data + REFSHOT_REGISTER_COUNT + REFSHOT_DISPLAY_BYTES / 8, data,
                                 data + REFSHOT_REGISTER_COUNT};
    if (letter == 'o')
        refshot_recorder_open(&recorder, path, size ? &start : NULL);
    else if (letter == 'g')
        refshot_recorder_gif(&recorder, (int)a, data, size);
    else if (letter == 'w')
        refshot_recorder_write(&recorder, a, n[1]);
    else if (letter == 'u')
        refshot_recorder_upload(&recorder, a, b, c, d, e, (unsigned)n[5], (unsigned)n[6], data);
    else if (letter == 's')
        refshot_recorder_show(&recorder, a, b, c, d, e);
    else if (letter == 'v')
        refshot_recorder_vsync(&recorder, 0);
    else
        _Exit(9); /* as a crash, it flushes nothing */
}

int main(int count, char **words) {
    uint64_t head[10];
    while (fread(head, sizeof head, 1, stdin) == 1 && fread(data, 1, head[1], stdin) == head[1])
        call(words[count - 1], head[0], head[1], head + 2);
    return puts(refshot_error_text(refshot_recorder_close(&recorder))) < 0;
}
