// Our own stand-in for the names of Unity and URP that MariPasses.hlsl uses, so that its passes can
// run without the engine: one instance at the origin, one light and a sky. stage_tool.c sets it up.

float4 _Time;
float4 _View0, _View1, _View2; // Unity's view space is right-handed, like OpenGL's
float4 _Projection0, _Projection1, _Projection2, _Projection3;
float4 _Eye, _SunDirection, _SunColor, _Sky, _Ground;

#define UNITY_MATRIX_V float4x4(_View0, _View1, _View2, float4(0, 0, 0, 1))
#define UNITY_MATRIX_P float4x4(_Projection0, _Projection1, _Projection2, _Projection3)
#define UNITY_REVERSED_Z 0
#define UNITY_NEAR_CLIP_VALUE -1.0

#define TEXTURE2D_FLOAT(name) Texture2D<float4> name
#define TEXTURE2D_ARRAY_FLOAT(name) Texture2DArray<float4> name

#define UNITY_INSTANCING_BUFFER_START(buffer)
#define UNITY_INSTANCING_BUFFER_END(buffer)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)

float3 TransformObjectToWorld(float3 position) { return position; }
float3 TransformObjectToWorldNormal(float3 normal) { return normal; }
float4 TransformWorldToHClip(float3 world) { return mul(UNITY_MATRIX_P, mul(UNITY_MATRIX_V, float4(world, 1))); }
float3 GetWorldSpaceNormalizeViewDir(float3 world) { return normalize(_Eye.xyz - world); }
float2 GetNormalizedScreenSpaceUV(float4 position) { return 0; }
float3 ApplyShadowBias(float3 world, float3 normal, float3 toLight) { return world; }
float ComputeFogFactor(float z) { return 0; }
float3 MixFog(float3 color, float factor) { return color; }
float3 SampleSH(float3 normal) { return lerp(_Ground.rgb, _Sky.rgb, 0.5 + 0.5 * normal.y); }
float2 PackNormalOctQuadEncode(float3 normal) { return normal.xy; }
float3 PackFloat2To888(float2 pair) { return pair.xyy; }

struct VertexPositionInputs
{
    float3 positionWS;
    float4 positionCS, positionNDC;
};

float4 GetShadowCoord(VertexPositionInputs place) { return 0; }

struct Light
{
    float3 direction, color;
    float distanceAttenuation, shadowAttenuation;
};

Light GetMainLight(float4 shadowCoord, float3 world, half4 shadowMask)
{
    Light light = { _SunDirection.xyz, _SunColor.rgb, 1, 1 };
    return light;
}

// The rest only has to compile.
struct InputData
{
    float3 positionWS;
    float2 normalizedScreenSpaceUV;
};

#define USE_FORWARD_PLUS 1
#define URP_FP_DIRECTIONAL_LIGHTS_COUNT 1u
#define MAX_VISIBLE_LIGHTS 8u
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; lightIndex++) {
#define LIGHT_LOOP_END }

int GetAdditionalLightsCount() { return 1; }
Light GetAdditionalLight(uint index, float3 world, half4 shadowMask) { return GetMainLight(0, world, shadowMask); }
