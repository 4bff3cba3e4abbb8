// The `vat` mode: part of MariDecode.hlsl. A point's eight bytes are two texels, side by side.

void MariAddPoint(inout float3 steps, inout float3 normal, float frame, float vertex, float share)
{
    int4 address = MariAddress(2 * ((int)frame * (int)_MariRecord.w + (int)vertex), _MariHeights.y);
    float4 xy = round(255 * _MariData.Load(address));
    float4 rest = round(255 * _MariData.Load(address + int4(1, 0, 0, 0)));
    steps += share * (float3(xy.xz, rest.x) + 256 * float3(xy.yw, rest.y));

    float2 folded = rest.zw / 127 - 1;
    float z = 1 - abs(folded.x) - abs(folded.y);
    float2 signs = 2 * step(0, folded) - 1;
    normal += share * normalize(float3(folded - signs * max(-z, 0), z));
}

void MariAddCursor(inout float3 steps, inout float3 normal, float3 cursor, float vertex, float share)
{
    MariAddPoint(steps, normal, cursor.x, vertex, share * (1 - cursor.z));
    MariAddPoint(steps, normal, cursor.y, vertex, share * cursor.z);
}

void MariDeform(out float3 position, out float3 normal, MariAttributes input, MariPlayback playback)
{
    float3 steps = 0, normals = 0;
    MariAddCursor(steps, normals, playback.now, input.ids.x, 1 - playback.fade);
    [branch] if (playback.fade > 0) MariAddCursor(steps, normals, playback.before, input.ids.x, playback.fade);
    position = MariMirror(lerp(_MariVatMin.xyz, _MariVatMax.xyz, steps / 65535));
    normal = MariMirror(normals);
}
