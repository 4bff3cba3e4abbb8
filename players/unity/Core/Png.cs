using System;
using System.IO;
using System.IO.Compression;
using System.Text;

namespace Marionette.Core
{
    // Unity's own reader turns the rows over, and here they must stay as the bake's UVs expect.
    internal static class Png
    {
        const int PixelSize = 4, SignatureSize = 8, ZlibHeaderSize = 2;

        /// <summary>A square 8-bit RGBA picture, top row first.</summary>
        public static byte[] Decode(byte[] file, int side, string name)
        {
            int stride = side * PixelSize;
            var pixels = new byte[stride * side];
            try
            {
                var rows = new BinaryReader(new DeflateStream(JoinData(file, side), CompressionMode.Decompress));
                var above = new byte[stride];
                for (int y = 0; y < side; y++)
                {
                    byte filter = rows.ReadByte();
                    byte[] row = rows.ReadBytes(stride);
                    if (row.Length < stride || filter > 4) throw new InvalidDataException();
                    Unfilter(row, above, filter);
                    Buffer.BlockCopy(row, 0, pixels, y * stride, stride);
                    above = row;
                }
            }
            catch (Exception fault) when (fault is IOException || fault is InvalidDataException)
            {
                throw BakeException.Damaged($"{name} is not a whole 8-bit RGBA PNG of {side} by {side} pixels");
            }
            return pixels;
        }

        static Stream JoinData(byte[] file, int side)
        {
            const int Rgba8 = 0x08060000; // the depth, the colour type, and the two methods
            var data = new MemoryStream();
            bool fits = false;
            for (int at = SignatureSize; at <= file.Length - 12;)
            {
                int size = BigEndian(file, at), body = at + 8;
                if (size < 0 || size > file.Length - body - 4) throw new InvalidDataException();
                string kind = Encoding.ASCII.GetString(file, at + 4, 4);
                if (kind == "IDAT") data.Write(file, body, size);
                if (kind == "IHDR" && size == 13)
                {
                    fits = BigEndian(file, body) == side && BigEndian(file, body + 4) == side &&
                        BigEndian(file, body + 8) == Rgba8 && file[body + 12] == 0;
                }
                at = body + size + 4;
            }
            if (!fits) throw new InvalidDataException();
            data.Position = ZlibHeaderSize;
            return data;
        }

        static void Unfilter(byte[] row, byte[] above, int filter)
        {
            for (int i = 0; filter != 0 && i < row.Length; i++)
            {
                int left = i < PixelSize ? 0 : row[i - PixelSize], up = above[i];
                int guess = filter == 1 ? left : filter == 2 ? up : filter == 3 ? (left + up) / 2
                    : Paeth(left, up, i < PixelSize ? 0 : above[i - PixelSize]);
                row[i] = unchecked((byte)(row[i] + guess));
            }
        }

        static int Paeth(int left, int up, int corner)
        {
            int toLeft = Math.Abs(up - corner), toUp = Math.Abs(left - corner), toCorner = Math.Abs(left + up - 2 * corner);
            return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
        }

        static int BigEndian(byte[] bytes, int at) => bytes[at] << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3];
    }
}
