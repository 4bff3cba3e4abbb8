using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Marionette.Core
{
    /// <summary>What Marionette notes in the header of an FBX, which has no words of its own for it.</summary>
    public sealed class FbxNotes
    {
        const int Version = 1;
        const string Magic = "Kaydara FBX Binary  \0\u001a\0";

        /// <summary>The bone that carries the clips' travel; empty when it stays in the hips.</summary>
        public readonly string MotionBone;
        public readonly FbxClip[] Clips;
        public readonly FbxMaterial[] Materials;

        /// <summary>It changes when the notes do.</summary>
        public readonly uint Stamp;

        FbxNotes(string text)
        {
            bool newer = false;
            try
            {
                Json root = Json.Parse(text);
                newer = root["version"].Integer(1, int.MaxValue) > Version;
                MotionBone = root["motionBone"].Text;
                Clips = root["clips"].List(json => new FbxClip(json));
                Materials = root["materials"].List(json => new FbxMaterial(json));
            }
            catch (BakeException)
            {
                if (!newer) throw new BakeException("Marionette's notes in this FBX are damaged; export it again");
            }
            if (newer) throw new BakeException("a newer Marionette wrote this FBX; update the package");
            Stamp = text.Aggregate(2166136261, (hash, letter) => unchecked((hash ^ letter) * 16777619)); // FNV-1a
        }

        /// <summary>
        /// Reads only the header. Null for a file that Marionette did not write, or that another tool
        /// has saved since, whose notes may no longer be true.
        /// </summary>
        public static FbxNotes Read(Stream file)
        {
            var reader = new BinaryReader(file);
            try
            {
                if (Encoding.ASCII.GetString(reader.ReadBytes(Magic.Length)) != Magic || reader.ReadInt32() != 7400) return null;
                long end = file.Length;
                if (!Enter(reader, ref end, "FBXHeaderExtension", values => true)) return null;
                long headerEnd = end;
                if (!Enter(reader, ref end, "Creator", values => values.Any(name => name.StartsWith("Marionette ", StringComparison.Ordinal))))
                    return null;
                file.Position = end;
                end = headerEnd;
                string text = null;
                bool found = Enter(reader, ref end, "SceneInfo", values => true) && Enter(reader, ref end, "Properties70", values => true) &&
                             Enter(reader, ref end, "P", values => values.FirstOrDefault() == "Marionette" && (text = values.Last()) != null);
                return found ? new FbxNotes(text) : null;
            }
            catch (EndOfStreamException)
            {
                return null; // Unity's own importer says what is wrong with it
            }
        }

        // Finds a record before `end`. Leaves the reader at its first child, and `end` at its own end.
        static bool Enter(BinaryReader reader, ref long end, string name, Func<List<string>, bool> suits)
        {
            Stream file = reader.BaseStream;
            while (file.Position < end)
            {
                long recordEnd = reader.ReadUInt32();
                reader.ReadUInt32(); // the count of its values
                long valueBytes = reader.ReadUInt32();
                string found = Encoding.ASCII.GetString(reader.ReadBytes(reader.ReadByte()));
                long children = file.Position + valueBytes;
                if (recordEnd < children || recordEnd > end) return false;
                if (found == name && suits(ReadTexts(reader, children)))
                {
                    file.Position = children;
                    end = recordEnd;
                    return true;
                }
                file.Position = recordEnd;
            }
            return false;
        }

        // A record's values, as far as they are text.
        static List<string> ReadTexts(BinaryReader reader, long end)
        {
            var texts = new List<string>();
            while (reader.BaseStream.Position < end && reader.ReadByte() == 'S')
            {
                int length = reader.ReadInt32();
                if (length < 0 || length > end - reader.BaseStream.Position) break;
                texts.Add(Encoding.UTF8.GetString(reader.ReadBytes(length)));
            }
            return texts;
        }
    }

    public sealed class FbxClip
    {
        public readonly string Name;
        public readonly bool Loops;

        /// <summary>Each event's name, and its time as a share of the clip, which is how Unity's importer keeps it.</summary>
        public readonly KeyValuePair<string, float>[] Events;

        internal FbxClip(Json json)
        {
            Name = json["name"].Text;
            Loops = json["loop"].Bool;
            float seconds = (json["frames"].Integer(1, int.MaxValue) - 1) / json["fps"].Number;
            Events = json["events"].List(each =>
                new KeyValuePair<string, float>(each["name"].Text, seconds > 0 ? Math.Min(each["time"].Number / seconds, 1) : 0));
        }
    }

    /// <summary>How a material treats alpha and back faces, as settings of URP's Lit shader and of the Standard one.</summary>
    public sealed class FbxMaterial
    {
        const int Opaque = 0, Mask = 1, Blend = 2;
        const int Zero = 0, One = 1, SourceAlpha = 5, OneMinusSourceAlpha = 10; // Unity's BlendMode

        public readonly string Name;
        public readonly string RenderType;
        public readonly int Queue;
        public readonly bool DoubleSided;

        /// <summary>A shader has only some of these.</summary>
        public readonly Dictionary<string, float> Numbers;
        public readonly Dictionary<string, bool> Keywords;

        internal FbxMaterial(Json json)
        {
            Name = json["name"].Text;
            DoubleSided = json["doubleSided"].Bool;
            int alpha = json["alpha"].Choice("opaque", "mask", "blend");
            bool blends = alpha == Blend, writesDepth = !blends || json["writesDepth"].Bool;
            int offset = blends ? json["queueOffset"].Integer(int.MinValue, int.MaxValue) : 0;
            RenderType = new[] { "Opaque", "TransparentCutout", "Transparent" }[alpha];
            // As in MToon, what blends and writes depth is drawn before all that does not.
            Queue = (alpha == Opaque ? 2000 : alpha == Mask ? 2450 : writesDepth ? 2980 : 3000) + Math.Max(-9, Math.Min(offset, 9));
            Numbers = new Dictionary<string, float>
            {
                ["_Mode"] = alpha,
                ["_Surface"] = blends ? 1 : 0,
                ["_Blend"] = 0,
                ["_BlendModePreserveSpecular"] = 0,
                ["_AlphaClip"] = alpha == Mask ? 1 : 0,
                ["_AlphaToMask"] = alpha == Mask ? 1 : 0,
                ["_Cutoff"] = json["cutoff"].Number,
                ["_SrcBlend"] = blends ? SourceAlpha : One,
                ["_DstBlend"] = blends ? OneMinusSourceAlpha : Zero,
                ["_SrcBlendAlpha"] = One,
                ["_DstBlendAlpha"] = blends ? OneMinusSourceAlpha : Zero,
                ["_ZWrite"] = writesDepth ? 1 : 0,
                ["_Cull"] = DoubleSided ? 0 : 2,
                ["_QueueOffset"] = blends ? Queue - 3000 : 0,
            };
            Keywords = new Dictionary<string, bool>
            {
                ["_ALPHATEST_ON"] = alpha == Mask,
                ["_ALPHABLEND_ON"] = blends,
                ["_SURFACE_TYPE_TRANSPARENT"] = blends,
                ["_ALPHAPREMULTIPLY_ON"] = false,
            };
        }
    }
}
