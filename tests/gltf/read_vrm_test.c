#include "gltf/made_file.h"
#include "support/image.h"

static void vrm0_is_turned_to_face_forwards(void **state)
{
    (void)state;
    made_body(MADE_VRM0);
    made_triangle(NODE_HEAD);
    made_set("nodes/2/rotation", "[0.6,0,0,0.8]");
    made_set("extensions/VRM/firstPerson",
             "{'firstPersonBone':2,'firstPersonBoneOffset':{'x':1,'y':2,'z':3},"
             "'lookAtTypeName':'BlendShape','lookAtVerticalUp':{'xRange':45,'yRange':0.5},"
             "'meshAnnotations':[{'mesh':0,'firstPersonFlag':'FirstPersonOnly'}]}");
    const mari_avatar *avatar = made_avatar();
    require(avatar->format == MARI_AVATAR_VRM0 && avatar->humanoid.joints[MARI_BONE_HIPS] == 0);
    assert_vec3_near(mari_mat34_translation(avatar->skeleton->rest_model[NODE_LEFT_HAND]),
                     XYZ(0.7f, 1.4f, 0), 1e-6);
    assert_quat_near(avatar->skeleton->rest[NODE_HEAD].rotation, mari_quat_make(-0.6f, 0, 0, 0.8f),
                     1e-3);
    assert_vec3_near(avatar->meshes[0].positions[2], XYZ(0, 1, -2), 0);
    assert_vec3_near(avatar->meshes[0].normals[0], XYZ(0, 0, -1), 0);
    assert_vec3_near(avatar->meshes[0].morphs[0].position_deltas[0], XYZ(-1, 2, -3), 0);
    assert_vec3_near(avatar->gaze.origin_in_head, XYZ(-1, 2, 3), 0);
    require(avatar->gaze.kind == MARI_GAZE_EXPRESSIONS &&
            avatar->meshes[0].view == MARI_VIEW_FIRST_PERSON);
    assert_vec3_near(
        XYZ(avatar->gaze.up.input_max, avatar->gaze.up.output_max, avatar->gaze.down.output_max),
        XYZ(MARI_PI / 4, 0.5f, 1), 1e-6);
}

static void only_a_missing_required_bone_is_an_error(void **state)
{
    (void)state;
    made_body(MADE_VRM0);
    made_set("nodes/5/children", "[15]");
    made_set("nodes/15/children", "[16]");
    made_set("nodes/16/name", "'親指'");
    made_set("nodes/0/scale", "[2,2,2]");
    static const char *const entries[] = {"'leftThumbProximal','node':15",
                                          "'leftThumbIntermediate','node':16", "'jaw','node':-1",
                                          "'leftEye','node':99", "'neck','node':2"};
    for (int i = 0; i < 5; i++)
        made_set("extensions/VRM/humanoid/humanBones/+", "{'bone':%s}", entries[i]);
    const int *joints = made_avatar()->humanoid.joints;
    require(joints[MARI_BONE_LEFT_THUMB_METACARPAL] == 15 &&
            joints[MARI_BONE_LEFT_THUMB_PROXIMAL] == 16);
    require(joints[MARI_BONE_JAW] == MARI_NONE && joints[MARI_BONE_LEFT_EYE] == MARI_NONE);
    require(joints[MARI_BONE_NECK] == MARI_NONE && joints[MARI_BONE_HEAD] == NODE_HEAD);
    assert_warned("jaw");
    assert_warned("scaled");
    made_set("extensions/VRM/humanoid/humanBones/11/node", "-1");
    assert_refused(made_glb(), MARI_ERROR_NOT_HUMANOID, "leftFoot");
}

static void vrm0_subtrees_become_chains_with_tails(void **state)
{
    (void)state;
    made_body(MADE_VRM0);
    made_set("nodes/2/children", "[15]");
    made_set("nodes/15/children", "[17,16]");
    made_set("nodes/16", "{'translation':[0,0,1],'scale':[2,2,2]}");
    made_set("nodes/17/translation", "[0,-1,0]");
    made_set("extensions/VRM/secondaryAnimation",
             "{'colliderGroups':[{'node':-1,'colliders':[{}]},"
             "{'node':2,'colliders':[{'offset':{'x':1,'y':2,'z':3},'radius':0.5}]}],"
             "'boneGroups':[{'bones':[-1,15,17],'stiffiness':3,'gravityDir':{'x':1,'y':0,'z':1},"
             "'center':-1,'colliderGroups':[0,1,7]},{'bones':[15],'center':0}]}");
    const mari_springs_desc *springs = &made_avatar()->springs;
    require(springs->chain_count == 2 && springs->collider_count == 1);
    const mari_spring_chain *first = springs->chains, *branch = first + 1;
    require(first->bone_count == 2 && first->bones[0].tail_joint == 17 &&
            first->bones[1].tail_joint == MARI_NONE);
    require(branch->bone_count == 1 && branch->collider_count == 1 &&
            first->center_joint == MARI_NONE);
    assert_vec3_near(first->bones[1].tail, XYZ(0, -0.07f, 0), 1e-6);
    assert_vec3_near(branch->bones[0].tail, XYZ(0, 0, -0.035f), 1e-6);
    assert_vec3_near(first->bones[0].gravity_direction, XYZ(-1, 0, 1), 0);
    assert_vec3_near(springs->colliders[0].offset, XYZ(-1, 2, 3), 0);
    assert_near(first->bones[0].stiffness, 3, 0);
    assert_near(first->bones[0].drag, 0.4, 1e-6);

    made_set("extensions/VRM/secondaryAnimation/boneGroups/0/center", "0");
    assert_int_equal(made_avatar()->springs.chains[1].center_joint, NODE_HIPS);
    made_set("extensions/VRM/secondaryAnimation/boneGroups/0/center", "99");
    assert_int_equal(made_avatar()->springs.chains[1].center_joint, MARI_NONE);
    assert_warned("center");
}

static void vrm1_springs_keep_shapes_limits_and_order(void **state)
{
    (void)state;
    made_body(MADE_VRM1);
    made_set("extensions/VRMC_springBone",
             "{'colliders':[{'node':99,'shape':{'sphere':{}}},"
             "{'node':0,'shape':{'capsule':{'tail':[1,2,3],'radius':2}}},"
             "{'node':1,'shape':{'sphere':{'radius':1000}},"
             "'extensions':{'VRMC_springBone_extended_collider':{"
             "'shape':{'plane':{'normal':[0,2,0]}}}}},"
             "{'node':1,'extensions':{'VRMC_springBone_extended_collider':{"
             "'shape':{'sphere':{'inside':true}}}}}],"
             "'colliderGroups':[{'colliders':[2,0,1]}],"
             "'springs':[{'joints':[{'node':6},{'node':7}]},{'joints':[{'node':2}]},"
             "{'joints':[{'node':6},{'node':8}]},"
             "{'center':0,'colliderGroups':[0],'joints':[{'node':1,"
             "'extensions':{'VRMC_springBone_limit':{'limit':{'spherical':{'pitch':1,"
             "'yaw':3}}}}},{'node':4,'dragForce':7},{'node':5}]}]}");
    const mari_springs_desc *springs = &made_avatar()->springs;
    require(springs->chain_count == 2 && springs->collider_count == 3);
    const mari_spring_chain *chain = springs->chains;
    require(chain->bone_count == 2 && chain->center_joint == 0 && chain->bones[0].tail_joint == 4);
    require(chain->collider_count == 2 && chain->colliders[0] == 1 && chain->colliders[1] == 0);
    require(springs->colliders[0].shape == MARI_COLLIDER_CAPSULE &&
            springs->colliders[1].shape == MARI_COLLIDER_PLANE && springs->colliders[2].inside);
    assert_vec3_near(springs->colliders[0].tail, XYZ(1, 2, 3), 0);
    assert_vec3_near(springs->colliders[1].normal, MARI_AXIS_Y, 0);
    const mari_spring_limit *limit = &chain->bones[0].limit;
    assert_int_equal(limit->kind, MARI_SPRING_LIMIT_SPHERICAL);
    assert_vec3_near(XYZ(limit->angle, limit->yaw, chain->bones[1].drag), XYZ(1, MARI_PI / 2, 1),
                     1e-6);
    assert_warned("two joints");
    assert_warned("already a spring bone");
}

static void constraints_follow_their_sources(void **state)
{
    (void)state;
    made_body(MADE_VRM1);
    made_set("nodes/2/extensions/VRMC_node_constraint/constraint/aim",
             "{'source':5,'aimAxis':'NegativeZ'}");
    made_set("nodes/4/extensions/VRMC_node_constraint/constraint/roll",
             "{'source':8,'rollAxis':'Y','weight':0.5}");
    made_set("nodes/8/extensions/VRMC_node_constraint/constraint/rotation", "{'source':0}");
    made_set("nodes/10/extensions/VRMC_node_constraint/constraint/rotation", "{'source':13}");
    made_set("nodes/13/extensions/VRMC_node_constraint/constraint/rotation", "{'source':10}");
    made_set("nodes/14/extensions/VRMC_node_constraint/constraint/rotation", "{'source':14}");
    const mari_avatar *avatar = made_avatar();
    const mari_constraint *list = avatar->constraints;
    require(avatar->constraint_count == 4 && list[0].joint == 8 && list[1].joint == 4 &&
            list[2].joint == 2);
    require(list[1].kind == MARI_CONSTRAINT_ROLL && list[2].kind == MARI_CONSTRAINT_AIM);
    assert_vec3_near(mari_vec3_scale(list[1].axis, list[1].weight), XYZ(0, 0.5f, 0), 0);
    assert_vec3_near(list[2].axis, XYZ(0, 0, -1), 0);
    assert_warned("depends on itself");
}

static void vrm0_materials_become_mtoon(void **state)
{
    (void)state;
    made_texture(0);
    made_body(MADE_VRM0);
    made_set("materials", "[{},{},{},{},{'alphaMode':'MASK'}]");
    made_set("extensions/VRM/materialProperties/+",
             "{'shader':'VRM/MToon','renderQueue':2990,"
             "'textureProperties':{'_MainTex':0,'_RimTexture':-1},"
             "'vectorProperties':{'_Color':[0.5,1,0,0.5],'_MainTex':[0.1,0.2,2,0.5]},"
             "'floatProperties':{'_BlendMode':2.0,'_CullMode':0,'_ShadeShift':-0.2,"
             "'_ShadeToony':0.5,'_OutlineWidthMode':1,'_OutlineWidth':0.3,'_UvAnimScrollY':1,"
             "'_UvAnimRotation':0.5}}");
    made_set("extensions/VRM/materialProperties/+",
             "{'shader':'VRM/MToon','renderQueue':3000,'keywordMap':{'_ALPHABLEND_ON':true}}");
    made_set("extensions/VRM/materialProperties/+",
             "{'shader':'VRM/MToon','floatProperties':{'_BlendMode':3}}");
    made_set("extensions/VRM/materialProperties/+", "{'shader':'VRM/UnlitCutout'}");
    made_set("extensions/VRM/materialProperties/+", "{'shader':'VRM_USE_GLTFSHADER'}");
    const mari_material *m = made_avatar()->materials;
    require(m->shading == MARI_SHADING_MTOON && m->alpha_mode == MARI_ALPHA_BLEND &&
            m->double_sided);
    assert_vec3_near(XYZ(m->base_color.x, m->base_color.y, m->base_color.w), XYZ(0.21404f, 1, 0.5f),
                     1e-5);
    assert_vec3_near(XYZ(m->mtoon.shading_toony, m->mtoon.shading_shift, m->mtoon.outline_width),
                     XYZ(0.7f, -0.1f, 0.003f), 1e-6);
    assert_vec3_near(XYZ(m->mtoon.uv_scroll_speed.y, m->mtoon.uv_rotation_speed,
                         m->slots[MARI_SLOT_SHADE].offset.y),
                     XYZ(-1, MARI_PI, 0.3f), 1e-6);
    require(m->slots[MARI_SLOT_SHADE].texture == 0 && m->slots[MARI_SLOT_RIM].texture == MARI_NONE);
    require(m[0].mtoon.render_queue_offset == -1 && m[1].mtoon.render_queue_offset == 0 &&
            m[2].mtoon.blend_writes_depth);
    require(m[3].shading == MARI_SHADING_UNLIT && m[3].alpha_mode == MARI_ALPHA_MASK);
    require(m[4].shading == MARI_SHADING_PBR && m[4].alpha_mode == MARI_ALPHA_MASK);
}

static void a_plain_glb_keeps_mtoon_and_does_without_ktx2(void **state)
{
    (void)state;
    made_set("images/+", "{'bufferView':%d}", made_view("\xabKTX 20\xbb\r\n\x1a\n....", 16));
    made_set("textures/+", "{'extensions':{'KHR_texture_basisu':{'source':0}}}");
    made_texture(0);
    made_set("materials/0",
             "{'emissiveFactor':[1,0.5,0],'normalTexture':{'index':0},"
             "'extensions':{'KHR_materials_unlit':{},"
             "'KHR_materials_emissive_strength':{'emissiveStrength':4},"
             "'VRMC_materials_mtoon':{'shadeColorFactor':[1,2,3],"
             "'outlineWidthMode':'screenCoordinates',"
             "'shadingShiftTexture':{'index':1,'scale':3,"
             "'extensions':{'KHR_texture_transform':{'offset':[1,2],'texCoord':1}}}}}}");
    const mari_material *material = made_avatar()->materials;
    const mari_texture_use *shift = &material->slots[MARI_SLOT_SHADING_SHIFT];
    require(material->shading == MARI_SHADING_MTOON &&
            material->mtoon.outline_mode == MARI_OUTLINE_SCREEN);
    require(shift->texture == 0 && shift->uv_set == 1 &&
            material->slots[MARI_SLOT_NORMAL].texture == MARI_NONE);
    assert_vec3_near(XYZ(shift->offset.x, shift->offset.y, shift->strength),
                     material->mtoon.shade_color, 0);
    assert_vec3_near(material->emission, XYZ(4, 2, 0), 0);
    assert_warned("KTX2 is not supported; export with PNG");
    made_options.limits.image_side = 1;
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "2 by 1");
}

static void vrm0_blend_shapes_become_expressions(void **state)
{
    (void)state;
    made_body(MADE_VRM0);
    made_triangle(NODE_HEAD);
    made_set("nodes/1/mesh", "0");
    made_set("materials/0/name", "'Face'");
    made_set("extensions/VRM/blendShapeMaster/blendShapeGroups",
             "[{'name':'Surprised','presetName':'unknown'},{'name':'Joy'},{'presetName':'joy'},"
             "{'presetName':'blink_l','isBinary':true,"
             "'binds':[{'mesh':0,'index':0,'weight':50},{'mesh':0,'index':1},"
             "{'mesh':4,'index':0}],'materialValues':[{'materialName':'Face',"
             "'propertyName':'_MainTex_ST_T','targetValue':[9,0.5,9,0.125]},"
             "{'materialName':'Gone','propertyName':'_Color'}]}]");
    const mari_avatar *avatar = made_avatar();
    static const char *const names[] = {"happy", "blinkLeft", "surprised", "Joy"};
    assert_int_equal(avatar->expression_count, 4);
    for (int i = 0; i < 4; i++) assert_string_equal(avatar->expressions[i].name, names[i]);
    const mari_expression *wink = &avatar->expressions[1];
    require(wink->binary && wink->group == MARI_EXPRESSION_GROUP_BLINK &&
            wink->morph_bind_count == 2 && wink->material_bind_count == 1);
    mari_vec4 uv = wink->material_binds[0].target;
    assert_vec3_near(XYZ(uv.x, uv.w, wink->morph_binds[0].weight), XYZ(1, 0.375f, 0.5f), 0);
}

static void vrm1_expressions_keep_overrides_and_binds(void **state)
{
    (void)state;
    made_body(MADE_VRM1);
    made_triangle(NODE_HEAD);
    made_set("nodes/1/mesh", "0");
    made_set("materials", "[{}]");
    made_set("extensions/VRMC_vrm/lookAt/rangeMapHorizontalOuter/outputScale", "30");
    made_set("extensions/VRMC_vrm/expressions",
             "{'custom':{'happy':{},'pout':{}},'preset':{'happy':{'overrideBlink':'block',"
             "'overrideMouth':'blend','morphTargetBinds':[{'node':2,'index':0,'weight':1}],"
             "'materialColorBinds':[{'material':0,'type':'rimColor','targetValue':[1,2,3,4]}],"
             "'textureTransformBinds':[{'material':0,'offset':[5,6]},{'material':1}]}}}");
    const mari_avatar *avatar = made_avatar();
    const mari_expression *happy = avatar->expressions;
    require(avatar->expression_count == 2 && happy->morph_binds[0].morph == 1 &&
            happy->material_bind_count == 2);
    require(happy->overrides[MARI_EXPRESSION_GROUP_BLINK] == MARI_EXPRESSION_OVERRIDE_BLOCK &&
            happy->overrides[MARI_EXPRESSION_GROUP_MOUTH] == MARI_EXPRESSION_OVERRIDE_BLEND);
    const mari_material_bind *binds = happy->material_binds;
    require(binds[0].value == MARI_MATERIAL_RIM_COLOR && avatar->gaze.kind == MARI_GAZE_BONES);
    assert_vec3_near(XYZ(binds[0].target.z, binds[1].target.w, avatar->gaze.outer.output_max),
                     XYZ(3, 6, MARI_PI / 6), 1e-6);
}

static void licences_are_never_loosened(void **state)
{
    made_texture(0);
    made_body(MADE_VRM0);
    made_set("extensions/VRM/meta",
             "{'author':'Someone','licenseName':'CC_BY_NC_ND','commercialUssageName':'Allow',"
             "'violentUssageName':'Allow','allowedUserName':'Everyone','texture':0}");
    const mari_avatar *avatar = made_avatar();
    const mari_licence *terms = &avatar->licence;
    assert_string_equal(terms->authors[0], "Someone");
    require(avatar->thumbnail_image == 0 && terms->performer == MARI_PERFORMER_EVERYONE &&
            terms->allows_violent && terms->allows_redistribution);
    require(!terms->commercial_use && !terms->modification && !terms->allows_sexual &&
            !terms->waives_credit);

    made_begin(state);
    require(!made_avatar()->licence.has_terms);
    made_set("asset/extras/vrmMeta",
             "{'name':'Doll','authors':['A','','B'],'commercialUsage':'corporation',"
             "'modification':'anything','thumbnailImage':5,'extras':{'licenseName':'CC_BY'}}");
    terms = &made_avatar()->licence;
    require(terms->has_terms && terms->author_count == 2 &&
            terms->commercial_use == MARI_COMMERCIAL_CORPORATION && !terms->modification);
    assert_string_equal(terms->licence_name, "CC_BY");
    assert_int_equal(made_avatar()->thumbnail_image, MARI_NONE);
    assert_warned("thumbnail");
}

static int channel_of(const mari_avatar *avatar, mari_texture_slot slot, int channel)
{
    const mari_texture *texture = &avatar->textures[avatar->materials[0].slots[slot].texture];
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels pixels;
    require(mari_image_decode(&pixels, &arena, avatar->images[texture->image].file, 2, NULL));
    int value = pixels.rgba[channel];
    mari_arena_release(&arena);
    return value;
}

static void vrm0_masks_move_from_red_to_green_and_blue(void **state)
{
    (void)state;
    made_texture(0xc01020ff);
    made_texture(0x505050ff);
    made_body(MADE_VRM0);
    made_set("materials", "[{}]");
    made_set("extensions/VRM/materialProperties/0",
             "{'shader':'VRM/MToon','floatProperties':{'_OutlineWidthMode':1,'_OutlineWidth':1,"
             "'_UvAnimScrollX':1}}");
    const char *path = "extensions/VRM/materialProperties/0/textureProperties";
    made_set(path, "{'_MainTex':0,'_OutlineWidthTexture':0,'_UvAnimMaskTexture':0}");
    const mari_avatar *avatar = made_avatar();
    assert_int_equal(channel_of(avatar, MARI_SLOT_OUTLINE_WIDTH, 1), 0xc0);
    assert_int_equal(channel_of(avatar, MARI_SLOT_UV_MASK, 2), 0xc0);
    assert_int_equal(channel_of(avatar, MARI_SLOT_BASE, 1), 0x10);
    assert_int_equal(avatar->image_count, 3);

    made_set(path, "{'_OutlineWidthTexture':1,'_UvAnimMaskTexture':1}");
    assert_int_equal(made_avatar()->image_count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        made_test(vrm0_is_turned_to_face_forwards),
        made_test(only_a_missing_required_bone_is_an_error),
        made_test(vrm0_subtrees_become_chains_with_tails),
        made_test(vrm1_springs_keep_shapes_limits_and_order),
        made_test(constraints_follow_their_sources),
        made_test(vrm0_materials_become_mtoon),
        made_test(a_plain_glb_keeps_mtoon_and_does_without_ktx2),
        made_test(vrm0_blend_shapes_become_expressions),
        made_test(vrm1_expressions_keep_overrides_and_binds),
        made_test(licences_are_never_loosened),
        made_test(vrm0_masks_move_from_red_to_green_and_blue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
