using Marionette.Core;
using UnityEngine;

namespace Marionette
{
    /// <summary>Plays one character through this object's MeshRenderer.</summary>
    [AddComponentMenu("Marionette/Marionette Player")]
    [RequireComponent(typeof(MeshFilter), typeof(MeshRenderer)), DisallowMultipleComponent]
    public sealed class MarionettePlayer : MonoBehaviour
    {
        public MarionetteBake bake;

        [Tooltip("The clip to start with; the first if this is empty.")]
        public string startClip = "";

        public float startSpeed = 1;

        [Tooltip("Moves this transform by an in-place clip's travel, so that the feet keep their grip.")]
        public bool applyTravel;

        [ColorUsage(false)] public Color tint = Color.white;
        [Range(0, 1)] public float dissolve;

        Actor actor;
        InstanceProperties properties;
        MeshFilter meshFilter;
        MeshRenderer meshRenderer;
        Mesh shownMesh;
        bool? shownDissolving;

        /// <summary>The clip, clock, speed, events and expressions. Another bake gets a new one.</summary>
        public Actor Actor
        {
            get
            {
                if (actor != null && actor.Manifest == bake.Manifest) return actor;
                actor = new Actor(bake.Manifest) { Speed = startSpeed };
                shownDissolving = null;
                if (!string.IsNullOrEmpty(startClip)) actor.Play(startClip);
                return actor;
            }
        }

        public void Play(string clip) => Actor.Play(clip);
        public void CrossFade(string clip, float seconds) => Actor.Play(clip, seconds);
        public void SetExpression(string expression, float weight) => Actor.SetExpression(expression, weight);

        /// <summary>Recolours the materials whose names contain a word, such as "hair". With no bleach the colour only multiplies.</summary>
        public void SetMaterialColor(string material, Color color, float bleach = 1)
        {
            Actor.SetMaterialColor(material, InstanceProperties.DyeOf(color, bleach));
        }

        void OnEnable()
        {
            meshFilter = GetComponent<MeshFilter>();
            meshRenderer = GetComponent<MeshRenderer>();
            if (properties == null) properties = new InstanceProperties();
        }

        void OnDestroy() => properties?.Dispose();

        void LateUpdate()
        {
            if (bake == null) return;
            if (applyTravel)
            {
                Travel step = Actor.StepAhead(Time.deltaTime);
                transform.SetPositionAndRotation(transform.TransformPoint(step.Offset()), transform.rotation * step.Rotation());
            }
            Actor.Advance(Time.deltaTime);
            properties.Faces.Clear();
            Show(Actor.Show(properties.Faces));
        }

        void Show(Moment moment)
        {
            Mesh mesh = bake.MeshOf(moment);
            if (mesh != shownMesh) meshFilter.sharedMesh = shownMesh = mesh;
            bool dissolving = dissolve > 0;
            if (dissolving != shownDissolving)
            {
                meshRenderer.sharedMaterials = bake.MaterialsFor(dissolving);
                meshRenderer.localBounds = bake.BoundsFor(dissolving);
                shownDissolving = dissolving;
            }
            properties.UploadFaces();
            properties.Block.SetVector(InstanceProperties.Now, moment.Now.ToUnity());
            properties.Block.SetVector(InstanceProperties.Before, moment.Before.ToUnity());
            properties.Block.SetVector(InstanceProperties.Tint, InstanceProperties.TintOf(tint, dissolve));
            meshRenderer.SetPropertyBlock(properties.Block);
        }
    }
}
