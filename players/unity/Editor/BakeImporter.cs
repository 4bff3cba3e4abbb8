using System;
using System.IO;
using System.Linq;
using Marionette.Core;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;

namespace Marionette.Editor
{
    /// <summary>
    /// Turns a packed bake into a prefab with its meshes, textures and materials. They keep their
    /// identities when it is imported again, so scenes keep their references.
    /// </summary>
    [ScriptedImporter(1, BakeFiles.Extension)]
    public sealed class BakeImporter : ScriptedImporter
    {
        const string ShaderFolder = "Packages/org.marionette.player/Shaders/";

        [Tooltip("The glow of the dissolve.")]
        [ColorUsage(false, true)] public Color dissolveColor = new Color(0.4f, 1.6f, 2.4f);

        [Tooltip("Use the bake's block textures, if it has them: ETC2 for phones, and BC3 for other platforms but the web.")]
        public bool blockTextures = true;

        public override void OnImportAsset(AssetImportContext context)
        {
            try
            {
                using (Stream stream = File.OpenRead(context.assetPath)) Import(context, BakeFiles.Unpack(stream));
            }
            catch (BakeException fault)
            {
                context.LogImportError($"{context.assetPath}: {fault.Message}");
            }
        }

        void Import(AssetImportContext context, BakeFiles files)
        {
            var manifest = new Manifest(files);
            if (PlayerSettings.colorSpace != ColorSpace.Linear)
                context.LogImportWarning("Marionette's colours need the linear colour space; choose it in the Player settings.");
            var meshData = new MeshData(manifest, files);
            Mesh[] meshes = Enumerable.Range(0, manifest.MeshCount)
                .Select(i => Keep(context, $"mesh {i}", CreateMesh(manifest, meshData, i))).ToArray();
            TextureData[] textureData = Textures.Read(manifest, files, ColourFormat(context, manifest));
            Texture[] textures = textureData.Select(data => Keep<Texture>(context, data.Name, CreateTexture(data))).ToArray();
            Material[] plain = CreateMaterials(context, manifest, textureData, textures, false);
            Material[] triangles = CreateMaterials(context, manifest, textureData, textures, true);

            string title = Path.GetFileNameWithoutExtension(context.assetPath);
            MarionetteBake bake = Keep(context, "bake", MarionetteBake.Create(files.ManifestText, manifest, meshes, plain, triangles));
            bake.name = title;
            var prefab = new GameObject(title);
            prefab.AddComponent<MeshFilter>().sharedMesh = meshes[0];
            prefab.AddComponent<MeshRenderer>().sharedMaterials = plain;
            prefab.AddComponent<MarionettePlayer>().bake = bake;
            context.AddObjectToAsset("prefab", prefab);
            context.SetMainObject(prefab);
        }

        // Reading the target makes Unity import the file again when it changes. A web page may run on any device.
        TexelFormat ColourFormat(AssetImportContext context, Manifest manifest)
        {
            if (!blockTextures || !manifest.HasBlockTextures) return TexelFormat.SrgbBytes;
            switch (context.selectedBuildTarget)
            {
                case BuildTarget.WebGL: return TexelFormat.SrgbBytes;
                case BuildTarget.Android:
                case BuildTarget.iOS:
                case BuildTarget.tvOS: return TexelFormat.Etc2;
                default: return TexelFormat.Bc3;
            }
        }

        static T Keep<T>(AssetImportContext context, string identifier, T asset) where T : UnityEngine.Object
        {
            asset.name = identifier;
            context.AddObjectToAsset(identifier, asset);
            return asset;
        }

        // It stays readable: a build would otherwise cut its attributes to half precision.
        static Mesh CreateMesh(Manifest manifest, MeshData data, int index)
        {
            const MeshUpdateFlags Flags = MeshUpdateFlags.DontRecalculateBounds;
            var layout = new[]
            {
                new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3),
                new VertexAttributeDescriptor(VertexAttribute.Normal, VertexAttributeFormat.Float32, 3),
                new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.UNorm8, 4),
            }.Concat(data.TexCoordSizes.Select((size, i) =>
                new VertexAttributeDescriptor(VertexAttribute.TexCoord0 + i, VertexAttributeFormat.Float32, size)));
            var mesh = new Mesh();
            byte[] vertices = data.Vertices(index);
            mesh.SetVertexBufferParams(manifest.VertexCount, layout.ToArray());
            mesh.SetVertexBufferData(vertices, 0, 0, vertices.Length, 0, Flags);
            mesh.SetIndexBufferParams(data.Indices.Length / data.IndexSize, data.IndexSize == 2 ? IndexFormat.UInt16 : IndexFormat.UInt32);
            mesh.SetIndexBufferData(data.Indices, 0, 0, data.Indices.Length, Flags);
            Bounds bounds = manifest.Bounds.ToUnity();
            mesh.SetSubMeshes(Array.ConvertAll(manifest.SubMeshes, range =>
                new SubMeshDescriptor(range.First, range.Count) { bounds = bounds, vertexCount = manifest.VertexCount }), Flags);
            mesh.bounds = bounds;
            return mesh;
        }

        static Texture2DArray CreateTexture(TextureData data)
        {
            bool colour = data.Format != TexelFormat.Floats && data.Format != TexelFormat.Bytes;
            TextureFormat format = data.Format == TexelFormat.Floats ? TextureFormat.RGBAFloat
                : data.Format == TexelFormat.Bc3 ? TextureFormat.DXT5
                : data.Format == TexelFormat.Etc2 ? TextureFormat.ETC2_RGB : TextureFormat.RGBA32;
            var texture = new Texture2DArray(data.Width, data.Height, data.Layers.Length, format, colour, !colour)
            {
                filterMode = colour ? FilterMode.Trilinear : FilterMode.Point,
                anisoLevel = 0, // its taps would reach a neighbouring picture
            };
            int[] sizes = data.LevelSizes();
            for (int level = 0, start = 0; level < sizes.Length; start += sizes[level++])
            {
                for (int layer = 0; layer < data.Layers.Length; layer++) texture.SetPixelData(data.Layers[layer], level, layer, start);
            }
            texture.Apply(data.Format == TexelFormat.SrgbBytes, true);
            return texture;
        }

        Material[] CreateMaterials(AssetImportContext context, Manifest manifest, TextureData[] data, Texture[] textures, bool triangles)
        {
            string path = ShaderFolder + (triangles ? "ToonTriangles.shader" : "Toon.shader");
            context.DependsOnArtifact(path);
            var shader = AssetDatabase.LoadAssetAtPath<Shader>(path);
            if (shader == null) throw new BakeException($"{path} is not imported yet; reimport this file if the error stays");
            return Array.ConvertAll(manifest.Passes, pass =>
            {
                var shading = new Shading(manifest, data, pass, triangles);
                var material = new Material(shader) { enableInstancing = true, renderQueue = shading.Queue };
                foreach (string keyword in shading.Keywords) material.EnableKeyword(keyword);
                foreach (var vector in shading.Vectors) material.SetVector(vector.Key, vector.Value.ToUnity());
                foreach (var number in shading.Numbers) material.SetFloat(number.Key, number.Value);
                for (int i = 0; i < textures.Length; i++) material.SetTexture(data[i].Name, textures[i]);
                material.SetColor("_MariDissolveColor", dissolveColor);
                material.SetShaderPassEnabled("ShadowCaster", shading.CastsShadows);
                return Keep(context, triangles ? $"{pass} triangles" : $"{pass}", material);
            });
        }
    }
}
