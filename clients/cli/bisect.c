/* Two maps can part and meet again, so steps are tried in order. */
#include "clients/cli/bundle.h"
#include "clients/cli/routing.h"
#include "clients/cli/terminal.h"
#include "render/support/integer.h"

/* Draws are tried in order up to here, and by halving beyond. */
enum { DRAWS_IN_ORDER = 256, WHOLE_FRAME = -1 };

typedef struct {
    const Invocation *call;
    Server *server;
    json_t *maps[2];
    json_t *seen[2]; /* the daemon's latest answer for each */
    bool failed;
} Bisection;

static bool differ(Bisection *b, int step, int upto) {
    for (int side = 0; side < 2 && !b->failed; side++) {
        Buffer route = {0};
        buffer_printf(&route, "/v1/shot?format=hash&step=%d", step);
        if (upto != WHOLE_FRAME)
            buffer_printf(&route, "&upto=%d", upto);
        query_add(&route, "map", json_text(b->maps[side], "name"));
        flags_to_query(b->call, FIELDS_USUAL | FIELDS_BUFFER, &route);
        json_decref(b->seen[side]);
        b->seen[side] = routed_call(b->server, json_text(b->maps[side], "name"), "GET",
                                    (const char *)route.data, NULL, b->call->error);
        b->failed = !b->seen[side];
        if (b->failed)
            error_prefix(b->call->error, "%s", b->call->words[side]);
        buffer_free(&route);
    }
    return b->failed ||
           !json_equal(json_object_get(b->seen[0], "hash"), json_object_get(b->seen[1], "hash"));
}

/* How many draws it takes for the frames to differ. It leaves the answers for that many. */
static int draws_until_parted(Bisection *b, int step) {
    int same = -1, parted = (int)json_whole(b->seen[0], "draws");
    parted = max_int(parted, (int)json_whole(b->seen[1], "draws"));
    while (parted - same > 1 && !b->failed) {
        int next = same < DRAWS_IN_ORDER ? same + 1 : same + (parted - same) / 2;
        *(differ(b, step, next) ? &parted : &same) = next;
    }
    differ(b, step, parted);
    return parted;
}

static Outcome report_parting(Bisection *b, int step) {
    int count = draws_until_parted(b, step);
    if (b->failed)
        return OUTCOME_FAILED;
    json_t *draws[2];
    for (int side = 0; side < 2; side++)
        draws[side] = count && json_whole(b->seen[side], "draws") == count
                          ? json_object_get(b->seen[side], "last_draw")
                          : NULL;
    if (flag(b->call, "json")) {
        terminal_json(json_pack("{sbsiso?s[O?O?]}", "same", false, "step", step, "draw",
                                count ? json_integer(count - 1) : NULL, "draws", draws[0],
                                draws[1]));
    } else if (count == 0) {
        terminal_line(INK_PLAIN, NULL,
                      "they part at step %d, before any draw: the size or the clear values differ",
                      step);
    } else {
        terminal_line(INK_PLAIN, NULL, "they part at step %d, draw %d (--upto %d shows it)", step,
                      count - 1, count);
        for (int side = 0; side < 2; side++)
            terminal_line(INK_PLAIN, NULL, "  %s: %s", b->call->words[side],
                          draws[side] ? json_text(draws[side], "name") : "no such draw");
    }
    return OUTCOME_DIFFERENT;
}

static Outcome search(Bisection *b) {
    const int steps[2] = {(int)json_whole(b->maps[0], "steps"),
                          (int)json_whole(b->maps[1], "steps")};
    const int shared = min_int(steps[0], steps[1]);
    int from = 0, to = shared - 1;
    if (!flag_whole(b->call, "from", 0, to, &from) || !flag_whole(b->call, "to", from, to, &to))
        return OUTCOME_FAILED;
    for (int step = from; step <= to; step++) {
        terminal_progress((size_t)(step - from), (size_t)(to - from) + 1);
        if (differ(b, step, WHOLE_FRAME))
            return b->failed ? OUTCOME_FAILED : report_parting(b, step);
    }
    bool one_ends = steps[0] != steps[1] && !flag(b->call, "to");
    if (flag(b->call, "json"))
        terminal_json(json_pack("{sbso?}", "same", !one_ends, "step",
                                one_ends ? json_integer(shared) : NULL));
    else
        terminal_line(INK_PLAIN, NULL, "they are the same from step %d to step %d%s%s", from, to,
                      one_ends ? ", which is the last of " : "",
                      one_ends ? b->call->words[steps[1] < steps[0]] : "");
    return one_ends ? OUTCOME_DIFFERENT : OUTCOME_SAME;
}

Outcome command_bisect(const Invocation *call) {
    Bisection b = {call, server_open(call, false)};
    bool ok = b.server != NULL;
    for (int side = 0; ok && side < 2; side++)
        ok = (b.maps[side] = describe_map(b.server, call->words[side], call->error)) != NULL;
    Outcome outcome = ok ? search(&b) : OUTCOME_FAILED;
    for (int side = 0; side < 2; side++) {
        json_decref(b.maps[side]);
        json_decref(b.seen[side]);
    }
    server_close(b.server);
    return outcome;
}
