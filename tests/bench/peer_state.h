/* A draw's state as GL's. */
#pragma once

#include "render/gl/context.h"
#include "render/list/drawlist.h"

enum { PEER_STAGE_COUNT = 8 };

/* By combination of stages; compiled when first needed. */
typedef struct {
    GLuint programs[1 << PEER_STAGE_COUNT];
} PeerPrograms;

typedef struct {
    const DrawState *state;
    GLuint program, texture, sampler;
} PeerState;

/* `textures` is by surface. The caller deletes the sampler. */
bool peer_state_prepare(PeerState *out, const DrawState *state, const GLuint *textures,
                        PeerPrograms *programs, Error *error);

/* Makes only the calls for what differs from `last`, which may be NULL. */
void peer_state_apply(const PeerState *next, const PeerState *last);
