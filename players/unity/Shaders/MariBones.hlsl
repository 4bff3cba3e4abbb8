// The `bones` mode: part of MariDecode.hlsl.

// One vertex on its way through its bones. The sums use w only with dual quaternions.
struct MariSkin
{
    float3 position, normal;
    float4 points, turns;
};

void MariApplyMorphs(inout MariSkin skin, float4 ids, MariPlayback playback)
{
    [loop] for (int i = 0; i < (int)ids.w; i++)
    {
        int texel = (int)ids.z + 2 * i;
        float4 delta = MariData(texel);
        int morph = (int)delta.w;
        float weight = MariReadHead(playback, 2 + (morph >> 2))[morph & 3];
        skin.position += weight * delta.xyz;
        skin.normal += weight * MariData(texel + 1).xyz;
    }
}

#ifdef MARI_MATRICES

void MariAddBone(inout MariSkin skin, int bone, float weight, MariPlayback playback)
{
    int texel = (int)_MariRecord.y + 3 * bone;
    float4 a = MariRead(playback, texel), b = MariRead(playback, texel + 1), c = MariRead(playback, texel + 2);
    skin.points.xyz += weight * mul(float3x4(a, b, c), float4(skin.position, 1));

    // The inverse transpose, less its size.
    float3x3 cofactors = float3x3(cross(b.xyz, c.xyz), cross(c.xyz, a.xyz), cross(a.xyz, b.xyz));
    float mirrors = dot(a.xyz, cofactors[0]) < 0 ? -1 : 1;
    skin.turns.xyz += weight * mirrors * MariUnit(mul(cofactors, skin.normal));
}

#else

void MariAddBone(inout MariSkin skin, int bone, float weight, MariPlayback playback)
{
    int texel = (int)_MariRecord.y + 2 * bone;
    float4 rotation = normalize(MariRecordAt(playback.now, texel));
    [branch] if (playback.fade > 0)
    {
        float4 before = normalize(MariRecordAt(playback.before, texel));
        rotation = normalize(lerp(rotation, dot(before, rotation) < 0 ? -before : before, playback.fade));
    }
    float4 place = MariRead(playback, texel + 1);
    float3 moved = place.xyz + place.w * MariRotate(rotation, skin.position - MariData(bone).xyz);
#ifdef MARI_DUAL_QUATERNIONS
    rotation *= dot(rotation, skin.turns) < 0 ? -weight : weight;
    skin.points += float4(rotation.w * moved + cross(moved, rotation.xyz), -dot(moved, rotation.xyz));
    skin.turns += rotation;
#else
    skin.points.xyz += weight * moved;
    skin.turns.xyz += weight * MariRotate(rotation, skin.normal);
#endif
}

#endif

void MariAddBones(inout MariSkin skin, float4 bones, float4 weights, MariPlayback playback)
{
    [loop] for (int i = 0; i < 4 && weights.x > 0; i++)
    {
        MariAddBone(skin, (int)bones.x, weights.x, playback);
        bones = bones.yzwx;
        weights = weights.yzwx;
    }
}

void MariDeform(out float3 position, out float3 normal, MariAttributes input, MariPlayback playback)
{
    MariSkin skin;
    skin.position = MariMirror(input.position);
    skin.normal = MariMirror(input.normal);
    skin.points = skin.turns = 0;
    MariApplyMorphs(skin, input.ids, playback);
    MariAddBones(skin, input.bones0, input.weights0, playback);
#ifdef MARI_EIGHT_BONES
    MariAddBones(skin, input.bones1, input.weights1, playback);
#endif
#ifdef MARI_DUAL_QUATERNIONS
    float4 p = skin.points, q = skin.turns;
    position = MariMirror((q.w * p.xyz - p.w * q.xyz + cross(q.xyz, p.xyz)) / dot(q, q));
    normal = MariMirror(MariRotate(normalize(q), skin.normal));
#else
    position = MariMirror(skin.points.xyz);
    normal = MariMirror(skin.turns.xyz);
#endif
}
