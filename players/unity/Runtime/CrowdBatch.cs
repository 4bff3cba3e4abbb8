using Marionette.Core;
using UnityEngine;
using UnityEngine.Rendering;

namespace Marionette
{
    /// <summary>Members of a crowd who share a mesh, a level of detail and materials.</summary>
    internal sealed class CrowdBatch
    {
        const int Capacity = 500; // Unity's instancing buffers hold 511 of two matrices each

        readonly Matrix4x4[] places = new Matrix4x4[Capacity];
        readonly Vector4[] now = new Vector4[Capacity], before = new Vector4[Capacity], tints = new Vector4[Capacity];
        Mesh mesh;
        Material[] materials;
        int level, count;
        Bounds bounds;

        public bool IsFull => count == Capacity;

        public void Begin(Mesh mesh, Material[] materials, int level)
        {
            this.mesh = mesh;
            this.materials = materials;
            this.level = level;
            count = 0;
        }

        public void Add(Matrix4x4 place, Moment moment, Vector4 tint, Bounds around)
        {
            if (count == 0) bounds = around;
            else bounds.Encapsulate(around);
            places[count] = place;
            now[count] = moment.Now.ToUnity();
            before[count] = moment.Before.ToUnity();
            tints[count++] = tint;
        }

        public void Draw(Manifest manifest, RenderParams settings)
        {
            settings.matProps.SetVectorArray(InstanceProperties.Now, now);
            settings.matProps.SetVectorArray(InstanceProperties.Before, before);
            settings.matProps.SetVectorArray(InstanceProperties.Tint, tints);
            settings.worldBounds = bounds;
            int shadowLevel = CrowdView.ShadowLevel(level, manifest.LevelErrors);
            bool castsApart = settings.shadowCastingMode != ShadowCastingMode.Off && shadowLevel != level;
            DrawLevel(manifest, settings, level, castsApart ? ShadowCastingMode.Off : settings.shadowCastingMode);
            if (castsApart) DrawLevel(manifest, settings, shadowLevel, ShadowCastingMode.ShadowsOnly);
        }

        void DrawLevel(Manifest manifest, RenderParams settings, int drawn, ShadowCastingMode shadows)
        {
            for (int pass = 0; pass < materials.Length; pass++)
            {
                int subMesh = drawn * materials.Length + pass;
                bool isOutline = manifest.Passes[pass] == Pass.Outline;
                if (manifest.SubMeshes[subMesh].Count == 0 || (isOutline && shadows == ShadowCastingMode.ShadowsOnly)) continue;
                settings.material = materials[pass];
                settings.shadowCastingMode = isOutline ? ShadowCastingMode.Off : shadows;
                Graphics.RenderMeshInstanced(settings, mesh, subMesh, places, count);
            }
        }
    }
}
