using System;
using System.IO;
using Marionette.Core;
using UnityEditor;

namespace Marionette.Editor
{
    public static class BakeMenu
    {
        const string Title = "Import Marionette Bake";

        /// <summary>Packs a bake's folder into the project. A bake that is there is replaced whole or not at all.</summary>
        /// <param name="assetPath">Such as "Assets/girl.mbake".</param>
        /// <exception cref="BakeException">The folder is not a sound bake.</exception>
        public static void Import(string folder, string assetPath)
        {
            BakeFiles.FromFolder(folder).Save(assetPath);
            AssetDatabase.ImportAsset(assetPath);
        }

        [MenuItem("Assets/" + Title + "...")]
        static void Ask()
        {
            string folder = EditorUtility.OpenFolderPanel("Choose a folder that 'marionette bake' wrote", "", "");
            if (string.IsNullOrEmpty(folder)) return;
            string assetPath = EditorUtility.SaveFilePanelInProject(Title, Path.GetFileName(folder), BakeFiles.Extension,
                "Choose an earlier import to update it.");
            if (string.IsNullOrEmpty(assetPath)) return;
            try
            {
                Import(folder, assetPath);
                Selection.activeObject = AssetDatabase.LoadMainAssetAtPath(assetPath);
            }
            catch (Exception fault) when (fault is BakeException || fault is IOException || fault is UnauthorizedAccessException)
            {
                EditorUtility.DisplayDialog(Title, $"{folder}: {fault.Message}", "OK");
            }
        }
    }
}
