/* A posed mesh's triangles, into the list: projected, culled, lit, fogged and cut. */
#pragma once

#include "engine/scene/frame.h"
#include "engine/scene/light.h"

typedef struct {
    Matrix to_clip;
    const PosedMesh *posed;
    const Lighting *lighting; /* in the mesh's space; NULL if it is unlit */
    float brightest;          /* the most that light may multiply a colour by */
    float opacity;
    float scroll[2];
    Fog fog;
    Sides sides;
    bool mirrored;                                       /* front faces run clockwise */
    enum { CUT_ALWAYS, CUT_IF_NEAR, CUT_NEVER } cutting; /* a triangle that is not cut is dropped */
} Surfacing;

/* Whether none of the box can be in the frame. */
bool box_is_out_of_sight(const Lens *lens, const Matrix *to_clip, const Box *box);

/* Makes `draw` an indexed one of those triangles. False if there are none. */
bool frame_add_triangles(Frame *frame, const Surfacing *surfacing, Draw *draw);
