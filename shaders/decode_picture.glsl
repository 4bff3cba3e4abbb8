// Reading one picture from the layers that it shares with others.
// Define MARI_BLOCKS when they are in a block format, and MARI_ALPHA_APART too when that is ETC2.

// SRGB8_ALPHA8 with mipmaps, LINEAR_MIPMAP_LINEAR and REPEAT.
uniform mediump sampler2DArray mari_layers;

struct mari_picture {
    vec4 rectangle; // x, y, width and height, in texels
    vec4 sampling;  // the layer; the wrap of u and of v (0 repeat, 1 clamp, 2 mirror); 1 for nearest
};

// The mipmap level for the screen derivatives of `uv`, which a vertex shader does not have.
float mari_picture_level(mari_picture picture, vec2 uv_dx, vec2 uv_dy)
{
    vec2 dx = uv_dx * picture.rectangle.zw, dy = uv_dy * picture.rectangle.zw;
    return 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1.0));
}

vec4 mari_picture_tap(mari_picture picture, vec2 texel, float level)
{
    vec2 uv = (picture.rectangle.xy + texel) / float(textureSize(mari_layers, 0).x);
#ifdef MARI_ALPHA_APART
    float layer = 2.0 * picture.sampling.x;
    return vec4(textureLod(mari_layers, vec3(uv, layer), level).rgb,
                textureLod(mari_layers, vec3(uv, layer + 1.0), level).g);
#else
    return textureLod(mari_layers, vec3(uv, picture.sampling.x), level);
#endif
}

// A linear colour with straight alpha.
vec4 mari_picture_color(mari_picture picture, vec2 uv, float level)
{
    vec2 size = picture.rectangle.zw, wrap = picture.sampling.yz;
    bvec2 repeats = lessThan(wrap, vec2(0.5));
    uv = mix(uv, 1.0 - abs(1.0 - mod(uv, 2.0)), greaterThan(wrap, vec2(1.5)));
    vec2 texel = mix(uv, fract(uv), repeats) * size;
    if (picture.sampling.w > 0.5 && level <= 0.0) texel = floor(texel) + 0.5;

    // The filter must not reach a neighbour, so taps stay half a texel of the coarser level
    // inside. Where a picture repeats, what they miss is read from its far side.
#ifdef MARI_BLOCKS
    level = min(level, log2(min(size.x, size.y) / 4.0)); // beyond it, pictures share blocks
#else
    level = min(level, log2(min(size.x, size.y)));
#endif
    float margin = 0.5 * exp2(ceil(level));
    vec2 inside = clamp(texel, vec2(margin), size - margin);
    vec2 beyond = vec2(repeats) * abs(texel - inside) / (2.0 * margin);
    vec4 color = vec4(0.0);
    int taps = beyond.x + beyond.y > 0.0 ? 4 : 1;
    for (int i = 0; i < taps; i++) {
        bvec2 far = bvec2(i & 1, i & 2);
        vec2 share = mix(1.0 - beyond, beyond, far);
        color += share.x * share.y *
                 mari_picture_tap(picture, mix(inside, size - inside, far), level);
    }
    return color;
}

// For normal maps and masks, whose bytes are not sRGB: undoes what the sampler did to them.
vec4 mari_picture_data(mari_picture picture, vec2 uv, float level)
{
    vec4 color = mari_picture_color(picture, uv, level);
    vec3 curved = 1.055 * pow(color.rgb, vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(curved, color.rgb * 12.92, lessThan(color.rgb, vec3(0.0031308))), color.a);
}
