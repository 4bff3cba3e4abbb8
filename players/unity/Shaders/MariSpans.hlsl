// The `geometry` mode: part of MariDecode.hlsl. The CPU draws the mesh of the live span. All of it
// is attributes, which are already in Unity's space.

// In frames from the start of the span.
float MariSpanTime(MariAttributes input, MariPlayback playback)
{
    return playback.now.x - input.span.x + playback.now.z;
}

float MariSpanProgress(MariAttributes input, MariPlayback playback)
{
    return MariSpanTime(input, playback) / max(input.span.y, 1);
}

// The normal is the substitute for where there is no geometry stage.
void MariDeform(out float3 position, out float3 normal, MariAttributes input, MariPlayback playback)
{
    float4 steps = saturate(MariSpanTime(input, playback) - float4(0, 1, 2, 3));
    position = lerp(lerp(input.position, input.frame1, steps.x), input.frame2, steps.y);
    position = lerp(lerp(position, input.frame3, steps.z), input.frame4, steps.w);
    normal = lerp(input.normal, input.lastNormal, MariSpanProgress(input, playback));
}

// Rows that turn with a triangle, or zero for one too thin to have any. The bake's first edge leads
// to its second corner, which is the third once the winding is reversed.
float3x3 MariTriangleAxes(float3 a, float3 b, float3 c)
{
    float3 along = c - a, across = b - a;
    float3 face = cross(along, across);
    float size = dot(along, along) + dot(across, across);
    float usable = dot(face, face) > 1e-8 * size * size ? 1 : 0;
    face = usable * MariUnit(face);
    along = usable * MariUnit(along);
    return float3x3(along, cross(face, along), face);
}

// Turns a stored normal as its triangle has turned since, or else as the root has.
float3 MariCarryNormal(float3 normal, float3x3 stored, float3x3 now, float4 root)
{
    float3 carried = mul(mul(stored, normal), now);
    return dot(carried, carried) > 0 ? carried : MariTurn(normal, root.w);
}
