// MToon 1.0, and glTF's metallic-roughness for materials that are not toon. Nothing here is Unity's.
#ifndef MARI_LIGHTING_INCLUDED
#define MARI_LIGHTING_INCLUDED

#include "MariSurface.hlsl"

// What a light needs of one pixel.
struct MariPixel
{
    int shading;
    float3 base, shade;
    float3 normal, toEye;
    float shift, edge; // MToon: where light turns to shade, and over how wide a range
    float roughness, metallic;
};

// The caller has set `shading`, `base`, `normal` and `toEye`. `normalChange` is across this pixel.
void MariReadFinish(inout MariPixel pixel, MariSpot spot, MariPlayback playback, float4 dye, float normalChange)
{
    float4 toon = MariColumn(spot.material, MARI_TOON);
    pixel.shade = MariDye(MariValue(spot.material, MARI_SHADE_COLOR, playback).rgb * MariPictureColor(spot, MARI_SLOT_SHADE).rgb, dye);
    pixel.shift = toon.x + MariPictureData(spot, MARI_SLOT_SHADING_SHIFT).r * MariStrength(spot.material, MARI_SLOT_SHADING_SHIFT);
    pixel.edge = max(2 - 2 * toon.y, clamp(0.7 * normalChange, 1e-4, 0.25)); // MSAA cannot smooth a sharper one
    float2 finish = MariColumn(spot.material, MARI_FINISH).zw * MariPictureData(spot, MARI_SLOT_METALLIC_ROUGHNESS).gb;
    pixel.roughness = clamp(finish.x, 0.08, 1);
    pixel.metallic = saturate(finish.y);
}

float3 MariReflectance(MariPixel pixel)
{
    return lerp(float3(0.04, 0.04, 0.04), pixel.base, pixel.metallic);
}

// Lambert and GGX.
float3 MariPbrResponse(MariPixel pixel, float3 toLight)
{
    float3 halfway = MariUnit(toLight + pixel.toEye);
    float lit = saturate(dot(pixel.normal, toLight)), seen = clamp(dot(pixel.normal, pixel.toEye), 1e-3, 1);
    float mirrored = saturate(dot(pixel.normal, halfway));
    float alpha = pixel.roughness * pixel.roughness;
    float spread = mirrored * mirrored * (alpha * alpha - 1) + 1;
    float visibility = 0.5 / max(lerp(2 * lit * seen, lit + seen, alpha), 1e-4);
    float3 fresnel = lerp(MariReflectance(pixel), float3(1, 1, 1), pow(saturate(1 - dot(halfway, pixel.toEye)), 5));
    return lit * (pixel.base * (1 - pixel.metallic) + fresnel * (alpha * alpha / (spread * spread) * visibility));
}

// To be multiplied by the light's colour. Only the main light fills the dark side with the shade
// colour, or lamps would glow through the body.
float3 MariResponse(MariPixel pixel, float3 toLight, float shadow, bool isMain)
{
    float lit = shadow * saturate(0.5 + (dot(pixel.normal, toLight) + pixel.shift) / pixel.edge);
    float3 response = lerp(isMain ? pixel.shade : float3(0, 0, 0), pixel.base, lit);
    [branch] if (pixel.shading == MARI_SHADING_PBR) response = shadow * MariPbrResponse(pixel, toLight);
    return response;
}

// With no environment map, a reflection shows the ambient light from that side.
float3 MariPbrAmbient(MariPixel pixel, MariSpot spot, float3 facingLight, float3 mirroredLight)
{
    float seen = clamp(dot(pixel.normal, pixel.toEye), 1e-3, 1);
    float3 glancing = lerp(MariReflectance(pixel), float3(1, 1, 1), pow(saturate(1 - seen), 5) * (1 - pixel.roughness));
    float open = lerp(1, MariPictureData(spot, MARI_SLOT_OCCLUSION).r, MariStrength(spot.material, MARI_SLOT_OCCLUSION));
    return open * (pixel.base * (1 - pixel.metallic) * facingLight * (0.8 + 0.8 * seen) +
                   glancing * mirroredLight * (1.2 + 1.2 * seen * pixel.metallic));
}

// The matcap and the rim. `light` is all that reaches the pixel.
float3 MariRim(MariPixel pixel, MariSpot spot, MariPlayback playback, float3 light, float3 cameraUp, float normalChange)
{
    float4 mixes = MariColumn(spot.material, MARI_MIXES);
    float grazing = saturate(1 - dot(pixel.normal, pixel.toEye) + mixes.y);
    float3 rim = MariValue(spot.material, MARI_RIM_COLOR, playback).rgb * pow(max(grazing, 1e-6), mixes.x);
    float3 mask = MariPictureColor(spot, MARI_SLOT_RIM).rgb;
    [branch] if (MariHasPicture(spot.material, MARI_SLOT_MATCAP))
    {
        float3 right = MariUnit(cross(pixel.toEye, cameraUp)), up = cross(right, pixel.toEye); // left-handed
        spot.uvs = (0.5 + 0.495 * float2(dot(right, pixel.normal), -dot(up, pixel.normal))).xyxy;
        spot.dx = spot.dy = 0.25 * normalChange;
        rim += MariValue(spot.material, MARI_MATCAP_COLOR, playback).rgb * MariPictureColor(spot, MARI_SLOT_MATCAP).rgb;
    }
    return rim * mask * lerp(float3(1, 1, 1), light, mixes.z);
}

#endif
