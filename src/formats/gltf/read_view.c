/* What a VRM says about its eyes: how they follow a target, and which meshes they see. */
#include "formats/gltf/read_avatar.h"

static const mari_vec3 usual_origin = {0.0f, 0.06f, 0.0f};

static mari_gaze_range read_range(const json_t *map, mari_gaze_kind kind, bool is_vrm0)
{
    bool turns_bones = kind == MARI_GAZE_BONES;
    float input_degrees = mari_gltf_number(map, is_vrm0 ? "xRange" : "inputMaxValue", 90.0f);
    float output =
        mari_gltf_number(map, is_vrm0 ? "yRange" : "outputScale", turns_bones ? 10.0f : 1.0f);
    return (mari_gaze_range){mari_clamp(input_degrees, 0.001f, 180.0f) * MARI_RADIANS_PER_DEGREE,
                             turns_bones ? output * MARI_RADIANS_PER_DEGREE : output};
}

/* VRM 0.x may measure from a bone other than the head. */
static mari_vec3 read_vrm0_origin(const mari_gltf_reader *reader, const json_t *first_person)
{
    mari_vec3 offset = mari_gltf_unity_vec3(first_person, "firstPersonBoneOffset", usual_origin);
    int joint = mari_gltf_joint(reader->file, json_object_get(first_person, "firstPersonBone"));
    int head = reader->avatar->humanoid.joints[MARI_BONE_HEAD];
    if (joint == MARI_NONE || joint == head) return offset;
    const mari_mat34 *model = reader->avatar->skeleton->rest_model;
    mari_vec3 origin =
        mari_mat34_point(mari_mat34_inverse(model[head]), mari_mat34_point(model[joint], offset));
    return mari_vec3_length(origin) <= MARI_GLTF_LARGEST ? origin : usual_origin;
}

bool mari_gltf_read_gaze(mari_gltf_reader *reader)
{
    static const char *const vrm0_ranges[] = {"lookAtHorizontalInner", "lookAtHorizontalOuter",
                                              "lookAtVerticalDown", "lookAtVerticalUp"};
    static const char *const by_expression[] = {"expression", "BlendShape", NULL};
    const mari_gltf_file *file = reader->file;
    bool is_vrm0 = file->vrm0 != NULL;
    if (!is_vrm0 && !file->vrm1) return true;
    const json_t *object = is_vrm0 ? json_object_get(file->vrm0, "firstPerson")
                                   : json_object_get(file->vrm1, "lookAt");
    const int *joints = reader->avatar->humanoid.joints;
    bool has_eyes =
        joints[MARI_BONE_LEFT_EYE] != MARI_NONE || joints[MARI_BONE_RIGHT_EYE] != MARI_NONE;
    if (!object && !has_eyes) return true;

    mari_gaze_desc *gaze = &reader->avatar->gaze;
    int type =
        mari_gltf_choice(object, is_vrm0 ? "lookAtTypeName" : "type", by_expression, MARI_NONE);
    gaze->kind = type == MARI_NONE ? MARI_GAZE_BONES : MARI_GAZE_EXPRESSIONS;
    gaze->origin_in_head = is_vrm0 ? read_vrm0_origin(reader, object)
                                   : mari_gltf_vec3(object, "offsetFromHeadBone", usual_origin);
    for (int i = 0; i < MARI_COUNT_OF(vrm0_ranges); i++) {
        const mari_gltf_field *field = &mari_vrm_gaze_ranges[i];
        const json_t *map = json_object_get(object, is_vrm0 ? vrm0_ranges[i] : field->key);
        *(mari_gaze_range *)((char *)gaze + field->offset) = read_range(map, gaze->kind, is_vrm0);
    }
    return true;
}

bool mari_gltf_read_first_person(mari_gltf_reader *reader)
{
    const mari_gltf_file *file = reader->file;
    const json_t *object = json_object_get(file->vrm0 ? file->vrm0 : file->vrm1, "firstPerson");
    for (int i = 0; i < mari_gltf_count(object, "meshAnnotations"); i++) {
        const json_t *note = mari_gltf_item(object, "meshAnnotations", i);
        int view = mari_gltf_choice(note, "firstPersonFlag", mari_vrm_mesh_views, MARI_VIEW_AUTO);
        view = mari_gltf_choice(note, "type", mari_vrm_mesh_views, view);
        mari_mesh *meshes = reader->avatar->meshes;
        int mesh = view == MARI_VIEW_AUTO ? MARI_NONE : mari_gltf_first_named_mesh(reader, note);
        for (; mesh != MARI_NONE && meshes[mesh].view == MARI_VIEW_AUTO;
             mesh = mari_gltf_next_named_mesh(reader, mesh))
            meshes[mesh].view = (mari_mesh_view)view;
    }
    return true;
}
