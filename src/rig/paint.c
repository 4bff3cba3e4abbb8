#include "rig/paint.h"

#include "anim/humanoid.h"
#include "math/geometry.h"
#include <string.h>

const char *const mari_brush_verbs[] = {"add", "remove", "smooth", NULL};

/* Below this a weight is dropped, so that a bone can be rubbed out wholly. */
static const float least_weight = 0.002f;

mari_brush mari_brush_defaults(void)
{
    return (mari_brush){.mode = MARI_BRUSH_ADD, .radius = 0.06f, .strength = 0.3f};
}

/* ---- Joints and binds ---- */

int mari_paint_find_joint(const mari_avatar *avatar, const char *name)
{
    int bone = mari_bone_find(name);
    int joint = bone == MARI_NONE ? MARI_NONE : avatar->humanoid.joints[bone];
    return joint != MARI_NONE ? joint : mari_skeleton_find(avatar->skeleton, name);
}

const char *mari_paint_joint_name(const mari_avatar *avatar, int joint)
{
    int bone = mari_humanoid_bone_of(&avatar->humanoid, joint);
    return bone == MARI_NONE ? avatar->skeleton->names[joint] : mari_bone_name((mari_bone)bone);
}

/* A joint that is no humanoid bone answers to the one that rests opposite it. MARI_NONE when the
 * other side has none. */
static int twin_of(const mari_avatar *avatar, int joint, float within)
{
    int bone = mari_humanoid_bone_of(&avatar->humanoid, joint), twin = MARI_NONE;
    if (bone != MARI_NONE) return avatar->humanoid.joints[mari_bone_mirror((mari_bone)bone)];
    const mari_mat34 *rest = avatar->skeleton->rest_model;
    mari_vec3 own = mari_mat34_translation(rest[joint]), wanted = mari_vec3_mirror(own);
    if (mari_vec3_distance(own, wanted) < within)
        within = mari_vec3_distance(own, wanted), twin = joint;
    for (int other = 0; other < avatar->skeleton->joint_count; other++) {
        float distance = mari_vec3_distance(mari_mat34_translation(rest[other]), wanted);
        if (distance < within && mari_humanoid_bone_of(&avatar->humanoid, other) == MARI_NONE)
            within = distance, twin = other;
    }
    return twin;
}

static int find_bind(const mari_avatar *avatar, int skin, int joint)
{
    mari_bind_range range = avatar->skins[skin];
    for (int bind = range.first_bind; bind < range.first_bind + range.bind_count; bind++) {
        if (avatar->binds[bind].joint == joint) return bind;
    }
    return MARI_NONE;
}

/* Where a skin's space lies at rest, going by that joint or its nearest ancestor in the skin. */
static mari_mat34 model_from_skin(const mari_avatar *avatar, int skin, int joint)
{
    while (joint != MARI_NONE && find_bind(avatar, skin, joint) == MARI_NONE)
        joint = avatar->skeleton->parents[joint];
    const mari_bind *bind = &avatar->binds[joint == MARI_NONE ? avatar->skins[skin].first_bind
                                                              : find_bind(avatar, skin, joint)];
    return mari_mat34_mul(avatar->skeleton->rest_model[bind->joint], bind->joint_from_mesh);
}

/* At the end of the skin's run, which moves every later bind up by one. */
static bool add_bind(mari_avatar *avatar, int skin, int joint, mari_error *error)
{
    if (find_bind(avatar, skin, joint) != MARI_NONE) return true;
    if (avatar->bind_count >= UINT16_MAX)
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "another bone cannot be added, because the skins have too many bones");
    mari_bind *binds = MARI_NEW(&avatar->arena, mari_bind, avatar->bind_count + 1);
    if (!binds) return mari_arena_fail(&avatar->arena, error);
    int at = avatar->skins[skin].first_bind + avatar->skins[skin].bind_count;
    for (int i = 0; i < avatar->bind_count; i++) binds[i + (i >= at)] = avatar->binds[i];
    binds[at] =
        (mari_bind){joint, mari_mat34_mul(mari_mat34_inverse(avatar->skeleton->rest_model[joint]),
                                          model_from_skin(avatar, skin, joint))};
    avatar->binds = binds;
    avatar->bind_count++;
    for (int i = 0; i < avatar->skin_count; i++)
        avatar->skins[i].first_bind += avatar->skins[i].first_bind >= at;
    avatar->skins[skin].bind_count++;
    for (mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        for (size_t k = 0; k < (size_t)mesh->vertex_count * (size_t)mesh->influence_count; k++)
            mesh->binds[k] = (uint16_t)(mesh->binds[k] + (mesh->binds[k] >= at));
    }
    return true;
}

bool mari_painter_begin(mari_painter *painter, mari_avatar *avatar, mari_arena *scratch,
                        mari_error *error)
{
    *painter = (mari_painter){avatar, MARI_NEW(scratch, mari_vec3, avatar->vertex_count),
                              MARI_NEW(scratch, float, avatar->vertex_count),
                              MARI_NEW(scratch, float, avatar->skeleton->joint_count)};
    if (!mari_arena_check(scratch, error)) return false;
    for (mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        if (mesh->skin == MARI_NONE) continue;
        mari_mat34 model_from_mesh =
            model_from_skin(avatar, mesh->skin, avatar->humanoid.joints[MARI_BONE_HIPS]);
        for (int v = 0; v < mesh->vertex_count; v++)
            painter->places[mesh->first_vertex + v] =
                mari_mat34_point(model_from_mesh, mesh->positions[v]);
    }
    return true;
}

/* ---- One vertex ---- */

static float share_of(const mari_avatar *avatar, const mari_mesh *mesh, int vertex, int joint)
{
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    float share = 0.0f;
    for (size_t k = first; k < first + (size_t)mesh->influence_count; k++)
        share += avatar->binds[mesh->binds[k]].joint == joint ? mesh->weights[k] : 0.0f;
    return share;
}

/* The other bones keep their proportions, and the lightest makes room. Where there is no other,
 * `heir` takes the rest. */
static void set_share(const mari_avatar *avatar, mari_mesh *mesh, int vertex, int bind, float share,
                      int heir)
{
    int stride = mesh->influence_count, count = 0, joint = avatar->binds[bind].joint;
    uint16_t *binds = mesh->binds + (size_t)vertex * (size_t)stride;
    float *weights = mesh->weights + (size_t)vertex * (size_t)stride, others = 0.0f;
    share = share < least_weight ? 0.0f : share > 1.0f - least_weight ? 1.0f : share;
    for (int k = 0; share < 1.0f && k < stride && count < stride - (share > 0.0f); k++) {
        if (weights[k] <= 0.0f || avatar->binds[binds[k]].joint == joint) continue;
        others += weights[k];
        binds[count] = binds[k];
        weights[count++] = weights[k];
    }
    if (!count && share < 1.0f) {
        if (heir == MARI_NONE) return;
        binds[0] = (uint16_t)heir;
        weights[count++] = others = 1.0f;
    }
    for (int k = 0; k < count; k++) weights[k] = weights[k] / others * (1.0f - share);
    if (share > 0.0f) {
        int at = count++;
        for (; at > 0 && weights[at - 1] < share; at--)
            binds[at] = binds[at - 1], weights[at] = weights[at - 1];
        binds[at] = (uint16_t)bind;
        weights[at] = share;
    }
    for (int k = count; k < stride; k++) binds[k] = binds[0], weights[k] = 0.0f;
}

/* ---- One dab ---- */

typedef struct survey {
    float mean; /* of the joint's weight under the brush */
    int heir;   /* the joint that has most of the rest there, or else the parent */
} survey;

/* Fills `reaches`: 1 at the centre, and falling smoothly to 0 at the rim. */
static survey survey_dab(mari_painter *painter, float radius, int joint, mari_vec3 at, bool twice)
{
    const mari_avatar *avatar = painter->avatar;
    memset(painter->rivals, 0, (size_t)avatar->skeleton->joint_count * sizeof *painter->rivals);
    float total = 0.0f;
    for (mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        for (int v = 0; mesh->skin != MARI_NONE && v < mesh->vertex_count; v++) {
            mari_vec3 place = painter->places[mesh->first_vertex + v];
            float distance = mari_vec3_distance(place, at);
            if (twice)
                distance = mari_min(distance, mari_vec3_distance(place, mari_vec3_mirror(at)));
            float inside = distance < radius ? 1.0f - distance / radius : 0.0f;
            float reach = inside * inside * (3.0f - 2.0f * inside);
            painter->reaches[mesh->first_vertex + v] = reach;
            total += reach;
            size_t first = (size_t)v * (size_t)mesh->influence_count;
            for (size_t k = first; reach > 0.0f && k < first + (size_t)mesh->influence_count; k++)
                painter->rivals[avatar->binds[mesh->binds[k]].joint] += reach * mesh->weights[k];
        }
    }
    survey found = {total > 0.0f ? painter->rivals[joint] / total : 0.0f,
                    avatar->skeleton->parents[joint]};
    float most = 0.0f;
    for (int other = 0; other < avatar->skeleton->joint_count; other++) {
        if (other != joint && painter->rivals[other] > most)
            most = painter->rivals[other], found.heir = other;
    }
    return found;
}

static bool dab(mari_painter *painter, const mari_brush *brush, int joint, mari_vec3 at, bool twice,
                mari_error *error)
{
    mari_avatar *avatar = painter->avatar;
    survey found = survey_dab(painter, brush->radius, joint, at, twice);
    float goal =
        brush->mode == MARI_BRUSH_SMOOTH ? found.mean : (float)(brush->mode == MARI_BRUSH_ADD);
    for (mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        int bind = MARI_NONE, heir = MARI_NONE;
        for (int v = 0; mesh->skin != MARI_NONE && v < mesh->vertex_count; v++) {
            float pull = brush->strength * painter->reaches[mesh->first_vertex + v];
            float share = pull > 0.0f ? share_of(avatar, mesh, v, joint) : goal;
            if (share == goal) continue;
            if (bind == MARI_NONE) {
                bool has_heir = goal < 1.0f && found.heir != MARI_NONE;
                if (!add_bind(avatar, mesh->skin, joint, error) ||
                    (has_heir && !add_bind(avatar, mesh->skin, found.heir, error)))
                    return false;
                bind = find_bind(avatar, mesh->skin, joint);
                heir = find_bind(avatar, mesh->skin, found.heir);
            }
            set_share(avatar, mesh, v, bind, mari_lerp(share, goal, pull), heir);
        }
    }
    return true;
}

bool mari_painter_dab(mari_painter *painter, const mari_brush *brush, int joint, mari_vec3 at,
                      mari_error *error)
{
    static const float twin_within = 0.03f; /* metres: strands are seldom placed exactly */
    int twin = brush->mirror ? twin_of(painter->avatar, joint, twin_within) : MARI_NONE;
    return dab(painter, brush, joint, at, twin == joint, error) &&
           (twin == MARI_NONE || twin == joint ||
            dab(painter, brush, twin, mari_vec3_mirror(at), false, error));
}
