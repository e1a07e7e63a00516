/* One check: a shot, or the user's own picture, held against what it should be.
 *
 * Its fields are `shot`, `image` and `compare`. With both of the first two, the image is held
 * against the shot; with one, that is held against a reference, which the caller supplies. */
#pragma once

#include "api/check/snapshot.h"

#define CHECK_KEYS "shot image compare"

/* Zeroed before it begins, and freed whatever happens. */
typedef struct {
    ShotRequest shot;
    bool has_shot, has_image;
    Fingerprint fingerprint; /* of the raw colour, or of the user's file; or of both of those */
    Fingerprint drawn;       /* of the raw colour */
    unsigned width, height;  /* of the shot, or else of that file */
    Snapshot actual, expected;
    json_t *verdict;
    Buffer difference; /* a PNG, if it fails */
} Check;

static inline bool check_takes_reference(const Check *check) {
    return check->has_shot != check->has_image;
}

/* Draws the shot and reads the image. With `color_only`, it can give only its fingerprint. */
bool check_begin(Check *check, Call *call, const Field *fields, bool color_only);

/* Sets the verdict, by the rules in `compare`, which may be NULL. The caller has put any
 * reference's files in `expected`. Unless it passes, `actual` has its files afterwards. */
bool check_judge(Check *check, json_t *compare, Error *error);

/* So that it can be judged again, against another. */
void check_forget_reference(Check *check);

/* For one that has its reference's fingerprint and size. NULL if memory ran out. */
json_t *check_verdict_by_fingerprint(const Check *check);

bool check_has_passed(const Check *check);
void check_free(Check *check);

/* Appends a field's base64, if it is there. */
void read_base64(const Field *parent, const char *key, Buffer *out);
