using System;
using Marionette.Core;
using UnityEngine;

namespace Marionette
{
    /// <summary>The shader's properties that differ between characters, and the texture of their faces.</summary>
    internal sealed class InstanceProperties : IDisposable
    {
        public static readonly int Now = Shader.PropertyToID("_MariNow");
        public static readonly int Before = Shader.PropertyToID("_MariBefore");
        public static readonly int Tint = Shader.PropertyToID("_MariTint");
        static readonly int FacesId = Shader.PropertyToID("_MariFaces");

        public readonly MaterialPropertyBlock Block = new MaterialPropertyBlock();
        public readonly FaceSheet Faces = new FaceSheet();
        Texture2D texture;

        public static Vector4 TintOf(Color tint, float dissolve)
        {
            Color linear = tint.linear;
            return new Vector4(linear.r, linear.g, linear.b, dissolve);
        }

        public static Float4 DyeOf(Color color, float bleach)
        {
            Color linear = color.linear;
            return new Float4(linear.r, linear.g, linear.b, bleach);
        }

        /// <summary>After every character of this frame has been shown.</summary>
        public void UploadFaces()
        {
            if (Faces.Count == 0) return;
            if (texture == null || texture.height != Faces.Rows)
            {
                Dispose();
                texture = new Texture2D(FaceSheet.Width, Faces.Rows, TextureFormat.RGBAFloat, false, true)
                {
                    filterMode = FilterMode.Point,
                    hideFlags = HideFlags.HideAndDontSave,
                };
                Block.SetTexture(FacesId, texture);
            }
            texture.SetPixelData(Faces.Texels, 0);
            texture.Apply(false);
        }

        public void Dispose()
        {
            if (texture != null) UnityEngine.Object.DestroyImmediate(texture);
            texture = null;
        }
    }
}
