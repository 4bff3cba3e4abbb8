/* VRM 1.0: the GLB, with all that a VRM player evaluates for itself left live. */
#include "formats/gltf/write_vrm.h"

#include "anim/humanoid.h"
#include "asset/names.h"
#include "formats/gltf/write_animation.h"
#include "math/geometry.h"

static bool is_later_finger_joint(mari_bone bone)
{
    int side = mari_bone_side(bone);
    if (side == MARI_NONE) return false;
    int parent = mari_bone_parent(bone);
    return parent >= (int)mari_bone_on_side(MARI_BONE_LEFT_THUMB_METACARPAL, side) &&
           parent <= (int)mari_bone_on_side(MARI_BONE_LEFT_LITTLE_DISTAL, side);
}

bool mari_glb_vrm_humanoid(mari_humanoid *humanoid, const mari_avatar *avatar,
                           const mari_observer *observer, mari_error *error)
{
    *humanoid = avatar->humanoid;
    int *joints = humanoid->joints;
    if (joints[MARI_BONE_CHEST] == MARI_NONE) {
        joints[MARI_BONE_CHEST] = joints[MARI_BONE_UPPER_CHEST];
        joints[MARI_BONE_UPPER_CHEST] = MARI_NONE;
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (joints[bone] == MARI_NONE && mari_bone_is_required(bone)) {
            return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                             "VRM needs a %s bone, which the avatar lacks; write a .glb instead",
                             mari_bone_name(bone));
        }
        if (joints[bone] == MARI_NONE || !is_later_finger_joint(bone)) continue;
        if (joints[mari_bone_parent(bone)] != MARI_NONE) continue;
        mari_warn(observer,
                  "%s was left out of the humanoid, because VRM 1.0 requires its parent bone, "
                  "which is missing",
                  mari_bone_name(bone));
        joints[bone] = MARI_NONE;
    }
    return true;
}

void mari_glb_put_humanoid(mari_glb_writer *writer, json_t *extension, const mari_humanoid *nodes)
{
    json_t *bones =
        mari_glb_member(writer, mari_glb_member(writer, extension, "humanoid"), "humanBones");
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (nodes->joints[bone] == MARI_NONE) continue;
        mari_glb_put(writer, bones, mari_bone_name(bone),
                     json_pack("{si}", "node", nodes->joints[bone]));
    }
}

const char **mari_glb_expression_names(mari_glb_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    const char **names = MARI_NEW(&writer->arena, const char *, avatar->expression_count);
    if (!names) return NULL;
    for (int i = 0; i < avatar->expression_count; i++) names[i] = avatar->expressions[i].name;
    return mari_unique_names(&writer->arena, names, avatar->expression_count, "expression");
}

json_t *mari_glb_add_expression(mari_glb_writer *writer, json_t *extension, const char *name)
{
    json_t *expressions = mari_glb_member(writer, extension, "expressions");
    const char *kind = mari_vrm_find_preset(name) ? "preset" : "custom";
    return mari_glb_member(writer, mari_glb_member(writer, expressions, kind), name);
}

static void push_morph_bind(mari_glb_writer *writer, json_t *expression, mari_morph_bind bind)
{
    for (int m = 0; m < writer->avatar->mesh_count; m++) {
        const mari_mesh *mesh = &writer->avatar->meshes[m];
        int index = bind.morph - mesh->first_morph;
        if (index < 0 || index >= mesh->morph_count || writer->mesh_nodes[m] == MARI_NONE) continue;
        mari_glb_push(writer, expression, "morphTargetBinds",
                      json_pack("{sisisf}", "node", writer->mesh_nodes[m], "index", index, "weight",
                                (double)mari_clamp(bind.weight, 0.0f, 1.0f)));
    }
}

static void push_material_bind(mari_glb_writer *writer, json_t *expression,
                               const mari_material_bind *bind)
{
    json_t *json = json_pack("{si}", "material", bind->material);
    const float target[] = {bind->target.x, bind->target.y, bind->target.z, bind->target.w};
    if (bind->value == MARI_MATERIAL_UV_TRANSFORM) {
        mari_glb_put_floats(writer, json, "scale", target, 2);
        mari_glb_put_floats(writer, json, "offset", target + 2, 2);
        mari_glb_push(writer, expression, "textureTransformBinds", json);
    } else {
        mari_glb_put_text(writer, json, "type", mari_vrm_color_types[bind->value]);
        mari_glb_put_floats(writer, json, "targetValue", target, 4);
        mari_glb_push(writer, expression, "materialColorBinds", json);
    }
}

static void put_expressions(mari_glb_writer *writer, json_t *vrm)
{
    const char **names = mari_glb_expression_names(writer);
    for (int i = 0; names && i < writer->avatar->expression_count; i++) {
        const mari_expression *expression = &writer->avatar->expressions[i];
        json_t *json = mari_glb_add_expression(writer, vrm, names[i]);
        mari_glb_put(writer, json, "isBinary", json_boolean(expression->binary));
        for (int group = 0; group < MARI_EXPRESSION_GROUP_NONE; group++) {
            mari_glb_put_text(writer, json, mari_vrm_override_keys[group],
                              mari_vrm_overrides[expression->overrides[group]]);
        }
        for (int b = 0; b < expression->morph_bind_count; b++)
            push_morph_bind(writer, json, expression->morph_binds[b]);
        for (int b = 0; b < expression->material_bind_count; b++)
            push_material_bind(writer, json, &expression->material_binds[b]);
    }
}

/* Rounded to a ten-thousandth, so that 90 degrees come back from radians as 90. */
static double to_degrees(float radians)
{
    return (double)(float)(round((double)radians / MARI_RADIANS_PER_DEGREE * 1e4) / 1e4);
}

static void put_gaze(mari_glb_writer *writer, json_t *vrm)
{
    const mari_gaze_desc *gaze = &writer->avatar->gaze;
    if (gaze->kind == MARI_GAZE_NONE) return;
    bool bones = gaze->kind == MARI_GAZE_BONES;
    json_t *json = mari_glb_member(writer, vrm, "lookAt");
    mari_glb_put_text(writer, json, "type", bones ? "bone" : "expression");
    mari_glb_put_floats(writer, json, "offsetFromHeadBone", &gaze->origin_in_head, 3);
    for (const mari_gltf_field *field = mari_vrm_gaze_ranges; field->key; field++) {
        const mari_gaze_range *range = (const void *)((const char *)gaze + field->offset);
        mari_glb_put(writer, json, field->key,
                     json_pack("{sfsf}", "inputMaxValue",
                               to_degrees(mari_clamp(range->input_max, 0.0f, MARI_PI)),
                               "outputScale",
                               bones ? to_degrees(range->output_max) : (double)range->output_max));
    }
}

static void put_mesh_views(mari_glb_writer *writer, json_t *vrm)
{
    for (int m = 0; m < writer->avatar->mesh_count; m++) {
        if (writer->mesh_nodes[m] == MARI_NONE) continue;
        mari_glb_push(writer, mari_glb_member(writer, vrm, "firstPerson"), "meshAnnotations",
                      json_pack("{siss}", "node", writer->mesh_nodes[m], "type",
                                mari_vrm_mesh_views[writer->avatar->meshes[m].view]));
    }
}

static void write_constraint(mari_glb_writer *writer, const mari_constraint *constraint)
{
    json_t *node = mari_glb_item(writer, "nodes", constraint->joint);
    json_t *holder = mari_glb_member(
        writer, mari_glb_vrm_extension(writer, node, "VRMC_node_constraint"), "constraint");
    json_t *json = mari_glb_member(writer, holder, mari_vrm_constraint_kinds[constraint->kind]);
    mari_glb_put_int(writer, json, "source", constraint->source_joint);
    mari_glb_put_floats(writer, json, "weight", &constraint->weight, 1);

    const float along[] = {constraint->axis.x, constraint->axis.y, constraint->axis.z};
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (fabsf(along[i]) > fabsf(along[axis])) axis = i;
    if (constraint->kind == MARI_CONSTRAINT_ROLL)
        mari_glb_put_text(writer, json, "rollAxis", mari_vrm_roll_axes[axis]);
    if (constraint->kind == MARI_CONSTRAINT_AIM)
        mari_glb_put_text(writer, json, "aimAxis", mari_vrm_aim_axes[2 * axis + (along[axis] < 0)]);
}

/* Were these keyed as well, a player would move them twice or fight over them. */
static bool *find_live_joints(mari_glb_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    bool *live = mari_glb_swinging_joints(writer);
    for (int i = 0; live && i < avatar->constraint_count; i++)
        live[avatar->constraints[i].joint] = true;
    return live;
}

static void write_extensions(mari_glb_writer *writer, const mari_humanoid *humanoid)
{
    const mari_avatar *avatar = writer->avatar;
    json_t *vrm = mari_glb_vrm_extension(writer, writer->json, "VRMC_vrm");
    json_t *meta = mari_glb_vrm_meta(writer);
    int thumbnail = mari_glb_image(writer, avatar->thumbnail_image);
    if (thumbnail != MARI_NONE) mari_glb_put_int(writer, meta, "thumbnailImage", thumbnail);
    mari_glb_put(writer, vrm, "meta", meta);
    mari_glb_put_humanoid(writer, vrm, humanoid);
    put_mesh_views(writer, vrm);
    put_gaze(writer, vrm);
    put_expressions(writer, vrm);
    for (int i = 0; i < avatar->constraint_count; i++)
        write_constraint(writer, &avatar->constraints[i]);
    mari_glb_write_springs(writer);
}

bool mari_vrm_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error)
{
    mari_humanoid humanoid;
    if (!mari_glb_vrm_humanoid(&humanoid, avatar, &options->observer, error)) return false;
    if (!avatar->licence.has_terms) {
        const char *notice = avatar->licence.copyright;
        mari_warn(&options->observer,
                  "the avatar has no terms of use in VRM's format, so the VRM was given the "
                  "strictest terms%s%s",
                  notice ? ", and this copyright notice: " : "", notice ? notice : "");
    }
    mari_glb_writer writer = mari_glb_begin(out, avatar, takes, take_count, options, error);
    writer.is_vrm = true;
    mari_glb_write_credit(&writer);
    mari_glb_write_skeleton(&writer);
    mari_glb_write_materials(&writer);
    mari_glb_write_meshes(&writer);
    if (writer.arena.failure == MARI_OK) write_extensions(&writer, &humanoid);
    mari_glb_write_takes(&writer, find_live_joints(&writer));
    return mari_glb_finish(&writer);
}
