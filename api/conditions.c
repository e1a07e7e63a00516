#include "api/conditions.h"

/* With `needs_strong`, a weak tag on either side matches nothing. */
static bool lists_tag(const char *list, const char *tag, bool is_weak, bool needs_strong) {
    if (!tag || list[strspn(list, " \t")] == '*')
        return tag != NULL;
    for (const char *open = list, *close;
         (open = strchr(open, '"')) && (close = strchr(open + 1, '"')); open = close + 1)
        if (bytes_equal((Bytes){(const uint8_t *)open + 1, (size_t)(close - open - 1)},
                        text_bytes(tag)) &&
            !(needs_strong && (is_weak || (open > list && open[-1] == '/'))))
            return true;
    return false;
}

static bool check_match(const Request *request, const char *tag, bool is_weak, Error *error) {
    return !request->if_match || lists_tag(request->if_match, tag, is_weak, true) ||
           (tag ? FAIL(error, ERROR_PRECONDITION_FAILED, "If-Match: the ETag is now %s\"%s\"",
                       is_weak ? "W/" : "", tag)
                : FAIL(error, ERROR_PRECONDITION_FAILED, "If-Match: nothing has that name"));
}

bool conditions_for_reading(const Request *request, const char *tag, bool is_weak, Reply *reply,
                            Error *error) {
    reply_header(reply, "ETag", "%s\"%s\"", is_weak ? "W/" : "", tag);
    if (request->if_none_match && !request->wants_fresh &&
        lists_tag(request->if_none_match, tag, is_weak, false))
        reply->status = 304;
    return check_match(request, tag, is_weak, error);
}

bool conditions_for_changing(const Request *request, const char *tag, Error *error) {
    return check_match(request, tag, false, error) &&
           (!request->if_none_match || !lists_tag(request->if_none_match, tag, false, false) ||
            FAIL(error, ERROR_PRECONDITION_FAILED, "If-None-Match: it exists, with the ETag \"%s\"",
                 tag));
}
