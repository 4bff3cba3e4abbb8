// Decoding a bake of any mode, with nothing of Unity's in it. The textures and attributes are
// those that Core/Textures.cs and Core/MeshData.cs make.
//
// Define one of MARI_VAT, MARI_GEOMETRY, MARI_MATRICES and MARI_DUAL_QUATERNIONS, or none for plain
// bones; and MARI_EIGHT_BONES for a second set of influences.
//
// Attributes and results are in Unity's left-handed space. The textures are in the bake's
// right-handed one, so the work in between is done there.
#ifndef MARI_DECODE_INCLUDED
#define MARI_DECODE_INCLUDED

// On phones a plain Texture2D<float4> may be read at half precision, which URP's macros rule out.
#ifdef TEXTURE2D_ARRAY_FLOAT
#define MARI_EXACT_TEXTURE(name) TEXTURE2D_FLOAT(name)
#define MARI_EXACT_ARRAY(name) TEXTURE2D_ARRAY_FLOAT(name)
#else
#define MARI_EXACT_TEXTURE(name) Texture2D<float4> name
#define MARI_EXACT_ARRAY(name) Texture2DArray<float4> name
#endif

MARI_EXACT_ARRAY(_MariFrames);      // a record a frame
MARI_EXACT_ARRAY(_MariData);        // pivots and morph deltas, or the bytes of `vat`
MARI_EXACT_TEXTURE(_MariFaces);     // the head of a record for each character with expressions
float4 _MariRecord;                 // its first value, first bone and size; the vertex count
float4 _MariHeights;                // of _MariFrames, _MariData and _MariLayers; 1 if those are BC3, 2 if ETC2
float4 _MariVatMin, _MariVatMax;

#ifndef UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#endif

struct MariAttributes
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 color : COLOR;
    float4 uvs : TEXCOORD0;
    float4 ids : TEXCOORD1; // the vertex, its material, its first delta, its number of deltas
#if defined(MARI_GEOMETRY)
    float3 frame1 : TEXCOORD2;
    float3 frame2 : TEXCOORD3;
    float3 frame3 : TEXCOORD4;
    float3 frame4 : TEXCOORD5;
    float3 lastNormal : TEXCOORD6;
    float2 span : TEXCOORD7; // its first frame and its intervals
#elif !defined(MARI_VAT)
    float4 bones0 : TEXCOORD2;
    float4 weights0 : TEXCOORD3;
#ifdef MARI_EIGHT_BONES
    float4 bones1 : TEXCOORD4;
    float4 weights1 : TEXCOORD5;
#endif
#endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

// A cursor is a frame, the next, and the blend between them.
struct MariPlayback
{
    float3 now;
    float3 before;
    float fade; // the share of `before`
    int face;   // in _MariFaces, or -1
};

// From the two vectors of Core.Moment.
MariPlayback MariPlaybackOf(float4 now, float4 before)
{
    MariPlayback playback;
    playback.now = now.xyz;
    playback.before = before.xyz;
    playback.fade = now.w;
    playback.face = (int)before.w;
    return playback;
}

float3 MariMirror(float3 v)
{
    return float3(-v.x, v.yz);
}

float3 MariUnit(float3 v)
{
    float lengthSq = dot(v, v);
    return lengthSq > 1e-24 ? v * rsqrt(lengthSq) : float3(0, 1, 0);
}

float3 MariRotate(float4 rotation, float3 v)
{
    float3 twice = 2 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

int4 MariAddress(int texel, float rows)
{
    int row = texel >> 11;
    int page = (int)((row + 0.5) / rows);
    return int4(texel & 2047, row - page * (int)rows, page, 0);
}

float4 MariData(int texel)
{
    return _MariData.Load(MariAddress(texel, _MariHeights.y));
}

float4 MariRecordAt(float3 cursor, int texel)
{
    int2 at = (int2)cursor.xy * (int)_MariRecord.z + texel;
    return lerp(_MariFrames.Load(MariAddress(at.x, _MariHeights.x)),
                _MariFrames.Load(MariAddress(at.y, _MariHeights.x)), cursor.z);
}

float4 MariRead(MariPlayback playback, int texel)
{
    float4 value = MariRecordAt(playback.now, texel);
    [branch] if (playback.fade > 0) value = lerp(value, MariRecordAt(playback.before, texel), playback.fade);
    return value;
}

// Four morph weights or a material value: the clips', plus the character's own.
float4 MariReadHead(MariPlayback playback, int texel)
{
    float4 value = MariRead(playback, texel);
    [branch] if (playback.face >= 0)
    {
        int at = playback.face * (int)_MariRecord.y + texel;
        float4 own = _MariFaces.Load(int3(at & 255, at >> 8, 0));
        float4 most = max(max(value, own), 1); // two blinks shut an eye no further than one
        value = texel < (int)_MariRecord.x ? min(value + own, most) : value + own;
    }
    return value;
}

// The character's own colour for a material. The first texel of its head says whether any follow it.
float4 MariMaterialColor(MariPlayback playback, int material)
{
    float4 dye = float4(1, 1, 1, 0);
    [branch] if (playback.face >= 0)
    {
        int head = playback.face * (int)_MariRecord.y, at = head + (int)_MariRecord.y + material;
        if (_MariFaces.Load(int3(head & 255, head >> 8, 0)).x != 0) dye = _MariFaces.Load(int3(at & 255, at >> 8, 0));
    }
    return dye;
}

// Takes the share `dye.w` of a colour's hue out, and multiplies it by `dye.rgb`.
float3 MariDye(float3 color, float4 dye)
{
    float brightest = max(color.r, max(color.g, color.b));
    return lerp(color, float3(brightest, brightest, brightest), dye.w) * dye.rgb;
}

// In Unity's space: a place, and in w a turn about +Y.
float4 MariRoot(MariPlayback playback)
{
    const float fullTurn = 6.2831853;
    float4 root = MariRecordAt(playback.now, 0);
    [branch] if (playback.fade > 0)
    {
        float4 change = MariRecordAt(playback.before, 0) - root;
        change.w -= fullTurn * floor(change.w / fullTurn + 0.5);
        root += change * playback.fade;
    }
    return root * float4(-1, 1, 1, -1);
}

float3 MariTurn(float3 v, float angle)
{
    float c = cos(angle), s = sin(angle);
    return float3(c * v.x + s * v.z, v.y, c * v.z - s * v.x);
}

#if defined(MARI_GEOMETRY)
#include "MariSpans.hlsl"
#elif defined(MARI_VAT)
#include "MariVat.hlsl"
#else
#include "MariBones.hlsl"
#endif

// The vertex in object space. The normal has unit length.
void MariDecode(out float3 position, out float3 normal, MariAttributes input, MariPlayback playback)
{
    MariDeform(position, normal, input, playback);
    float4 root = MariRoot(playback);
    position = MariTurn(position, root.w) + root.xyz;
    normal = MariTurn(MariUnit(normal), root.w);
}

#endif
