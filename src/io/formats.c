#include "io/formats.h"

#include "base/text.h"
#include "character/package.h"
#include "formats/alembic/write.h"
#include "formats/bvh/read.h"
#include "formats/bvh/write.h"
#include "formats/collada/read.h"
#include "formats/fbx/read.h"
#include "formats/fbx/write.h"
#include "formats/gltf/read.h"
#include "formats/gltf/write.h"
#include "formats/mmd/read.h"
#include "formats/obj/read.h"
#include "formats/usd/read.h"
#include "formats/usd/write.h"
#include "support/file.h"
#include <stdio.h>
#include <string.h>

static bool is_package(mari_bytes bytes)
{
    return mari_bytes_start_with(bytes, MARI_PACKAGE_MAGIC);
}

static bool is_packed_clip(mari_bytes bytes)
{
    return mari_bytes_start_with(bytes, "MCLIP");
}

/* clang-format off */
#define AVATAR MARI_FORMAT_AVATAR
#define MOTION MARI_FORMAT_MOTION
#define EXPORT MARI_FORMAT_EXPORT
#define SKIN_OR_CLIPS (MARI_HOLDS_SKIN | MARI_HOLDS_ANIMATION)
#define READ_AS_GLTF .recognise = mari_gltf_recognise, .read_avatar = mari_avatar_from_gltf, \
    .read_motion = mari_motion_from_gltf
#define READ_AS_USD .recognise = mari_usd_recognise, .read_avatar = mari_avatar_from_usd, \
    .read_motion = mari_motion_from_usd

const mari_format mari_formats[] = {
    {".glb", "glTF", AVATAR | MOTION | EXPORT, READ_AS_GLTF,
     .label = "GLB, for engines and the web", .export_format = MARI_EXPORT_GLB,
     .holds = SKIN_OR_CLIPS | MARI_HOLDS_CACHE | MARI_HOLDS_SPARSE_KEYS | MARI_HOLDS_GAME_RIG | MARI_HOLDS_COMPRESSED,
     .write = mari_glb_write},
    {".gltf", "glTF", AVATAR | MOTION, READ_AS_GLTF},
    {".fbx", "FBX", AVATAR | MOTION | EXPORT, .recognise = mari_fbx_recognise, .read_motion = mari_motion_from_fbx,
     .read_avatar = mari_avatar_from_fbx, .usually_motion = true,
     .label = "FBX, for Unity and Unreal", .export_format = MARI_EXPORT_FBX,
     .holds = SKIN_OR_CLIPS | MARI_HOLDS_GAME_RIG, .write = mari_fbx_write},
    {".vrm", "VRM", AVATAR | EXPORT, READ_AS_GLTF,
     .label = "VRM, with live hair", .export_format = MARI_EXPORT_VRM,
     .holds = MARI_HOLDS_SKIN | MARI_HOLDS_SPARSE_KEYS | MARI_HOLDS_ONLY_T_POSE | MARI_HOLDS_COMPRESSED,
     .write = mari_vrm_write},
    {".vrma", "VRMA", MOTION | EXPORT, READ_AS_GLTF,
     .label = "VRMA, for any VRM avatar", .export_format = MARI_EXPORT_VRMA,
     .holds = MARI_HOLDS_FACE | SKIN_OR_CLIPS | MARI_HOLDS_SPARSE_KEYS | MARI_HOLDS_ONLY_T_POSE, .write = mari_vrma_write},
    {".bvh", "BVH", MOTION | EXPORT, .recognise = mari_bvh_recognise, .read_motion = mari_motion_from_bvh,
     .label = "BVH, the skeleton alone", .export_format = MARI_EXPORT_BVH,
     .holds = SKIN_OR_CLIPS | MARI_HOLDS_ONE_CLIP, .write = mari_bvh_write},
    {".pmx", "PMX", AVATAR, .recognise = mari_pmx_recognise, .read_avatar = mari_avatar_from_pmx,
     .read_motion = mari_motion_from_pmx},
    {".vmd", "VMD", MOTION, .recognise = mari_vmd_recognise, .read_motion = mari_motion_from_mmd},
    {".vpd", "VPD", MOTION, .recognise = mari_vpd_recognise, .read_motion = mari_motion_from_mmd},
    {".dae", "COLLADA", MOTION, .recognise = mari_collada_recognise, .read_motion = mari_motion_from_collada},
    {".usdz", "USD", AVATAR | MOTION | EXPORT, READ_AS_USD,
     .label = "USDZ, in one file", .export_format = MARI_EXPORT_USDZ,
     .holds = SKIN_OR_CLIPS | MARI_HOLDS_CACHE, .write = mari_usdz_write},
    {".usda", "USD", AVATAR | MOTION | EXPORT, READ_AS_USD,
     .label = "USDA, as text", .export_format = MARI_EXPORT_USDA,
     .holds = SKIN_OR_CLIPS | MARI_HOLDS_CACHE, .write = mari_usda_write, .save = mari_usda_save},
    {".usdc", "USD", AVATAR | MOTION, READ_AS_USD},
    {".usd", "USD", AVATAR | MOTION, READ_AS_USD},
    {".obj", "OBJ", AVATAR, .recognise = mari_obj_recognise, .read_avatar = mari_avatar_from_obj},
    {".abc", "Alembic", EXPORT,
     .label = "Alembic, every frame's vertices", .export_format = MARI_EXPORT_ALEMBIC,
     .holds = MARI_HOLDS_CACHE, .write = mari_alembic_write},
    {".mpack", "runtime package", MARI_FORMAT_PACKAGE, .recognise = is_package,
     .label = "A package, for the runtime library"},
    {".mclip", "packed clip", MARI_FORMAT_PACKED_CLIP, .recognise = is_packed_clip},
    {0},
};
/* clang-format on */

const mari_format *mari_format_of_bytes(mari_bytes bytes)
{
    for (const mari_format *format = mari_formats; format->extension; format++) {
        if (format->recognise && format->recognise(bytes)) return format;
    }
    return NULL;
}

const mari_format *mari_format_of_path(const char *path, int uses)
{
    const char *extension = mari_path_extension(path);
    for (const mari_format *format = mari_formats; format->extension; format++) {
        if (format->uses & uses && mari_text_same(extension, format->extension)) return format;
    }
    return NULL;
}

const mari_format *mari_format_of_export(mari_export_format wanted)
{
    for (const mari_format *format = mari_formats; format->extension; format++) {
        if (format->write && format->export_format == wanted) return format;
    }
    return NULL;
}

mari_export_content mari_format_content(const mari_format *format, mari_export_content asked)
{
    bool only_cache = format->holds == MARI_HOLDS_CACHE;
    return only_cache && asked == MARI_EXPORT_SKINNED ? MARI_EXPORT_VERTEX_CACHE : asked;
}

bool mari_bytes_may_hold_avatar(mari_bytes bytes)
{
    const mari_format *format = mari_format_of_bytes(bytes);
    return format && format->read_avatar;
}

static mari_format_list list_formats(int uses, int holds, bool by_name)
{
    const char *words[MARI_COUNT_OF(mari_formats)];
    int count = 0;
    for (const mari_format *format = mari_formats; format->extension; format++) {
        const char *word = by_name ? format->name : format->extension;
        if (!(format->uses & uses) || (holds && !(format->holds & holds))) continue;
        if (!count || strcmp(word, words[count - 1]) != 0) words[count++] = word;
    }
    mari_format_list list = {""};
    for (int i = 0; i < count; i++) {
        size_t used = strlen(list.text);
        const char *before = i == 0 ? "" : i == count - 1 ? " or " : ", ";
        snprintf(list.text + used, sizeof list.text - used, "%s%s", before, words[i]);
    }
    return list;
}

mari_format_list mari_format_extensions(int uses, int holds)
{
    return list_formats(uses, holds, false);
}

mari_format_list mari_format_names(int uses)
{
    return list_formats(uses, 0, true);
}
