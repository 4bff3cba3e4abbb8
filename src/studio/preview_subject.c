/* What the camera follows in a preview, and what it keeps in view. */
#include "studio/preview.h"

#include "picture/camera_track.h"

/* `places` has room for the subject's track. */
static void follow_hips(mari_subject *subject, mari_vec3 *places, mari_preview_pose *pose,
                        const mari_take *take)
{
    int hips = take->avatar->humanoid.joints[MARI_BONE_HIPS];
    float floor = take->placement.translation.y, height = 0.0f;
    for (int frame = 0; frame < subject->track_count; frame++) {
        mari_preview_pose_set(pose, take, (float)frame / take->frame_rate, MARI_VEC3_ZERO);
        if (hips != MARI_NONE) places[frame] = mari_mat34_translation(pose->world[hips]);
        height = mari_max(height, 2.0f * (places[frame].y - floor));
        places[frame].y = floor;
    }
    mari_character_path path = {subject->track_count, places, NULL, subject->duration, height};
    mari_camera_track(subject->track, &path, true);
}

static void add_points(mari_subject *subject, const mari_avatar *avatar,
                       const mari_preview_pose *pose, int stride)
{
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int vertex = 0; vertex < mesh->vertex_count; vertex += stride) {
            mari_vec3 point = mari_mat34_point(mari_mesh_skin_matrix(mesh, vertex, pose->palette),
                                               mesh->positions[vertex]);
            point = mari_vec3_sub(point, subject->track[pose->frame]);
            subject->points[subject->point_count++] = point;
            subject->height = mari_max(subject->height, point.y);
        }
    }
}

static void add_source_points(mari_preview *preview, int frame)
{
    mari_subject *subject = &preview->subject;
    mari_transform root =
        mari_take_root(preview->raw, mari_min_int(frame, preview->raw->frame_count - 1));
    for (int i = 0; i < preview->source.bone_count; i++) {
        mari_vec3 at =
            mari_transform_point(root, preview->source_poses[frame].at[preview->source.bones[i]]);
        subject->points[subject->point_count + preview->source_point_count++] =
            mari_vec3_sub(at, subject->track[frame]);
    }
}

bool mari_preview_measure(mari_preview *preview, mari_error *error)
{
    enum { most_samples = 24, points_a_sample = 400 };
    const mari_take *take = preview->take;
    const mari_avatar *avatar = take->avatar;
    mari_arena *arena = &preview->arena;
    int samples = mari_min_int(take->frame_count, most_samples);
    int most_points = samples * (points_a_sample + avatar->mesh_count + MARI_BONE_COUNT) + 1;
    mari_subject *subject = &preview->subject;
    *subject = (mari_subject){.duration = mari_take_duration(take),
                              .height = 1e-3f,
                              .track_count = mari_max_int(take->frame_count, 2),
                              .track = MARI_NEW(arena, mari_vec3, take->frame_count + 1),
                              .point_count = 1, /* the floor */
                              .points = MARI_NEW(arena, mari_vec3, most_points)};
    mari_vec3 *places = MARI_NEW(arena, mari_vec3, subject->track_count);
    mari_preview_pose pose;
    if (!mari_preview_pose_begin(&pose, avatar, arena, error)) return false;

    follow_hips(subject, places, &pose, take);
    for (int i = 0; i < samples; i++) {
        float time = subject->duration * (float)i / (float)mari_max_int(samples - 1, 1);
        mari_preview_pose_set(&pose, take, time, MARI_VEC3_ZERO);
        add_points(subject, avatar, &pose, avatar->vertex_count / points_a_sample + 1);
    }
    for (int i = 0; preview->raw && i < samples; i++)
        add_source_points(preview, (int)((int64_t)i * take->frame_count / samples));
    return true;
}
