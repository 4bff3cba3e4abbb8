#include "io/targets.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
static const char *const unity_fbx[] = {
    "In Unity's Package Manager, add the Marionette package first. Its importer sets up cut-outs, loops, hair and root motion.",
    "Drag the .fbx into the Project window, and choose Extract Textures on its Materials tab.",
    "Drag the model into a scene, and its clips into an Animator Controller.",
    NULL};
static const char *const unity_vrm[] = {
    "In Unity's Package Manager, add UniVRM's packages UniGLTF and VRM-1.0.",
    "Drag the .vrm and the .vrma files into the Project window, and from there into a scene.",
    "To play a clip, give its Vrm10AnimationInstance to the avatar's Runtime.VrmAnimation.",
    NULL};
static const char *const unity_glb[] = {
    "In Unity's Package Manager, add glTFast or UniVRM's UniGLTF.",
    "Drag the .glb into the Project window, and from there into a scene.",
    NULL};
static const char *const unity_abc[] = {
    "In Unity's Package Manager, add the package Alembic.",
    "Drag the .abc into the Project window, set its Scale Factor to 1, and drag it from there into a scene.",
    NULL};
static const char *const unreal_fbx[] = {
    "Drag the .fbx into the Content Browser, and import it as a Skeletal Mesh with its morph targets and animations.",
    "For a later file of the same avatar, choose the Skeleton that the first one made.",
    "Open each clip that travels, and tick Enable Root Motion.",
    NULL};
static const char *const unreal_glb[] = {
    "Drag the .glb into the Content Browser, and import it as a Skeletal Mesh with its morph targets and animations.",
    "For a later file of the same avatar, choose the Skeleton that the first one made.",
    "Open each clip that travels, and tick Enable Root Motion.",
    NULL};
static const char *const unreal_usd[] = {
    "Turn on the USD Importer plug-in, and restart the editor.",
    "Drag the file into the Content Browser. Its clips lie end to end on one timeline.",
    NULL};
static const char *const unreal_abc[] = {
    "Drag the .abc into the Content Browser, and import it as a Geometry Cache.",
    "Under Conversion, set Scale to 100, -100, 100 and Rotation to 90, 0, 0.",
    NULL};
static const char *const godot_scene[] = {
    "Copy the file into the project's folder, and drag it from the FileSystem dock into a scene.",
    "Play its clips with its AnimationPlayer. Those that should repeat are already set to loop.",
    "To move a body by a clip's travel, set the player's Root Motion Track to the bone RootMotion.",
    NULL};
static const char *const blender_glb[] = {
    "Set the scene's frame rate to that of the clips, then choose File > Import > glTF 2.0.",
    "Each clip is an action. Choose one in the Action Editor, or in the Nonlinear Animation editor.",
    NULL};
static const char *const blender_fbx[] = {
    "Choose File > Import > FBX.",
    "Each clip is an action. Choose one in the Action Editor, or in the Nonlinear Animation editor.",
    NULL};
static const char *const blender_bvh[] = {
    "Choose File > Import > Motion Capture (.bvh).",
    "Set Scale to 0.01, and tick Update Scene FPS.",
    NULL};
static const char *const blender_usd[] = {
    "In Blender 4.0 or later, choose File > Import > Universal Scene Description.",
    "Play the timeline, on which the clips lie end to end.",
    NULL};
static const char *const blender_abc[] = {
    "Set the scene's frame rate to that of the clips, then choose File > Import > Alembic.",
    "Play the timeline, on which the clips lie end to end.",
    NULL};
static const char *const three_glb[] = {
    "Load the file with GLTFLoader. For toon shading, register three-vrm's MToonMaterialLoaderPlugin first.",
    "Add gltf.scene to your scene, and play gltf.animations with an AnimationMixer.",
    "A clip should repeat when its userData.loop is true. Give the others LoopOnce.",
    NULL};
static const char *const three_vrm[] = {
    "Load the .vrm and the .vrma files with GLTFLoader, VRMLoaderPlugin and VRMAnimationLoaderPlugin.",
    "Make each clip with createVRMAnimationClip, and play it with an AnimationMixer.",
    "On every frame, call mixer.update and then vrm.update.",
    NULL};

const mari_target mari_targets[] = {
    [MARI_TARGET_NONE] = {"none", .label = "Any", .reads_compressed = true},
    [MARI_TARGET_UNITY] = {"unity", "Unity",
        {{".fbx", unity_fbx}, {".vrm", unity_vrm}, {".vrma", unity_vrm}, {".glb", unity_glb}, {".abc", unity_abc}},
        .root_bone = true, .lit_materials = true},
    [MARI_TARGET_UNREAL] = {"unreal", "Unreal",
        {{".fbx", unreal_fbx}, {".glb", unreal_glb}, {".usdz", unreal_usd}, {".usda", unreal_usd},
         {".abc", unreal_abc}},
        .root_bone = true, .lit_materials = true},
    [MARI_TARGET_GODOT] = {"godot", "Godot",
        {{".glb", godot_scene}, {".fbx", godot_scene}},
        .root_bone = true, .loop_names = true, .lit_materials = true, .dense_morphs = true},
    [MARI_TARGET_BLENDER] = {"blender", "Blender",
        {{".glb", blender_glb}, {".fbx", blender_fbx}, {".bvh", blender_bvh}, {".usdz", blender_usd},
         {".usda", blender_usd}, {".abc", blender_abc}},
        .lit_materials = true},
    [MARI_TARGET_THREE] = {"three", "three.js",
        .formats = {{".glb", three_glb}, {".vrm", three_vrm}, {".vrma", three_vrm}}, .reads_compressed = true},
    {0},
};
/* clang-format on */

const mari_target_format *mari_target_imports(mari_export_target target, const mari_format *format)
{
    for (const mari_target_format *own = mari_targets[target].formats; own->extension; own++) {
        if (strcmp(own->extension, format->extension) == 0) return own;
    }
    return NULL;
}

const char *const *mari_export_steps(mari_export_target target, mari_export_format format)
{
    const mari_format *row = mari_format_of_export(format);
    bool known = row && (unsigned)target <= MARI_TARGET_THREE;
    const mari_target_format *own = known ? mari_target_imports(target, row) : NULL;
    return own ? own->steps : NULL;
}

const mari_format *mari_target_usual_format(mari_export_target target, mari_export_content content)
{
    const mari_format *usual = NULL;
    for (const mari_target_format *own = mari_targets[target].formats; own->extension; own++) {
        const mari_format *format = mari_formats;
        while (strcmp(format->extension, own->extension) != 0) format++;
        if (format->holds & 1 << content) return format;
        if (!usual) usual = format;
    }
    return usual;
}

bool mari_target_check(mari_export_target target, const mari_format *format, mari_error *error)
{
    if ((unsigned)target > MARI_TARGET_THREE)
        return mari_fail(error, MARI_ERROR_INVALID, "there is no target %d", (int)target);
    if (target == MARI_TARGET_NONE || mari_target_imports(target, format)) return true;
    const mari_target *row = &mari_targets[target];
    mari_format_list list = {""};
    for (const mari_target_format *own = row->formats; own->extension; own++) {
        size_t used = strlen(list.text);
        const char *before = !used ? "" : own[1].extension ? ", " : " or ";
        snprintf(list.text + used, sizeof list.text - used, "%s%s", before, own->extension);
    }
    return mari_fail(
        error, MARI_ERROR_UNSUPPORTED,
        "%s cannot import %s files by default; write %s, or leave out the option 'target'",
        row->label, format->extension, list.text);
}

static void settle(mari_export_switch *choice, bool needed)
{
    if (*choice == MARI_EXPORT_AUTO) *choice = needed ? MARI_EXPORT_ON : MARI_EXPORT_OFF;
}

void mari_target_settle(mari_export_options *options, const mari_format *format)
{
    const mari_target *target = &mari_targets[options->target];
    bool scene = format->holds & MARI_HOLDS_GAME_RIG;
    bool glb = format->export_format == MARI_EXPORT_GLB;
    settle(&options->root_bone, scene && target->root_bone);
    settle(&options->loop_names, target->loop_names);
    settle(&options->lit_materials, glb && target->lit_materials);
    settle(&options->dense_morphs, glb && target->dense_morphs);
}
