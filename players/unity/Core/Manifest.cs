using System;
using System.Linq;

namespace Marionette.Core
{
    public enum BakeMode { Bones, Vat, Geometry }

    /// <summary>In the order of drawing.</summary>
    public enum Pass { Opaque, Outline, BlendDepth, Blend }

    public struct IndexRange
    {
        public int First, Count;
    }

    /// <summary>manifest.json, checked. Constant, and shared by all who play the bake.</summary>
    public sealed class Manifest
    {
        public const int Version = 2;
        const int MaxCount = 1 << 24; // shaders and vertex attributes count in floats
        static readonly string[] PassNames = { "opaque", "outline", "blendDepth", "blend" };

        public readonly string Name, Credit;
        public readonly BakeMode Mode;
        public readonly Box Bounds;
        public readonly int FrameCount, VertexCount;
        public readonly Clip[] Clips;
        public readonly Expression[] Expressions;

        /// <summary>One, or in the geometry mode one for each span.</summary>
        public readonly int MeshCount;

        /// <summary>The passes that have triangles. Each is a material in Unity.</summary>
        public readonly Pass[] Passes;

        /// <summary>The metres by which each level of detail may differ from the whole mesh.</summary>
        public readonly float[] LevelErrors;

        /// <summary>At <c>level * Passes.Length + pass</c>.</summary>
        public readonly IndexRange[] SubMeshes;

        /// <summary>Texel 1 of each frame's record: all that the CPU needs of the data textures.</summary>
        public readonly Float4[] TravelTexels;

        /// <summary>Whether the colour textures are also there as BC3 and ETC2.</summary>
        public readonly bool HasBlockTextures;

        internal readonly Json Root;
        internal readonly int IndexCount, IndexSize, InfluenceSets;
        internal readonly int FirstValue, FirstBone, RecordSize, BoneCount, BoneTexels, MorphCount, ValueCount;
        internal readonly int LayerCount, LayerSide;
        internal readonly Surface[] Surfaces;

        /// <summary>Reads the travel from the files.</summary>
        public Manifest(BakeFiles files) : this(files.ManifestText, manifest => Textures.ReadTravel(manifest, files)) { }

        /// <summary>From the text and the <see cref="TravelTexels"/> that were kept of an earlier one.</summary>
        public Manifest(string text, Float4[] travelTexels) : this(text, manifest => travelTexels) { }

        Manifest(string text, Func<Manifest, Float4[]> readTravel)
        {
            Root = Json.Parse(text);
            CheckVersion(Root);
            Name = Root["name"].Text;
            Credit = Root["credit"].Text;
            Mode = (BakeMode)Root["mode"].Choice("bones", "vat", "geometry");
            Bounds = new Box(Root["bounds"]);
            FrameCount = Root["frameCount"].Integer(1, MaxCount);
            MeshCount = Mode == BakeMode.Geometry ? Root["spanCount"].Integer(1, MaxCount) : 1;

            Json mesh = Root["mesh"];
            bool skinned = Mode == BakeMode.Bones;
            VertexCount = mesh["vertexCount"].Integer(1, MaxCount);
            IndexCount = mesh["indexCount"].Integer(3, int.MaxValue / 4);
            IndexSize = VertexCount > ushort.MaxValue ? 4 : 2;
            mesh["indexSize"].Integer(IndexSize, IndexSize);
            InfluenceSets = skinned ? mesh["influenceSets"].Integer(1, 2) : 0;
            LevelErrors = mesh["levels"].List(level => level["error"].Number, 1, 8);
            IndexRange[][] levels = mesh["levels"].List(level => PassNames.Select(pass => ReadRange(level[pass])).ToArray());
            Passes = Enumerable.Range(0, PassNames.Length).Where(pass => levels[0][pass].Count > 0).Select(pass => (Pass)pass).ToArray();
            SubMeshes = levels.SelectMany(level => Passes.Select(pass => level[(int)pass])).ToArray();

            BoneCount = Root["bones"].List(name => name.Text).Length;
            BoneTexels = skinned ? Root["boneTexels"].Integer(2, 3) : 0;
            MorphCount = Root["morphs"].List(name => name.Text).Length;
            ValueCount = Root["valueCount"].Integer(0, MaxCount);
            Json record = Root["record"];
            FirstValue = record["firstValue"].Integer(2 + (MorphCount + 3) / 4, MaxCount);
            FirstBone = record["firstBone"].Integer(FirstValue + ValueCount, MaxCount);
            RecordSize = record["size"].Integer(FirstBone + BoneCount * BoneTexels, MaxCount);

            LayerCount = Root["layerCount"].Integer(1, Textures.MaxPages);
            LayerSide = Root["layerSide"].Integer(1, Textures.PageSide);
            HasBlockTextures = Root["blockTextures"].Exists && Root["blockTextures"].Bool;
            Surfaces = Root["materials"].List(each => new Surface(each, ValueCount), 1, Textures.PageSide);
            Expressions = Root["expressions"].List(each => new Expression(each, this));
            TravelTexels = readTravel(this);
            if (TravelTexels.Length != FrameCount) throw BakeException.Damaged("the travel does not match the frames");
            Clips = Root["clips"].List(each => new Clip(each, this, TravelTexels), 1);
        }

        /// <exception cref="ArgumentException">There is none; the message lists those that there are.</exception>
        public Clip FindClip(string name) => Clips[Find(Clips, name, clip => clip.Name, "clip")];

        /// <inheritdoc cref="FindClip"/>
        public int FindExpression(string name)
        {
            if (Mode != BakeMode.Bones)
                throw new ArgumentException("only a bake in the bones mode has expressions for each character");
            return Find(Expressions, name, expression => expression.Name, "expression");
        }

        /// <summary>The materials of that name, or else all whose names contain it in either case.</summary>
        /// <inheritdoc cref="FindClip"/>
        public int[] FindMaterials(string name)
        {
            int[] alike = Enumerable.Range(0, Surfaces.Length)
                .Where(i => Surfaces[i].Name.IndexOf(name, StringComparison.OrdinalIgnoreCase) >= 0).ToArray();
            if (alike.Length == 0) throw Missing(Surfaces, name, surface => surface.Name, "material");
            int[] same = alike.Where(i => Surfaces[i].Name == name).ToArray();
            return same.Length > 0 ? same : alike;
        }

        int Find<T>(T[] items, string name, Func<T, string> nameOf, string kind)
        {
            for (int i = 0; i < items.Length; i++)
            {
                if (nameOf(items[i]) == name) return i;
            }
            throw Missing(items, name, nameOf, kind);
        }

        ArgumentException Missing<T>(T[] items, string name, Func<T, string> nameOf, string kind)
        {
            return new ArgumentException($"'{Name}' has no {kind} '{name}'; it has: {string.Join(", ", items.Select(nameOf))}");
        }

        static void CheckVersion(Json root)
        {
            if (!root["format"].Exists || root["format"].Text != "marionette-bake")
                throw new BakeException("manifest.json is not the manifest of a bake; choose a folder that 'marionette bake' wrote");
            int version = root["version"].Integer(1, int.MaxValue);
            if (version == Version && root["compressed"].Exists)
                throw new BakeException("the bake is compressed for the web, and Unity has no WebP decoder; bake it again without --compress, since Unity compresses its own builds");
            if (version > Version)
                throw new BakeException($"the bake is version {version}, but this package reads only up to {Version}; update the package");
        }

        IndexRange ReadRange(Json json)
        {
            int[] pair = json.List(each => each.Integer(0, IndexCount), 2, 2);
            if (pair[0] + pair[1] > IndexCount || pair[0] % 3 != 0 || pair[1] % 3 != 0)
                throw BakeException.Damaged("a level's range is not whole triangles of indices.bin");
            return new IndexRange { First = pair[0], Count = pair[1] };
        }
    }
}
