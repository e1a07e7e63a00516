#include "api/store/database.h"

#include <stdio.h>

const char *schema_steps_after(Bytes schema, const char *ending, int64_t version) {
    char last_line[64];
    const int length = snprintf(last_line, sizeof last_line, "%s%lld;", ending, (long long)version);
    const char *all = (const char *)schema.data, *found = strstr(all, last_line);
    return version == 0 ? all : found ? found + length : NULL;
}

bool take_whole(void *whole, const Value *row) {
    *(int64_t *)whole = row->kind == VALUE_WHOLE ? row->whole : 0;
    return true;
}
