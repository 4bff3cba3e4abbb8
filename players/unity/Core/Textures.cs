using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;

namespace Marionette.Core
{
    public enum TexelFormat { Floats, Bytes, SrgbBytes, Bc3, Etc2 }

    /// <summary>An array texture of four channels. Row 0 comes first, and is the one that a shader calls 0.</summary>
    public sealed class TextureData
    {
        /// <summary>The shader's property.</summary>
        public string Name;

        public TexelFormat Format;
        public int Width, Height;

        /// <summary>In a block format, each has its mipmaps after it, and in ETC2 every second one is alpha.</summary>
        public byte[][] Layers;

        /// <summary>The bytes of each mipmap level that a layer holds.</summary>
        public int[] LevelSizes()
        {
            if (Format != TexelFormat.Bc3 && Format != TexelFormat.Etc2) return new[] { Layers[0].Length };
            var sizes = new List<int>();
            for (int side = Width; side > 0; side /= 2)
            {
                int padded = Math.Max(side, Textures.BlockSide);
                sizes.Add(padded * padded / (Format == TexelFormat.Etc2 ? 2 : 1));
            }
            return sizes.ToArray();
        }
    }

    /// <summary>
    /// Unity refuses to create a texture whose format the device cannot sample, which often rules
    /// out integer formats. So the bake's integers become floats or linear bytes, both without loss.
    /// </summary>
    public static class Textures
    {
        internal const int PageSide = 2048, MaxPages = 256, BlockSide = 4;
        const int FloatTexel = 16, ByteTexel = 4, VatPoint = 8, ZlibHeaderSize = 2;
        const long MaxBytes = 2000L << 20; // Unity's limit for one texture is 2 GB

        public static TextureData[] Read(Manifest manifest, BakeFiles files) => Read(manifest, files, TexelFormat.SrgbBytes);

        /// <param name="colours">The format of the colour textures, if the bake has block textures.</param>
        public static TextureData[] Read(Manifest manifest, BakeFiles files, TexelFormat colours)
        {
            byte[] frames = ReadFrames(manifest, files);
            TextureData data;
            if (manifest.Mode == BakeMode.Vat)
            {
                long points = (long)manifest.FrameCount * manifest.VertexCount;
                data = Paged("_MariData", TexelFormat.Bytes, Join(manifest, files, "vertices", points, VatPoint));
            }
            else
            {
                data = Paged("_MariData", TexelFormat.Floats, ReadConstants(manifest, files));
            }
            bool blocks = manifest.HasBlockTextures && (colours == TexelFormat.Bc3 || colours == TexelFormat.Etc2);
            TextureData layers = blocks ? Blocks(manifest, files, colours) : Layers(manifest, files);
            return new[] { Paged("_MariFrames", TexelFormat.Floats, frames), data, MaterialTable(manifest), layers };
        }

        internal static Float4[] ReadTravel(Manifest manifest, BakeFiles files)
        {
            byte[] frames = ReadFrames(manifest, files);
            return Enumerable.Range(0, manifest.FrameCount)
                .Select(frame => ReadTexel(frames, frame * manifest.RecordSize + 1)).ToArray();
        }

        internal static int ConstantCount(Manifest manifest)
        {
            return manifest.Root["constants"]["texelCount"].Integer(manifest.BoneCount, 1 << 23);
        }

        static byte[] ReadFrames(Manifest manifest, BakeFiles files)
        {
            byte[] frames = Join(manifest, files, "frames", (long)manifest.FrameCount * manifest.RecordSize, FloatTexel);
            BakeFiles.CheckFinite(frames, frames.Length, "a page of frames");
            return frames;
        }

        // The pivots, then two texels for each delta: its position and morph, and its normal.
        static byte[] ReadConstants(Manifest manifest, BakeFiles files)
        {
            int count = ConstantCount(manifest);
            byte[] packed = Join(manifest, files, "constants", count, FloatTexel);
            BakeFiles.CheckFinite(packed, manifest.BoneCount * FloatTexel, "constants.0.bin");
            float positionStep = manifest.Root["deltaPositionRange"].Number / short.MaxValue;
            float normalStep = manifest.Root["deltaNormalRange"].Number / short.MaxValue;
            var texels = Enumerable.Range(0, manifest.BoneCount).Select(bone => ReadTexel(packed, bone)).ToList();
            for (int at = manifest.BoneCount * FloatTexel; at < packed.Length; at += FloatTexel)
            {
                Float4 position = ReadShorts(packed, at) * positionStep;
                position.W = BitConverter.ToUInt16(packed, at + 6);
                if (position.W >= manifest.MorphCount) throw BakeException.Damaged("a delta names a morph that is not there");
                texels.Add(position);
                texels.Add(ReadShorts(packed, at + 8) * normalStep);
            }
            return ToBytes(texels);
        }

        static TextureData MaterialTable(Manifest manifest)
        {
            var table = new List<Float4>();
            Json[] pictures = manifest.Root["pictures"].List(each => each);
            foreach (Surface surface in manifest.Surfaces) surface.AppendRow(table, pictures, manifest.LayerCount);
            return new TextureData
            {
                Name = "_MariMaterials",
                Format = TexelFormat.Floats,
                Width = table.Count / manifest.Surfaces.Length,
                Height = manifest.Surfaces.Length,
                Layers = new[] { ToBytes(table) },
            };
        }

        static TextureData Layers(Manifest manifest, BakeFiles files)
        {
            int side = manifest.LayerSide;
            CheckSize("the colour textures", 4L * side * side * manifest.LayerCount * 4 / 3);
            return new TextureData
            {
                Name = "_MariLayers",
                Format = TexelFormat.SrgbBytes,
                Width = side,
                Height = side,
                Layers = Enumerable.Range(0, manifest.LayerCount).Select(layer => $"layer.{layer}.png")
                    .Select(name => Png.Decode(files.Read(name), side, name)).ToArray(),
            };
        }

        // The file has all layers of one mipmap level, then those of the next.
        internal static TextureData Blocks(Manifest manifest, BakeFiles files, TexelFormat format)
        {
            bool etc = format == TexelFormat.Etc2;
            string name = etc ? "layers.etc2" : "layers.bc3";
            int side = manifest.LayerSide, count = manifest.LayerCount * (etc ? 2 : 1);
            if (side < BlockSide || (side & (side - 1)) != 0 || count > MaxPages)
                throw BakeException.Damaged("the pictures do not suit block textures");
            var data = new TextureData { Name = "_MariLayers", Format = format, Width = side, Height = side };
            MemoryStream[] layers = Enumerable.Range(0, count).Select(layer => new MemoryStream()).ToArray();
            try
            {
                var blocks = new BinaryReader(new DeflateStream(new MemoryStream(files.Read(name)) { Position = ZlibHeaderSize }, CompressionMode.Decompress));
                foreach (int size in data.LevelSizes())
                {
                    foreach (MemoryStream layer in layers)
                    {
                        byte[] level = blocks.ReadBytes(size);
                        if (level.Length < size) throw new InvalidDataException();
                        layer.Write(level, 0, size);
                    }
                }
                if (blocks.ReadBytes(1).Length > 0) throw new InvalidDataException();
            }
            catch (Exception fault) when (fault is IOException || fault is InvalidDataException)
            {
                throw BakeException.Damaged($"{name} does not hold the layers that the manifest describes");
            }
            data.Layers = Array.ConvertAll(layers, layer => layer.ToArray());
            return data;
        }

        // The pages of a data texture as one plain list.
        static byte[] Join(Manifest manifest, BakeFiles files, string name, long texelCount, int texelSize)
        {
            CheckSize($"the {name}", texelCount * texelSize);
            long pageSize = (long)manifest.Root[name]["rows"].Integer(1, PageSide) * PageSide * texelSize;
            var joined = new MemoryStream();
            for (long page = 0, left = texelCount * texelSize; left > 0; page++, left -= pageSize)
            {
                byte[] bytes = files.Read($"{name}.{page}.bin", Math.Min(left, pageSize));
                joined.Write(bytes, 0, bytes.Length);
            }
            return joined.ToArray();
        }

        static TextureData Paged(string name, TexelFormat format, byte[] list)
        {
            int rowSize = PageSide * (format == TexelFormat.Floats ? FloatTexel : ByteTexel);
            int allRows = Math.Max((list.Length + rowSize - 1) / rowSize, 1);
            var pages = new byte[(allRows + PageSide - 1) / PageSide][];
            int rows = (allRows + pages.Length - 1) / pages.Length, pageSize = rows * rowSize;
            for (int i = 0; i < pages.Length; i++)
            {
                pages[i] = new byte[pageSize];
                Buffer.BlockCopy(list, i * pageSize, pages[i], 0, Math.Min(pageSize, list.Length - i * pageSize));
            }
            return new TextureData { Name = name, Format = format, Width = PageSide, Height = rows, Layers = pages };
        }

        static void CheckSize(string what, long bytes)
        {
            if (bytes <= MaxBytes) return;
            throw new BakeException($"{what} take {bytes >> 20} MB, more than one of Unity's textures holds; " +
                "bake fewer clips, smaller textures, or with --mode bones");
        }

        static Float4 ReadTexel(byte[] bytes, int texel)
        {
            int at = texel * FloatTexel;
            return new Float4(BitConverter.ToSingle(bytes, at), BitConverter.ToSingle(bytes, at + 4),
                BitConverter.ToSingle(bytes, at + 8), BitConverter.ToSingle(bytes, at + 12));
        }

        static Float4 ReadShorts(byte[] bytes, int at)
        {
            return new Float4(BitConverter.ToInt16(bytes, at), BitConverter.ToInt16(bytes, at + 2), BitConverter.ToInt16(bytes, at + 4), 0);
        }

        static byte[] ToBytes(List<Float4> texels)
        {
            float[] floats = texels.SelectMany(texel => new[] { texel.X, texel.Y, texel.Z, texel.W }).ToArray();
            var bytes = new byte[floats.Length * sizeof(float)];
            Buffer.BlockCopy(floats, 0, bytes, 0, bytes.Length);
            return bytes;
        }
    }
}
