/* The gaps between capsules. They are made in capsule_fit.c. */
#include "body/capsules.h"

typedef struct posed_capsule {
    mari_vec3 ends[2], middle;
    float reach; /* from its middle */
} posed_capsule;

static mari_vec3 posed_point(const mari_figure_pose *pose, mari_bone bone, mari_vec3 from_joint)
{
    return mari_vec3_add(pose->at[bone], mari_quat_rotate(pose->turn[bone], from_joint));
}

static posed_capsule pose_capsule(const mari_capsule *capsule, const mari_figure_pose *pose)
{
    mari_vec3 start = posed_point(pose, capsule->bone, capsule->ends[0]),
              end = posed_point(pose, capsule->bone, capsule->ends[1]);
    return (posed_capsule){{start, end},
                           mari_vec3_lerp(start, end, 0.5f),
                           0.5f * mari_vec3_distance(start, end) +
                               mari_max(capsule->radii[0], capsule->radii[1])};
}

static mari_capsule_gap gap_between(const mari_capsule *first, const mari_vec3 *first_ends,
                                    const mari_capsule *second, const mari_vec3 *second_ends)
{
    mari_vec2 along =
        mari_segments_nearest(first_ends[0], first_ends[1], second_ends[0], second_ends[1]);
    mari_vec3 apart = mari_vec3_sub(mari_vec3_lerp(first_ends[0], first_ends[1], along.x),
                                    mari_vec3_lerp(second_ends[0], second_ends[1], along.y));
    float radii = mari_lerp(first->radii[0], first->radii[1], along.x) +
                  mari_lerp(second->radii[0], second->radii[1], along.y);
    return (mari_capsule_gap){
        mari_vec3_length(apart) - radii, {first, second}, {along.x, along.y}, apart};
}

static bool are_within(mari_vec3 a, mari_vec3 b, float distance)
{
    mari_vec3 way = mari_vec3_sub(a, b);
    return distance > 0.0f && mari_vec3_dot(way, way) < distance * distance;
}

int mari_sections_near(mari_capsule_gap *gaps, int most, const mari_section *first,
                       const mari_section *second, const mari_figure_pose *pose, float within,
                       bool finger_pairs)
{
    mari_vec3 second_centre = posed_point(pose, second->bone, second->centre);
    if (!are_within(posed_point(pose, first->bone, first->centre), second_centre,
                    first->radius + second->radius + within))
        return 0;
    posed_capsule others[MARI_MOST_SECTION_CAPSULES];
    for (int k = 0; k < second->count; k++) others[k] = pose_capsule(&second->capsules[k], pose);
    int count = 0;
    for (const mari_capsule *own = first->capsules; own < first->capsules + first->count; own++) {
        posed_capsule posed = pose_capsule(own, pose);
        if (!are_within(posed.middle, second_centre, posed.reach + second->radius + within))
            continue;
        for (int k = 0; k < second->count; k++) {
            if (own->is_finger && second->capsules[k].is_finger && !finger_pairs) continue;
            if (!are_within(posed.middle, others[k].middle, posed.reach + others[k].reach + within))
                continue;
            mari_capsule_gap gap =
                gap_between(own, posed.ends, &second->capsules[k], others[k].ends);
            if (!(gap.metres < within)) continue;
            int at = count < most ? count++ : most - 1;
            for (; at > 0 && gaps[at - 1].metres > gap.metres; at--) gaps[at] = gaps[at - 1];
            gaps[at] = gap;
            if (count == most) within = gaps[most - 1].metres;
        }
    }
    return count;
}

float mari_capsule_rest_gap(const mari_capsule_gap *gap, const mari_figure *figure)
{
    mari_vec3 ends[2][2];
    for (int i = 0; i < 4; i++) {
        const mari_capsule *capsule = gap->capsules[i / 2];
        ends[i / 2][i % 2] = mari_vec3_add(figure->t_at[capsule->bone], capsule->ends[i % 2]);
    }
    return gap_between(gap->capsules[0], ends[0], gap->capsules[1], ends[1]).metres;
}

mari_skin_point mari_capsule_gap_point(const mari_capsule_gap *gap, int which,
                                       const mari_figure *figure)
{
    const mari_capsule *capsule = gap->capsules[which];
    mari_vec3 from_joint = mari_vec3_lerp(capsule->ends[0], capsule->ends[1], gap->along[which]);
    return mari_rigid_point(capsule->bone, mari_vec3_add(figure->t_at[capsule->bone], from_joint));
}
