/* A canvas whose surfaces are GL buffers: render/list/host_canvas.c's walk, a batch at each step.
 */
#pragma once

#include "render/gl/device.h"
#include "render/gl/thread.h"

/* Called on the GL thread. The canvas holds a reference to the device. NULL if memory ran out. */
Canvas *gl_canvas_open(GlThread *thread, GlDevice *device);
