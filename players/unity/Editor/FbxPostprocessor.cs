using System;
using System.IO;
using System.Linq;
using Marionette.Core;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Marionette.Editor
{
    /// <summary>
    /// Gives an FBX that Marionette wrote its cut-outs, loops, events, root motion and hair. Other
    /// files are left alone, and so is what you change in the Inspector, until the file's clips change.
    /// </summary>
    public sealed class FbxPostprocessor : AssetPostprocessor
    {
        /// <summary>The method that a clip's events call, with the event's name. No script has to have it.</summary>
        public const string EventMethod = "OnMarionetteEvent";

        const string StampPrefix = "marionette:";

        ModelImporter Importer => (ModelImporter)assetImporter;

        public override uint GetVersion() => 1;

        // After the render pipeline has made each material, which it does at about -980.
        public override int GetPostprocessOrder() => 0;

        FbxNotes ReadNotes()
        {
            if (!assetPath.EndsWith(".fbx", StringComparison.OrdinalIgnoreCase)) return null;
            try
            {
                using (Stream file = File.OpenRead(FileUtil.GetPhysicalPath(assetPath))) return FbxNotes.Read(file);
            }
            catch (BakeException fault)
            {
                context.LogImportWarning($"{assetPath}: {fault.Message}");
                return null;
            }
        }

        void OnPreprocessModel()
        {
            if (!Importer.importSettingsMissing || ReadNotes() == null) return;
            // Generic plays every key as it is. Humanoid would move the planted feet again.
            Importer.animationType = ModelImporterAnimationType.Generic;
            Importer.avatarSetup = ModelImporterAvatarSetup.CreateFromThisModel;
            Importer.animationCompression = ModelImporterAnimationCompression.Off;
            Importer.importBlendShapeNormals = ModelImporterNormals.Import;
            Importer.importBlendShapeDeformPercent = true;
            Importer.skinWeights = ModelImporterSkinWeights.Custom;
            Importer.maxBonesPerVertex = 8;
        }

        void OnPreprocessMaterialDescription(MaterialDescription description, Material material, AnimationClip[] clips)
        {
            FbxMaterial noted = ReadNotes()?.Materials.FirstOrDefault(each => each.Name == description.materialName);
            if (noted == null || !material.HasProperty("_Cutoff")) return;
            foreach (var number in noted.Numbers.Where(each => material.HasProperty(each.Key))) material.SetFloat(number.Key, number.Value);
            foreach (var keyword in noted.Keywords)
            {
                if (keyword.Value) material.EnableKeyword(keyword.Key);
                else material.DisableKeyword(keyword.Key);
            }
            material.SetOverrideTag("RenderType", noted.RenderType);
            material.renderQueue = noted.Queue;
            material.doubleSidedGI = noted.DoubleSided;
        }

        void OnPreprocessAnimation()
        {
            FbxNotes notes = ReadNotes();
            if (notes == null) return;
            ModelImporterClipAnimation[] clips = Importer.clipAnimations;
            string stamp = StampPrefix + notes.Stamp;
            bool mayStamp = string.IsNullOrEmpty(Importer.userData) || Importer.userData.StartsWith(StampPrefix, StringComparison.Ordinal);
            if (clips.Length == 0 || (mayStamp && Importer.userData != stamp))
            {
                clips = Refresh(clips, notes);
                Importer.motionNodeName = notes.MotionBone;
                if (mayStamp) Importer.userData = stamp;
            }
            if (Importer.animationType == ModelImporterAnimationType.Human)
            {
                foreach (var clip in clips.Where(each => each.maskType == ClipAnimationMaskType.None)) KeepEveryBone(clip);
            }
            Importer.clipAnimations = clips;
        }

        // A clip for each take, which keeps the other settings of the one before it; and the user's own cuts.
        ModelImporterClipAnimation[] Refresh(ModelImporterClipAnimation[] before, FbxNotes notes)
        {
            ModelImporterClipAnimation[] takes = Importer.defaultClipAnimations;
            ModelImporterClipAnimation[] whole = Array.ConvertAll(takes, take =>
            {
                ModelImporterClipAnimation clip = before.FirstOrDefault(each => each.takeName == take.takeName && each.name == take.name) ?? take;
                clip.firstFrame = take.firstFrame;
                clip.lastFrame = take.lastFrame;
                FbxClip noted = notes.Clips.FirstOrDefault(each => each.Name == take.takeName);
                if (noted == null) return clip;
                clip.loopTime = noted.Loops;
                clip.events = (clip.events ?? Array.Empty<AnimationEvent>()).Where(each => each.functionName != EventMethod)
                    .Concat(noted.Events.Select(each => new AnimationEvent
                    {
                        functionName = EventMethod,
                        stringParameter = each.Key,
                        time = each.Value,
                        messageOptions = SendMessageOptions.DontRequireReceiver,
                    })).OrderBy(each => each.time).ToArray();
                return clip;
            });
            return whole.Concat(before.Where(clip =>
                takes.Any(take => take.takeName == clip.takeName && take.name != clip.name))).ToArray();
        }

        // A Humanoid clip drops the curves of hair and skirts unless its mask names their bones.
        void KeepEveryBone(ModelImporterClipAnimation clip)
        {
            string[] paths = Importer.transformPaths;
            if (paths.Length == 0) return;
            var mask = new AvatarMask { transformCount = paths.Length };
            for (int i = 0; i < paths.Length; i++)
            {
                mask.SetTransformPath(i, paths[i]);
                mask.SetTransformActive(i, true);
            }
            clip.maskType = ClipAnimationMaskType.CreateFromThisModel;
            clip.ConfigureClipFromMask(mask);
            UnityEngine.Object.DestroyImmediate(mask);
        }
    }
}
