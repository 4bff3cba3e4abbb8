/* For pose_kernel.c: the walk to model space for a team, which has one character in each lane.
 *
 * A product of matrices then needs no shuffles. Every element is rounded as it is in walk.h, so a
 * character gets the same bits in a team as it gets alone.
 *
 * The joints are taken a band at a time. Their local transforms are first turned into the team's
 * lanes, and the walk follows in a loop of its own, so that it never waits for a division. */
#ifndef MARI_ANIM_POSE_TEAM_H
#define MARI_ANIM_POSE_TEAM_H

#include "anim/pose/walk.h"

enum {
    quad = 4,
    has_teams = MARI_LANE_COUNT <= MARI_TEAM,
    joints_ahead = 24 /* how far in front of the walk its output is fetched */
};

/* One joint of all the characters. */
typedef struct team_joint {
    block local;
    mari_lanes quotient; /* see quats_quotient */
} team_joint;

typedef struct team {
    float *models[lanes];
    quats *slots; /* three rows each */
    team_joint band[MARI_BAND];
} team;

/* Turns four floats of each character into four vectors. */
INLINED quats load_across(const float *const starts[lanes], size_t offset)
{
    mari_lanes parts[quad];
    UNROLLED
    for (int who = 0; who < quad; who++) parts[who] = mari_lanes_load_quads(starts + who, offset);
    return mari_lanes4_transpose((quats){parts[0], parts[1], parts[2], parts[3]});
}

/* Characters lie `stride` floats apart. */
INLINED void find_starts(const float *starts[lanes], const void *first, size_t stride)
{
    UNROLLED
    for (size_t who = 0; who < lanes; who++) {
        starts[who] = mari_lanes_hold_address((const float *)first + who * stride);
    }
}

INLINED void place_team(team *all, mari_lanes *slots, const float *const placements[lanes])
{
    all->slots = (quats *)slots;
    UNROLLED
    for (size_t row = 0; row < 3; row++) {
        store_quats(&all->slots[row], load_across(placements, row * quad));
    }
}

INLINED void store_channel(team_joint joints[quad], size_t channel, quats values)
{
    ((mari_lanes *)&joints[0].local)[channel] = values.x;
    ((mari_lanes *)&joints[1].local)[channel] = values.y;
    ((mari_lanes *)&joints[2].local)[channel] = values.z;
    ((mari_lanes *)&joints[3].local)[channel] = values.w;
}

/* Three channels of four joints. A sum holds only their distance from rest. */
INLINED void take_vectors(team_joint joints[quad], const float *const sums[lanes],
                          const float *rest, size_t offset, size_t first_channel)
{
    UNROLLED
    for (size_t channel = first_channel; channel < first_channel + 3; channel++) {
        size_t at = offset + channel * lanes;
        mari_lanes parts[quad], resting = mari_lanes_repeat_quad(rest + at);
        UNROLLED
        for (int who = 0; who < quad; who++) {
            parts[who] = resting + mari_lanes_load_quads(sums + who, at);
        }
        store_channel(joints, channel,
                      mari_lanes4_transpose((quats){parts[0], parts[1], parts[2], parts[3]}));
    }
}

/* Takes a band's `count` joints from the sums, which are `stride` floats apart. Translations are
 * taken where `shifted` has a bit set, and scales when `scales` is. */
APART void take_sums(team *all, const block *sums, size_t stride, const block *rest, size_t count,
                     uint32_t shifted, bool scales)
{
    const float *starts[lanes];
    find_starts(starts, sums, stride);
    for (size_t first = 0; first < count; first += quad, shifted >>= quad) {
        size_t offset = first / lanes * lanes * MARI_POSE_CHANNELS + first % lanes;
        team_joint *joints = all->band + first;
        UNROLLED
        for (size_t channel = 0; channel < translation_channel; channel++) {
            store_channel(joints, channel, load_across(starts, offset + channel * lanes));
        }
        UNROLLED
        for (int at = 0; at < quad; at++) {
            joints[at].quotient = quats_quotient(load_quats(&joints[at].local.rotation));
        }
        if (shifted & ((1u << quad) - 1)) {
            take_vectors(joints, starts, (const float *)rest, offset, translation_channel);
        }
        if (scales) take_vectors(joints, starts, (const float *)rest, offset, scale_channel);
    }
}

/* Takes a band's `count` joints from a caller's poses, which have `stride` joints each. */
APART void take_transforms(team *all, const mari_transform *local, size_t stride, size_t count)
{
    const float *starts[lanes];
    find_starts(starts, local, stride * transform_floats);
    for (size_t at = 0; at < count; at++) {
        team_joint *joint = &all->band[at];
        quats a = load_across(starts, at * transform_floats);
        store_vectors(&joint->local.translation, (vectors){a.x, a.y, a.z});
        quats b = load_across(starts, at * transform_floats + second_quad);
        quats rotation = {a.w, b.x, b.y, b.z};
        store_quats(&joint->local.rotation, rotation);
        joint->quotient = quats_quotient(rotation);
        quats c = load_across(starts, at * transform_floats + third_quad);
        store_vectors(&joint->local.scale, (vectors){b.w, c.z, c.w});
    }
}

/* Starts from the same zero as origins_of gives, and leaves a negative one out. */
INLINED mari_lanes row_dot(vectors row, vectors column)
{
    mari_lanes sum = lanes == 8 ? row.x * column.x : mul_add(row.x, column.x, (mari_lanes){0});
    return mul_add(row.z, column.z, mul_add(row.y, column.y, sum));
}

/* Gives a joint its position. `parent` and `made` are the rows of two slots, or of the same one. */
INLINED void move_origin(quats *made, const quats *parent, vectors by)
{
    UNROLLED
    for (size_t row = 0; row < 3; row++) {
        const quats *from = &parent[row];
        made[row].w =
            mul_add(from->z, by.z, mul_add(from->y, by.y, mul_add(from->x, by.x, from->w)));
    }
}

INLINED quats turn_row(quats *made, const quats *parent, axes local)
{
    vectors row = {parent->x, parent->y, parent->z};
    mari_lanes x = row_dot(row, local.x), y = row_dot(row, local.y), z = row_dot(row, local.z);
    made->x = x;
    made->y = y;
    made->z = z;
    return (quats){x, y, z, made->w};
}

INLINED void write_row(float *const models[lanes], size_t offset, quats row)
{
    mari_lanes parts[quad];
    mari_lanes_transpose_quads(parts, row.x, row.y, row.z, row.w);
    UNROLLED
    for (int who = 0; who < quad; who++)
        mari_lanes_store_quads_at(models + who, offset, parts[who]);
}

/* Walks `count` joints from `first` on. Parts that were not taken come from the rest pose. */
INLINED void walk_band_of(const team *all, const mari_poser *poser, size_t first, size_t count,
                          uint32_t shifted, bool scales)
{
    float *models[lanes];
    UNROLLED
    for (int who = 0; who < lanes; who++) models[who] = all->models[who];
    char *slots = (char *)all->slots;
    const mari_team_step *step = poser->team_steps + first;
    const team_joint *joint = all->band;
    size_t later = (size_t)poser->joint_count - first - count;
    size_t ahead = (later < joints_ahead ? later : joints_ahead) * MARI_MATRIX_FLOATS;
    size_t offset = first * MARI_MATRIX_FLOATS, end = offset + count * MARI_MATRIX_FLOATS;
    for (; offset < end; offset += MARI_MATRIX_FLOATS, joint++, step++, shifted >>= 1) {
        UNROLLED
        for (int who = 0; who < lanes; who++)
            __builtin_prefetch(models[who] + (offset + ahead), 0, 2);
        const quats *parent = (const quats *)(slots + step->from_byte);
        quats *made = (quats *)(slots + step->to_byte);
        move_origin(made, parent,
                    shifted & 1 ? load_vectors(&joint->local.translation)
                                : mari_lanes3_splat(step->translation));
        vectors scale = scales ? load_vectors(&joint->local.scale) : mari_lanes3_splat(step->scale);
        axes local = axes_of(load_quats(&joint->local.rotation), joint->quotient, scale);
        parent = mari_lanes_hold_address(parent);
        made = mari_lanes_hold_address(made);
        UNROLLED
        for (size_t row = 0; row < 3; row++) {
            write_row(models, offset + row * quad, turn_row(made + row, parent + row, local));
        }
    }
}

APART void walk_band(const team *all, const mari_poser *poser, size_t first, size_t count,
                     uint32_t shifted, bool scales)
{
    if (scales) {
        walk_band_of(all, poser, first, count, shifted, true);
    } else {
        walk_band_of(all, poser, first, count, shifted, false);
    }
}

/* How many of the joints from `first` on belong to its band. */
INLINED size_t count_in_band(const mari_poser *poser, size_t first)
{
    size_t left = (size_t)poser->joint_count - first;
    return left < MARI_BAND ? left : MARI_BAND;
}

/* The walk cannot fetch the start of a character's output in time by itself. */
INLINED void fetch_first_joints(const mari_mat34 *model, int joint_count)
{
    if (joint_count < joints_ahead) return;
    UNROLLED
    for (size_t at = 0; at < joints_ahead * sizeof *model; at += cache_line) {
        __builtin_prefetch((const char *)model + at, 0, 2);
    }
}

#endif
