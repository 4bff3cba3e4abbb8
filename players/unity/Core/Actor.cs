using System;

namespace Marionette.Core
{
    /// <summary>What the shader needs of one character at one moment.</summary>
    public struct Moment
    {
        /// <summary>The two cursors, with the fade and the number of the face in W.</summary>
        public Float4 Now, Before;

        public int Mesh;
    }

    /// <summary>The clip, clock, cross-fade, expressions and colours of one character.</summary>
    public sealed class Actor
    {
        public readonly Manifest Manifest;

        /// <summary>Seconds into the clip. It keeps counting past the end.</summary>
        public double Time;

        /// <summary>Negative plays backwards.</summary>
        public float Speed = 1;

        /// <summary>Gives the name of each event that the clip passes, such as "leftFootDown".</summary>
        public event Action<string> EventPassed;

        Clip previous;
        double previousTime;
        float fadeLeft, fadeSeconds;
        float[] weights;
        Float4[] head, colors;
        bool headIsStale;

        public Actor(Manifest manifest)
        {
            Manifest = manifest;
            Clip = manifest.Clips[0];
        }

        public Clip Clip { get; private set; }

        /// <summary>Never true of a loop.</summary>
        public bool Finished => !Clip.Loops && (Speed < 0 ? Time <= 0 : Time >= Clip.Duration);

        /// <summary>The share of the previous clip, from 1 down to 0.</summary>
        public float Fade => fadeLeft > 0 ? fadeLeft / fadeSeconds : 0;

        /// <summary>
        /// The geometry mode cuts instead of fading. Only two clips can show, so during a fade the
        /// one that shows less is dropped.
        /// </summary>
        public void Play(string clip, float fadeSeconds = 0, double startTime = 0)
        {
            Clip next = Manifest.FindClip(clip);
            if (Fade <= 0.5f)
            {
                previous = Clip;
                previousTime = Time;
            }
            this.fadeSeconds = fadeLeft = Manifest.Mode == BakeMode.Geometry ? 0 : fadeSeconds;
            Clip = next;
            Time = startTime;
        }

        /// <summary>From 0 to 1, on top of what the clip shows. For the bones mode only.</summary>
        public void SetExpression(string name, float weight)
        {
            int index = Manifest.FindExpression(name);
            if (weights == null) weights = new float[Manifest.Expressions.Length];
            if (head == null) head = new Float4[Manifest.FirstBone];
            headIsStale |= weights[index] != weight;
            weights[index] = weight;
        }

        /// <summary>
        /// Recolours the materials that <see cref="Manifest.FindMaterials"/> gives. The share W of their own hue is
        /// taken out, and what is left is multiplied by XYZ, which is linear. (1, 1, 1, 0) gives back their own.
        /// </summary>
        public void SetMaterialColor(string material, Float4 color)
        {
            int[] found = Manifest.FindMaterials(material);
            if (head == null) head = new Float4[Manifest.FirstBone];
            if (colors == null) colors = Array.ConvertAll(Manifest.Surfaces, surface => new Float4(1, 1, 1, 0));
            foreach (int index in found) colors[index] = color;
        }

        public void Advance(float seconds)
        {
            double from = Time;
            Time += (double)seconds * Speed;
            previousTime += (double)seconds * Speed;
            fadeLeft = Math.Max(fadeLeft - seconds, 0);
            if (EventPassed != null) Clip.RaiseEvents(from, Time, EventPassed);
        }

        /// <summary>How the next <see cref="Advance"/> by as much carries the character, in its own axes.</summary>
        public Travel StepAhead(float seconds)
        {
            double played = (double)seconds * Speed;
            Travel step = Clip.Step(Time, Time + played);
            if (fadeLeft <= 0) return step;
            float midway = Math.Max(fadeLeft - 0.5f * seconds, 0) / fadeSeconds;
            return Travel.Mix(step, previous.Step(previousTime, previousTime + played), midway);
        }

        /// <summary>Adds this character's expressions and colours to <paramref name="faces"/>, if it has set any.</summary>
        public Moment Show(FaceSheet faces)
        {
            if (headIsStale) Expression.WriteHead(head, Manifest.Expressions, weights);
            headIsStale = false;
            FrameCursor now = Clip.Seek(Time), before = fadeLeft > 0 ? previous.Seek(previousTime) : now;
            return new Moment
            {
                Now = new Float4(now.Frame, now.Next, now.Blend, Fade),
                Before = new Float4(before.Frame, before.Next, before.Blend, head == null ? -1 : faces.Add(head, colors)),
                Mesh = Manifest.Mode == BakeMode.Geometry ? Clip.SpanAt(now) : 0,
            };
        }
    }

    /// <summary>The texels of _MariFaces: one frame's heads of records, end to end.</summary>
    public sealed class FaceSheet
    {
        public const int Width = 256;

        /// <summary>Whole rows. It grows and never shrinks.</summary>
        public Float4[] Texels { get; private set; } = new Float4[Width];

        public int Count { get; private set; }
        public int Rows => Texels.Length / Width;

        public void Clear() => Count = 0;

        /// <summary>Colours for materials follow the head and take up whole heads. Its first texel says so.</summary>
        internal int Add(Float4[] head, Float4[] colors)
        {
            int face = Count, first = face * head.Length;
            Count += 1 + (colors == null ? 0 : (colors.Length + head.Length - 1) / head.Length);
            Float4[] texels = Texels;
            while (texels.Length < Count * head.Length) Array.Resize(ref texels, 2 * texels.Length);
            Texels = texels;
            head.CopyTo(texels, first);
            texels[first].X = colors == null ? 0 : 1;
            colors?.CopyTo(texels, first + head.Length);
            return face;
        }
    }
}
