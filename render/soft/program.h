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

/* How a draw's sprites get their colours, if not as any fragments do. */
typedef enum {
    SPRITES_BY_FRAGMENT,
    SPRITES_BY_LINE, /* a texel's column depends on x alone, and its row on y */
    SPRITES_SOLID,   /* one word is stored, whatever was there */
} SpriteWay;

typedef struct {
    /* The draw's, less the stages that are a foregone conclusion. */
    DrawState state;
    SpriteWay sprites;
    HostTexture texture, z_texture;
    uint8_t channels[4][16];     /* of the colours of 4-bit indices */
    float size_in_sixteenths[2]; /* what S and T are multiplied by */
    Order order;
    EarlyDepth early_depth;
    const Tally *tally; /* NULL if its fragments are not counted */
    bool is_textured, has_vertex_fog;
    bool shades_with_z; /* a stage after interpolation reads the fragment's Z */
    bool overwrites;    /* a covered pixel is written, with no regard to its colour or Z */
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
