// The importer script, called as Unity calls it, on the files of fbx_test.mjs.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using Marionette.Core;
using Marionette.Editor;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

static class FbxChecks
{
    static void Main()
    {
        MaterialsGetTheirAlphaAndSides();
        ClipsLoopAndKeepTheUsersChanges();
        OtherFilesAreLeftAlone();
        NotesOfVersion1AreRead();
    }

    static void Require(bool truth, string what)
    {
        if (!truth) throw new Exception(what);
    }

    static FbxPostprocessor Call(string path, ModelImporter importer, string method, params object[] arguments)
    {
        var script = new FbxPostprocessor { assetPath = path, assetImporter = importer };
        typeof(FbxPostprocessor).GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(script, arguments);
        return script;
    }

    static FbxPostprocessor Import(string path, ModelImporter importer, int walkFrames = 32)
    {
        Call(path, importer, "OnPreprocessModel");
        importer.defaultClipAnimations = new[]
        {
            new ModelImporterClipAnimation { name = "walk", takeName = "walk", lastFrame = walkFrames },
            new ModelImporterClipAnimation { name = "wave", takeName = "wave", lastFrame = 96 },
        };
        FbxPostprocessor script = Call(path, importer, "OnPreprocessAnimation");
        importer.importSettingsMissing = false;
        return script;
    }

    static Material MaterialOf(string name)
    {
        var material = new Material();
        material.EnableKeyword("_ALPHAPREMULTIPLY_ON");
        Call("girl.fbx", new ModelImporter(), "OnPreprocessMaterialDescription", new MaterialDescription { materialName = name }, material, null);
        return material;
    }

    static void MaterialsGetTheirAlphaAndSides()
    {
        Material hair = MaterialOf("Hair"), iris = MaterialOf("Iris"), skirt = MaterialOf("Skirt");
        Require(hair.Keywords.SetEquals(new[] { "_ALPHATEST_ON" }) && hair.Floats["_AlphaClip"] == 1 && hair.Floats["_Cutoff"] == 0.25f, "cut-out");
        Require(hair.renderQueue == 2450 && hair.Floats["_ZWrite"] == 1 && hair.Floats["_Cull"] == 2, "a cut-out writes depth");
        Require(iris.renderQueue == 2998 && iris.Floats["_ZWrite"] == 0 && iris.Floats["_SrcBlend"] == 5, "blended, with straight alpha");
        Require(skirt.Floats["_Cull"] == 0 && skirt.Keywords.Count == 0 && !skirt.Floats.ContainsKey("_Mode"), "two-sided");
        Require(MaterialOf("Unknown").Floats.Count == 0, "an unknown material");
    }

    static void ClipsLoopAndKeepTheUsersChanges()
    {
        var importer = new ModelImporter();
        Import("girl.fbx", importer);
        ModelImporterClipAnimation walk = importer.clipAnimations[0];
        Require(importer.animationType == ModelImporterAnimationType.Generic && importer.motionNodeName == "RootMotion", "the rig");
        Require(walk.loopTime && !importer.clipAnimations[1].loopTime && walk.Mask == null, "only the walk loops");
        Require(walk.events.Any(each => each.stringParameter == "leftFootDown") && walk.events.All(each => each.time >= 0 && each.time <= 1), "footsteps");
        int footsteps = walk.events.Length;

        walk.loopTime = false;
        importer.animationType = ModelImporterAnimationType.Human;
        importer.transformPaths = new[] { "", "RootMotion", "RootMotion/hair" };
        importer.clipAnimations = importer.clipAnimations.Concat(new[] { new ModelImporterClipAnimation { name = "half", takeName = "wave" } }).ToArray();
        Import("girl.fbx", importer);
        Require(!walk.loopTime && importer.animationType == ModelImporterAnimationType.Human, "the user's choices stay");
        Require(walk.Mask.Active.Contains("RootMotion/hair"), "a Humanoid keeps its hair");

        Import("slower.fbx", importer, 64);
        Require(importer.clipAnimations.Select(each => each.name).SequenceEqual(new[] { "walk", "wave", "half" }), "the user's own clip stays");
        Require(walk.lastFrame == 64 && walk.loopTime && walk.events.Length == footsteps, "a changed file brings its own clips");
        Require(importer.motionNodeName == "", "travel that stays in the hips");
    }

    static void NotesOfVersion1AreRead()
    {
        string kept = Environment.GetEnvironmentVariable("MARIONETTE_SOURCE") + "/tests/kept/v1-from-0.2/notes.fbx";
        FbxNotes notes = FbxNotes.Read(new MemoryStream(File.ReadAllBytes(kept)));
        FbxClip squat = notes.Clips.Single();
        Require(notes.MotionBone == "RootMotion" && squat.Name == "squat" && squat.Loops && squat.Events.Single().Key == "hit", "the kept clip");
        Require(notes.Materials.Select(each => each.Name).SequenceEqual(new[] { "服", "顔" }), "the kept materials");
        Require(notes.Materials[0].Numbers["_Cutoff"] == 0.5f && notes.Materials[1].DoubleSided, "the kept cut-out");
    }

    static string Replaced(string from, string to)
    {
        Encoding bytes = Encoding.GetEncoding("iso-8859-1");
        File.WriteAllText("changed.fbx", File.ReadAllText("girl.fbx", bytes).Replace(from, to), bytes);
        return "changed.fbx";
    }

    static void OtherFilesAreLeftAlone()
    {
        var importer = new ModelImporter();
        Require(Import(Replaced("Marionette ", "Other tool "), importer).context.Warning == null, "another tool's file");
        Require(Import(Replaced("\"version\":1", "\"version\":2"), importer).context.Warning.Contains("update"), "newer notes");
        Require(Import(Replaced("\"clips\":[", "\"clips\":{"), importer).context.Warning.Contains("export it again"), "damaged notes");
        Require(importer.clipAnimations.Length == 0 && importer.animationType == ModelImporterAnimationType.None, "nothing was set");
        byte[] whole = File.ReadAllBytes("girl.fbx");
        for (int size = 0; size < 1000; size++) Require(FbxNotes.Read(new MemoryStream(whole, 0, size)) == null, "a file that is cut off");
    }
}
