/* fbx_export AVATAR OUTPUT keep|extract|animation
 * Writes a take that bends every joint, and prints as JSON where its joints and vertices are in a
 * few frames, for scripts to compare with what other programs read from the output. */
#include "asset/deformer.h"
#include "base/number.h"
#include "base/random.h"
#include "math/geometry.h"
#include <marionette/export.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { frame_count = 31, printed_every = 10, vertex_step = 37 };

static mari_error error;

static void check(bool done)
{
    if (done) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

/* The hips tumble through gimbal lock, and the other joints sway. */
static void animate(mari_take *take, bool extract)
{
    const mari_avatar *avatar = take->avatar;
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
    for (int frame = 0; frame < frame_count; frame++) {
        float phase = (float)frame / (frame_count - 1);
        mari_transform *locals = mari_take_locals(take, frame);
        mari_random random = {7};
        for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
            int joint = avatar->humanoid.joints[bone];
            float sway[3];
            for (int i = 0; i < 3; i++)
                sway[i] = 0.4f * sinf(mari_random_between(&random, 2.0f, 9.0f) * phase);
            mari_vec3 turn = joint == hips ? (mari_vec3){0.0f, 1.5f * MARI_PI * phase, 0.0f}
                                           : (mari_vec3){sway[0], sway[1], sway[2]};
            if (joint != MARI_NONE)
                locals[joint].rotation =
                    mari_quat_mul(locals[joint].rotation, mari_quat_from_rotation_vector(turn));
        }
        if (hips != MARI_NONE)
            locals[hips].translation =
                mari_vec3_scale(locals[hips].translation, 1.0f + 0.2f * phase);
        for (int morph = 0; morph < avatar->morph_count; morph += 3)
            mari_take_morphs(take, frame)[morph] = 0.5f * phase;
        take->travel[frame].translation.z = 2.0f * phase;
        take->travel[frame].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, phase);
    }
    if (!extract) return;
    take->root_motion = MARI_ROOT_MOTION_EXTRACT;
    take->placement = (mari_transform){
        {1.0f, 0.0f, 0.0f}, mari_quat_from_axis_angle(MARI_AXIS_Y, 0.5f), {1.5f, 1.5f, 1.5f}};
}

static void print_point(const char *before, mari_transform root, mari_vec3 point)
{
    mari_vec3 p = mari_transform_point(root, point);
    printf("%s[%s,%s,%s]", before, mari_number_shortest(p.x).text, mari_number_shortest(p.y).text,
           mari_number_shortest(p.z).text);
}

static void print_frame(const mari_take *take, int frame, mari_deformer *deformer,
                        mari_arena *arena)
{
    const mari_avatar *avatar = take->avatar;
    mari_mat34 *model = MARI_NEW(arena, mari_mat34, avatar->skeleton->joint_count);
    mari_vec3 *vertices = MARI_NEW(arena, mari_vec3, avatar->vertex_count);
    check(mari_arena_check(arena, &error));
    mari_skeleton_to_model(model, avatar->skeleton, mari_take_locals(take, frame));
    mari_deformer_run(vertices, NULL, deformer, 0, take, frame);
    mari_transform root = mari_take_root(take, frame);

    printf("%s{\"frame\":%d,\"bones\":[", frame ? "," : "[", frame);
    for (int bone = 0, printed = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint == MARI_NONE) continue;
        printf("%s{\"bone\":\"%s\",\"node\":\"%s\"", printed++ ? "," : "",
               mari_bone_name((mari_bone)bone), avatar->skeleton->names[joint]);
        print_point(",\"at\":", root, mari_mat34_translation(model[joint]));
        printf("}");
    }
    printf("],\"vertices\":[");
    for (int v = 0; v < avatar->vertex_count; v += vertex_step)
        print_point(v ? "," : "", root, vertices[v]);
    printf("]}");
}

int main(int argc, char **argv)
{
    if (argc != 4) return 2;
    mari_avatar *avatar = mari_avatar_load(argv[1], NULL, &error);
    check(avatar);
    mari_take *take = mari_take_create(avatar, "bend", frame_count, 30.0f, &error);
    check(take);
    animate(take, strcmp(argv[3], "extract") == 0);
    mari_export_options options = mari_export_defaults();
    if (strcmp(argv[3], "animation") == 0) options.content = MARI_EXPORT_ANIMATION_ONLY;
    check(mari_export(argv[2], avatar, (const mari_take *const[]){take}, 1, &options, &error));

    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_deformer *deformer = mari_deformer_create(avatar, false, 1, &error);
    check(deformer);
    for (int frame = 0; frame < frame_count; frame += printed_every)
        print_frame(take, frame, deformer, &arena);
    printf("]\n");
    mari_arena_release(&arena);
    mari_deformer_destroy(deformer);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    return 0;
}
