// The table of materials, a row each. src/render/material_table.c writes it, and gives the
// COLUMN_, SLOT_, SHADING_, ALPHA_ and VALUE_ numbers as #define lines.
#include "decode_picture.glsl"

uniform sampler2D materials;

vec4 material_column(int material, int column)
{
    return texelFetch(materials, ivec2(column, material), 0);
}

// One picture of a material, which may serve several of its slots.
struct Lookup {
    mari_picture picture;
    vec4 transform; // the scale and offset of its UVs
    vec2 turn;      // the cosine and sine of their rotation
    bool second_uvs;
    int slots; // a bit each
};

Lookup material_lookup(int material, int column)
{
    vec4 rest = material_column(material, column + 3);
    return Lookup(
        mari_picture(material_column(material, column), material_column(material, column + 1)),
        material_column(material, column + 2), rest.xy, rest.z > 0.5, int(rest.w));
}

vec2 lookup_direction(Lookup lookup, vec4 uvs)
{
    return turn_uv((lookup.second_uvs ? uvs.zw : uvs.xy) * lookup.transform.xy, lookup.turn);
}

vec2 lookup_uv(Lookup lookup, vec4 uvs)
{
    return lookup_direction(lookup, uvs) + lookup.transform.zw;
}

// Takes the first set out of its UDIM tile.
vec4 material_uvs(int material, vec4 tiled)
{
    vec4 tile = material_column(material, COLUMN_TILE);
    return vec4(tiled.xy * tile.xy + tile.zw, tiled.zw);
}
