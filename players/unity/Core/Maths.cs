// A bake is right-handed and Unity is left-handed. Everything that this assembly hands out is in
// Unity's space, which is the bake's with X negated; only the data textures stay as they were baked.
using System;

namespace Marionette.Core
{
    /// <summary>Laid out as a texel of an RGBAFloat texture.</summary>
    public struct Float4
    {
        public float X, Y, Z, W;

        public Float4(float x, float y, float z, float w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

        public static Float4 operator +(Float4 a, Float4 b) => new Float4(a.X + b.X, a.Y + b.Y, a.Z + b.Z, a.W + b.W);
        public static Float4 operator -(Float4 a, Float4 b) => a + b * -1;
        public static Float4 operator *(Float4 a, float s) => new Float4(a.X * s, a.Y * s, a.Z * s, a.W * s);

        internal static float Dot3(Float4 a, Float4 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;
        internal static Float4 Join(Float4 xy, Float4 zw) => new Float4(xy.X, xy.Y, zw.X, zw.Y);

        internal static Float4 Unit(int axis)
        {
            return new Float4(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0, axis == 3 ? 1 : 0);
        }
    }

    public struct Box
    {
        public readonly Float4 Centre, Size;

        internal Box(Json json)
        {
            Float4 min = json["min"].Vector(3), max = json["max"].Vector(3);
            Centre = (min + max) * 0.5f;
            Centre.X = -Centre.X;
            Size = max - min;
        }
    }

    /// <summary>A turn about +Y in radians, then a move in metres.</summary>
    public struct Travel
    {
        public readonly double X, Y, Z, Turn;

        public Travel(double x, double y, double z, double turn)
        {
            X = x;
            Y = y;
            Z = z;
            Turn = turn;
        }

        /// <summary>Goes <paramref name="a"/>, and from there <paramref name="b"/>.</summary>
        public static Travel operator *(Travel a, Travel b)
        {
            double cos = Math.Cos(a.Turn), sin = Math.Sin(a.Turn);
            return new Travel(a.X + cos * b.X + sin * b.Z, a.Y + b.Y, a.Z + cos * b.Z - sin * b.X, a.Turn + b.Turn);
        }

        public Travel Inverse => new Travel(0, 0, 0, -Turn) * new Travel(-X, -Y, -Z, 0);

        internal static Travel Mix(Travel a, Travel b, double share)
        {
            return new Travel(a.X + (b.X - a.X) * share, a.Y + (b.Y - a.Y) * share, a.Z + (b.Z - a.Z) * share,
                a.Turn + (b.Turn - a.Turn) * share);
        }

        internal Travel Repeat(long count)
        {
            Travel step = count < 0 ? Inverse : this, sum = default(Travel);
            for (count = Math.Abs(count); count > 0; count /= 2, step *= step)
            {
                if (count % 2 == 1) sum *= step;
            }
            return sum;
        }
    }
}
