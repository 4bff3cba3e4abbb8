#include "usd/posed.h"

#include "harness/harness.h"
#include "harness/plain_skin.h"
#include <stdlib.h>
#include <string.h>

static void sample_shape(float *weights, const mari_avatar *avatar, const mari_track *track,
                         float time)
{
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        if (track->kind == MARI_TRACK_MORPHS && track->joint == mesh->joint)
            mari_curve_sample(weights + mesh->first_morph, &track->curve, time);
        for (int i = 0; track->name && i < mesh->morph_count; i++) {
            if (!strcmp(mesh->morphs[i].name, track->name))
                mari_curve_sample(&weights[mesh->first_morph + i], &track->curve, time);
        }
    }
}

mari_vec3 *test_usd_pose(const mari_avatar *avatar, const mari_motion *motion, int clip, float time)
{
    require(avatar->skeleton->joint_count == motion->skeleton->joint_count);
    mari_transform *local = calloc((size_t)avatar->skeleton->joint_count, sizeof *local);
    float *weights = calloc((size_t)avatar->morph_count + 1, sizeof *weights);
    mari_vec3 *vertices = calloc((size_t)avatar->vertex_count + 1, sizeof *vertices);
    require(local && weights && vertices);
    mari_avatar_default_morphs(weights, avatar);
    if (clip != MARI_NONE) {
        const mari_motion_clip *own = &motion->clips[clip];
        mari_motion_sample(local, motion, clip, time);
        for (int i = 0; i < own->track_count; i++) {
            if (own->tracks[i].kind >= MARI_TRACK_MORPHS)
                sample_shape(weights, avatar, &own->tracks[i], own->start + time);
        }
    }
    test_plain_skin(vertices, NULL, avatar, clip == MARI_NONE ? avatar->skeleton->rest : local,
                    weights);
    free(local);
    free(weights);
    return vertices;
}
