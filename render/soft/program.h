/* What the kernels need to know about a draw's state, worked out once for each pass. */
#pragma once

#include "render/list/host_canvas.h"

/* When a fragment meets the depth buffer. */
typedef enum {
    /* Z is tested and written at once, and the colour replaces whatever is there. So shading can
     * wait until it is known which fragments stay visible. */
    ORDER_DEFERRED,
    /* Z is tested and written at once, as nothing that shading finds can change either. */
    ORDER_EARLY,
    /* Z is tested and written after shading. */
    ORDER_LATE,
} Order;

/* What fragments do at the depth buffer before they are shaded. */
typedef struct {
    DepthFormat format;
    Test test;
    bool write;
} EarlyDepth;

typedef struct {
    const DrawState *state;
    const Image *texture, *z_texture; /* NULL where there is none */
    float size_in_sixteenths[2];      /* what S and T are multiplied by */
    Order order;
    /* The state's own, unless the alpha test is a foregone conclusion and has been folded in. */
    Test alpha_test;
    DepthState depth;
    EarlyDepth early_depth;
    bool is_textured, has_vertex_fog;
    bool shades_with_z; /* a stage after interpolation reads the fragment's Z */
    bool plain_output;  /* the blended, clamped colour is stored whole */
} Program;

typedef struct {
    ARRAY(Program) distinct;
    ARRAY(const Program *) by_draw; /* neighbours with equal states share a program */
    bool use_depth, write_depth;
} Programs;

/* False if memory ran out. */
bool programs_compile(Programs *programs, const HostPass *pass);
void programs_free(Programs *programs);
