// Checks SAMPLE GENERATED: the package's engine-free C#, on the two bakes of core_test.sh.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using Marionette.Core;

static class Checks
{
    static string sampleFolder;
    static Manifest sample, generated;

    static void Main(string[] words)
    {
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = new CultureInfo("de-DE"); // 0,5
        sampleFolder = words[0];
        sample = new Manifest(BakeFiles.FromFolder(words[0]));
        generated = new Manifest(BakeFiles.FromFolder(words[1]));
        foreach (Action check in new Action[]
        {
            LoopsWrapAndOtherClipsHold, TravelIsMirroredAndAddsUp, EventsComeOnceALapEitherWay, AFadeKeepsTheClipThatShowsMore,
            ExpressionsOverrideOneAnother, DetailFallsWithDistance, ShadowsAreCoarserThanThePicture, FrontFacesAreClockwise,
            WrongNamesListTheRightOnes, ADamagedManifestIsRefused, DamagedFilesAreRefusedAndReplaceNothing,
            AManifestMayBeSavedAgainByAnEditor, NothingOutsideTheFolderIsRead,
        })
        {
            Console.WriteLine(check.Method.Name);
            check();
        }
    }

    static void LoopsWrapAndOtherClipsHold()
    {
        Clip once = generated.FindClip("once"), arc = generated.FindClip("arc");
        foreach (double laps in new[] { 0, -3, 2e6 }) // the last is 11 days
        {
            FrameCursor cursor = arc.Seek(0.5 * laps + 4.25 / 30);
            Require(cursor.Frame == 20 && cursor.Next == 21, "the loop's frames");
            Near(cursor.Blend, 0.25);
        }
        Require(once.Seek(9).Next == 15 && once.Seek(9).Blend == 1, "the end holds");
        Require(once.Seek(-9).Frame == 0 && once.Seek(-9).Blend == 0, "the start holds");
        var actor = new Actor(generated);
        actor.Advance(0.4f);
        Require(!actor.Finished, "not finished");
        actor.Advance(0.2f);
        Require(actor.Finished, "finished");
    }

    // The bake's turn to its left, towards its +X, is towards Unity's -X.
    static void TravelIsMirroredAndAddsUp()
    {
        Travel twice = generated.FindClip("arc").TravelAt(1);
        Near(twice.X, -0.45 * Math.Sin(1.5));
        Near(twice.Z, 0.45 + 0.45 * Math.Cos(1.5));
        Near(twice.Turn, -3);
        Near((generated.FindClip("arc").TravelAt(-1) * twice).Z, 0);

        var actor = new Actor(generated);
        Travel walked = Walk(actor, 70);
        Near(walked.X, 0);
        Near(walked.Z, 0.45);
        Near(walked.Turn, -1.5);
        actor.Play("arc");
        Near(Walk(actor, 20).Z, 0); // its root moves the mesh already

        actor = new Actor(sample);
        actor.Play("walk");
        Near(Walk(actor, 500).Z, (actor.Clip.TravelAt(0).Inverse * actor.Clip.TravelAt(actor.Time)).Z);
        Require(actor.Clip.TravelAt(5).Z > 2, "the sample walks forwards");
    }

    static Travel Walk(Actor actor, int steps)
    {
        var sum = default(Travel);
        for (int i = 0; i < steps; i++)
        {
            sum *= actor.StepAhead(0.01f);
            actor.Advance(0.01f);
        }
        return sum;
    }

    static void EventsComeOnceALapEitherWay()
    {
        Clip walk = sample.FindClip("walk");
        List<string> lap = walk.Events.Select(each => each.Name).ToList();
        Require(lap.Contains("leftFootDown") && lap.Contains("rightFootDown"), "the walk has footsteps");
        foreach (int steps in new[] { 1, 97 })
        {
            foreach (int speed in new[] { 1, -1 })
            {
                var met = new List<string>();
                var actor = new Actor(sample) { Speed = speed };
                actor.EventPassed += met.Add;
                actor.Play("walk", 0, -0.001);
                for (int i = 0; i < steps; i++) actor.Advance((float)(3 * walk.Duration / steps));
                if (speed < 0) met.Reverse();
                Require(met.SequenceEqual(lap.Concat(lap).Concat(lap)), string.Join(" ", met));
            }
        }
    }

    static void AFadeKeepsTheClipThatShowsMore()
    {
        foreach (float seconds in new[] { 0.2f, 0.8f })
        {
            var actor = new Actor(generated);
            actor.Play("arc", 1);
            actor.Advance(seconds);
            Near(actor.Fade, 1 - seconds);
            actor.Play("once", 1);
            Moment moment = actor.Show(new FaceSheet());
            Require(moment.Now.W == 1 && moment.Before.X >= 16 == seconds > 0.5f, "the clip faded from");
        }
    }

    static void ExpressionsOverrideOneAnother()
    {
        Func<float, float, Float4[]> head = (happy, blink) =>
        {
            var actor = new Actor(sample);
            var faces = new FaceSheet();
            Require(actor.Show(faces).Before.W == -1, "no face until one is set");
            actor.SetExpression("happy", happy);
            actor.SetExpression("blink", blink);
            Require(actor.Show(faces).Before.W == 0, "the first face");
            return faces.Texels;
        };
        Func<float, float, float> sum = (happy, blink) => head(happy, blink).Sum(texel => texel.X + texel.Y + texel.Z + texel.W);
        Require(sum(0, 1) > 0 && sum(1, 0) > 0, "both move morphs");
        Near(sum(0, 7), sum(0, 1));
        Near(sum(0.25f, 1), 0.25 * sum(1, 0) + 0.75 * sum(0, 1));
    }

    // At 90 degrees and 1000 pixels, a pixel is 2 mm for each metre.
    static void DetailFallsWithDistance()
    {
        float[] errors = { 0, 0.01f, 0.1f };
        var view = new CrowdView();
        Func<float, float, int> level = (z, scale) => view.ChooseLevel(new Float4(0, 0, z, 1), scale, errors);
        Require(level(1000, 1) == 0, "whole without a camera");
        view.SetPerspective(new Float4(0, 0, 0, 0), (float)Math.PI / 2, 1, 1000);
        Require(level(5.9f, 1) == 0 && level(6.1f, 1) == 1 && level(52, 1) == 2 && level(52, 2) == 1, "by distance");
        view.Planes[3] = new Float4(0, 0, 1, 0);
        Require(level(-0.9f, 1) == 0 && level(-1.1f, 1) == CrowdView.Hidden, "behind the camera");
        view.Margin = 2;
        Require(level(-2.9f, 1) == 0, "kept for its shadow");
        view.SetOrthographic(20, 1, 1000);
        Require(level(0, 1) == 1 && level(900, 1) == 1, "orthographic");
    }

    // Unity's rule: the cross product of a front face's first two edges points out of it.
    static void ShadowsAreCoarserThanThePicture()
    {
        float[] errors = { 0, 0.002f, 0.005f, 0.014f, 0.02f, 0.04f, 0.2f, 0.5f };
        int[] wanted = { 0, 2, 3, 5, 5, 5, 7, 7 };
        for (int level = 0; level < errors.Length; level++)
            Require(CrowdView.ShadowLevel(level, errors) == wanted[level], $"the shadow of level {level}");
    }

    static void FrontFacesAreClockwise()
    {
        var mesh = new MeshData(sample, BakeFiles.FromFolder(sampleFolder));
        byte[] vertices = mesh.Vertices(0);
        Func<int, int, float> read = (corner, number) => BitConverter.ToSingle(vertices,
            BitConverter.ToUInt16(mesh.Indices, 2 * corner) * (vertices.Length / sample.VertexCount) + 4 * number);
        Func<int, int, int, float> edge = (first, to, axis) => read(first + to, axis % 3) - read(first, axis % 3);
        int triangles = sample.SubMeshes[0].Count / 3;
        int outward = Enumerable.Range(0, triangles).Select(i => 3 * i).Count(t => Enumerable.Range(0, 3).Sum(k =>
            read(t, 3 + k) * (edge(t, 1, k + 1) * edge(t, 2, k + 2) - edge(t, 1, k + 2) * edge(t, 2, k + 1))) > 0);
        Require(outward > 0.95 * triangles, $"{outward} of {triangles} face outwards");
    }

    static void WrongNamesListTheRightOnes()
    {
        Refused<ArgumentException>(() => new Actor(sample).Play("jog"), "wave, walk");
        Refused<ArgumentException>(() => new Actor(sample).SetExpression("smug", 1), "happy");
    }

    static void ADamagedManifestIsRefused()
    {
        string text = BakeFiles.FromFolder(sampleFolder).ManifestText;
        Func<string, Manifest> read = changed => new Manifest(changed, sample.TravelTexels);
        Func<string, string, string> with = (name, value) =>
            System.Text.RegularExpressions.Regex.Replace(text, $"\"{name}\": *(\"[^\"]*\"|[0-9]+)", $"\"{name}\":{value}");
        Require(read(with("credit", "\"\\u3042\\\"\\n\", \"later\": [null]")).Credit == "\u3042\"\n", "escapes and unknown members");
        Refused<BakeException>(() => read(with("version", "3")), "update the package");
        Refused<BakeException>(() => read(with("version", "2, \"compressed\": true")), "without --compress");
        Refused<BakeException>(() => read(with("format", "\"other\"")), "not the manifest of a bake");
        Refused<BakeException>(() => read(with("firstFrame", "9999")), "clips[0].firstFrame");
        Refused<BakeException>(() => read(with("morph", "\"x\"")), "not a number");
        var hurried = new Actor(read(with("frameRate", "3000000000000")));
        int raised = 0;
        hurried.EventPassed += name => raised++;
        hurried.Play("walk");
        hurried.Advance(1);
        Require(raised < 10000, "a step over countless laps ends");
        Refused<BakeException>(() => read(new string('[', 100000)), "not JSON");
        for (int size = 0; size < text.TrimEnd().Length; size += 211) Refused<BakeException>(() => read(text.Substring(0, size)), "not JSON");
    }

    static void DamagedFilesAreRefusedAndReplaceNothing()
    {
        Action save = () => BakeFiles.FromFolder(sampleFolder).Save("kept.mbake");
        save();
        save();
        byte[] packed = File.ReadAllBytes("kept.mbake");
        foreach (string path in Directory.GetFiles(sampleFolder))
        {
            string name = Path.GetFileName(path);
            byte[] whole = File.ReadAllBytes(path);
            File.WriteAllBytes(path, whole.Take(whole.Length / 2).ToArray());
            Refused<BakeException>(save, name);
            if (name.EndsWith(".bin", StringComparison.Ordinal) && name != "colors.bin")
            {
                File.WriteAllBytes(path, Array.ConvertAll(whole, each => (byte)255));
                Refused<BakeException>(save, name.Split('.')[0]);
            }
            File.Delete(path);
            Refused<BakeException>(save, name);
            File.WriteAllBytes(path, whole);
        }
        Require(File.ReadAllBytes("kept.mbake").SequenceEqual(packed), "the earlier import is kept");
        Refused<BakeException>(() => BakeFiles.Unpack(new MemoryStream(packed, 0, packed.Length - 1)), "cut short");
        Refused<BakeException>(() => BakeFiles.Unpack(new MemoryStream(Encoding.ASCII.GetBytes("version 1"))), "not a packed bake");
        packed[4]++;
        Refused<BakeException>(() => BakeFiles.Unpack(new MemoryStream(packed)), "update the package");
    }

    static void AManifestMayBeSavedAgainByAnEditor()
    {
        string path = Path.Combine(sampleFolder, "manifest.json"), text = File.ReadAllText(path);
        foreach (Encoding encoding in new[] { Encoding.UTF8, Encoding.Unicode }) // both write a byte order mark
        {
            File.WriteAllText(path, text.Replace("\n", "\r\n\r\n\t").Replace("\"walk\"", "\"\uac77\uae30\"")
                .Replace("\"version\": 1", "\"version\": 10E-1"), encoding);
            Near(new Manifest(BakeFiles.FromFolder(sampleFolder)).FindClip("\uac77\uae30").Duration, sample.FindClip("walk").Duration);
        }
        File.WriteAllText(path, text);
    }

    static void NothingOutsideTheFolderIsRead()
    {
        Refused<BakeException>(() => BakeFiles.FromFolder("linked"), "uvs.bin is a link");
        File.Delete("linked/uvs.bin");
        File.WriteAllText("linked/manifest.json", File.ReadAllText("linked/manifest.json").Replace("uvs.bin", "../uvs.bin"));
        Refused<BakeException>(() => BakeFiles.FromFolder("linked").Save("linked.mbake"), "uvs.bin is missing");
    }

    static void Require(bool condition, string what)
    {
        if (!condition) throw new Exception("FAILED: " + what);
    }

    static void Near(double value, double expected) => Require(Math.Abs(value - expected) < 1e-4, $"{value} is not {expected}");

    static void Refused<T>(Action action, string text) where T : Exception
    {
        try
        {
            action();
        }
        catch (T fault)
        {
            Require(fault.Message.Contains(text), $"no '{text}' in: {fault.Message}");
            return;
        }
        Require(false, $"nothing was refused with '{text}'");
    }
}
