// Export BAKE STAGE [triangles|bc3|etc2]: does the importer's and the player's work without Unity, and
// leaves what they would hand to it in STAGE/scene.bin, for stage_tool.c. That file has the same
// moment. Prints a line of keywords for each pass.
using System;
using System.IO;
using System.Linq;
using System.Text;
using Marionette.Core;

static class Export
{
    static void Main(string[] words)
    {
        string packed = Path.Combine(words[1], "bake." + BakeFiles.Extension);
        BakeFiles.FromFolder(words[0]).Save(packed);
        BakeFiles files = BakeFiles.Unpack(new MemoryStream(File.ReadAllBytes(packed)));
        var manifest = new Manifest(files.ManifestText, new Manifest(files).TravelTexels);
        var faces = new FaceSheet();
        Moment moment = Pose(manifest, faces);
        TexelFormat colours = words.Contains("bc3") ? TexelFormat.Bc3 : words.Contains("etc2") ? TexelFormat.Etc2 : TexelFormat.SrgbBytes;
        TextureData[] textures = Textures.Read(manifest, files, colours);
        var mesh = new MeshData(manifest, files);

        using (var scene = new BinaryWriter(File.Create(Path.Combine(words[1], "scene.bin"))))
        {
            scene.WriteList(textures.Concat(new[] { FaceTexture(faces) }).ToArray(), texture =>
            {
                scene.WriteName(texture.Name);
                foreach (int number in new[] { (int)texture.Format, texture.Width, texture.Height }) scene.Write(number);
                if (texture.Format < TexelFormat.Bc3) scene.WriteList(texture.Layers, scene.WriteBytes);
                else WriteLevels(scene, texture);
            });
            scene.WriteBytes(mesh.Vertices(moment.Mesh));
            scene.WriteBytes(mesh.Indices);
            scene.WriteList(mesh.TexCoordSizes, scene.Write);
            scene.WriteList(manifest.Passes, pass =>
            {
                var shading = new Shading(manifest, textures, pass, words.Contains("triangles"));
                Console.WriteLine(string.Join(" ", shading.Keywords));
                shading.Vectors["_MariNow"] = moment.Now;
                shading.Vectors["_MariBefore"] = moment.Before;
                WritePass(scene, shading, manifest.SubMeshes[Array.IndexOf(manifest.Passes, pass)]);
            });
        }
    }

    static Moment Pose(Manifest manifest, FaceSheet faces)
    {
        var actor = new Actor(manifest);
        actor.Play(manifest.Clips.First().Name, 0, 0.4);
        actor.Play(manifest.Clips.Last().Name, 1, 0.86);
        actor.Advance(0.75f);
        // "happy" overrides the sample's blink. Others come first, so that its face is not at row 0.
        var other = new Actor(manifest);
        foreach (Expression expression in manifest.Expressions)
        {
            other.SetExpression(expression.Name, 1);
            actor.SetExpression(expression.Name, expression.Name == "happy" ? 0.6f : expression.Name == "blink" ? 0.7f : 0);
        }
        other.SetMaterialColor("", new Float4(1, 0, 0, 1));
        actor.SetMaterialColor("O", new Float4(0.2f, 0.5f, 1.2f, 0.9f));
        for (int i = 0; i < 100; i++) other.Show(faces);
        return actor.Show(faces);
    }

    static TextureData FaceTexture(FaceSheet faces)
    {
        var bytes = new MemoryStream();
        foreach (Float4 texel in faces.Texels) new BinaryWriter(bytes).WriteVector(texel);
        return new TextureData { Name = "_MariFaces", Width = FaceSheet.Width, Height = faces.Rows, Layers = new[] { bytes.ToArray() } };
    }

    static void WriteLevels(BinaryWriter scene, TextureData texture)
    {
        scene.Write(texture.Layers.Length);
        int start = 0;
        foreach (int size in texture.LevelSizes())
        {
            scene.WriteBytes(texture.Layers.SelectMany(layer => new ArraySegment<byte>(layer, start, size)).ToArray());
            start += size;
        }
    }

    static void WritePass(BinaryWriter scene, Shading shading, IndexRange range)
    {
        scene.Write(range.First);
        scene.Write(range.Count);
        foreach (string name in new[] { "_Cull", "_SrcBlend", "_DstBlend", "_ZWrite" }) scene.Write((int)shading.Numbers[name]);
        scene.WriteList(shading.Vectors.ToArray(), vector =>
        {
            scene.WriteName(vector.Key);
            scene.WriteVector(vector.Value);
        });
    }

    static void WriteList<T>(this BinaryWriter scene, T[] items, Action<T> write)
    {
        scene.Write(items.Length);
        Array.ForEach(items, write);
    }

    static void WriteBytes(this BinaryWriter scene, byte[] bytes)
    {
        scene.Write(bytes.Length);
        scene.Write(bytes);
    }

    static void WriteName(this BinaryWriter scene, string name) => scene.WriteBytes(Encoding.ASCII.GetBytes(name + "\0"));
    static void WriteVector(this BinaryWriter scene, Float4 v) => Array.ForEach(new[] { v.X, v.Y, v.Z, v.W }, scene.Write);
}
