/* The puppet's skeleton and licence, and the order in which she is put together. */
#include "sample/puppet.h"

#include "sample/sample.h"

static const mari_vec3 bones[MARI_BONE_COUNT] = {
    [HIPS] = {0.0f, 0.62f, 0.0f},         [SPINE] = {0.0f, 0.68f, 0.0f},
    [CHEST] = {0.0f, 0.75f, 0.0f},        [UPPER_CHEST] = {0.0f, 0.82f, 0.0f},
    [NECK] = {0.0f, 0.905f, 0.0f},        [HEAD] = {0.0f, 0.96f, 0.0f},
    [EYE] = {0.018f, 1.046f, 0.022f},     [SHOULDER] = {0.025f, 0.868f, 0.0f},
    [UPPER_ARM] = {0.092f, 0.858f, 0.0f}, [FOREARM] = {0.235f, 0.858f, 0.0f},
    [HAND] = {0.368f, 0.858f, 0.0f},      [THIGH] = {0.056f, 0.59f, 0.0f},
    [SHIN] = {0.056f, 0.34f, 0.0f},       [FOOT] = {0.056f, 0.07f, 0.0f},
    [TOES] = {0.056f, 0.016f, 0.066f},
};
static const float hand_length = 0.1f;

/* The joints that constraints move, each where a humanoid bone is. */
static const struct helper {
    const char *name;
    int role, parent, at;
} helpers[] = {
    {"Sleeve", SLEEVE, SHOULDER, UPPER_ARM},
    {"ElbowBall", ELBOW_BALL, UPPER_ARM, FOREARM},
    {"ForearmTwist", FOREARM_TWIST, FOREARM, FOREARM},
    {"KneeBall", KNEE_BALL, THIGH, SHIN},
};

/* The face comes first, so that its morph targets are counted from 0. */
static const struct piece {
    const char *name;
    void (*model)(mari_clay *clay);
} pieces[] = {
    {"Face", mari_puppet_model_face},
    {"Body", mari_puppet_model_body},
    {"Hair", mari_puppet_model_hair},
};

static mari_licence public_domain(void)
{
    static const char *authors[] = {"The Marionette authors"};
    return (mari_licence){.has_terms = true,
                          .name = MARI_PUPPET_NAME,
                          .version = "1",
                          .author_count = MARI_COUNT_OF(authors),
                          .authors = authors,
                          .copyright = "CC0 1.0: dedicated to the public domain",
                          .other_licence_url = "https://creativecommons.org/publicdomain/zero/1.0/",
                          .performer = MARI_PERFORMER_EVERYONE,
                          .commercial_use = MARI_COMMERCIAL_CORPORATION,
                          .modification = MARI_MODIFICATION_REDISTRIBUTABLE,
                          .allows_violent = true,
                          .allows_sexual = true,
                          .allows_political = true,
                          .allows_antisocial = true,
                          .allows_redistribution = true,
                          .waives_credit = true};
}

static void lay_out_joints(mari_rig *rig, mari_arena *scratch)
{
    mari_rig_begin(rig, scratch, bones, hand_length);
    for (const struct helper *h = helpers; h < helpers + MARI_COUNT_OF(helpers); h++)
        mari_rig_add(rig, h->role, h->name, h->parent, bones[h->at]);
    mari_puppet_rig_hair(rig);
    mari_puppet_rig_skirt(rig);
    for (int i = 0; i < MARI_COUNT_OF(pieces); i++)
        mari_rig_add(rig, MESH_NODE + i, pieces[i].name, MARI_NONE, MARI_VEC3_ZERO);
}

static void model_meshes(mari_avatar *avatar, const mari_rig *rig, mari_arena *scratch)
{
    avatar->meshes = MARI_NEW(&avatar->arena, mari_mesh, MARI_COUNT_OF(pieces));
    for (int i = 0; avatar->meshes && i < MARI_COUNT_OF(pieces); i++) {
        mari_mesh *mesh = &avatar->meshes[avatar->mesh_count++];
        *mesh = (mari_mesh){.name = pieces[i].name, .joint = rig->joints[MARI_LEFT][MESH_NODE + i]};
        mari_clay clay = {.arena = scratch, .rig = rig};
        pieces[i].model(&clay);
        const int *sources = mari_clay_to_mesh(mesh, &avatar->arena, &clay, PAINT_COUNT);
        if (sources && i == 0) mari_puppet_animate_face(avatar, mesh, &clay, sources);
    }
    mari_avatar_count_meshes(avatar);
}

static bool assemble(mari_avatar *avatar, mari_bytes file, mari_arena *scratch,
                     const mari_load_options *options, mari_error *error)
{
    (void)file, (void)options;
    mari_rig rig;
    lay_out_joints(&rig, scratch);
    if (!mari_rig_finish(avatar, &rig, error)) return false;
    avatar->licence = public_domain();
    /* The meshes' own nodes come last, and need no bind. */
    mari_avatar_bind_at_rest(avatar, "Puppet", rig.joints[MARI_LEFT][MESH_NODE]);
    model_meshes(avatar, &rig, scratch);
    mari_puppet_add_physics(avatar, &rig);
    return mari_arena_check(scratch, error) && mari_arena_check(&avatar->arena, error) &&
           mari_puppet_paint(avatar, error);
}

mari_avatar *mari_puppet_create(mari_error *error)
{
    mari_load_options options = mari_load_defaults();
    return mari_avatar_read_with(assemble, (mari_bytes){0}, &options, error);
}
