#include "export/vrm0.h"

#include "formats/gltf/write_vrm.h"
#include "harness/harness.h"
#include "math/color.h"
#include <string.h>

static mari_vec3 half_turn(mari_vec3 v)
{
    return (mari_vec3){-v.x, v.y, -v.z};
}

/* Vectors in the extension are in Unity's left-handed axes. */
static json_t *unity_vector(mari_vec3 v)
{
    return json_pack("{sfsfsf}", "x", (double)-v.x, "y", (double)v.y, "z", (double)v.z);
}

static mari_vec3 position_of(const mari_skeleton *skeleton, int joint)
{
    if (joint == MARI_NONE) return MARI_VEC3_ZERO;
    return half_turn(mari_mat34_translation(skeleton->rest_model[joint]));
}

/* Every node is a joint of the one skin. */
static void write_skeleton(mari_glb_writer *writer)
{
    const mari_skeleton *skeleton = writer->avatar->skeleton;
    float *matrices = MARI_NEW(&writer->arena, float, 16 * skeleton->joint_count);
    require(matrices);
    json_t *skin = json_object();
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        mari_vec3 at = position_of(skeleton, joint);
        mari_transform rest = mari_transform_identity();
        rest.translation = mari_vec3_sub(at, position_of(skeleton, skeleton->parents[joint]));
        mari_glb_add_node(writer, skeleton->names[joint], skeleton->parents[joint], rest);
        mari_glb_push(writer, skin, "joints", json_integer(joint));
        const float matrix[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at.x, -at.y, -at.z, 1};
        memcpy(matrices + 16 * joint, matrix, sizeof matrix);
    }
    mari_glb_array array = {matrices,      skeleton->joint_count, 16,
                            MARI_GLTF_F32, MARI_GLB_OTHER,        false};
    mari_glb_put_int(writer, skin, "inverseBindMatrices", mari_glb_add_accessor(writer, array));
    mari_glb_push(writer, writer->json, "skins", skin);
}

static json_t *shared_attributes(mari_glb_writer *writer, const mari_mesh *mesh,
                                 const mari_mat34 *palette)
{
    const mari_mesh_part all = {.vertex_count = mesh->vertex_count};
    mari_vec3 *positions = MARI_NEW(&writer->arena, mari_vec3, mesh->vertex_count);
    mari_vec3 *normals = MARI_NEW(&writer->arena, mari_vec3, mesh->vertex_count);
    uint16_t *joints = MARI_NEW(&writer->arena, uint16_t, 4 * mesh->vertex_count);
    require(positions && normals && joints && mesh->influence_count == 4);
    for (int v = 0; v < mesh->vertex_count; v++) {
        mari_mat34 matrix = mari_mesh_skin_matrix(mesh, v, palette);
        positions[v] = half_turn(mari_mat34_point(matrix, mesh->positions[v]));
        normals[v] = mari_vec3_normalize(half_turn(mari_mat34_vector(matrix, mesh->normals[v])),
                                         MARI_AXIS_Y);
    }
    for (int i = 0; i < 4 * mesh->vertex_count; i++)
        if (mesh->weights[i] > 0.0f)
            joints[i] = (uint16_t)writer->avatar->binds[mesh->binds[i]].joint;

    json_t *attributes = json_object();
    mari_glb_put_attribute(writer, attributes, "POSITION", positions, 3, &all);
    mari_glb_put_attribute(writer, attributes, "NORMAL", normals, 3, &all);
    mari_glb_put_attribute(writer, attributes, "TEXCOORD_0", mesh->uvs[0], 2, &all);
    mari_glb_put_attribute(writer, attributes, "WEIGHTS_0", mesh->weights, 4, &all);
    mari_glb_array array = {joints, mesh->vertex_count, 4, MARI_GLTF_U16, MARI_GLB_VERTICES, false};
    mari_glb_put_int(writer, attributes, "JOINTS_0", mari_glb_add_accessor(writer, array));
    return attributes;
}

static json_t *shared_target(mari_glb_writer *writer, const mari_mesh *mesh,
                             const mari_morph_target *morph, const mari_mat34 *palette)
{
    mari_vec3 *deltas = mari_glb_scratch(writer, mesh->vertex_count, sizeof *deltas);
    require(deltas);
    for (int i = 0; i < morph->delta_count; i++) {
        mari_mat34 matrix = mari_mesh_skin_matrix(mesh, (int)morph->vertices[i], palette);
        deltas[morph->vertices[i]] =
            half_turn(mari_mat34_vector(matrix, morph->position_deltas[i]));
    }
    json_t *target = json_object();
    mari_glb_put_attribute(writer, target, "POSITION", deltas, 3,
                           &(mari_mesh_part){.vertex_count = mesh->vertex_count});
    return target;
}

static void write_mesh(mari_glb_writer *writer, const mari_mesh *mesh, const mari_mat34 *palette)
{
    json_t *shared = json_pack("{so}", "attributes", shared_attributes(writer, mesh, palette));
    for (int i = 0; i < mesh->morph_count; i++) {
        mari_glb_push(writer, shared, "targets",
                      shared_target(writer, mesh, &mesh->morphs[i], palette));
        mari_glb_push(writer, mari_glb_member(writer, shared, "extras"), "targetNames",
                      json_string(mesh->morphs[i].name));
    }
    json_t *json = json_pack("{ss}", "name", mesh->name);
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        json_t *primitive = json_copy(shared);
        mari_glb_array indices = {mesh->indices + part->first_index,
                                  part->index_count,
                                  1,
                                  MARI_GLTF_U32,
                                  MARI_GLB_INDICES,
                                  false};
        mari_glb_put_int(writer, primitive, "indices", mari_glb_add_accessor(writer, indices));
        mari_glb_put_int(writer, primitive, "material", part->material);
        mari_glb_push(writer, json, "primitives", primitive);
    }
    json_decref(shared);
    json_t *node = mari_glb_item(writer, "nodes", mesh->joint);
    if (json_object_get(node, "mesh")) {
        node = mari_glb_item(
            writer, "nodes",
            mari_glb_add_node(writer, mesh->name, MARI_NONE, mari_transform_identity()));
    }
    mari_glb_put_int(writer, node, "mesh", mari_glb_push(writer, writer->json, "meshes", json));
    mari_glb_put_int(writer, node, "skin", 0);
}

static json_t *srgb(mari_vec3 color, float alpha)
{
    return mari_json_from_floats((float[]){mari_linear_to_srgb(color.x),
                                           mari_linear_to_srgb(color.y),
                                           mari_linear_to_srgb(color.z), alpha},
                                 4);
}

static json_t *srgba(mari_vec4 color)
{
    return srgb((mari_vec3){color.x, color.y, color.z}, color.w);
}

static json_t *mtoon_floats(const mari_material *material)
{
    const mari_mtoon *toon = &material->mtoon;
    float low = toon->shading_toony - 1.0f - toon->shading_shift;
    float high = 1.0f - toon->shading_toony - toon->shading_shift;
    const struct {
        const char *key;
        float value;
    } rows[] = {
        {"_BlendMode",
         (float)((int)material->alpha_mode +
                 (material->alpha_mode == MARI_ALPHA_BLEND && toon->blend_writes_depth))},
        {"_Cutoff", material->alpha_cutoff},
        {"_CullMode", material->double_sided ? 0.0f : 2.0f},
        {"_ShadeShift", low},
        {"_ShadeToony", low < 1.0f ? (1.0f - high) / (1.0f - low) : 1.0f},
        {"_IndirectLightIntensity", 1.0f - toon->gi_equalization},
        {"_RimFresnelPower", toon->rim_fresnel_power},
        {"_RimLift", toon->rim_lift},
        {"_RimLightingMix", toon->rim_lighting_mix},
        {"_OutlineWidthMode", (float)toon->outline_mode},
        {"_OutlineWidth",
         toon->outline_width * (toon->outline_mode == MARI_OUTLINE_SCREEN ? 200.0f : 100.0f)},
        {"_OutlineColorMode", 1.0f},
        {"_OutlineLightingMix", toon->outline_lighting_mix},
        {"_UvAnimScrollX", toon->uv_scroll_speed.x},
        {"_UvAnimScrollY", -toon->uv_scroll_speed.y},
        {"_UvAnimRotation", toon->uv_rotation_speed / (2.0f * MARI_PI)},
    };
    json_t *floats = json_object();
    for (int i = 0; i < MARI_COUNT_OF(rows); i++)
        json_object_set_new(floats, rows[i].key, json_real(rows[i].value));
    return floats;
}

/* Takes the texture indices from the material as 1.0 has it. */
static json_t *mtoon_textures(const json_t *material)
{
    static const char *const keys[MARI_SLOT_COUNT] = {"_MainTex",
                                                      "_BumpMap",
                                                      "_EmissionMap",
                                                      [MARI_SLOT_SHADE] = "_ShadeTexture",
                                                      [MARI_SLOT_MATCAP] = "_SphereAdd",
                                                      "_RimTexture",
                                                      "_OutlineWidthTexture",
                                                      "_UvAnimMaskTexture"};
    const json_t *homes[] = {
        material, json_object_get(material, "pbrMetallicRoughness"),
        json_object_get(json_object_get(material, "extensions"), "VRMC_materials_mtoon")};
    json_t *textures = json_object();
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        const json_t *info =
            json_object_get(homes[mari_gltf_slots[slot].home], mari_gltf_slots[slot].key);
        if (keys[slot] && info)
            json_object_set(textures, keys[slot], json_object_get(info, "index"));
    }
    return textures;
}

static json_t *material_properties(const mari_material *material, json_t *written)
{
    const char *name = json_string_value(json_object_get(written, "name"));
    if (material->shading != MARI_SHADING_MTOON)
        return json_pack("{ssss}", "name", name, "shader", "VRM_USE_GLTFSHADER");
    const mari_mtoon *toon = &material->mtoon;
    const mari_texture_use *base = &material->slots[MARI_SLOT_BASE];
    const float place[] = {base->offset.x, 1.0f - base->offset.y - base->scale.y, base->scale.x,
                           base->scale.y};
    const float glow[] = {material->emission.x, material->emission.y, material->emission.z, 1.0f};
    int queue = material->alpha_mode != MARI_ALPHA_BLEND ? 2000
                : toon->blend_writes_depth               ? 2501
                                                         : 3000;
    json_t *properties =
        json_pack("{sssssisosos{sosososososo}s{sbsb}s{}}", "name", name, "shader", "VRM/MToon",
                  "renderQueue", queue + toon->render_queue_offset, "floatProperties",
                  mtoon_floats(material), "textureProperties", mtoon_textures(written),
                  "vectorProperties", "_Color", srgba(material->base_color), "_ShadeColor",
                  srgb(toon->shade_color, 1.0f), "_RimColor", srgb(toon->rim_color, 1.0f),
                  "_OutlineColor", srgb(toon->outline_color, 1.0f), "_EmissionColor",
                  mari_json_from_floats(glow, 4), "_MainTex", mari_json_from_floats(place, 4),
                  "keywordMap", "_ALPHATEST_ON", material->alpha_mode == MARI_ALPHA_MASK,
                  "_ALPHABLEND_ON", material->alpha_mode == MARI_ALPHA_BLEND, "tagMap");
    json_object_del(json_object_get(written, "extensions"), "VRMC_materials_mtoon");
    return properties;
}

static void write_materials(mari_glb_writer *writer, json_t *vrm)
{
    mari_glb_write_materials(writer);
    for (int i = 0; i < writer->avatar->material_count; i++) {
        const mari_material *material = &writer->avatar->materials[i];
        json_t *written = mari_glb_item(writer, "materials", i);
        /* Expressions find a material by its name. */
        mari_glb_put_text(writer, written, "name",
                          mari_arena_format(&writer->arena, "%s %d", material->name, i));
        mari_glb_push(writer, vrm, "materialProperties", material_properties(material, written));
    }
    json_t *used = json_object_get(writer->json, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        if (!strcmp(json_string_value(json_array_get(used, i)), "VRMC_materials_mtoon"))
            json_array_remove(used, i);
    }
}

static const char *vrm0_bone_name(mari_bone bone)
{
    switch (bone) {
    case MARI_BONE_LEFT_THUMB_METACARPAL: return "leftThumbProximal";
    case MARI_BONE_LEFT_THUMB_PROXIMAL: return "leftThumbIntermediate";
    case MARI_BONE_RIGHT_THUMB_METACARPAL: return "rightThumbProximal";
    case MARI_BONE_RIGHT_THUMB_PROXIMAL: return "rightThumbIntermediate";
    default: return mari_bone_name(bone);
    }
}

static void write_humanoid(mari_glb_writer *writer, json_t *vrm)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = writer->avatar->humanoid.joints[bone];
        if (joint == MARI_NONE) continue;
        mari_glb_push(writer, mari_glb_member(writer, vrm, "humanoid"), "humanBones",
                      json_pack("{sssi}", "bone", vrm0_bone_name(bone), "node", joint));
    }
}

static void write_gaze(mari_glb_writer *writer, json_t *vrm)
{
    const mari_avatar *avatar = writer->avatar;
    int head = avatar->humanoid.joints[MARI_BONE_HEAD];
    const float straight[] = {0, 0, 0, 1, 1, 1, 1, 0};
    bool bones = avatar->gaze.kind != MARI_GAZE_EXPRESSIONS;
    mari_vec3 origin =
        mari_mat34_vector(avatar->skeleton->rest_model[head], avatar->gaze.origin_in_head);
    json_t *json = json_pack("{sisoss}", "firstPersonBone", head, "firstPersonBoneOffset",
                             unity_vector(origin), "lookAtTypeName", bones ? "Bone" : "BlendShape");
    for (const mari_gltf_field *field = mari_vrm_gaze_ranges; field->key; field++) {
        const mari_gaze_range *range = (const void *)((const char *)&avatar->gaze + field->offset);
        mari_glb_put(
            writer, json,
            mari_arena_format(&writer->arena, "lookAt%s", field->key + strlen("rangeMap")),
            json_pack("{sosfsf}", "curve", mari_json_from_floats(straight, MARI_COUNT_OF(straight)),
                      "xRange", (double)(range->input_max / MARI_RADIANS_PER_DEGREE), "yRange",
                      (double)(range->output_max / (bones ? MARI_RADIANS_PER_DEGREE : 1.0f))));
    }
    mari_glb_put(writer, vrm, "firstPerson", json);
}

static void push_material_value(mari_glb_writer *writer, json_t *group,
                                const mari_material_bind *bind)
{
    static const char *const properties[] = {"_Color",    "_EmissionColor", "_ShadeColor", NULL,
                                             "_RimColor", "_OutlineColor",  "_MainTex_ST"};
    if (!properties[bind->value]) return;
    float target[] = {bind->target.x, bind->target.y, bind->target.z, bind->target.w};
    if (bind->value == MARI_MATERIAL_UV_TRANSFORM) target[3] = 1.0f - target[3] - target[1];
    bool linear =
        bind->value == MARI_MATERIAL_UV_TRANSFORM || bind->value == MARI_MATERIAL_EMISSION_COLOR;
    mari_glb_push(
        writer, group, "materialValues",
        json_pack("{sOssso}", "materialName",
                  json_object_get(mari_glb_item(writer, "materials", bind->material), "name"),
                  "propertyName", properties[bind->value], "targetValue",
                  linear ? mari_json_from_floats(target, 4) : srgba(bind->target)));
}

static void write_expression(mari_glb_writer *writer, json_t *vrm,
                             const mari_expression *expression)
{
    const mari_vrm_preset *preset = mari_vrm_find_preset(expression->name);
    bool known = preset && strcmp(preset->name, "surprised") != 0;
    json_t *group =
        json_pack("{sssssb}", "name", expression->name, "presetName",
                  known ? preset->vrm0_name : "unknown", "isBinary", expression->binary);
    for (int i = 0; i < expression->morph_bind_count; i++) {
        mari_morph_bind bind = expression->morph_binds[i];
        const mari_mesh *mesh = writer->avatar->meshes;
        while (bind.morph >= mesh->first_morph + mesh->morph_count) mesh++;
        mari_glb_push(writer, group, "binds",
                      json_pack("{sisisf}", "mesh", (int)(mesh - writer->avatar->meshes), "index",
                                bind.morph - mesh->first_morph, "weight", 100.0 * bind.weight));
    }
    for (int i = 0; i < expression->material_bind_count; i++)
        push_material_value(writer, group, &expression->material_binds[i]);
    mari_glb_push(writer, mari_glb_member(writer, vrm, "blendShapeMaster"), "blendShapeGroups",
                  group);
}

static json_t *collider_group(const mari_skeleton *skeleton, const mari_collider *collider)
{
    mari_mat34 model = skeleton->rest_model[collider->joint];
    double radius = collider->radius * mari_vec3_length(mari_mat34_column(model, 0));
    json_t *spheres = json_array();
    int count = collider->shape == MARI_COLLIDER_CAPSULE ? 2 : 1;
    for (int i = 0; i < count && !collider->inside && collider->shape != MARI_COLLIDER_PLANE; i++) {
        mari_vec3 offset = mari_mat34_vector(model, i ? collider->tail : collider->offset);
        json_array_append_new(
            spheres, json_pack("{sosf}", "offset", unity_vector(offset), "radius", radius));
    }
    return json_pack("{siso}", "node", collider->joint, "colliders", spheres);
}

static void write_springs(mari_glb_writer *writer, json_t *vrm)
{
    const mari_avatar *avatar = writer->avatar;
    json_t *json = mari_glb_member(writer, vrm, "secondaryAnimation");
    for (int i = 0; i < avatar->springs.collider_count; i++)
        mari_glb_push(writer, json, "colliderGroups",
                      collider_group(avatar->skeleton, &avatar->springs.colliders[i]));
    const bool *swings = mari_glb_swinging_joints(writer);
    require(swings);
    for (int i = 0; i < avatar->springs.chain_count; i++) {
        const mari_spring_chain *chain = &avatar->springs.chains[i];
        const mari_spring_bone *bone = &chain->bones[0];
        int above = avatar->skeleton->parents[bone->joint];
        while (above != MARI_NONE && !swings[above]) above = avatar->skeleton->parents[above];
        if (above != MARI_NONE) continue;
        json_t *group = json_pack("{sfsfsosfsfsis[i]s[]}", "stiffiness", (double)bone->stiffness,
                                  "gravityPower", (double)bone->gravity_power, "gravityDir",
                                  unity_vector(bone->gravity_direction), "dragForce",
                                  (double)bone->drag, "hitRadius", (double)bone->radius, "center",
                                  chain->center_joint, "bones", bone->joint, "colliderGroups");
        for (int c = 0; c < chain->collider_count; c++)
            mari_glb_push(writer, group, "colliderGroups", json_integer(chain->colliders[c]));
        mari_glb_push(writer, json, "boneGroups", group);
    }
}

void vrm0_write(mari_buffer *out, const mari_avatar *avatar)
{
    mari_error error;
    mari_export_options options = mari_export_defaults();
    mari_glb_writer writer = mari_glb_begin(out, avatar, NULL, 0, &options, &error);
    mari_mat34 *palette = MARI_NEW(&writer.arena, mari_mat34, avatar->bind_count);
    require(palette);
    mari_avatar_palette(palette, avatar, avatar->skeleton->rest_model);
    write_skeleton(&writer);
    for (int m = 0; m < avatar->mesh_count; m++) write_mesh(&writer, &avatar->meshes[m], palette);

    json_t *vrm = mari_glb_extension(&writer, writer.json, "VRM");
    mari_glb_put_text(&writer, vrm, "specVersion", "0.0");
    json_t *meta = mari_glb_member(&writer, vrm, "meta");
    mari_glb_put_text(&writer, meta, "title", avatar->licence.name);
    if (avatar->licence.author_count)
        mari_glb_put_text(&writer, meta, "author", avatar->licence.authors[0]);
    write_materials(&writer, vrm);
    write_humanoid(&writer, vrm);
    write_gaze(&writer, vrm);
    for (int i = 0; i < avatar->expression_count; i++)
        write_expression(&writer, vrm, &avatar->expressions[i]);
    write_springs(&writer, vrm);
    assert_done(mari_glb_finish(&writer), error);
}
