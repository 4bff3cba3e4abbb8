using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Marionette.Core
{
    /// <summary>A bake that cannot be used. The message says why, and what to do.</summary>
    public sealed class BakeException : Exception
    {
        public BakeException(string message) : base(message) { }

        internal static BakeException Damaged(string what)
        {
            return new BakeException(what + "; the bake is damaged, so bake it again");
        }
    }

    /// <summary>A value of the manifest. Reading it as what it is not throws, with its path.</summary>
    internal struct Json
    {
        readonly object value;
        readonly string path;

        Json(object value, string path)
        {
            this.value = value;
            this.path = path;
        }

        public static Json Parse(string text) => new Json(new JsonReader(text).ReadDocument(), "manifest");

        public Json this[string name]
        {
            get
            {
                object member;
                As<Dictionary<string, object>>("an object").TryGetValue(name, out member);
                return new Json(member, path + "." + name);
            }
        }

        public bool Exists => value != null;
        public bool Bool => As<bool>("true or false");
        public string Text => As<string>("text");
        public float Number => (float)As<double>("a number");

        public int Integer(int least, int most)
        {
            double number = As<double>("a number");
            if (number < least || number > most || number != Math.Floor(number))
                throw BakeException.Damaged($"{path} is not a whole number from {least} to {most}");
            return (int)number;
        }

        /// <summary>The position of this text among <paramref name="choices"/>.</summary>
        public int Choice(params string[] choices)
        {
            int index = Array.IndexOf(choices, Text);
            if (index < 0) throw BakeException.Damaged($"{path} is none of {string.Join(", ", choices)}");
            return index;
        }

        public T[] List<T>(Func<Json, T> read, int least = 0, int most = int.MaxValue)
        {
            List<object> items = As<List<object>>("a list");
            if (items.Count < least || items.Count > most)
                throw BakeException.Damaged($"{path} cannot have {items.Count} items");
            var list = new T[items.Count];
            for (int i = 0; i < list.Length; i++) list[i] = read(new Json(items[i], $"{path}[{i}]"));
            return list;
        }

        /// <summary>A list of <paramref name="count"/> numbers, and <paramref name="rest"/> after them.</summary>
        public Float4 Vector(int count, float rest = 0)
        {
            float[] items = List(item => item.Number, count, count);
            return new Float4(items[0], items[1], count > 2 ? items[2] : rest, count > 3 ? items[3] : rest);
        }

        T As<T>(string kind)
        {
            if (value is T) return (T)value;
            throw BakeException.Damaged($"{path} is not {kind}");
        }
    }

    // Unity's JsonUtility is part of the engine, and cannot tell a missing member from a zero.
    internal sealed class JsonReader
    {
        const int MaxDepth = 32;
        readonly string text;
        int at;

        public JsonReader(string text)
        {
            this.text = text;
        }

        public object ReadDocument()
        {
            object value = ReadValue(0);
            SkipSpace();
            if (at < text.Length) throw Unexpected();
            return value;
        }

        object ReadValue(int depth)
        {
            if (depth > MaxDepth) throw Unexpected();
            if (Take("{")) return ReadObject(depth);
            if (Take("[")) return ReadList(depth);
            if (Take("\"")) return ReadText();
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("null")) return null;
            return ReadNumber();
        }

        object ReadObject(int depth)
        {
            var members = new Dictionary<string, object>();
            if (Take("}")) return members;
            do
            {
                Expect("\"");
                string name = ReadText();
                Expect(":");
                members[name] = ReadValue(depth + 1);
            } while (Take(","));
            Expect("}");
            return members;
        }

        object ReadList(int depth)
        {
            var items = new List<object>();
            if (Take("]")) return items;
            do items.Add(ReadValue(depth + 1));
            while (Take(","));
            Expect("]");
            return items;
        }

        object ReadNumber()
        {
            int start = at;
            while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
            double number;
            bool read = double.TryParse(text.Substring(start, at - start), NumberStyles.Float,
                CultureInfo.InvariantCulture, out number);
            if (!read || Math.Abs(number) > float.MaxValue) throw Unexpected();
            return number;
        }

        string ReadText()
        {
            var read = new StringBuilder();
            for (char next = Next(); next != '"'; next = Next()) read.Append(next == '\\' ? ReadEscape() : next);
            return read.ToString();
        }

        char ReadEscape()
        {
            char letter = Next();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            ushort unit;
            string digits = new string(new[] { Next(), Next(), Next(), Next() });
            if (letter != 'u' ||
                !ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out unit))
                throw Unexpected();
            return (char)unit;
        }

        char Next()
        {
            if (at == text.Length) throw Unexpected();
            return text[at++];
        }

        void SkipSpace()
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
        }

        bool Take(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, at, token, 0, token.Length) != 0) return false;
            at += token.Length;
            return true;
        }

        void Expect(string token)
        {
            if (!Take(token)) throw Unexpected();
        }

        BakeException Unexpected() => BakeException.Damaged($"manifest.json is not JSON at character {at}");
    }
}
