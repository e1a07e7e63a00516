/* The peer: a draw list drawn with ordinary OpenGL, the way a game would draw it.
 *
 * Textures, samplers and a shader for each combination of stages are made ahead. So are the
 * vertices and indices, though a GPU is sent them again for each frame. Neighbouring draws with one
 * state become one call. Where GL has no equal of a GS stage it does the nearest cheap thing, so
 * its picture is only similar. */
#pragma once

#include "render/gl/context.h"
#include "render/list/drawlist.h"

typedef struct Peer Peer;

/* Only once in a process, since llvmpipe reads its number of threads once. */
bool peer_open_llvmpipe(GlContext *context, int threads, Error *error);

/* The context is current. It and the list outlive the peer. */
Peer *peer_create(const GlContext *context, const DrawList *list, Error *error);
void peer_destroy(Peer *peer);

/* Draws the frame and reads its colour back, valid until the next call; NULL on failure. */
const uint32_t *peer_draw(Peer *peer, Error *error);
