/* Posed meshes' triangles, into the list. They wait in a queue, so that threads can share them. */
#pragma once

#include "engine/kinds/scene/frame.h"
#include "engine/kinds/scene/triangle_batch.h"

/* Sends the packet, whose draw becomes an indexed one of the triangles once they are settled. */
void frame_send_triangles(Frame *frame, const MeshShading *shading, const Packet *packet);
void frame_settle_triangles(Frame *frame);

/* Makes `draw` an indexed one of them at once, with its vertices together. False if there are none.
 */
bool frame_add_triangles(Frame *frame, const MeshShading *shading, Draw *draw);
