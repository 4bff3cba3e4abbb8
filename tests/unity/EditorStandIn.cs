// Our own stand-in for the few names of Unity that FbxPostprocessor.cs uses. It only holds values.
using System.Collections.Generic;

namespace UnityEngine
{
    public enum SendMessageOptions { RequireReceiver, DontRequireReceiver }
    public class Object { public static void DestroyImmediate(Object what) { } }
    public class AnimationClip { }

    public class AnimationEvent
    {
        public string functionName, stringParameter;
        public float time;
        public SendMessageOptions messageOptions;
    }

    public class AvatarMask : Object
    {
        public int transformCount;
        public readonly Dictionary<int, string> Paths = new Dictionary<int, string>();
        public readonly HashSet<string> Active = new HashSet<string>();
        public void SetTransformPath(int index, string path) => Paths[index] = path;
        public void SetTransformActive(int index, bool active) { if (active) Active.Add(Paths[index]); }
    }

    public class Material
    {
        public int renderQueue = -1;
        public bool doubleSidedGI;
        public readonly Dictionary<string, float> Floats = new Dictionary<string, float>();
        public readonly HashSet<string> Keywords = new HashSet<string>();
        public bool HasProperty(string name) => name != "_Mode"; // as URP's Lit
        public void SetFloat(string name, float value) => Floats[name] = value;
        public void EnableKeyword(string name) => Keywords.Add(name);
        public void DisableKeyword(string name) => Keywords.Remove(name);
        public void SetOverrideTag(string name, string value) { }
    }
}

namespace UnityEditor.AssetImporters
{
    public class MaterialDescription { public string materialName; }

    public class AssetImportContext
    {
        public string Warning;
        public void LogImportWarning(string message) => Warning = message;
    }
}

namespace UnityEditor
{
    public enum ModelImporterAnimationType { None, Generic, Human }
    public enum ModelImporterAvatarSetup { NoAvatar, CreateFromThisModel }
    public enum ModelImporterAnimationCompression { KeyframeReduction, Off }
    public enum ModelImporterNormals { Calculate, Import }
    public enum ModelImporterSkinWeights { Standard, Custom }
    public enum ClipAnimationMaskType { None, CreateFromThisModel }
    public static class FileUtil { public static string GetPhysicalPath(string path) => path; }

    public class ModelImporterClipAnimation
    {
        public string name, takeName;
        public float firstFrame, lastFrame;
        public bool loopTime;
        public UnityEngine.AnimationEvent[] events;
        public ClipAnimationMaskType maskType;
        public UnityEngine.AvatarMask Mask;
        public void ConfigureClipFromMask(UnityEngine.AvatarMask mask) => Mask = mask;
    }

    public class ModelImporter
    {
        public bool importSettingsMissing = true, importBlendShapeDeformPercent;
        public ModelImporterAnimationType animationType;
        public ModelImporterAvatarSetup avatarSetup;
        public ModelImporterAnimationCompression animationCompression;
        public ModelImporterNormals importBlendShapeNormals;
        public ModelImporterSkinWeights skinWeights;
        public int maxBonesPerVertex;
        public string userData = "", motionNodeName = "";
        public string[] transformPaths = { };
        public ModelImporterClipAnimation[] clipAnimations = { }, defaultClipAnimations = { };
    }

    public class AssetPostprocessor
    {
        public string assetPath;
        public object assetImporter;
        public AssetImporters.AssetImportContext context = new AssetImporters.AssetImportContext();
        public virtual uint GetVersion() => 0;
        public virtual int GetPostprocessOrder() => 0;
    }
}
