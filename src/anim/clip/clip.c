#include "anim/clip/clip.h"

#include <stdlib.h>

void mari_clip_destroy(mari_clip *clip)
{
    if (!clip) return;
    mari_skeleton_destroy(clip->own_skeleton);
    if (!clip->allocator.allocate) {
        free(clip->block);
    } else if (clip->allocator.release) {
        clip->allocator.release(clip->allocator.context, clip->block);
    }
}

const mari_clip_info *mari_clip_describe(const mari_clip *clip)
{
    return &clip->info;
}

const mari_skeleton *mari_clip_skeleton(const mari_clip *clip)
{
    return clip->skeleton;
}

bool mari_clip_decode(float channels[4], const mari_clip *clip, mari_clip_place place,
                      mari_part part, int index)
{
    const mari_clip_band *band = &clip->bands[clip->map.first_band[part] + index / MARI_BAND];
    int lane = index % MARI_BAND, first_row = (int)band->first_row;
    if (!(band->moved >> lane & 1)) return false;
    for (int channel = 0; channel < mari_part_width(part); channel++) {
        const mari_clip_row *row = &clip->rows[first_row + channel];
        int word = band->starts[channel][0] + mari_row_word(row, lane);
        float before = (float)(place.before[word] & row->mask[lane]);
        float after = (float)(place.after[word] & row->mask[lane]);
        float field = before + (after - before) * place.fraction;
        channels[channel] = row->offset[lane] + mari_row_scale(row, lane) * field;
    }
    return true;
}

mari_transform mari_clip_joint(const mari_clip *clip, mari_clip_place place, int joint)
{
    mari_transform local = clip->skeleton->rest[joint];
    float c[4];
    if (mari_clip_decode(c, clip, place, MARI_PART_ROTATION, joint)) {
        local.rotation = mari_quat_make(c[0], c[1], c[2], c[3]);
    } else {
        local.rotation = mari_quat_normalize(local.rotation);
    }
    if (mari_clip_decode(c, clip, place, MARI_PART_TRANSLATION, joint)) {
        local.translation = mari_vec3_add(local.translation, mari_vec3_make(c[0], c[1], c[2]));
    }
    if (mari_clip_decode(c, clip, place, MARI_PART_SCALE, joint)) {
        local.scale = mari_vec3_add(local.scale, mari_vec3_make(c[0], c[1], c[2]));
    }
    return local;
}

float mari_clip_scalar(const mari_clip *clip, mari_clip_place place, int index)
{
    float value[4] = {0};
    if (index < clip->info.scalar_count) {
        mari_clip_decode(value, clip, place, MARI_PART_SCALAR, index);
    }
    return value[0];
}

void mari_clip_pose(mari_transform *local, const mari_clip *clip, mari_clip_place place)
{
    for (int joint = 0; joint < clip->skeleton->joint_count; joint++) {
        local[joint] = mari_clip_joint(clip, place, joint);
        local[joint].rotation = mari_quat_normalize(local[joint].rotation);
    }
}

void mari_clip_sample(mari_transform *local, float *scalars, const mari_clip *clip, float time)
{
    mari_clip_place place = mari_clip_at_time(clip, time);
    if (local) mari_clip_pose(local, clip, place);
    for (int index = 0; scalars && index < clip->info.scalar_count; index++) {
        scalars[index] = mari_clip_scalar(clip, place, index);
    }
}
