using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Marionette.Core
{
    /// <summary>
    /// The files of a bake that a player needs. Unity imports files and not folders, so they can be
    /// packed into one: the magic, a version, a count, then each name, size and content.
    /// </summary>
    public sealed class BakeFiles
    {
        public const string Extension = "mbake";
        const uint Magic = 0x4B41424D; // "MBAK"
        const int Version = 1;
        const string ManifestName = "manifest.json";
        static readonly Regex Needed = new Regex(@"^(manifest\.json|[a-z]+(\.[0-9]+)?\.bin|layer\.[0-9]+\.png|layers\.(bc3|etc2))$");

        readonly SortedDictionary<string, byte[]> files = new SortedDictionary<string, byte[]>(StringComparer.Ordinal);

        BakeFiles() { }

        /// <summary>UTF-8, or what its byte order mark says.</summary>
        public string ManifestText => new StreamReader(new MemoryStream(Read(ManifestName))).ReadToEnd();

        public static BakeFiles FromFolder(string folder)
        {
            if (!File.Exists(Path.Combine(folder, ManifestName)))
                throw new BakeException($"there is no {ManifestName}; choose a folder that 'marionette bake' wrote");
            var found = new BakeFiles();
            foreach (string path in Directory.GetFiles(folder).Where(each => Needed.IsMatch(Path.GetFileName(each))))
            {
                string name = Path.GetFileName(path);
                if ((File.GetAttributes(path) & FileAttributes.ReparsePoint) != 0)
                    throw new BakeException($"{name} is a link, which may lead out of the folder; put the file itself there");
                found.files[name] = File.ReadAllBytes(path);
            }
            return found;
        }

        public static BakeFiles Unpack(Stream stream)
        {
            var reader = new BinaryReader(stream);
            var found = new BakeFiles();
            try
            {
                if (reader.ReadUInt32() != Magic)
                    throw new BakeException("this is not a packed bake; if it is kept in Git LFS, pull it");
                if (reader.ReadInt32() > Version)
                    throw new BakeException("this bake was packed by a newer version of the Marionette package; update the package");
                for (int left = reader.ReadInt32(); left > 0; left--)
                {
                    string name = Encoding.UTF8.GetString(ReadSized(reader));
                    found.files[name] = ReadSized(reader);
                }
            }
            catch (EndOfStreamException)
            {
                throw new BakeException("the packed bake is cut short; import its folder again");
            }
            return found;
        }

        /// <summary>Checks all of the bake and packs it. A file that is there is replaced whole or not at all.</summary>
        public void Save(string path)
        {
            var manifest = new Manifest(this);
            new MeshData(manifest, this).Vertices(0);
            Textures.Read(manifest, this);
            if (manifest.HasBlockTextures)
            {
                foreach (var format in new[] { TexelFormat.Bc3, TexelFormat.Etc2 }) Textures.Blocks(manifest, this, format);
            }
            string partial = path + "~"; // Unity ignores such names
            using (Stream stream = File.Create(partial)) Pack(stream);
            if (File.Exists(path)) File.Replace(partial, path, null);
            else File.Move(partial, path);
        }

        void Pack(Stream stream)
        {
            var writer = new BinaryWriter(stream);
            writer.Write(Magic);
            writer.Write(Version);
            writer.Write(files.Count);
            foreach (byte[] part in files.SelectMany(file => new[] { Encoding.UTF8.GetBytes(file.Key), file.Value }))
            {
                writer.Write(part.Length);
                writer.Write(part);
            }
            writer.Flush();
        }

        internal byte[] Read(string name)
        {
            byte[] bytes;
            if (!files.TryGetValue(name, out bytes)) throw BakeException.Damaged($"{name} is missing");
            return bytes;
        }

        internal byte[] Read(string name, long size)
        {
            byte[] bytes = Read(name);
            if (bytes.Length != size) throw BakeException.Damaged($"{name} has {bytes.Length} bytes instead of {size}");
            return bytes;
        }

        internal byte[] ReadFloats(string name, long size)
        {
            byte[] bytes = Read(name, size);
            CheckFinite(bytes, bytes.Length, name);
            return bytes;
        }

        internal static void CheckFinite(byte[] floats, int size, string name)
        {
            for (int at = 0; at < size; at += sizeof(float))
            {
                if (!(Math.Abs(BitConverter.ToSingle(floats, at)) <= float.MaxValue))
                    throw BakeException.Damaged($"{name} holds numbers that are not finite");
            }
        }

        static byte[] ReadSized(BinaryReader reader)
        {
            uint size = reader.ReadUInt32();
            if (size > reader.BaseStream.Length - reader.BaseStream.Position) throw new EndOfStreamException();
            return reader.ReadBytes((int)size);
        }
    }
}
