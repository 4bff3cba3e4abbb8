// The avatar's materials and their pictures, with nothing of Unity's in it. Layers are uploaded top
// row first, so the bake's UVs need no flip.
#ifndef MARI_SURFACE_INCLUDED
#define MARI_SURFACE_INCLUDED

#include "MariDecode.hlsl"

MARI_EXACT_ARRAY(_MariMaterials); // a row each, written by Core/Surface.cs
Texture2DArray<float4> _MariLayers;
SamplerState sampler_MariLayers;

// The columns. Expressions can drive the first seven.
#define MARI_BASE_COLOR 0
#define MARI_EMISSION 1
#define MARI_SHADE_COLOR 2
#define MARI_MATCAP_COLOR 3
#define MARI_RIM_COLOR 4
#define MARI_OUTLINE_COLOR 5
#define MARI_UV_TRANSFORM 6
#define MARI_KIND 7      // the shading, 1 if blended, 1 if double-sided, the alpha cutoff
#define MARI_TILE 8      // the scale and offset that undo the UDIM tile
#define MARI_TOON 9      // shift, toony, equalisation
#define MARI_MIXES 10    // the rim's power, lift and lighting mix; the outline's lighting mix
#define MARI_FINISH 11   // the outline in metres and in screens; roughness; metallic
#define MARI_UV_SPEED 12 // scroll and rotation
#define MARI_DRIVEN 13   // two columns

// Four columns each: the rectangle; the layer, wraps and filter; the transform; its rotation's
// cosine and sine, the UV set and the strength.
#define MARI_SLOT_BASE 15
#define MARI_SLOT_SHADE 19
#define MARI_SLOT_NORMAL 23
#define MARI_SLOT_EMISSION 27
#define MARI_SLOT_SHADING_SHIFT 31
#define MARI_SLOT_RIM 35
#define MARI_SLOT_MATCAP 39
#define MARI_SLOT_OUTLINE_WIDTH 43
#define MARI_SLOT_UV_MASK 47
#define MARI_SLOT_METALLIC_ROUGHNESS 51
#define MARI_SLOT_OCCLUSION 55

#define MARI_SHADING_PBR 0
#define MARI_SHADING_UNLIT 1
#define MARI_SHADING_MTOON 2

// A place on a material: both UV sets, with their screen derivatives.
struct MariSpot
{
    int material;
    float4 uvs, dx, dy;
    float4 uvChange; // what expressions add to every picture's transform
};

float4 MariColumn(int material, int column)
{
    return _MariMaterials.Load(int4(column, material, 0, 0));
}

float4 MariValueChange(int material, int column, MariPlayback playback)
{
    int driven = (int)MariColumn(material, MARI_DRIVEN + (column >> 2))[column & 3];
    float4 change = 0;
    [branch] if (driven >= 0) change = MariReadHead(playback, (int)_MariRecord.x + driven);
    return change;
}

float4 MariValue(int material, int column, MariPlayback playback)
{
    return MariColumn(material, column) + MariValueChange(material, column, playback);
}

float2 MariTurnUv(float2 uv, float2 turn)
{
    return float2(dot(uv, turn), uv.y * turn.x - uv.x * turn.y);
}

// In ETC2 each layer is followed by one that holds its alpha.
float4 MariTap(float2 place, float layer, float level)
{
    bool apart = _MariHeights.w > 1.5;
    float4 color = _MariLayers.SampleLevel(sampler_MariLayers, float3(place, apart ? 2 * layer : layer), level);
    [branch] if (apart) color.a = _MariLayers.SampleLevel(sampler_MariLayers, float3(place, 2 * layer + 1), level).g;
    return color;
}

// Pictures share layers, so wrapping is done here and no tap comes near a neighbour.
float4 MariSamplePicture(float4 rectangle, float4 sampling, float2 uv, float level)
{
    float2 size = rectangle.zw;
    float2 repeats = step(sampling.yz, 0.5), mirrors = step(1.5, sampling.yz);
    uv = lerp(uv, 1 - abs(1 - 2 * frac(0.5 * uv)), mirrors);
    float2 texel = (uv - repeats * floor(uv)) * size;
    if (sampling.w > 0.5 && level <= 0) texel = floor(texel) + 0.5;

    // Past the level at which a picture is one block of 4 x 4, it shares blocks with others.
    level = min(level, log2(min(size.x, size.y) / (_MariHeights.w > 0.5 ? 4 : 1)));
    float margin = 0.5 * exp2(ceil(level));
    float2 inside = clamp(texel, margin, size - margin);
    float2 beyond = repeats * abs(texel - inside) / (2 * margin); // the far side's share
    int taps = beyond.x + beyond.y > 0 ? 4 : 1;
    float4 color = 0;
    [loop] for (int i = 0; i < taps; i++)
    {
        float2 opposite = float2(i & 1, i >> 1);
        float2 share = lerp(1 - beyond, beyond, opposite);
        float2 place = (rectangle.xy + lerp(inside, size - inside, opposite)) / _MariHeights.z;
        color += share.x * share.y * MariTap(place, sampling.x, level);
    }
    return color;
}

bool MariHasPicture(int material, int slot)
{
    return MariColumn(material, slot).z > 0;
}

float MariStrength(int material, int slot)
{
    return MariColumn(material, slot + 3).w;
}

// White where the material has no such picture.
float4 MariPictureColor(MariSpot spot, int slot)
{
    float4 color = 1;
    float4 rectangle = MariColumn(spot.material, slot);
    [branch] if (rectangle.z > 0)
    {
        float4 transform = MariColumn(spot.material, slot + 2) + spot.uvChange;
        if (slot == MARI_SLOT_MATCAP) transform = float4(1, 1, 0, 0);
        float4 rest = MariColumn(spot.material, slot + 3);
        bool second = rest.z > 0.5;
        float2 uv = MariTurnUv((second ? spot.uvs.zw : spot.uvs.xy) * transform.xy, rest.xy) + transform.zw;
        float2 dx = MariTurnUv((second ? spot.dx.zw : spot.dx.xy) * transform.xy, rest.xy) * rectangle.zw;
        float2 dy = MariTurnUv((second ? spot.dy.zw : spot.dy.xy) * transform.xy, rest.xy) * rectangle.zw;
        float level = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1));
        color = MariSamplePicture(rectangle, MariColumn(spot.material, slot + 1), uv, level);
    }
    return color;
}

// For normal maps and masks: the bytes that the sampler took for sRGB.
float3 MariPictureData(MariSpot spot, int slot)
{
    float3 color = MariPictureColor(spot, slot).rgb;
    return lerp(12.92 * color, 1.055 * pow(abs(color), 1 / 2.4) - 0.055, step(0.0031308, color));
}

// The avatar's own UVs, from those of the mesh.
float4 MariUntile(int material, float4 uvs)
{
    float4 tile = MariColumn(material, MARI_TILE);
    return float4(uvs.xy * tile.xy + tile.zw, uvs.zw);
}

void MariAnimateUvs(inout MariSpot spot, float seconds)
{
    float3 motion = MariColumn(spot.material, MARI_UV_SPEED).xyz * seconds;
    [branch] if (dot(motion, motion) > 0)
    {
        motion *= MariPictureData(spot, MARI_SLOT_UV_MASK).b;
        float2 turn = float2(cos(motion.z), sin(motion.z));
        spot.uvs = float4(MariTurnUv(spot.uvs.xy - 0.5, turn), MariTurnUv(spot.uvs.zw - 0.5, turn)) + 0.5 + motion.xyxy;
    }
}

// Tangents come from screen derivatives. Their orientation undoes the handedness of the world and
// whichever way the screen's Y runs. On a back face they are reversed with the normal.
float3 MariBendNormal(float3 normal, float3 frontNormal, MariSpot spot, float3 worldDx, float3 worldDy)
{
    [branch] if (MariHasPicture(spot.material, MARI_SLOT_NORMAL))
    {
        float3 acrossY = cross(worldDy, normal), acrossX = cross(normal, worldDx);
        float3 tangent = acrossY * spot.dx.x + acrossX * spot.dy.x;
        float3 bitangent = acrossY * spot.dx.y + acrossX * spot.dy.y;
        float orientation = dot(cross(worldDx, worldDy), frontNormal) < 0 ? -1 : 1;
        float size = max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36);
        float strength = orientation * MariStrength(spot.material, MARI_SLOT_NORMAL) * rsqrt(size);
        float3 bend = 2 * MariPictureData(spot, MARI_SLOT_NORMAL) - 1;
        normal = MariUnit((tangent * bend.x - bitangent * bend.y) * strength + normal * bend.z);
    }
    return normal;
}

#endif
