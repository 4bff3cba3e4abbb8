using Marionette.Core;
using UnityEngine;

namespace Marionette
{
    /// <summary>Between the types of Marionette.Core and Unity's. Both are in the same space.</summary>
    public static class Conversions
    {
        public static Vector4 ToUnity(this Float4 v) => new Vector4(v.X, v.Y, v.Z, v.W);
        public static Float4 ToCore(this Vector4 v) => new Float4(v.x, v.y, v.z, v.w);
        public static Float4 ToCore(this Vector3 v, float w) => new Float4(v.x, v.y, v.z, w);
        public static Bounds ToUnity(this Box box) => new Bounds(box.Centre.ToUnity(), box.Size.ToUnity());
        public static Vector3 Offset(this Travel step) => new Vector3((float)step.X, (float)step.Y, (float)step.Z);
        public static Quaternion Rotation(this Travel step) => Quaternion.Euler(0, (float)step.Turn * Mathf.Rad2Deg, 0);
    }
}
