using System.Collections.Generic;
using System.Linq;

namespace Marionette.Core
{
    /// <summary>What the material of one pass holds, apart from its textures.</summary>
    public sealed class Shading
    {
        // Unity's CullMode and BlendMode.
        const int CullOff = 0, CullFront = 1, CullBack = 2;
        const int Zero = 0, One = 1, SrcAlpha = 5, OneMinusSrcAlpha = 10;

        // By Pass. URP takes queues up to 2500 for opaque.
        static readonly int[] Queues = { 2450, 2451, 2501, 3000 };

        public readonly List<string> Keywords = new List<string>();
        public readonly Dictionary<string, Float4> Vectors;
        public readonly Dictionary<string, float> Numbers;
        public readonly int Queue;
        public readonly bool CastsShadows;

        /// <param name="triangles">For the shader with a geometry stage, whose dissolve shows the inside.</param>
        public Shading(Manifest manifest, TextureData[] textures, Pass pass, bool triangles)
        {
            Json root = manifest.Root;
            if (manifest.Mode == BakeMode.Vat) Keywords.Add("MARI_VAT");
            else if (manifest.Mode == BakeMode.Geometry) Keywords.Add("MARI_GEOMETRY");
            else if (manifest.BoneTexels == 3) Keywords.Add("MARI_MATRICES");
            else if (root["dualQuaternion"].Bool) Keywords.Add("MARI_DUAL_QUATERNIONS");
            if (manifest.InfluenceSets == 2) Keywords.Add("MARI_EIGHT_BONES");
            if (pass == Pass.Outline) Keywords.Add("MARI_OUTLINE");

            Box body = manifest.Bounds;
            Dictionary<string, int> heights = textures.ToDictionary(texture => texture.Name, texture => texture.Height);
            TexelFormat colours = textures.First(texture => texture.Name == "_MariLayers").Format;
            int blocks = colours == TexelFormat.Bc3 ? 1 : colours == TexelFormat.Etc2 ? 2 : 0;
            Vectors = new Dictionary<string, Float4>
            {
                ["_MariRecord"] = new Float4(manifest.FirstValue, manifest.FirstBone, manifest.RecordSize, manifest.VertexCount),
                ["_MariHeights"] = new Float4(heights["_MariFrames"], heights["_MariData"], heights["_MariLayers"], blocks),
                ["_MariBody"] = new Float4(body.Centre.Y - 0.5f * body.Size.Y, body.Size.Y, 0, 0),
                ["_MariVatMin"] = root["vatBox"]["min"].Vector(3),
                ["_MariVatMax"] = root["vatBox"]["max"].Vector(3),
            };

            bool blends = pass == Pass.BlendDepth || pass == Pass.Blend;
            bool bothSides = triangles || manifest.Surfaces.Any(surface => surface.DoubleSided);
            Numbers = new Dictionary<string, float>
            {
                ["_Cull"] = pass == Pass.Outline ? CullFront : bothSides ? CullOff : CullBack,
                ["_SrcBlend"] = blends ? SrcAlpha : One,
                ["_DstBlend"] = blends ? OneMinusSrcAlpha : Zero,
                ["_ZWrite"] = pass == Pass.Blend ? 0 : 1,
            };
            Queue = Queues[(int)pass];
            CastsShadows = pass != Pass.Outline;
        }
    }
}
