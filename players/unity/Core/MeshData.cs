using System;
using System.Collections.Generic;
using System.IO;

namespace Marionette.Core
{
    /// <summary>
    /// The buffers of Unity's meshes, laid out as MariAttributes in MariDecode.hlsl: a position and
    /// a normal of three floats, a colour of four bytes, then <see cref="TexCoordSizes"/> floats.
    /// </summary>
    public sealed class MeshData
    {
        const int SpanVertexSize = 100, InfluenceSize = 16;

        /// <summary>For TEXCOORD0 and on.</summary>
        public readonly int[] TexCoordSizes;

        /// <summary>Clockwise, as Unity has its front faces. All meshes share them.</summary>
        public readonly byte[] Indices;

        public readonly int IndexSize;
        readonly Manifest manifest;
        readonly byte[] positions, normals, colors, uvs, ids, influences, spans;
        readonly int constantCount;

        public MeshData(Manifest manifest, BakeFiles files)
        {
            this.manifest = manifest;
            long count = manifest.VertexCount;
            positions = files.ReadFloats("positions.bin", count * 12);
            normals = files.ReadFloats("normals.bin", count * 12);
            colors = files.Read("colors.bin", count * 4);
            uvs = files.ReadFloats("uvs.bin", count * 16);
            ids = files.Read("ids.bin", count * 16);
            constantCount = Textures.ConstantCount(manifest);
            var sizes = new List<int> { 4, 4 };
            if (manifest.Mode == BakeMode.Bones)
            {
                influences = files.Read("influences.bin", count * manifest.InfluenceSets * InfluenceSize);
                for (int set = 0; set < manifest.InfluenceSets; set++) sizes.AddRange(new[] { 4, 4 });
            }
            else if (manifest.Mode == BakeMode.Geometry)
            {
                spans = files.ReadFloats("spans.bin", count * manifest.MeshCount * SpanVertexSize);
                sizes.AddRange(new[] { 3, 3, 3, 3, 3, 2 });
            }
            TexCoordSizes = sizes.ToArray();
            IndexSize = manifest.IndexSize;
            Indices = ReverseWinding(files.Read("indices.bin", (long)manifest.IndexCount * IndexSize));
        }

        /// <summary>Of one of <see cref="Manifest.MeshCount"/> meshes.</summary>
        public byte[] Vertices(int mesh)
        {
            var stream = new MemoryStream();
            var writer = new BinaryWriter(stream);
            for (int vertex = 0; vertex < manifest.VertexCount; vertex++)
            {
                int span = (mesh * manifest.VertexCount + vertex) * SpanVertexSize;
                WriteMirrored(writer, spans ?? positions, spans != null ? span : vertex * 12);
                WriteMirrored(writer, spans ?? normals, spans != null ? span + 5 * 12 : vertex * 12);
                writer.Write(colors, vertex * 4, 4);
                writer.Write(uvs, vertex * 16, 16);
                WriteIds(writer, vertex);
                if (influences != null) WriteInfluences(writer, vertex);
                if (spans == null) continue;
                for (int frame = 1; frame <= Clip.SpanIntervals; frame++) WriteMirrored(writer, spans, span + frame * 12);
                WriteMirrored(writer, spans, span + 6 * 12);
                writer.Write(spans, span + 7 * 12, 8);
            }
            return stream.ToArray();
        }

        // The first delta counts the texels of _MariData, where each delta has two.
        void WriteIds(BinaryWriter writer, int vertex)
        {
            int at = vertex * 16;
            long own = BitConverter.ToUInt32(ids, at), material = BitConverter.ToUInt32(ids, at + 4);
            long first = BitConverter.ToUInt32(ids, at + 8), count = BitConverter.ToUInt32(ids, at + 12);
            if (own >= manifest.VertexCount || material >= manifest.Surfaces.Length || count > manifest.MorphCount ||
                (count > 0 && (first < manifest.BoneCount || first + count > constantCount)))
                throw BakeException.Damaged($"vertex {vertex} of ids.bin refers to something that is not in the bake");
            writer.Write((float)own);
            writer.Write((float)material);
            writer.Write((float)(count > 0 ? 2 * first - manifest.BoneCount : 0));
            writer.Write((float)count);
        }

        void WriteInfluences(BinaryWriter writer, int vertex)
        {
            int first = vertex * manifest.InfluenceSets * InfluenceSize;
            for (int i = 0; i < 8 * manifest.InfluenceSets; i++)
            {
                float value = BitConverter.ToUInt16(influences, first + 2 * i);
                bool isBone = i % 8 < 4;
                if (isBone && value >= manifest.BoneCount)
                    throw BakeException.Damaged($"vertex {vertex} of influences.bin names a bone that is not there");
                writer.Write(isBone ? value : value / ushort.MaxValue);
            }
        }

        static void WriteMirrored(BinaryWriter writer, byte[] source, int at)
        {
            writer.Write(-BitConverter.ToSingle(source, at));
            writer.Write(source, at + 4, 8);
        }

        // The first corner stays first, which the geometry mode's normals rely on.
        byte[] ReverseWinding(byte[] source)
        {
            if (manifest.IndexCount % 3 != 0) throw BakeException.Damaged("indices.bin is not whole triangles");
            var reversed = new byte[source.Length];
            for (int i = 0; i < manifest.IndexCount; i++)
            {
                int from = (i - i % 3 + (3 - i % 3) % 3) * IndexSize;
                uint index = IndexSize == 2 ? BitConverter.ToUInt16(source, from) : BitConverter.ToUInt32(source, from);
                if (index >= manifest.VertexCount) throw BakeException.Damaged("indices.bin names a vertex that is not there");
                Buffer.BlockCopy(source, from, reversed, i * IndexSize, IndexSize);
            }
            return reversed;
        }
    }
}
