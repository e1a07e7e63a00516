// The peer's two shaders. peer_state.c defines VERTEX and a 0 or 1 for each stage, so that a draw
// pays only for what it uses. In its textures and targets an alpha of 1.0 is the GS's 128.

#if VERTEX
#define VARYING out
#else
#define VARYING in
#endif

// The GS would be `noperspective`, but Mesa 22.3 spoils such values where it clips at a corner.
#if GOURAUD
VARYING vec4 color;
#else
flat VARYING vec4 color;
#endif
#if TEXTURED || Z_TEXTURED
VARYING vec2 uv;
#endif
#if FOGGED
VARYING float fog;
#endif

#if VERTEX

layout(location = 0) in vec4 vertex_position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in float vertex_fog;

void main() {
    gl_Position = vertex_position;
    const float doubled = 255.0 / 128.0;
    color = vertex_color * vec4(vec3(TEXTURED == 1 ? doubled : 1.0), doubled);
#if TEXTURED || Z_TEXTURED
    uv = vertex_uv;
#endif
#if FOGGED
    fog = vertex_fog;
#endif
}

#else

layout(binding = 0) uniform sampler2D image;
layout(location = 0) uniform vec4 fog_color_and_least_alpha;
out vec4 result;

void main() {
    result = color;
#if Z_TEXTURED && Z_IS_COUNT
    gl_FragDepth = round(255.0 * texture(image, uv).r) / 4294967296.0;
#elif Z_TEXTURED
    gl_FragDepth = texture(image, uv).r;
#elif TEXTURED
    vec4 texel = texture(image, uv);
    result.rgb = DECAL == 1 ? texel.rgb : texel.rgb * color.rgb;
#if TEXTURE_ALPHA
    result.a = DECAL == 1 ? texel.a : texel.a * color.a;
#endif
#endif
#if CUT_OUT
    if (result.a < fog_color_and_least_alpha.a)
        discard;
#endif
#if FOGGED
    result.rgb = mix(fog_color_and_least_alpha.rgb, min(result.rgb, 1.0), fog);
#endif
}

#endif
