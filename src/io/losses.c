#include "io/losses.h"

#include "anim/humanoid.h"
#include "asset/take_materials.h"
#include "asset/take_morphs.h"
#include "asset/texture_use.h"
#include "math/geometry.h"
#include <string.h>

/* Below these a joint has not moved in a way that shows: in metres, and as the sine of half an
 * angle, here of 0.1 degrees. */
static const float least_shift = 1e-3f, least_turn = 1e-3f;

typedef struct audit {
    mari_arena arena;
    const mari_avatar *avatar;
    const mari_take *const *takes;
    int take_count;
    const mari_export_options *options;
} audit;

/* ---- The avatar ---- */

static int count_extensions(audit *a)
{
    return a->avatar->unread_extension_count;
}

static const char *unread_extension(audit *a, int index)
{
    return a->avatar->unread_extensions[index];
}

static int count_materials(audit *a)
{
    return a->options->content == MARI_EXPORT_ANIMATION_ONLY ? 0 : a->avatar->material_count;
}

static const char *named_if(bool lost, const char *name)
{
    return !lost ? NULL : name && name[0] ? name : "unnamed";
}

static const char *any_material(audit *a, int index)
{
    return named_if(true, a->avatar->materials[index].name);
}

static const char *toon_material(audit *a, int index)
{
    const mari_material *material = &a->avatar->materials[index];
    return named_if(material->shading != MARI_SHADING_PBR, material->name);
}

static const char *shiny_material(audit *a, int index)
{
    const mari_material *material = &a->avatar->materials[index];
    bool mapped = material->slots[MARI_SLOT_METALLIC_ROUGHNESS].texture != MARI_NONE ||
                  material->slots[MARI_SLOT_OCCLUSION].texture != MARI_NONE;
    return named_if(material->shading == MARI_SHADING_PBR &&
                        (mapped || material->metallic > 0.0f || material->roughness < 1.0f),
                    material->name);
}

/* Our importer script restores these two in Unity. */
static const char *cut_out_material(audit *a, int index)
{
    const mari_material *material = &a->avatar->materials[index];
    return named_if(a->options->target != MARI_TARGET_UNITY &&
                        material->alpha_mode == MARI_ALPHA_MASK,
                    material->name);
}

static const char *two_sided_material(audit *a, int index)
{
    const mari_material *material = &a->avatar->materials[index];
    return named_if(a->options->target != MARI_TARGET_UNITY && material->double_sided,
                    material->name);
}

static const char *oddly_mapped_material(audit *a, int index)
{
    const mari_material *material = &a->avatar->materials[index];
    bool odd = false;
    for (int slot = MARI_SLOT_BASE; slot <= MARI_SLOT_EMISSION; slot++) {
        const mari_texture_use *use = &material->slots[slot];
        if (use->texture == MARI_NONE) continue;
        const mari_texture *texture = &a->avatar->textures[use->texture];
        odd |= texture->wrap_u == MARI_TEXTURE_MIRROR || texture->wrap_v == MARI_TEXTURE_MIRROR ||
               !mari_texture_use_same_uvs(use, &material->slots[MARI_SLOT_BASE]);
    }
    return named_if(odd, material->name);
}

/* ---- The takes ---- */

static int count_all_materials(audit *a)
{
    return a->avatar->material_count;
}

static int count_absent_materials(audit *a)
{
    return a->avatar->material_count - count_materials(a);
}

static const char *driven_material(audit *a, int index)
{
    mari_material material = a->avatar->materials[index];
    bool driven = mari_takes_settle_material(&material, a->takes, a->take_count, index) != 0;
    for (mari_material_value value = 0; a->take_count && value < MARI_MATERIAL_VALUE_COUNT; value++)
        driven |= mari_take_drives_material(a->takes[0], index, value);
    return named_if(driven, material.name);
}

static int count_meshes(audit *a)
{
    return a->avatar->mesh_count;
}

static const char *morphed_mesh(audit *a, int index)
{
    const mari_mesh *mesh = &a->avatar->meshes[index];
    return named_if(mari_takes_morph_mesh(a->takes, a->take_count, mesh), mesh->name);
}

/* Players match weights to targets by their order, which dropping some of them changes. */
static const char *renumbered_mesh(audit *a, int index)
{
    const mari_export_options *options = a->options;
    bool drops = options->shrink.compress && !options->shrink.all_morphs;
    return drops && options->content == MARI_EXPORT_ANIMATION_ONLY ? morphed_mesh(a, index) : NULL;
}

/* A mesh whose weights are not those that the take's expressions alone would give. */
static const char *freely_morphed_mesh(audit *a, int index)
{
    const mari_avatar *avatar = a->avatar;
    const mari_mesh *mesh = &avatar->meshes[index];
    float *played = mesh->morph_count ? MARI_NEW(&a->arena, float, avatar->morph_count) : NULL;
    if (!played) return NULL;
    mari_avatar_default_morphs(played, avatar);
    bool differs = false;
    for (int i = 0; i < a->take_count; i++) {
        for (int frame = 0; !differs && frame < a->takes[i]->frame_count; frame++) {
            mari_expressions_to_morphs(played, avatar->morph_count, avatar->expressions,
                                       avatar->expression_count,
                                       mari_take_expressions(a->takes[i], frame), 1);
            const float *weights = mari_take_morphs(a->takes[i], frame);
            for (int k = mesh->first_morph; k < mesh->first_morph + mesh->morph_count; k++)
                differs |= fabsf(weights[k] - played[k]) > 0.01f;
        }
    }
    return named_if(differs, mesh->name);
}

static int count_joints(audit *a)
{
    return a->avatar->skeleton->joint_count;
}

static bool joint_moves(const audit *a, int joint, bool turning_counts)
{
    mari_transform rest = a->avatar->skeleton->rest[joint];
    for (int i = 0; i < a->take_count; i++) {
        for (int frame = 0; frame < a->takes[i]->frame_count; frame++) {
            mari_transform local = mari_take_locals(a->takes[i], frame)[joint];
            mari_quat turn = mari_quat_mul(mari_quat_inverse(rest.rotation), local.rotation);
            if (mari_vec3_distance(local.translation, rest.translation) > least_shift ||
                mari_vec3_distance(local.scale, rest.scale) > least_shift ||
                (turning_counts && mari_vec3_length(mari_quat_vector(turn)) > least_turn))
                return true;
        }
    }
    return false;
}

static const char *moved_extra_joint(audit *a, int joint)
{
    return named_if(mari_humanoid_bone_of(&a->avatar->humanoid, joint) == MARI_NONE &&
                        joint_moves(a, joint, true),
                    a->avatar->skeleton->names[joint]);
}

/* Whether a VRM player moves the joint by itself, with a spring or a constraint. */
static bool is_live(const mari_avatar *avatar, int joint)
{
    return mari_avatar_constrains(avatar, joint) || mari_avatar_swings(avatar, joint);
}

static const char *joint_beyond_vrma(audit *a, int joint)
{
    int bone = mari_humanoid_bone_of(&a->avatar->humanoid, joint);
    bool has_gaze = mari_takes_have_gaze(a->takes, a->take_count);
    bool eye = bone == MARI_BONE_LEFT_EYE || bone == MARI_BONE_RIGHT_EYE;
    bool turns = bone != MARI_NONE && (!eye || has_gaze);
    return named_if(bone != MARI_BONE_HIPS && !is_live(a->avatar, joint) &&
                        joint_moves(a, joint, !turns),
                    a->avatar->skeleton->names[joint]);
}

static int count_takes(audit *a)
{
    return a->take_count;
}

static const char *any_take(audit *a, int index)
{
    return named_if(true, a->takes[index]->name);
}

static const char *marked_take(audit *a, int index)
{
    return named_if(a->takes[index]->loops || a->takes[index]->event_count, a->takes[index]->name);
}

static const char *eventful_take(audit *a, int index)
{
    return named_if(a->takes[index]->event_count, a->takes[index]->name);
}

static const char *scaled_take(audit *a, int index)
{
    return named_if(a->takes[index]->placement.scale.y != 1.0f, a->takes[index]->name);
}

static const char *gazing_take_for_unity(audit *a, int index)
{
    const mari_take *take = a->takes[index];
    bool looks = false;
    for (int frame = 0; take->gaze && frame < take->frame_count; frame++)
        looks |= take->gaze[frame].yaw != 0.0f || take->gaze[frame].pitch != 0.0f;
    return named_if(looks && a->options->target != MARI_TARGET_THREE, take->name);
}

/* ---- The table ---- */

typedef struct loss {
    unsigned formats; /* a bit for each mari_export_format */
    int (*count)(audit *a);
    const char *(*name)(audit *a, int index); /* NULL for one that is not lost */
    const char *before, *after;               /* the warning, around the list of names */
} loss;

enum {
    GLB = 1 << MARI_EXPORT_GLB,
    VRM = 1 << MARI_EXPORT_VRM,
    VRMA = 1 << MARI_EXPORT_VRMA,
    BVH = 1 << MARI_EXPORT_BVH,
    FBX = 1 << MARI_EXPORT_FBX,
    ABC = 1 << MARI_EXPORT_ALEMBIC,
    USD = 1 << MARI_EXPORT_USDA | 1 << MARI_EXPORT_USDZ
};

/* clang-format off */
static const loss losses[] = {
    {GLB | VRM | FBX | USD, count_extensions, unread_extension,
     "the avatar's extensions",
     "are not supported, so they are left out; to keep them, use the original avatar with a .vrma, or with a "
     "file that has only animation"},
    {FBX | USD, count_materials, toon_material,
     "the format has no toon or unlit shading, so the materials",
     "become matt and have no outline; a .glb or a .vrm keeps their appearance"},
    {FBX, count_materials, shiny_material,
     "the materials", "lose their metal, gloss and occlusion in an FBX; a .glb keeps them"},
    {FBX, count_materials, cut_out_material,
     "FBX cannot store cut-out transparency, so after importing, set the materials",
     "to use alpha clipping; Marionette's Unity package does this for you, and a .glb needs no such step"},
    {FBX, count_materials, two_sided_material,
     "FBX cannot store two-sided materials, so after importing, set",
     "to show both faces; Marionette's Unity package does this for you, and a .glb needs no such step"},
    {FBX, count_materials, oddly_mapped_material,
     "in an FBX, the textures of the materials",
     "all use the mapping of the base texture, and none is mirrored; a .glb keeps their own mapping"},
    {GLB | FBX | USD, count_absent_materials, driven_material,
     "expressions change the materials",
     "but a file with only animation has no materials; a skinned .glb or a .vrma keeps these changes"},
    {GLB, count_meshes, renumbered_mesh,
     "the weights of the meshes",
     "leave out unused morph targets, so they match only an avatar that was exported without the same ones; "
     "set the option 'all-morphs' for both files"},
    {VRM, count_takes, any_take,
     "the clips",
     "are stored inside the .vrm, where UniVRM and three-vrm do not play them; set the option 'target' to "
     "unity or three, which writes each clip as a .vrma beside the avatar"},
    {ABC, count_materials, any_material,
     "Alembic has no colours or textures, so the materials",
     "are stored only as the names of face sets; take the materials from a .glb or an .fbx of the avatar"},
    {ABC, count_takes, eventful_take,
     "Alembic cannot store events, so the events of", "are left out; the option 'report' writes them to a JSON file"},
    {VRM | BVH | ABC, count_all_materials, driven_material,
     "expressions change the materials",
     "but clips in this format cannot change materials; a .glb or a .vrma keeps these changes"},
    {VRMA, count_joints, joint_beyond_vrma,
     "a VRMA can only rotate the humanoid bones, so other movement of the joints",
     "is left out; a .glb or an .fbx keeps it"},
    {VRMA, count_meshes, freely_morphed_mesh,
     "a VRMA can store only expressions, so other morph weights of the meshes",
     "are left out; a .glb or an .fbx keeps them"},
    {VRMA, count_takes, scaled_take,
     "a VRMA cannot store a scale, so the scale of the clips", "is left out; scale the avatar in the engine"},
    {VRMA, count_takes, gazing_take_for_unity,
     "UniVRM does not read a VRMA's gaze, so in Unity the eyes will stay still in the clips",
     "unless a look-at target moves them; an .fbx or a .glb has keys for the eyes"},
    {BVH, count_joints, moved_extra_joint,
     "BVH holds only the humanoid bones, so the motion of the joints", "is left out; a .glb or an .fbx keeps it"},
    {BVH, count_meshes, morphed_mesh,
     "BVH cannot store face animation, so the morph weights of the meshes",
     "are left out; a .glb or an .fbx keeps them"},
    {BVH, count_takes, marked_take,
     "BVH cannot store loop marks or events, so the marks and events of",
     "are left out; the option 'report' writes them to a JSON file"},
};
/* clang-format on */

static void warn_of(const loss *kind, audit *a)
{
    enum { most_named = 3, longest_name = 48 }; /* so that the advice fits in the message */
    const char *list = "";
    int found = 0;
    for (int i = 0, count = kind->count(a); list && i < count; i++) {
        const char *name = kind->name(a, i);
        if (!name || found++ >= most_named) continue;
        size_t length = strlen(name), cut = length < longest_name ? length : longest_name;
        while (cut && ((unsigned char)name[cut] & 0xc0) == 0x80) cut--; /* to a whole character */
        list = mari_arena_format(&a->arena, "%s%s\"%.*s%s\"", list, found > 1 ? ", " : "", (int)cut,
                                 name, cut < length ? "..." : "");
    }
    if (list && found > most_named)
        list = mari_arena_format(&a->arena, "%s and %d more", list, found - most_named);
    if (list && found)
        mari_warn(&a->options->observer, "%s %s %s", kind->before, list, kind->after);
}

bool mari_warn_of_losses(const mari_format *format, const mari_avatar *avatar,
                         const mari_take *const *takes, int take_count,
                         const mari_export_options *options, mari_error *error)
{
    audit a = {mari_arena_begin(&avatar->arena.allocator, SIZE_MAX), avatar, takes, take_count,
               options};
    for (int i = 0; options->observer.warn && i < MARI_COUNT_OF(losses); i++) {
        if (losses[i].formats >> format->export_format & 1) warn_of(&losses[i], &a);
    }
    bool done = mari_arena_check(&a.arena, error);
    mari_arena_release(&a.arena);
    return done;
}
