#include "formats/gltf/names.h"

#include "asset/licence.h"
#include "base/arena.h"
#include "base/text.h"
#include <marionette/gaze.h>
#include <string.h>

const char *const mari_gltf_interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE", NULL};
const char *const mari_gltf_paths[] = {"translation", "rotation", "scale", "weights", NULL};
const char *const mari_gltf_alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
const char *const mari_vrm_outline_modes[] = {"none", "worldCoordinates", "screenCoordinates",
                                              NULL};
const char *const mari_vrm_performers[] = {"onlyAuthor", "onlySeparatelyLicensedPerson", "everyone",
                                           NULL};
const char *const mari_vrm_commercial_uses[] = {"personalNonProfit", "personalProfit",
                                                "corporation", NULL};
const char *const mari_vrm_modifications[] = {"prohibited", "allowModification",
                                              "allowModificationRedistribution", NULL};
const char *const mari_vrm_mesh_views[] = {"auto", "both", "thirdPersonOnly", "firstPersonOnly",
                                           NULL};
const char *const mari_vrm_override_keys[] = {"overrideMouth", "overrideBlink", "overrideLookAt",
                                              NULL};
const char *const mari_vrm_overrides[] = {"none", "block", "blend", NULL};
const char *const mari_vrm_color_types[] = {
    "color", "emissionColor", "shadeColor", "matcapColor", "rimColor", "outlineColor", NULL};
const char *const mari_vrm_constraint_kinds[] = {"rotation", "roll", "aim", NULL};
const char *const mari_vrm_collider_shapes[] = {"sphere", "capsule", "plane", NULL};
const char *const mari_vrm_limit_kinds[] = {"none", "cone", "hinge", "spherical", NULL};
const char *const mari_vrm_roll_axes[] = {"X", "Y", "Z", NULL};
const char *const mari_vrm_aim_axes[] = {"PositiveX", "NegativeX", "PositiveY", "NegativeY",
                                         "PositiveZ", "NegativeZ", NULL};

int mari_gltf_find_name(const char *const *names, const char *name, int fallback)
{
    for (int i = 0; name && names[i]; i++)
        if (mari_text_same(names[i], name)) return i;
    return fallback;
}

const mari_gltf_field mari_vrm_mtoon_numbers[] = {
    {"shadeColorFactor", offsetof(mari_mtoon, shade_color), 3},
    {"shadingShiftFactor", offsetof(mari_mtoon, shading_shift), 1},
    {"shadingToonyFactor", offsetof(mari_mtoon, shading_toony), 1},
    {"giEqualizationFactor", offsetof(mari_mtoon, gi_equalization), 1},
    {"matcapFactor", offsetof(mari_mtoon, matcap_color), 3},
    {"parametricRimColorFactor", offsetof(mari_mtoon, rim_color), 3},
    {"parametricRimFresnelPowerFactor", offsetof(mari_mtoon, rim_fresnel_power), 1},
    {"parametricRimLiftFactor", offsetof(mari_mtoon, rim_lift), 1},
    {"rimLightingMixFactor", offsetof(mari_mtoon, rim_lighting_mix), 1},
    {"outlineWidthFactor", offsetof(mari_mtoon, outline_width), 1},
    {"outlineColorFactor", offsetof(mari_mtoon, outline_color), 3},
    {"outlineLightingMixFactor", offsetof(mari_mtoon, outline_lighting_mix), 1},
    {"uvAnimationScrollXSpeedFactor", offsetof(mari_mtoon, uv_scroll_speed.x), 1},
    {"uvAnimationScrollYSpeedFactor", offsetof(mari_mtoon, uv_scroll_speed.y), 1},
    {"uvAnimationRotationSpeedFactor", offsetof(mari_mtoon, uv_rotation_speed), 1},
    {NULL, 0, 0},
};

const mari_gltf_field mari_vrm_meta_texts[] = {
    {"name", offsetof(mari_licence, name), 0},
    {"version", offsetof(mari_licence, version), 0},
    {"contactInformation", offsetof(mari_licence, contact), 0},
    {"copyrightInformation", offsetof(mari_licence, copyright), 0},
    {"thirdPartyLicenses", offsetof(mari_licence, third_party_licences), 0},
    {"licenseUrl", offsetof(mari_licence, licence_url), 0},
    {"otherLicenseUrl", offsetof(mari_licence, other_licence_url), 0},
    {NULL, 0, 0},
};

const mari_gltf_field mari_vrm_meta_flags[] = {
    {"allowExcessivelyViolentUsage", offsetof(mari_licence, allows_violent), 0},
    {"allowExcessivelySexualUsage", offsetof(mari_licence, allows_sexual), 0},
    {"allowPoliticalOrReligiousUsage", offsetof(mari_licence, allows_political), 0},
    {"allowAntisocialOrHateUsage", offsetof(mari_licence, allows_antisocial), 0},
    {"allowRedistribution", offsetof(mari_licence, allows_redistribution), 0},
    {NULL, 0, 0},
};

const mari_gltf_field mari_vrm_gaze_ranges[] = {
    {"rangeMapHorizontalInner", offsetof(mari_gaze_desc, inner), 2},
    {"rangeMapHorizontalOuter", offsetof(mari_gaze_desc, outer), 2},
    {"rangeMapVerticalDown", offsetof(mari_gaze_desc, down), 2},
    {"rangeMapVerticalUp", offsetof(mari_gaze_desc, up), 2},
    {NULL, 0, 0},
};

const mari_gltf_slot mari_gltf_slots[MARI_SLOT_COUNT] = {
    [MARI_SLOT_BASE] = {MARI_GLTF_IN_PBR, "baseColorTexture", NULL},
    [MARI_SLOT_NORMAL] = {MARI_GLTF_IN_MATERIAL, "normalTexture", "scale"},
    [MARI_SLOT_EMISSION] = {MARI_GLTF_IN_MATERIAL, "emissiveTexture", NULL},
    [MARI_SLOT_METALLIC_ROUGHNESS] = {MARI_GLTF_IN_PBR, "metallicRoughnessTexture", NULL},
    [MARI_SLOT_OCCLUSION] = {MARI_GLTF_IN_MATERIAL, "occlusionTexture", "strength"},
    [MARI_SLOT_SHADE] = {MARI_GLTF_IN_MTOON, "shadeMultiplyTexture", NULL},
    [MARI_SLOT_SHADING_SHIFT] = {MARI_GLTF_IN_MTOON, "shadingShiftTexture", "scale"},
    [MARI_SLOT_MATCAP] = {MARI_GLTF_IN_MTOON, "matcapTexture", NULL},
    [MARI_SLOT_RIM] = {MARI_GLTF_IN_MTOON, "rimMultiplyTexture", NULL},
    [MARI_SLOT_OUTLINE_WIDTH] = {MARI_GLTF_IN_MTOON, "outlineWidthMultiplyTexture", NULL},
    [MARI_SLOT_UV_MASK] = {MARI_GLTF_IN_MTOON, "uvAnimationMaskTexture", NULL},
};

static const mari_vrm_preset presets[] = {
    {"happy", "joy", MARI_EXPRESSION_GROUP_NONE},
    {"angry", "angry", MARI_EXPRESSION_GROUP_NONE},
    {"sad", "sorrow", MARI_EXPRESSION_GROUP_NONE},
    {"relaxed", "fun", MARI_EXPRESSION_GROUP_NONE},
    {"surprised", "surprised", MARI_EXPRESSION_GROUP_NONE},
    {"aa", "a", MARI_EXPRESSION_GROUP_MOUTH},
    {"ih", "i", MARI_EXPRESSION_GROUP_MOUTH},
    {"ou", "u", MARI_EXPRESSION_GROUP_MOUTH},
    {"ee", "e", MARI_EXPRESSION_GROUP_MOUTH},
    {"oh", "o", MARI_EXPRESSION_GROUP_MOUTH},
    {"blink", "blink", MARI_EXPRESSION_GROUP_BLINK},
    {"blinkLeft", "blink_l", MARI_EXPRESSION_GROUP_BLINK},
    {"blinkRight", "blink_r", MARI_EXPRESSION_GROUP_BLINK},
    {"lookUp", "lookup", MARI_EXPRESSION_GROUP_GAZE},
    {"lookDown", "lookdown", MARI_EXPRESSION_GROUP_GAZE},
    {"lookLeft", "lookleft", MARI_EXPRESSION_GROUP_GAZE},
    {"lookRight", "lookright", MARI_EXPRESSION_GROUP_GAZE},
    {"neutral", "neutral", MARI_EXPRESSION_GROUP_NONE},
};

const mari_vrm_preset *mari_vrm_find_preset(const char *name)
{
    const mari_vrm_preset *preset = mari_vrm_guess_preset(name);
    return preset && strcmp(preset->name, name) == 0 ? preset : NULL;
}

const mari_vrm_preset *mari_vrm_guess_preset(const char *name)
{
    for (int i = 0; i < MARI_COUNT_OF(presets); i++) {
        if (mari_text_same(presets[i].name, name) || mari_text_same(presets[i].vrm0_name, name))
            return &presets[i];
    }
    return NULL;
}
