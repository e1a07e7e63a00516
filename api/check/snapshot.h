/* A shot as it is kept for a reference: a colour PNG, and a buffer file for naming causes.
 *
 * The buffer file is an RGBA PNG of twice the height, whose words are the depth plane and then the
 * tag plane. Its comment is JSON: `version`, whether it `follows` copies, the shot's identity, its
 * visible `objects`, its `outline` (edits.h), and the fingerprints of the raw colour
 * (`fingerprint`), of the colour PNG that it goes with (`png`) and of that PNG's `pixels`. Its
 * attachment, if it has one, is a grey PNG of the alpha. */
#pragma once

#include "api/routes/shot_request.h"
#include "render/image/compare/causes.h"

/* Zeroed, it is empty. */
typedef struct {
    Image *color; /* with alpha 255 for opaque */
    Buffer png, buffers;
    /* These are left empty for a picture that refshot did not draw. */
    json_t *about;
    Image *depth, *tags;
    Image *alpha; /* as the GS holds it, in each word's low byte */
    Evidence evidence;
} Snapshot;

/* From the frame that the request has drawn, with every plane. */
bool snapshot_take(Snapshot *snapshot, ShotRequest *shot, const char *fingerprint);

/* Fills `png` and `buffers`, if they are empty. */
bool snapshot_encode(Snapshot *snapshot, Error *error);

/* From `png` and `buffers`. A buffer file of another picture is ignored. */
bool snapshot_decode(Snapshot *snapshot, Error *error);

void snapshot_free(Snapshot *snapshot);

/* The depth or the tag plane of a buffer file that snapshot_encode wrote. NULL on failure. */
Image *buffer_file_plane(Bytes file, Plane plane, Error *error);

/* Moves the colour's alpha to `alpha`. False if memory ran out. */
bool snapshot_split_alpha(Snapshot *snapshot);
