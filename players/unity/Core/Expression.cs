using System;
using System.Collections.Generic;

namespace Marionette.Core
{
    public sealed class Expression
    {
        const int Groups = 3; // mouth, blink and gaze; one more stands for none
        enum Override { None, Block, Blend }

        public readonly string Name;
        readonly bool binary;
        readonly int group;
        readonly Override[] overrides;

        // What it adds at full weight, by texel of a record.
        readonly List<KeyValuePair<int, Float4>> changes = new List<KeyValuePair<int, Float4>>();

        internal Expression(Json json, Manifest manifest)
        {
            Name = json["name"].Text;
            binary = json["binary"].Bool;
            group = json["group"].Choice("mouth", "blink", "gaze", "none");
            overrides = Array.ConvertAll(new[] { "overrideMouth", "overrideBlink", "overrideGaze" },
                name => (Override)json[name].Choice("none", "block", "blend"));
            foreach (Json bind in json["morphs"].List(each => each))
            {
                int morph = bind["morph"].Integer(0, manifest.MorphCount - 1);
                changes.Add(new KeyValuePair<int, Float4>(2 + morph / 4, Float4.Unit(morph % 4) * bind["weight"].Number));
            }
            foreach (Json bind in json["materials"].List(each => each))
            {
                Surface surface = manifest.Surfaces[bind["material"].Integer(0, manifest.Surfaces.Length - 1)];
                int value = bind["value"].Choice(Surface.ValueNames);
                if (surface.Driven[value] < 0) continue;
                changes.Add(new KeyValuePair<int, Float4>(manifest.FirstValue + surface.Driven[value],
                    bind["target"].Vector(4) - surface.Values[value]));
            }
        }

        /// <summary>Fills the head of a record from a weight for each expression, by the rules of VRM 1.0.</summary>
        internal static void WriteHead(Float4[] head, Expression[] expressions, float[] weights)
        {
            Array.Clear(head, 0, head.Length);
            for (int group = 0; group <= Groups; group++)
            {
                float held = group < Groups ? Held(group, expressions, weights) : 0;
                for (int i = 0; i < expressions.Length; i++)
                {
                    Expression each = expressions[i];
                    if (each.group != group || (each.binary && held > 0)) continue;
                    float shown = each.Limit(weights[i]) * (1 - Math.Min(held, 1));
                    foreach (var change in each.changes) head[change.Key] += change.Value * shown;
                }
            }
        }

        static float Held(int group, Expression[] expressions, float[] weights)
        {
            float held = 0;
            for (int i = 0; i < expressions.Length; i++)
            {
                Expression each = expressions[i];
                float weight = each.Limit(weights[i]);
                if (weight == 0 || each.group == group || each.overrides[group] == Override.None) continue;
                held += each.overrides[group] == Override.Block ? 1 : weight;
            }
            return held;
        }

        float Limit(float weight)
        {
            if (binary) return weight > 0.5f ? 1 : 0;
            return weight > 0 ? Math.Min(weight, 1) : 0;
        }
    }
}
