#include "rig/spring_skin.h"

#include "anim/humanoid.h"

/* Builds the avatar's new palette, skins and weights beside the old. */
typedef struct binder {
    const mari_avatar *old;
    mari_avatar *sprung;
    const mari_spring_rig *rig;
    const int *point_of_vertex;
} binder;

static float share_of(const mari_chain_hold *hold)
{
    return hold->weights[0] + hold->weights[1] + hold->weights[2] + hold->weights[3];
}

static bool mesh_swings(const binder *b, const mari_mesh *mesh)
{
    for (int v = 0; v < mesh->vertex_count; v++) {
        if (share_of(&b->rig->holds[b->point_of_vertex[mesh->first_vertex + v]]) > 0.0f)
            return true;
    }
    return false;
}

/* Copies a run of the palette, and adds the new joints to it if `swinging` is one of its meshes. */
static mari_bind_range copy_binds(binder *b, mari_bind_range range, const mari_mesh *swinging)
{
    const mari_avatar *old = b->old;
    const mari_mat34 *rest_model = b->rig->skeleton->rest_model;
    mari_bind *binds = b->sprung->binds + b->sprung->bind_count;
    mari_bind_range copy = {range.name, b->sprung->bind_count, range.bind_count};
    for (int i = 0; i < range.bind_count; i++) binds[i] = old->binds[range.first_bind + i];
    for (int j = 0; swinging && j < b->rig->joint_count; j++) {
        /* The mesh may be bound in another pose than the rest; a chain goes by its holder's. */
        mari_mat34 model_from_mesh = mari_avatar_model_from_mesh(old, swinging);
        for (int i = 0; i < range.bind_count; i++) {
            if (binds[i].joint == b->rig->holders[j])
                model_from_mesh =
                    mari_mat34_mul(rest_model[binds[i].joint], binds[i].joint_from_mesh);
        }
        int joint = old->skeleton->joint_count + j;
        binds[copy.bind_count++] = (mari_bind){
            joint, mari_mat34_mul(mari_mat34_inverse(rest_model[joint]), model_from_mesh)};
    }
    b->sprung->bind_count += copy.bind_count;
    return copy;
}

/* Puts a weight among a vertex's, heaviest first, in place of the lightest. */
static void insert_weight(uint16_t *binds, float *weights, int count, int bind, float weight)
{
    int k = count - 1;
    if (!(weight > weights[k])) return;
    for (; k > 0 && weight > weights[k - 1]; k--)
        weights[k] = weights[k - 1], binds[k] = binds[k - 1];
    weights[k] = weight, binds[k] = (uint16_t)bind;
}

static void move_legs_to_hips(const binder *b, uint16_t *binds, float *weights, int count,
                              mari_bind_range range)
{
    const mari_bind *palette = b->sprung->binds;
    const int *joints = b->old->humanoid.joints;
    int hips = range.first_bind, end = range.first_bind + range.bind_count;
    while (hips < end && palette[hips].joint != joints[MARI_BONE_HIPS]) hips++;
    if (hips == end) return;
    float moved = 0.0f;
    int kept = 0;
    for (int k = 0; k < count; k++) {
        float weight = weights[k];
        bool moves = binds[k] == hips;
        for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
            moves |= mari_skeleton_is_under(b->rig->skeleton, palette[binds[k]].joint,
                                            joints[mari_leg_bones(side).upper]);
        }
        weights[k] = 0.0f;
        if (moves) {
            moved += weight;
        } else {
            binds[kept] = binds[k];
            weights[kept++] = weight;
        }
    }
    insert_weight(binds, weights, count, hips, moved);
}

static void rebind_mesh(const binder *b, int index, mari_bind_range from, mari_bind_range to)
{
    const mari_mesh *old = &b->old->meshes[index];
    mari_mesh *mesh = &b->sprung->meshes[index];
    int stride = mesh->influence_count;
    for (int v = 0; v < mesh->vertex_count; v++) {
        const mari_chain_hold *hold = &b->rig->holds[b->point_of_vertex[mesh->first_vertex + v]];
        size_t first = (size_t)v * (size_t)stride;
        uint16_t *binds = mesh->binds + first;
        float *weights = mesh->weights + first, share = share_of(hold), sum = 0.0f;
        for (int k = 0; k < stride; k++) {
            int bind = old->binds[first + (size_t)k] - from.first_bind;
            binds[k] = (uint16_t)(to.first_bind + mari_clamp_int(bind, 0, from.bind_count - 1));
            weights[k] = old->weights[first + (size_t)k] * mari_max(1.0f - share, 0.0f);
        }
        if (hold->leaves_legs) move_legs_to_hips(b, binds, weights, stride, to);
        if (!(share > 0.0f)) continue;
        for (int k = 0; k < 4; k++) {
            insert_weight(binds, weights, stride, to.first_bind + from.bind_count + hold->joints[k],
                          hold->weights[k]);
        }
        for (int k = 0; k < stride; k++) sum += weights[k];
        for (int k = 0; k < stride; k++) weights[k] /= sum;
    }
}

static void rebind(binder *b)
{
    const mari_avatar *old = b->old;
    mari_avatar *sprung = b->sprung;
    sprung->bind_count = 0;
    for (int skin = 0; skin < old->skin_count; skin++) {
        const mari_mesh *swinging = NULL;
        for (int m = 0; m < old->mesh_count && !swinging; m++) {
            if (old->meshes[m].skin == skin && mesh_swings(b, &old->meshes[m]))
                swinging = &old->meshes[m];
        }
        sprung->skins[skin] = copy_binds(b, old->skins[skin], swinging);
    }
    for (int m = 0; m < old->mesh_count; m++) {
        const mari_mesh *mesh = &old->meshes[m];
        if (mesh->skin != MARI_NONE) {
            rebind_mesh(b, m, old->skins[mesh->skin], sprung->skins[mesh->skin]);
        } else if (mesh->vertex_count) { /* a rigid mesh that swings needs a skin */
            bool swings = mesh_swings(b, mesh);
            mari_bind_range from = {"springs", mesh->binds[0], 1};
            mari_bind_range to = copy_binds(b, from, swings ? mesh : NULL);
            rebind_mesh(b, m, from, to);
            if (swings) sprung->skins[sprung->meshes[m].skin = sprung->skin_count++] = to;
        }
    }
}

bool mari_spring_rig_bind(mari_avatar *avatar, const mari_spring_rig *rig,
                          const mari_shells *shells, mari_error *error)
{
    mari_arena *arena = &avatar->arena;
    mari_avatar sprung = *avatar;
    binder b = {avatar, &sprung, rig, shells->point_of_vertex};
    size_t bind_count = 0;
    for (int i = 0; i < avatar->skin_count; i++) bind_count += (size_t)avatar->skins[i].bind_count;
    sprung.meshes = MARI_COPY(arena, mari_mesh, avatar->meshes, avatar->mesh_count);
    for (int m = 0; sprung.meshes && m < sprung.mesh_count; m++) {
        mari_mesh *mesh = &sprung.meshes[m];
        size_t count = (size_t)mesh->vertex_count * (size_t)mesh->influence_count;
        /* The name may belong to the old skeleton. */
        if (mesh->name) mesh->name = mari_arena_string(arena, mesh->name);
        mesh->binds = MARI_NEW(arena, uint16_t, count);
        mesh->weights = MARI_NEW(arena, float, count);
        bind_count += 1 + (mesh_swings(&b, mesh) ? (size_t)rig->joint_count : 0);
    }
    sprung.binds = MARI_NEW(arena, mari_bind, bind_count);
    sprung.skins = MARI_NEW(arena, mari_bind_range, avatar->skin_count + avatar->mesh_count);
    if (!mari_arena_check(arena, error)) return false;
    rebind(&b);
    if (sprung.bind_count > UINT16_MAX)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the avatar has too many skins to add spring bones; join its meshes");
    sprung.arena = *arena;
    sprung.skeleton = rig->skeleton;
    sprung.springs = rig->springs;
    mari_skeleton_destroy(avatar->skeleton);
    *avatar = sprung;
    return true;
}
