// The stages of every pass, and the only shader code that calls URP. A pass defines MARI_PASS_SHADOW,
// MARI_PASS_DEPTH or MARI_PASS_NORMALS, or none for colour; a shader with the geometry stage defines
// MARI_TRIANGLES.
#ifndef MARI_PASSES_INCLUDED
#define MARI_PASSES_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#include "MariDissolve.hlsl"
#include "MariLighting.hlsl"

float4 _MariDissolveColor;

UNITY_INSTANCING_BUFFER_START(MariInstances)
    UNITY_DEFINE_INSTANCED_PROP(float4, _MariNow)
    UNITY_DEFINE_INSTANCED_PROP(float4, _MariBefore)
    UNITY_DEFINE_INSTANCED_PROP(float4, _MariTint) // linear, with the dissolve's progress in w
UNITY_INSTANCING_BUFFER_END(MariInstances)

struct MariVaryings
{
    float4 clipPosition : SV_POSITION;
    float3 world : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 uvs : TEXCOORD2;
    float4 color : TEXCOORD3;
    float4 extras : TEXCOORD4; // the material, the level in object space, the glow, the fog
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

// A decoded vertex, in object space.
struct MariCorner
{
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 uvs : TEXCOORD2;
    float4 color : TEXCOORD3;
    float4 ids : TEXCOORD4; // the vertex, its material, and its outline in metres and in screens
#ifdef MARI_GEOMETRY
    // The ends of the span, which the root has not moved, and in a w how far between them.
    float4 firstPosition : TEXCOORD5;
    float3 lastPosition : TEXCOORD6;
    float3 firstNormal : TEXCOORD7;
    float3 lastNormal : TEXCOORD8;
#endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

MariPlayback MariInstancePlayback()
{
    return MariPlaybackOf(UNITY_ACCESS_INSTANCED_PROP(MariInstances, _MariNow),
                          UNITY_ACCESS_INSTANCED_PROP(MariInstances, _MariBefore));
}

// ---- Vertices ----

MariCorner MariReadCorner(MariAttributes input)
{
    UNITY_SETUP_INSTANCE_ID(input);
    MariCorner corner = (MariCorner)0;
    UNITY_TRANSFER_INSTANCE_ID(input, corner);
    MariPlayback playback = MariInstancePlayback();
    MariDecode(corner.position, corner.normal, input, playback);
    corner.uvs = MariUntile((int)input.ids.y, input.uvs);
    corner.color = input.color;
    corner.ids.xy = input.ids.xy;
#ifdef MARI_OUTLINE
    MariSpot spot = (MariSpot)0;
    spot.material = (int)input.ids.y;
    spot.uvs = corner.uvs;
    MariAnimateUvs(spot, _Time.y);
    corner.ids.zw = MariColumn(spot.material, MARI_FINISH).xy * MariPictureData(spot, MARI_SLOT_OUTLINE_WIDTH).g;
#endif
#ifdef MARI_GEOMETRY
    corner.firstPosition = float4(input.position, MariSpanProgress(input, playback));
    corner.lastPosition = input.frame4;
    corner.firstNormal = input.normal;
    corner.lastNormal = input.lastNormal;
#endif
    return corner;
}

// `screens` is a share of the picture's height.
float3 MariWidenOnScreen(float3 world, float3 normal, float screens)
{
    float depth = TransformWorldToHClip(world).w;
    float3 backwards = UNITY_MATRIX_V[2].xyz;
    world += (normal - backwards * dot(normal, backwards)) * (2 * screens * depth / abs(UNITY_MATRIX_P[1][1]));
    return world - GetWorldSpaceNormalizeViewDir(world) * (1e-5 * depth); // with no width, the surface wins
}

#ifdef MARI_PASS_SHADOW
float3 _LightDirection, _LightPosition; // URP sets them for each light

float4 MariToClip(float3 world, float3 normal)
{
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 toLight = normalize(_LightPosition - world);
#else
    float3 toLight = _LightDirection;
#endif
    float4 position = TransformWorldToHClip(ApplyShadowBias(world, normal, toLight));
    // What is nearer than the light's near plane still casts a shadow.
#if UNITY_REVERSED_Z
    position.z = min(position.z, position.w * UNITY_NEAR_CLIP_VALUE);
#else
    position.z = max(position.z, position.w * UNITY_NEAR_CLIP_VALUE);
#endif
    return position;
}
#else
float4 MariToClip(float3 world, float3 normal)
{
    return TransformWorldToHClip(world);
}
#endif

MariVaryings MariProject(MariCorner corner, float glow)
{
    MariVaryings output = (MariVaryings)0;
    UNITY_TRANSFER_INSTANCE_ID(corner, output);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    output.world = TransformObjectToWorld(corner.position + corner.normal * corner.ids.z);
    output.normal = TransformObjectToWorldNormal(corner.normal);
#ifdef MARI_OUTLINE
    output.world = MariWidenOnScreen(output.world, output.normal, corner.ids.w);
#endif
    output.clipPosition = MariToClip(output.world, output.normal);
    output.uvs = corner.uvs;
    output.color = corner.color;
    output.extras = float4(corner.ids.y, corner.position.y, glow, ComputeFogFactor(output.clipPosition.z));
    return output;
}

#ifdef MARI_TRIANGLES

MariCorner MariVertex(MariAttributes input)
{
    return MariReadCorner(input);
}

#ifdef MARI_GEOMETRY
// The axes of the live triangle include the root's turn, and so do the normals that they carry.
void MariSmoothNormals(inout MariCorner corners[3])
{
    float3x3 now = MariTriangleAxes(corners[0].position, corners[1].position, corners[2].position);
    float3x3 first = MariTriangleAxes(corners[0].firstPosition.xyz, corners[1].firstPosition.xyz, corners[2].firstPosition.xyz);
    float3x3 last = MariTriangleAxes(corners[0].lastPosition, corners[1].lastPosition, corners[2].lastPosition);
    float4 root = MariRoot(MariInstancePlayback());
    [unroll] for (int i = 0; i < 3; i++)
    {
        corners[i].normal = MariUnit(lerp(MariCarryNormal(corners[i].firstNormal, first, now, root),
                                          MariCarryNormal(corners[i].lastNormal, last, now, root),
                                          corners[i].firstPosition.w));
    }
}
#endif

[maxvertexcount(3)]
void MariGeometry(triangle MariCorner input[3], inout TriangleStream<MariVaryings> stream)
{
    UNITY_SETUP_INSTANCE_ID(input[0]);
    MariCorner corners[3] = { input[0], input[1], input[2] };
#ifdef MARI_GEOMETRY
    MariSmoothNormals(corners);
#endif
    // In the bake's winding, so that each triangle flies as in Marionette's own renderer.
    MariFlight flight = MariFlightOf(input[0].position, input[2].position, input[1].position,
                                     float3(input[0].ids.x, input[2].ids.x, input[1].ids.x),
                                     UNITY_ACCESS_INSTANCED_PROP(MariInstances, _MariTint).w);
#ifdef MARI_OUTLINE
    if (flight.age > 0) return; // the back of a loose triangle would be solid ink
#else
    if (flight.age >= 1) return;
#endif
    [unroll] for (int i = 0; i < 3; i++)
    {
        MariCorner corner = corners[i];
        if (flight.age > 0) MariFly(corner.position, corner.normal, flight);
        stream.Append(MariProject(corner, flight.glow));
    }
}

#else

MariVaryings MariVertex(MariAttributes input)
{
    return MariProject(MariReadCorner(input), 0);
}

#endif

// ---- Pixels ----

// Adds to the pixel's colour, and to the sum of the light that reaches it.
void MariAddLight(inout float3 color, inout float3 sum, MariPixel pixel, Light light, bool isMain)
{
    // The main light has no falloff, and Forward+ leaves that member unset for it in some versions.
    float3 strength = light.color * (isMain ? 1.0 : light.distanceAttenuation);
    color += strength * MariResponse(pixel, light.direction, light.shadowAttenuation, isMain);
    sum += strength;
}

// Before URP 14.0.11, only GetShadowCoord knows of shadows that were drawn in screen space.
float4 MariShadowCoord(MariVaryings input)
{
    VertexPositionInputs place = (VertexPositionInputs)0;
    place.positionWS = input.world;
    place.positionCS = TransformWorldToHClip(input.world);
    place.positionNDC = float4(GetNormalizedScreenSpaceUV(input.clipPosition), 0, 1);
    return GetShadowCoord(place);
}

void MariAddLights(inout float3 color, inout float3 sum, MariPixel pixel, MariVaryings input)
{
    half4 noMask = half4(1, 1, 1, 1);
    MariAddLight(color, sum, pixel, GetMainLight(MariShadowCoord(input), input.world, noMask), true);
    // Lamps that URP would add for each vertex are added here too, since a toon edge falls between vertices.
#if defined(_ADDITIONAL_LIGHTS) || defined(_ADDITIONAL_LIGHTS_VERTEX)
    InputData inputData = (InputData)0; // LIGHT_LOOP_BEGIN reads it by this name
    inputData.positionWS = input.world;
    inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.clipPosition);
#if USE_FORWARD_PLUS || USE_CLUSTER_LIGHT_LOOP
    [loop] for (uint i = 0; i < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); i++)
        MariAddLight(color, sum, pixel, GetAdditionalLight(i, input.world, noMask), false);
#endif
    uint lightCount = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(lightCount)
        MariAddLight(color, sum, pixel, GetAdditionalLight(lightIndex, input.world, noMask), false);
    LIGHT_LOOP_END
#endif
}

float3 MariShade(MariPixel pixel, MariSpot spot, MariVaryings input, MariPlayback playback, float normalChange)
{
    float3 color = MariValue(spot.material, MARI_EMISSION, playback).rgb * MariPictureColor(spot, MARI_SLOT_EMISSION).rgb;
    float3 direct = 0, ambient = SampleSH(pixel.normal);
    MariAddLights(color, direct, pixel, input);
    [branch] if (pixel.shading == MARI_SHADING_PBR)
    {
        color += MariPbrAmbient(pixel, spot, ambient, SampleSH(reflect(-pixel.toEye, pixel.normal)));
    }
    else
    {
        float3 even = 0.5 * (SampleSH(half3(0, 1, 0)) + SampleSH(half3(0, -1, 0)));
        ambient = lerp(ambient, even, MariColumn(spot.material, MARI_TOON).z);
        color += pixel.base * ambient + MariRim(pixel, spot, playback, direct + ambient, UNITY_MATRIX_V[1].xyz, normalChange);
    }
    return color;
}

// The least alpha that this pass draws.
float MariCutoff(float4 kind)
{
#if defined(MARI_OUTLINE)
    return kind.y > 0 ? 0.95 : kind.w; // behind a translucent surface it would show as a dark lining
#elif defined(MARI_PASS_SHADOW)
    return kind.y > 0 ? 0.5 : kind.w;
#else
    return kind.w;
#endif
}

float4 MariFragment(MariVaryings input, bool front : SV_IsFrontFace) : SV_Target
{
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    MariPlayback playback = MariInstancePlayback();
    float4 tint = UNITY_ACCESS_INSTANCED_PROP(MariInstances, _MariTint);

    // Derivatives must be taken before any pixel is discarded.
    MariSpot spot = (MariSpot)0;
    spot.material = (int)(input.extras.x + 0.5);
    spot.uvs = input.uvs;
    spot.dx = ddx(input.uvs);
    spot.dy = ddy(input.uvs);
    float3 worldDx = ddx(input.world), worldDy = ddy(input.world);
    float normalChange = length(fwidth(input.normal));

    float4 kind = MariColumn(spot.material, MARI_KIND);
    MariPixel pixel = (MariPixel)0;
    pixel.shading = (int)kind.x;
    pixel.normal = MariUnit(input.normal);
#if !defined(MARI_OUTLINE) && !defined(MARI_PASS_SHADOW)
    if (!front && kind.z == 0 && tint.w <= 0) discard; // once it dissolves, it has an inside
    if (!front) pixel.normal = -pixel.normal;
#endif
    float glow = input.extras.z;
#ifndef MARI_TRIANGLES
    [branch] if (tint.w > 0) glow = MariBurn(input.uvs.xy, input.extras.y, tint.w);
    if (glow >= 1) discard;
#endif

    MariAnimateUvs(spot, _Time.y);
    spot.uvChange = MariValueChange(spot.material, MARI_UV_TRANSFORM, playback);
    float4 base = MariValue(spot.material, MARI_BASE_COLOR, playback) * MariPictureColor(spot, MARI_SLOT_BASE);
    if (pixel.shading != MARI_SHADING_MTOON) base *= input.color;
    if (base.a < MariCutoff(kind)) discard;

#if defined(MARI_PASS_SHADOW) || defined(MARI_PASS_DEPTH)
    return input.clipPosition.zzzz;
#elif defined(MARI_PASS_NORMALS) && defined(_GBUFFER_NORMALS_OCT)
    return float4(PackFloat2To888(saturate(0.5 + 0.5 * PackNormalOctQuadEncode(pixel.normal))), 0);
#elif defined(MARI_PASS_NORMALS)
    return float4(pixel.normal, 0);
#else
    float4 dye = MariMaterialColor(playback, spot.material) * float4(tint.rgb, 1);
    float3 color = pixel.base = MariDye(base.rgb, dye);
    [branch] if (pixel.shading != MARI_SHADING_UNLIT)
    {
        pixel.toEye = GetWorldSpaceNormalizeViewDir(input.world);
        pixel.normal = MariBendNormal(pixel.normal, input.normal, spot, worldDx, worldDy);
        MariReadFinish(pixel, spot, playback, dye, normalChange);
        color = MariShade(pixel, spot, input, playback, normalChange);
    }
    float alpha = kind.y > 0 ? base.a : 1;
#ifdef MARI_OUTLINE
    color = MariValue(spot.material, MARI_OUTLINE_COLOR, playback).rgb *
            lerp(float3(1, 1, 1), color, MariColumn(spot.material, MARI_MIXES).w);
    alpha = 1;
#endif
    return float4(MixFog(lerp(color, _MariDissolveColor.rgb, glow), input.extras.w), alpha);
#endif
}

#endif
