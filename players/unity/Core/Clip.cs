using System;

namespace Marionette.Core
{
    /// <summary>A moment between two frames of the bake.</summary>
    public struct FrameCursor
    {
        public int Frame, Next;
        public float Blend;
    }

    public struct ClipEvent
    {
        public string Name;
        public float Time;
    }

    public sealed class Clip
    {
        internal const int SpanIntervals = 4;

        public readonly string Name;
        public readonly int FirstFrame, FrameCount;
        public readonly float FrameRate;
        public readonly bool Loops;

        /// <summary>The mesh itself moves over the ground, so its transform should not.</summary>
        public readonly bool MovesRoot;

        public readonly ClipEvent[] Events;
        const int MostLapsOfEvents = 1000; // in one step, or an absurd frame rate would hang the game
        readonly int firstSpan;
        readonly Float4[] travel;

        internal Clip(Json json, Manifest manifest, Float4[] travel)
        {
            Name = json["name"].Text;
            FirstFrame = json["firstFrame"].Integer(0, manifest.FrameCount - 1);
            FrameCount = json["frameCount"].Integer(1, manifest.FrameCount - FirstFrame);
            FrameRate = json["frameRate"].Number;
            if (!(FrameRate > 0)) throw BakeException.Damaged($"clip '{Name}' has no frame rate");
            Loops = json["loops"].Bool && Intervals > 0;
            MovesRoot = json["movesRoot"].Bool;
            Events = json["events"].List(each => new ClipEvent { Name = each["name"].Text, Time = each["time"].Number });
            if (manifest.Mode == BakeMode.Geometry)
            {
                int spans = Math.Max((Intervals + SpanIntervals - 1) / SpanIntervals, 1);
                firstSpan = json["firstSpan"].Integer(0, manifest.MeshCount - spans);
            }
            this.travel = travel;
        }

        public double Duration => (double)Intervals / FrameRate;
        int Intervals => FrameCount - 1;

        /// <summary>A loop wraps <paramref name="seconds"/>; any other clip holds its ends.</summary>
        public FrameCursor Seek(double seconds)
        {
            double at = seconds * FrameRate - Lap(seconds) * Intervals;
            at = at > 0 ? Math.Min(at, Intervals) : 0;
            int whole = Math.Min((int)at, Math.Max(Intervals - 1, 0));
            return new FrameCursor
            {
                Frame = FirstFrame + whole,
                Next = FirstFrame + Math.Min(whole + 1, Intervals),
                Blend = (float)(at - whole),
            };
        }

        /// <summary>Where the character has got to, further on with each lap of a loop.</summary>
        public Travel TravelAt(double seconds)
        {
            FrameCursor cursor = Seek(seconds);
            Travel within = Travel.Mix(TravelOfFrame(cursor.Frame), TravelOfFrame(cursor.Next), cursor.Blend);
            long laps = WholeLaps(seconds);
            if (laps == 0) return within;
            return (TravelOfFrame(FirstFrame + Intervals) * TravelOfFrame(FirstFrame).Inverse).Repeat(laps) * within;
        }

        /// <summary>What a transform must add between two times, in its own axes.</summary>
        internal Travel Step(double from, double to)
        {
            if (MovesRoot) return default(Travel);
            double past = Lap(from) * Duration;
            return TravelAt(from - past).Inverse * TravelAt(to - past);
        }

        /// <summary>In the order met, either way: one at <paramref name="from"/> counts, one at <paramref name="to"/> does not.</summary>
        internal void RaiseEvents(double from, double to, Action<string> raise)
        {
            int direction = to < from ? -1 : 1;
            // An event on a loop's last frame belongs to the lap that has just ended.
            long first = WholeLaps(Math.Min(from, to)) - (Loops ? 1 : 0), last = WholeLaps(Math.Max(from, to));
            first = Math.Max(first, last - MostLapsOfEvents);
            for (long lap = direction > 0 ? first : last; lap >= first && lap <= last; lap += direction)
            {
                for (int i = 0; i < Events.Length; i++)
                {
                    ClipEvent each = Events[direction > 0 ? i : Events.Length - 1 - i];
                    double time = lap * Duration + each.Time;
                    if ((time - from) * direction >= 0 && (to - time) * direction > 0) raise(each.Name);
                }
            }
        }

        internal int SpanAt(FrameCursor cursor) => firstSpan + (cursor.Frame - FirstFrame) / SpanIntervals;

        long WholeLaps(double seconds) => (long)Math.Max(-1e15, Math.Min(Lap(seconds), 1e15));

        double Lap(double seconds) => Loops ? Math.Floor(seconds * FrameRate / Intervals) : 0;

        Travel TravelOfFrame(int frame)
        {
            Float4 texel = travel[frame];
            return new Travel(-texel.X, texel.Y, texel.Z, -texel.W);
        }
    }
}
