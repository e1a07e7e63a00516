// render/list/state.h and the draw of render/gl/batch.h, word for word.

const uint TEST_ALWAYS = 0, TEST_NEVER = 1, TEST_LESS = 2, TEST_LEQUAL = 3, TEST_EQUAL = 4,
           TEST_GEQUAL = 5, TEST_GREATER = 6, TEST_NOTEQUAL = 7;
const uint WRAP_REPEAT = 0, WRAP_CLAMP = 1, WRAP_MIRROR = 2, WRAP_REGION_CLAMP = 3,
           WRAP_REGION_REPEAT = 4;
const uint FILTER_NEAREST = 0, FILTER_LINEAR = 1;
const uint MIP_NONE = 0, MIP_NEAREST = 1, MIP_LINEAR = 2;
const uint TFX_MODULATE = 0, TFX_DECAL = 1, TFX_HIGHLIGHT = 2, TFX_HIGHLIGHT2 = 3;
const uint ZTEX_DISABLE = 0, ZTEX_ADD = 1, ZTEX_REPLACE = 2;
const uint FOG_OFF = 0, FOG_VERTEX = 1, FOG_Z = 2, FOG_DISTANCE = 3;
const uint AFAIL_KEEP = 0, AFAIL_FB_ONLY = 1, AFAIL_ZB_ONLY = 2, AFAIL_RGB_ONLY = 3;
const uint DEST_ALPHA_OFF = 0, DEST_ALPHA_CLEAR = 1, DEST_ALPHA_SET = 2;
const uint BLEND_SRC = 0, BLEND_DST = 1, BLEND_ZERO = 2;
const uint BLEND_SRC_ALPHA = 0, BLEND_DST_ALPHA = 1, BLEND_FIX = 2;
const uint SKIP_NO_ROWS = 0, SKIP_EVEN_ROWS = 1, SKIP_ODD_ROWS = 2;
const uint ANTIALIAS_OFF = 0, ANTIALIAS_ALL = 1, ANTIALIAS_OPAQUE = 2;
const uint COLOR_32 = 0, COLOR_24 = 1, COLOR_16 = 2;
const uint DEPTH_Z32 = 0, DEPTH_Z24 = 1, DEPTH_Z16 = 2, DEPTH_GX16_LINEAR = 3, DEPTH_GX16_NEAR = 4,
           DEPTH_GX16_MID = 5, DEPTH_GX16_FAR = 6;
const uint PRIM_POINTS = 0, PRIM_LINES = 1, PRIM_LINE_STRIP = 2, PRIM_TRIANGLES = 3, PRIM_STRIP = 4,
           PRIM_FAN = 5, PRIM_SPRITE = 6;

struct Rect {
    int x0, y0, x1, y1;
};

struct Wrap {
    uint mode;
    int low, high;
};

struct TextureState {
    bool enabled;
    uint surface;
    Wrap wrap[2];
    uint mag_filter, min_filter;
    uint mip;
    int max_level;
    int lod_k, lod_l;
    bool lod_fixed;
    uint function;
    bool use_alpha;
    bool saturates;
};

struct ZTextureState {
    uint op;
    uint surface;
    Wrap wrap[2];
    uint bias;
    uint mask;
};

struct FogState {
    uint mode;
    uint color;
    float scale, offset, z_offset;
    float low, high;
};

struct AlphaTestState {
    uint test;
    int reference;
    uint fail;
};

struct DepthState {
    uint test;
    bool write;
};

struct BlendState {
    bool enabled;
    uint a, b, c, d;
    int fix;
    bool per_pixel;
};

struct OutputState {
    bool dither;
    int dither_matrix[16];
    bool wrap;
    bool set_alpha_bit;
    uint keep_bits;
};

struct DrawState {
    Rect scissor;
    uint skip_rows;
    uint antialias;
    bool gouraud;
    bool stq;
    bool overlay;
    TextureState texture;
    ZTextureState z_texture;
    FogState fog;
    AlphaTestState alpha_test;
    uint dest_alpha;
    DepthState depth;
    BlendState blend;
    OutputState output_stage;
};

// Where a texture lies in the heap or in scratch: render/list/drawlist.h's TexelRows, from there.
struct Placement {
    int width, height;
    int origins[IMAGE_MAX_LEVELS];
    int pitch, least_pitch;
    bool is_indexed;
    uint colors;
};

const int COLOR_TEXTURE = 0, Z_TEXTURE = 1;

struct Draw {
    DrawState state;
    Placement textures[2];
    float st_scale[2];
    uint prim;
    bool indexed;
    uint first;
    uint id;
    uint skipped;
    uint start;
};

layout(std430, binding = BINDING_DRAWS) restrict readonly buffer Draws {
    Draw draws[];
};

struct Target {
    uint psm, base, width, bits, stored_bits, shift; // all 0 unless it is in local memory
    int origin, pitch;
};

// render/gl/batch.h's GlBatchHeader.
layout(std140, binding = 0) uniform Batch {
    Target color, depth, tags;
    ivec4 area;
    uint draw_count, primitive_count;
    uint color_format, depth_format;
    bool has_depth, has_tags;
    bool clear;
    uint clear_color, clear_depth;
} this_batch;

ivec4 channels_of(uint color) {
    return ivec4(uvec4(color) >> uvec4(0, 8, 16, 24) & 255u);
}

uint rgba(ivec4 channels) {
    return uint(channels.r | channels.g << 8 | channels.b << 16 | channels.a << 24);
}
