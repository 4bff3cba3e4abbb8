using System;
using System.Collections.Generic;

namespace Marionette.Core
{
    /// <summary>A material of the avatar. All are rows of one texture, so one draw shows them all.</summary>
    internal sealed class Surface
    {
        // These two lists, and the settings between them, are the columns of MariSurface.hlsl.
        public static readonly string[] ValueNames =
        {
            "baseColor", "emission", "shadeColor", "matcapColor", "rimColor", "outlineColor", "uvTransform",
        };

        static readonly string[] SlotNames =
        {
            "base", "shade", "normal", "emission", "shadingShift", "rim", "matcap", "outlineWidth", "uvMask",
            "metallicRoughness", "occlusion",
        };

        /// <summary>Each of <see cref="ValueNames"/> while no expression shows.</summary>
        public readonly Float4[] Values;

        /// <summary>Which of a record's values is added to each, or -1.</summary>
        public readonly int[] Driven;

        public readonly string Name;
        public readonly bool DoubleSided;
        readonly Json json;

        public Surface(Json json, int valueCount)
        {
            this.json = json;
            Name = json["name"].Text;
            Json toon = json["mtoon"];
            Values = new[]
            {
                json["baseColor"].Vector(4), json["emission"].Vector(3, 1), toon["shadeColor"].Vector(3, 1),
                toon["matcapColor"].Vector(3, 1), toon["rimColor"].Vector(3, 1), toon["outlineColor"].Vector(3, 1),
                Transform(json["textures"]["base"]),
            };
            Driven = json["driven"].List(each => each.Integer(-1, valueCount - 1), Values.Length, Values.Length);
            DoubleSided = json["doubleSided"].Bool;
        }

        public void AppendRow(List<Float4> table, Json[] pictures, int layerCount)
        {
            table.AddRange(Values);
            AppendSettings(table);
            foreach (string slot in SlotNames)
            {
                Json use = json["textures"][slot];
                int picture = use.Exists ? use["picture"].Integer(-1, pictures.Length - 1) : -1;
                table.AddRange(picture < 0 ? new Float4[4] : SlotColumns(use, pictures[picture], layerCount));
            }
        }

        void AppendSettings(List<Float4> table)
        {
            const int Mask = 1, Blend = 2;
            Json toon = json["mtoon"];
            int alpha = json["alphaMode"].Choice("opaque", "mask", "blend");
            float cutoff = alpha == Blend ? 0.5f / 255 : alpha == Mask ? json["alphaCutoff"].Number : -1;
            int outline = toon["outlineMode"].Choice("none", "world", "screen");
            float width = toon["outlineWidth"].Number;
            Float4 scroll = toon["uvScrollSpeed"].Vector(2);
            table.AddRange(new[]
            {
                new Float4(json["shading"].Choice("pbr", "unlit", "mtoon"), alpha == Blend ? 1 : 0, DoubleSided ? 1 : 0, cutoff),
                Float4.Join(json["uvScale"].Vector(2), json["uvOffset"].Vector(2)),
                new Float4(toon["shadingShift"].Number, toon["shadingToony"].Number, toon["giEqualization"].Number, 0),
                new Float4(toon["rimFresnelPower"].Number, toon["rimLift"].Number, toon["rimLightingMix"].Number,
                    toon["outlineLightingMix"].Number),
                new Float4(outline == 1 ? width : 0, outline == 2 ? width : 0, json["roughness"].Number, json["metallic"].Number),
                new Float4(scroll.X, scroll.Y, toon["uvRotationSpeed"].Number, 0),
                new Float4(Driven[0], Driven[1], Driven[2], Driven[3]),
                new Float4(Driven[4], Driven[5], Driven[6], -1),
            });
        }

        static Float4[] SlotColumns(Json use, Json picture, int layerCount)
        {
            int[] wrap = picture["wrap"].List(WrapNumber, 2, 2);
            float rotation = use["rotation"].Number;
            return new[]
            {
                picture["rectangle"].Vector(4),
                new Float4(picture["layer"].Integer(0, layerCount - 1), wrap[0], wrap[1], picture["nearest"].Bool ? 1 : 0),
                Transform(use),
                new Float4((float)Math.Cos(rotation), (float)Math.Sin(rotation), use["uvSet"].Integer(0, 1), use["strength"].Number),
            };
        }

        static int WrapNumber(Json mode)
        {
            const int Clamp = 33071, Mirror = 33648;
            return mode.Number == Clamp ? 1 : mode.Number == Mirror ? 2 : 0;
        }

        static Float4 Transform(Json use) => Float4.Join(use["scale"].Vector(2), use["offset"].Vector(2));
    }
}
