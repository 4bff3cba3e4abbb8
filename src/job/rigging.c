#include "job/rigging.h"

#include "anim/humanoid.h"
#include "formats/json/members.h"
#include "job/option_tables.h"
#include "rig/rig.h"

/* ---- The options ---- */

static bool read_joint(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    static const char *const members[] = {"bone", "at", NULL};
    mari_rigging *rigging = field;
    mari_rig_joint joint = {0};
    if (!mari_members_check(object, members, error) ||
        !mari_member_bone(&joint.bone, object, "bone", error) ||
        !mari_member_vector(&joint.position, 3, 1.0f, object, "at", error))
        return false;
    if (!json_object_get(object, "at"))
        return mari_fail(error, MARI_ERROR_INVALID, "a joint needs \"at\", as [x, y, z]");
    if (!rigging->joints) rigging->joints = MARI_NEW(arena, mari_rig_joint, MARI_BONE_COUNT);
    if (!rigging->joints) return mari_arena_fail(arena, error);
    int at = 0;
    while (at < rigging->joint_count && rigging->joints[at].bone != joint.bone) at++;
    rigging->joints[at] = joint;
    rigging->joint_count += at == rigging->joint_count;
    return true;
}

static bool read_dabs(struct mari_stroke *stroke, const json_t *places, mari_arena *arena,
                      mari_error *error)
{
    stroke->dabs = MARI_NEW(arena, mari_vec3, json_array_size(places));
    if (!stroke->dabs) return mari_arena_fail(arena, error);
    for (float at[3]; (size_t)stroke->dab_count < json_array_size(places); stroke->dab_count++) {
        const json_t *place = json_array_get(places, (size_t)stroke->dab_count);
        if (json_array_size(place) != 3 || !mari_json_floats(at, 3, place)) break;
        stroke->dabs[stroke->dab_count] = (mari_vec3){at[0], at[1], at[2]};
    }
    return (stroke->dab_count && (size_t)stroke->dab_count == json_array_size(places)) ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "\"at\" must be a list of positions, as [[x, y, z]]");
}

static bool read_stroke(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    static const char *const members[] = {"add",    "remove", "smooth",   "at",
                                          "radius", "mirror", "strength", NULL};
    mari_rigging *rigging = field;
    struct mari_stroke stroke = {.brush = mari_brush_defaults()};
    mari_brush *brush = &stroke.brush;
    if (!mari_members_check(object, members, error)) return false;
    int verbs = 0;
    for (mari_brush_mode mode = 0; mode < MARI_BRUSH_MODE_COUNT; mode++) {
        if (json_object_get(object, mari_brush_verbs[mode])) brush->mode = mode, verbs++;
    }
    if (verbs != 1)
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "a stroke must name its bone with exactly one of \"add\", \"remove\" and \"smooth\"");
    if (!mari_member_name(&stroke.bone, object, mari_brush_verbs[brush->mode], arena, error) ||
        !mari_member_number(&brush->radius, 1e-4f, 100.0f, object, "radius", error) ||
        !mari_member_number(&brush->strength, 0.0f, 1.0f, object, "strength", error) ||
        !mari_member_flag(&brush->mirror, object, "mirror", error) ||
        !read_dabs(&stroke, json_object_get(object, "at"), arena, error))
        return false;
    struct mari_stroke *strokes =
        mari_option_grow(arena, rigging->strokes, rigging->stroke_count, sizeof stroke);
    if (!strokes) return mari_arena_fail(arena, error);
    strokes[rigging->stroke_count++] = stroke;
    rigging->strokes = strokes;
    return true;
}

/* clang-format off */
static const mari_option rows[] = {
    {"joint", "Placed joints", MARI_OPTION_OBJECT, 0,
     "Set the position of a joint in a mesh that has no skeleton, such as {\"bone\": \"leftHand\", \"at\": "
     "[0.6, 1.1, 0]}.",
     .repeats = true, .read = read_joint},
    {"stroke", "Weight strokes", MARI_OPTION_OBJECT, 0,
     "Paint a bone's weight, such as {\"add\": \"head\", \"at\": [[0, 1.4, 0.05]], \"radius\": 0.06}.",
     .repeats = true, .read = read_stroke},
};

const mari_option_table mari_rigging_table = MARI_OPTION_TABLE("Joints and weights", rows, mari_rigging, NULL);
/* clang-format on */

/* ---- Applying them ---- */

bool mari_avatar_is_bare(const mari_avatar *avatar)
{
    for (int i = 0; i < avatar->mesh_count; i++) {
        if (avatar->meshes[i].skin != MARI_NONE) return false;
    }
    return avatar->vertex_count && !mari_humanoid_is_complete(&avatar->humanoid);
}

/* The command `rig` has `joints` instead, which takes a file. */
static const char joint_option[] = "joint";

bool mari_avatar_can_be_rigged(const mari_avatar *avatar, mari_error *error)
{
    mari_arena scratch = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    mari_rig_options options = mari_rig_defaults();
    mari_rig_surface surface;
    mari_rig_result found;
    bool done =
        mari_rig_gather(&surface, &scratch, avatar)
            ? mari_rig_find_joints(&found, &surface, &options, joint_option, &scratch, error)
            : mari_arena_fail(&scratch, error);
    mari_arena_release(&scratch);
    return done;
}

static bool rig(mari_avatar *avatar, const mari_rigging *rigging, const mari_observer *observer,
                mari_error *error)
{
    mari_rig_options options = mari_rig_defaults();
    options.joint_count = rigging->joint_count;
    options.joints = rigging->joints;
    if (observer) options.observer = *observer;
    mari_rig_result result;
    if (!mari_rig_avatar(&result, avatar, &options, joint_option, error)) {
        mari_error_prefix(error, "the model has no skin, and could not be rigged");
        return false;
    }
    avatar->was_bare = true;
    avatar->bound_from_file = result.surface_from_model;
    return true;
}

static bool paint(mari_avatar *avatar, const mari_rigging *rigging, mari_arena *arena,
                  mari_error *error)
{
    mari_painter painter;
    bool done = mari_painter_begin(&painter, avatar, arena, error);
    for (int i = 0; done && i < rigging->stroke_count; i++) {
        const struct mari_stroke *stroke = &rigging->strokes[i];
        int joint = mari_paint_find_joint(avatar, stroke->bone);
        if (joint == MARI_NONE)
            return mari_fail(error, MARI_ERROR_INVALID,
                             "the avatar has no bone \"%.200s\", which stroke %d paints; correct "
                             "or remove that stroke",
                             stroke->bone, i + 1);
        for (int k = 0; done && k < stroke->dab_count; k++)
            done = mari_painter_dab(&painter, &stroke->brush, joint, stroke->dabs[k], error);
    }
    return done;
}

bool mari_recipe_rig(mari_avatar *avatar, bool for_retargeting, const mari_recipe *recipe,
                     const mari_observer *observer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_rigging rigging = {0};
    bool done = mari_recipe_fill(&rigging, &mari_rigging_table, recipe, NULL, &arena, error);
    if (done && !mari_avatar_is_bare(avatar)) {
        done = !rigging.joint_count ||
               mari_fail(error, MARI_ERROR_INVALID,
                         "the avatar has a skeleton of its own, but the option 'joint' works only "
                         "on a mesh without a skeleton");
    } else if (done && for_retargeting) {
        done = rig(avatar, &rigging, observer, error);
    } else if (done && rigging.joint_count + rigging.stroke_count) {
        mari_warn(observer, "the joints and strokes were not used, because a mesh without a "
                            "skeleton is rigged only when you also give a motion");
        rigging.stroke_count = 0;
    }
    done = done && (!rigging.stroke_count || paint(avatar, &rigging, &arena, error));
    mari_arena_release(&arena);
    return done;
}
