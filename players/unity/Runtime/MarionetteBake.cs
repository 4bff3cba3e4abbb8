using System;
using Marionette.Core;
using UnityEngine;

namespace Marionette
{
    /// <summary>An imported bake. Constant, and shared by all who play it.</summary>
    public sealed class MarionetteBake : ScriptableObject
    {
        [SerializeField, HideInInspector] string manifestText;
        [SerializeField, HideInInspector] Vector4[] travel;
        [SerializeField] Mesh[] meshes;
        [SerializeField] Material[] materials;
        [SerializeField] Material[] triangleMaterials;
        [NonSerialized] Manifest manifest;

        public Manifest Manifest
        {
            get
            {
                if (manifest == null) manifest = new Manifest(manifestText, Array.ConvertAll(travel, Conversions.ToCore));
                return manifest;
            }
        }

        /// <summary>For the importer.</summary>
        public static MarionetteBake Create(string manifestText, Manifest manifest, Mesh[] meshes,
            Material[] materials, Material[] triangleMaterials)
        {
            var bake = CreateInstance<MarionetteBake>();
            bake.manifestText = manifestText;
            bake.travel = Array.ConvertAll(manifest.TravelTexels, Conversions.ToUnity);
            bake.meshes = meshes;
            bake.materials = materials;
            bake.triangleMaterials = triangleMaterials;
            return bake;
        }

        public Mesh MeshOf(Moment moment) => meshes[moment.Mesh];

        /// <summary>One for each of the manifest's passes. A geometry stage is slow, so only what needs one gets it.</summary>
        public Material[] MaterialsFor(bool dissolving)
        {
            bool wanted = dissolving || Manifest.Mode == BakeMode.Geometry;
            return wanted && SystemInfo.supportsGeometryShaders ? triangleMaterials : materials;
        }

        /// <summary>In object space, over all clips.</summary>
        public Bounds BoundsFor(bool dissolving)
        {
            const float Drift = 0.55f; // the farthest that a fleck flies, in heights of the character
            Bounds bounds = Manifest.Bounds.ToUnity();
            if (dissolving) bounds.Expand(2 * Drift * bounds.size.y);
            return bounds;
        }
    }
}
