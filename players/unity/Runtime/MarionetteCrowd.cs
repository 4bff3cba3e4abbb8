using System.Collections.Generic;
using Marionette.Core;
using UnityEngine;
using UnityEngine.Rendering;

namespace Marionette
{
    /// <summary>One of a crowd. Its place is relative to the crowd's transform.</summary>
    public sealed class CrowdMember
    {
        public readonly Actor Actor;
        public Vector3 Position;
        public Quaternion Rotation = Quaternion.identity;
        public float Scale = 1;
        public Color Tint = Color.white;
        public float Dissolve;

        internal CrowdMember(Manifest manifest)
        {
            Actor = new Actor(manifest);
        }

        /// <summary>Recolours the materials whose names contain a word, such as "hair". With no bleach the colour only multiplies.</summary>
        public void SetMaterialColor(string material, Color color, float bleach = 1)
        {
            Actor.SetMaterialColor(material, InstanceProperties.DyeOf(color, bleach));
        }
    }

    /// <summary>Draws many characters of one bake with instancing, and no object for any of them.</summary>
    [AddComponentMenu("Marionette/Marionette Crowd"), ExecuteAlways]
    [DefaultExecutionOrder(1000)] // after the scripts that move the camera that it culls for
    public sealed class MarionetteCrowd : MonoBehaviour
    {
        [Tooltip("Changing it empties the crowd.")]
        public MarionetteBake bake;

        [Tooltip("So many stand in a grid to begin with. Set 0 to add them all from a script.")]
        [Min(0)] public int startCount = 100;

        [Tooltip("Metres between neighbours in that grid.")]
        public float spacing = 1.2f;

        [Tooltip("Moves each member by its in-place clip's travel.")]
        public bool applyTravel;

        public bool castShadows = true;

        [Tooltip("Culls and chooses the detail while playing; the main camera if this is empty.")]
        public Camera viewer;

        [Tooltip("Turn it off when other cameras must see what the viewer does not.")]
        public bool cull = true;

        [Tooltip("Members up to so many metres out of view are kept, for their shadows.")]
        [Min(0)] public float shadowReach = 4;

        [Tooltip("How many pixels a level of detail may be off. 0 always draws the whole mesh.")]
        [Min(0)] public float detailPixels = 1;

        readonly List<CrowdMember> members = new List<CrowdMember>();
        readonly List<CrowdBatch> batches = new List<CrowdBatch>();
        readonly Dictionary<int, CrowdBatch> openBatches = new Dictionary<int, CrowdBatch>();
        readonly CrowdView view = new CrowdView();
        readonly Plane[] planes = new Plane[6];
        InstanceProperties properties;
        Manifest manifest; // that the members play
        int batchCount;

        /// <summary>Change or remove members here. <see cref="Add"/> makes them.</summary>
        public List<CrowdMember> Members
        {
            get
            {
                if (manifest != bake.Manifest) Populate();
                return members;
            }
        }

        public CrowdMember Add(Vector3 position, Quaternion rotation)
        {
            var member = new CrowdMember(bake.Manifest) { Position = position, Rotation = rotation };
            Members.Add(member);
            return member;
        }

        void OnEnable() => properties = new InstanceProperties();
        void OnDisable() => properties.Dispose();

        void OnValidate()
        {
            if (!Application.isPlaying) manifest = null;
        }

        void LateUpdate()
        {
            if (bake == null) return;
            if (Application.isPlaying) Advance(Time.deltaTime);
            Aim(!Application.isPlaying ? null : viewer != null ? viewer : Camera.main);
            Gather();
            properties.UploadFaces();
            var settings = new RenderParams(bake.MaterialsFor(false)[0])
            {
                layer = gameObject.layer,
                matProps = properties.Block,
                receiveShadows = true,
                shadowCastingMode = castShadows ? ShadowCastingMode.On : ShadowCastingMode.Off,
            };
            for (int i = 0; i < batchCount; i++) batches[i].Draw(manifest, settings);
        }

        // The clips in turn, and no two members in step.
        void Populate()
        {
            manifest = bake.Manifest;
            members.Clear();
            var random = new System.Random(1);
            int columns = Mathf.CeilToInt(Mathf.Sqrt(startCount));
            for (int i = 0; i < startCount; i++)
            {
                Clip clip = manifest.Clips[i % manifest.Clips.Length];
                var place = new Vector3(i % columns - 0.5f * (columns - 1), 0, -(i / columns));
                Add(spacing * place, Quaternion.identity).Actor.Play(clip.Name, 0, random.NextDouble() * clip.Duration);
            }
        }

        // Backwards, so that a member's own event may remove it.
        void Advance(float seconds)
        {
            for (int i = Members.Count - 1; i >= 0; i = Mathf.Min(i, members.Count) - 1)
            {
                CrowdMember member = members[i];
                if (applyTravel)
                {
                    Travel step = member.Actor.StepAhead(seconds);
                    member.Position += member.Rotation * step.Offset() * member.Scale;
                    member.Rotation = (member.Rotation * step.Rotation()).normalized;
                }
                member.Actor.Advance(seconds);
            }
        }

        void Aim(Camera eye)
        {
            System.Array.Clear(view.Planes, 0, view.Planes.Length);
            if (eye == null) view.SetOrthographic(0, 0, 1);
            else if (eye.orthographic) view.SetOrthographic(2 * eye.orthographicSize, detailPixels, eye.pixelHeight);
            else view.SetPerspective(eye.transform.position.ToCore(0), eye.fieldOfView * Mathf.Deg2Rad, detailPixels, eye.pixelHeight);
            if (eye == null || !cull) return;
            GeometryUtility.CalculateFrustumPlanes(eye, planes);
            for (int i = 0; i < planes.Length; i++) view.Planes[i] = planes[i].normal.ToCore(planes[i].distance);
            view.Margin = castShadows ? shadowReach : 0;
        }

        void Gather()
        {
            batchCount = 0;
            openBatches.Clear();
            properties.Faces.Clear();
            Matrix4x4 worldFromCrowd = transform.localToWorldMatrix;
            Vector3 scales = transform.lossyScale;
            float crowdScale = Mathf.Max(Mathf.Abs(scales.x), Mathf.Max(Mathf.Abs(scales.y), Mathf.Abs(scales.z)));
            Vector3 middle = bake.BoundsFor(false).center;
            float wholeRadius = bake.BoundsFor(false).extents.magnitude, looseRadius = bake.BoundsFor(true).extents.magnitude;
            foreach (CrowdMember member in Members)
            {
                if (member.Dissolve >= 1) continue;
                float scale = crowdScale * member.Scale, radius = scale * (member.Dissolve > 0 ? looseRadius : wholeRadius);
                Vector3 centre = worldFromCrowd.MultiplyPoint3x4(member.Position + member.Rotation * middle * member.Scale);
                int level = view.ChooseLevel(centre.ToCore(radius), scale, manifest.LevelErrors);
                if (level == CrowdView.Hidden) continue;
                Moment moment = member.Actor.Show(properties.Faces);
                Matrix4x4 place = worldFromCrowd * Matrix4x4.TRS(member.Position, member.Rotation, member.Scale * Vector3.one);
                BatchFor(moment, level, member.Dissolve > 0).Add(place, moment,
                    InstanceProperties.TintOf(member.Tint, member.Dissolve), new Bounds(centre, 2 * radius * Vector3.one));
            }
        }

        CrowdBatch BatchFor(Moment moment, int level, bool dissolving)
        {
            int key = 2 * (moment.Mesh * manifest.LevelErrors.Length + level) + (dissolving ? 1 : 0);
            CrowdBatch batch;
            if (openBatches.TryGetValue(key, out batch) && !batch.IsFull) return batch;
            if (batchCount == batches.Count) batches.Add(new CrowdBatch());
            openBatches[key] = batch = batches[batchCount++];
            batch.Begin(bake.MeshOf(moment), bake.MaterialsFor(dissolving), level);
            return batch;
        }
    }
}
