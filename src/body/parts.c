#include "body/parts.h"

#include "anim/humanoid.h"
#include "base/text.h"
#include <string.h>

/* A vertex that follows hair or cloth by more than this is no longer the body's surface. */
static const float loose_share = 0.2f;

/* Names are the only sign of hair and clothes that have no springs. */
static const char *const loose_words[] = {"hair", "skirt", "髪", "スカート", "머리카락", "치마"};
static const char *const loose_joint_words[] = {"hem", "apron", "cape", "cloak"};

/* On springs, yet part of the torso. */
static const char *const flesh_words[] = {"bust", "breast", "胸"};

static bool mentions(const char *name, const char *const *words, int count)
{
    for (int i = 0; i < count; i++) {
        if (mari_text_contains(name, words[i])) return true;
    }
    return false;
}

/* These words are short, so they count only where a word starts: "Cape_01", not "Landscape". */
static bool names_loose_joint(const char *name)
{
    for (const char *next = name; *next; next++) {
        char before = next == name ? ' ' : mari_ascii_lower(next[-1]);
        if (before >= 'a' && before <= 'z') continue;
        for (int i = 0; i < MARI_COUNT_OF(loose_joint_words); i++) {
            if (mari_text_starts_with(next, loose_joint_words[i])) return true;
        }
    }
    return mentions(name, loose_words, MARI_COUNT_OF(loose_words));
}

bool mari_joint_is_body(int joint, const mari_humanoid *humanoid)
{
    int bone = mari_humanoid_bone_of(humanoid, joint);
    return bone != MARI_NONE && mari_bone_region_of((mari_bone)bone) != MARI_REGION_FACE;
}

uint8_t *mari_avatar_joint_parts(mari_arena *arena, const mari_avatar *avatar)
{
    enum { is_bone = 1, is_loose = 2, is_flesh = 4 };
    const mari_skeleton *skeleton = avatar->skeleton;
    uint8_t *parts = MARI_NEW(arena, uint8_t, skeleton->joint_count);
    uint8_t *marks = MARI_NEW(arena, uint8_t, skeleton->joint_count);
    if (!parts || !marks) return NULL;
    for (int i = 0; i < avatar->springs.chain_count; i++) {
        const mari_spring_chain *chain = &avatar->springs.chains[i];
        for (int k = 0; k < chain->bone_count; k++) marks[chain->bones[k].joint] = is_loose;
    }
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint == MARI_NONE) continue;
        if (marks[joint] == is_loose && !mari_joint_is_body(joint, &avatar->humanoid)) continue;
        marks[joint] = is_bone;
        parts[joint] = (uint8_t)bone;
    }
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (marks[joint] == is_bone) continue;
        int parent = skeleton->parents[joint];
        const char *name = skeleton->names[joint];
        parts[joint] = parent == MARI_NONE ? (uint8_t)MARI_PART_LOOSE : parts[parent];
        if (parent != MARI_NONE && marks[parent] != is_bone) marks[joint] |= marks[parent];
        if (names_loose_joint(name)) marks[joint] |= is_loose;
        if (mentions(name, flesh_words, MARI_COUNT_OF(flesh_words))) marks[joint] |= is_flesh;
    }
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (marks[joint] == is_loose) parts[joint] = MARI_PART_LOOSE;
    }
    return parts;
}

static uint8_t vertex_part(const mari_avatar *avatar, const mari_mesh *mesh, int vertex,
                           const uint8_t *joint_parts)
{
    float shares[MARI_PART_LOOSE + 1] = {0};
    uint8_t heaviest = MARI_PART_LOOSE;
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    for (size_t k = first; k < first + (size_t)mesh->influence_count; k++) {
        uint8_t part = joint_parts[avatar->binds[mesh->binds[k]].joint];
        shares[part] += mesh->weights[k];
        if (shares[part] > shares[heaviest]) heaviest = part;
    }
    return shares[MARI_PART_LOOSE] > loose_share ? (uint8_t)MARI_PART_LOOSE : heaviest;
}

uint8_t *mari_avatar_vertex_parts(mari_arena *arena, const mari_avatar *avatar)
{
    const uint8_t *joint_parts = mari_avatar_joint_parts(arena, avatar);
    uint8_t *parts = MARI_NEW(arena, uint8_t, avatar->vertex_count);
    if (!joint_parts || !parts) return NULL;
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        for (int p = 0; p < mesh->part_count; p++) {
            const mari_mesh_part *part = &mesh->parts[p];
            bool loose = mentions(avatar->materials[part->material].name, loose_words,
                                  MARI_COUNT_OF(loose_words));
            for (int v = part->first_vertex; v < part->first_vertex + part->vertex_count; v++) {
                parts[mesh->first_vertex + v] =
                    loose ? (uint8_t)MARI_PART_LOOSE : vertex_part(avatar, mesh, v, joint_parts);
            }
        }
    }
    return parts;
}
