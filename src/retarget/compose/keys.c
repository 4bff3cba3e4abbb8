#include "retarget/compose/keys.h"

#include <string.h>

/* A channel, taken apart. */
typedef struct target {
    mari_track_kind kind; /* MARI_TRACK_MORPHS for one morph target */
    int index;            /* of the joint or the morph target */
} target;

static target target_of(const mari_key_list *list, int column)
{
    int channel = list->channels[column], first_morph = mari_morph_channel(list->avatar, 0);
    if (channel >= first_morph) return (target){MARI_TRACK_MORPHS, channel - first_morph};
    return (target){(mari_track_kind)(channel % MARI_JOINT_CHANNELS),
                    channel / MARI_JOINT_CHANNELS};
}

static mari_quat as_value(mari_vec3 v)
{
    return (mari_quat){v.x, v.y, v.z, 0.0f};
}

static mari_quat get_value(const mari_take *take, int frame, target of)
{
    if (of.kind == MARI_TRACK_MORPHS)
        return (mari_quat){.x = mari_take_morphs(take, frame)[of.index]};
    const mari_transform *local = &mari_take_locals(take, frame)[of.index];
    if (of.kind == MARI_TRACK_ROTATION) return local->rotation;
    return as_value(of.kind == MARI_TRACK_SCALE ? local->scale : local->translation);
}

static void set_value(mari_take *take, int frame, target of, mari_quat value)
{
    if (of.kind == MARI_TRACK_MORPHS) {
        mari_take_morphs(take, frame)[of.index] = value.x;
        return;
    }
    mari_transform *local = &mari_take_locals(take, frame)[of.index];
    if (of.kind == MARI_TRACK_ROTATION) local->rotation = value;
    if (of.kind == MARI_TRACK_TRANSLATION) local->translation = mari_quat_vector(value);
    if (of.kind == MARI_TRACK_SCALE) local->scale = mari_quat_vector(value);
}

static mari_quat mix(mari_track_kind kind, mari_quat a, mari_quat b, float share)
{
    if (share == 0.0f || share == 1.0f) return share == 0.0f ? a : b;
    if (kind == MARI_TRACK_ROTATION) return mari_quat_slerp(a, b, share);
    return as_value(mari_vec3_lerp(mari_quat_vector(a), mari_quat_vector(b), share));
}

bool mari_key_list_begin(mari_key_list *list, const mari_avatar *avatar, mari_arena *arena)
{
    *list = (mari_key_list){avatar, 0, MARI_NEW(arena, int, mari_channel_count(avatar))};
    return list->channels != NULL;
}

bool mari_keys_begin(mari_key_table *table, const mari_key_list *list, int frame_count,
                     mari_arena *arena)
{
    *table =
        (mari_key_table){list, frame_count, list->count,
                         MARI_NEW(arena, mari_own_key, (size_t)frame_count * (size_t)list->count)};
    return table->keys != NULL;
}

bool mari_keys_read(mari_key_table *table, mari_key_list *list, const mari_take *take,
                    const bool *keyed, mari_arena *arena)
{
    for (int channel = 0; channel < mari_channel_count(list->avatar); channel++) {
        if (!keyed[channel]) continue;
        int column = 0;
        while (column < list->count && list->channels[column] != channel) column++;
        if (column == list->count) list->channels[list->count++] = channel;
    }
    if (!mari_keys_begin(table, list, take->frame_count, arena)) return false;
    for (int column = 0; column < table->width; column++) {
        for (int frame = 0; keyed[list->channels[column]] && frame < take->frame_count; frame++) {
            mari_keys_at(table, frame)[column] =
                (mari_own_key){get_value(take, frame, target_of(list, column)), 1.0f};
        }
    }
    return true;
}

bool mari_keys_renew(mari_key_table *table, mari_arena *arena)
{
    const mari_key_table old = *table;
    if (!mari_keys_begin(table, old.list, old.frame_count, arena)) return false;
    for (int frame = 0; frame < old.frame_count; frame++)
        mari_keys_copy_frame(table, frame, &old, frame);
    return true;
}

const mari_key_table *mari_keys_keep(const mari_key_table *table, mari_arena *arena)
{
    mari_key_table *kept = MARI_COPY(arena, mari_key_table, table, 1);
    mari_key_list *list = MARI_COPY(arena, mari_key_list, table->list, 1);
    if (!kept || !list) return NULL;
    list->channels = MARI_COPY(arena, int, list->channels, list->count);
    kept->list = list;
    return list->channels && mari_keys_renew(kept, arena) ? kept : NULL;
}

void mari_keys_copy_frame(mari_key_table *to, int frame, const mari_key_table *from, int from_frame)
{
    memcpy(mari_keys_at(to, frame), mari_keys_at(from, from_frame),
           (size_t)from->width * sizeof(mari_own_key));
}

mari_own_key mari_keys_blend(const mari_key_list *list, int column, mari_own_key a, mari_own_key b,
                             float share)
{
    float of_b = share * b.weight, weight = (1.0f - share) * a.weight + of_b;
    if (!(weight > 0.0f)) return (mari_own_key){0};
    return (mari_own_key){mix(target_of(list, column).kind, a.value, b.value, of_b / weight),
                          weight};
}

mari_bone mari_keys_bone(const mari_key_list *list, int column)
{
    const mari_avatar *avatar = list->avatar;
    target of = target_of(list, column);
    if (of.kind == MARI_TRACK_MORPHS) return MARI_BONE_HEAD;
    for (int joint = of.index; joint != MARI_NONE; joint = avatar->skeleton->parents[joint]) {
        int bone = mari_humanoid_bone_of(&avatar->humanoid, joint);
        if (bone != MARI_NONE) return (mari_bone)bone;
    }
    return MARI_BONE_HIPS;
}

static float default_weight(const mari_avatar *avatar, int morph)
{
    const mari_mesh *mesh = avatar->meshes;
    while (morph < mesh->first_morph || morph >= mesh->first_morph + mesh->morph_count) mesh++;
    return mesh->morphs[morph - mesh->first_morph].default_weight;
}

void mari_keys_apply(mari_take *take, const mari_key_table *table, const mari_source *source)
{
    for (int column = 0; column < table->width; column++) {
        target of = target_of(table->list, column);
        bool is_morph = of.kind == MARI_TRACK_MORPHS;
        float usual = is_morph ? default_weight(take->avatar, of.index) : 0.0f;
        for (int frame = 0; frame < take->frame_count; frame++) {
            mari_own_key key = mari_keys_at(table, mari_source_frame(source, frame))[column];
            mari_quat present = get_value(take, frame, of);
            if (is_morph) key.value.x = mari_keyed_weight(present.x, usual, key.value.x);
            set_value(take, frame, of, mix(of.kind, present, key.value, key.weight));
        }
    }
}
