/* The sample puppet is rigged anew, and held against the rig that it was modelled with. */
#include "harness/harness.h"

#include "anim/humanoid.h"
#include "rig/rig.h"
#include "rig/shells.h"
#include <marionette/sample.h>

typedef struct pair {
    mari_avatar *made, *rigged;
    mari_arena arena;
    mari_rig_surface surface;
} pair;

static int rig_puppet(void **state)
{
    static pair p;
    mari_error error;
    p = (pair){.made = mari_sample_avatar(&error),
               .rigged = mari_sample_avatar(&error),
               .arena = mari_arena_begin(NULL, SIZE_MAX)};
    mari_rig_options options = mari_rig_defaults();
    options.springs = MARI_RIG_SPRINGS_OFF;
    *state = &p;
    return !(p.made && p.rigged && mari_avatar_rig(p.rigged, &options, &error) &&
             mari_rig_gather(&p.surface, &p.arena, p.rigged));
}

static int destroy_puppet(void **state)
{
    pair *p = *state;
    mari_avatar_destroy(p->made);
    mari_avatar_destroy(p->rigged);
    mari_arena_release(&p->arena);
    return 0;
}

/* A vertex's weight on a bone, and with `below` on all that hangs from it. */
static float held(const pair *p, const mari_avatar *avatar, int vertex, mari_bone bone, bool below)
{
    const mari_mesh *mesh = &avatar->meshes[p->surface.meshes[vertex]];
    int first = (vertex - mesh->first_vertex) * mesh->influence_count,
        own = avatar->humanoid.joints[bone];
    float sum = 0.0f;
    for (int k = first; own != MARI_NONE && k < first + mesh->influence_count; k++) {
        int joint = avatar->binds[mesh->binds[k]].joint;
        if (below ? mari_skeleton_is_under(avatar->skeleton, joint, own) : joint == own)
            sum += mesh->weights[k];
    }
    return sum;
}

static void four_weights_sum_to_one(void **state)
{
    const pair *p = *state;
    for (int v = 0; v < p->surface.vertex_count; v++) {
        assert_int_equal(p->rigged->meshes[p->surface.meshes[v]].influence_count, 4);
        assert_near(held(p, p->rigged, v, MARI_BONE_HIPS, true), 1.0f, 1e-5f);
    }
}

static void nothing_leaks_to_a_neighbour(void **state)
{
    static const mari_bone strangers[][2] = {
        {MARI_BONE_LEFT_LOWER_LEG, MARI_BONE_RIGHT_UPPER_LEG},
        {MARI_BONE_HEAD, MARI_BONE_LEFT_UPPER_ARM}, /* the twin tails hang against the arms */
        {MARI_BONE_HIPS, MARI_BONE_LEFT_UPPER_ARM},
        {MARI_BONE_LEFT_MIDDLE_DISTAL, MARI_BONE_LEFT_INDEX_PROXIMAL},
        {MARI_BONE_LEFT_MIDDLE_DISTAL, MARI_BONE_LEFT_RING_PROXIMAL},
    };
    const pair *p = *state;
    for (int i = 0; i < MARI_COUNT_OF(strangers); i++) {
        int checked = 0;
        for (int v = 0; v < p->surface.vertex_count; v++) {
            if (held(p, p->made, v, strangers[i][0], strangers[i][0] != MARI_BONE_HIPS) < 0.99f)
                continue;
            assert_at_most(held(p, p->rigged, v, strangers[i][1], true), 0.01f);
            checked++;
        }
        assert_true(checked > 0);
    }
}

static void seams_and_mirror_images_agree(void **state)
{
    pair *p = *state;
    const mari_rig_surface *surface = &p->surface;
    mari_shells shells;
    require(mari_shells_build(&shells, &p->arena, surface->positions, surface->vertex_count,
                              surface->indices, 3 * surface->triangle_count));
    int *vertex_of_point = MARI_NEW(&p->arena, int, shells.point_count), mirrored = 0;
    require(vertex_of_point);
    assert_true(shells.point_count < surface->vertex_count);
    for (int v = 0; v < surface->vertex_count; v++) vertex_of_point[shells.point_of_vertex[v]] = v;
    for (int v = 0; v < surface->vertex_count; v++) {
        int twin = mari_shells_point_at(&shells, mari_vec3_mirror(surface->positions[v]));
        mirrored += twin != MARI_NONE;
        for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
            float weight = held(p, p->rigged, v, bone, false);
            assert_near(held(p, p->rigged, vertex_of_point[shells.point_of_vertex[v]], bone, false),
                        weight, 0.0f);
            if (twin != MARI_NONE)
                assert_near(
                    held(p, p->rigged, vertex_of_point[twin], mari_bone_mirror(bone), false),
                    weight, 0.01f);
        }
    }
    assert_true(mirrored > surface->vertex_count / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(four_weights_sum_to_one),
                                       cmocka_unit_test(nothing_leaks_to_a_neighbour),
                                       cmocka_unit_test(seams_and_mirror_images_agree)};
    return cmocka_run_group_tests(tests, rig_puppet, destroy_puppet);
}
