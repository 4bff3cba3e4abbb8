#include "studio/sections.h"

#include "anim/humanoid.h"
#include "base/text.h"
#include "job/bake_job.h"
#include "job/export_job.h"
#include "job/package_job.h"

const mari_section mari_sections[] = {
    {"Fit", "Corrections", &mari_fit_table,
     .starts = {"ground", "pin", "clearance", "touch", "twist"}},
    {"Fit", "Size of each limb's movement", &mari_fit_table, .starts = {"left-", "right-"}},
    {"Fit", "Stance", &mari_fit_table, .starts = {"arm-spread", "floor-offset"}},
    {"Fit", "Skin", &mari_export_table, .starts = {"skinning"}},
    {"Fit", "More", .table = &mari_fit_table},
    {"Clip", "Timing", .table = &mari_timing_table},
    {"Clip", "Size and place", .table = &mari_placement_table},
    {"Face", "Eyes and timed faces", .table = &mari_face_table},
    {"Face", "Held expressions", .widget = MARI_WIDGET_EXPRESSIONS},
    {"Physics", "Hair, skirts and tails", .table = &mari_hair_table},
    {"Physics", "Cloth", .table = &mari_cloth_table},
    {"Physics", "Ragdoll", .table = &mari_ragdoll_table},
    {"Rig", "Bone map", .widget = MARI_WIDGET_BONE_MAP},
    {"Rig", "How the motion is read", .table = &mari_source_table},
    {"Rig", "Reading files", .table = &mari_load_table},
    {"Output", "Exported files", .table = &mari_export_table},
    {"Output", "Baked crowds", .table = &mari_bake_table},
    {"Output", "Runtime packages", .table = &mari_package_table},
    {"Output", "Warn when the worst frame passes", .table = &mari_quality_table},
    {0},
};

static bool would_take(const mari_section *section, const char *name)
{
    if (!section->table || !mari_option_find(section->table, name)) return false;
    for (const char *const *start = section->starts; *start; start++) {
        if (mari_text_starts_with(name, *start)) return true;
    }
    return !section->starts[0];
}

bool mari_section_lists(const mari_section *section, const mari_option *option)
{
    const mari_section *first = mari_sections;
    while (first->page && !would_take(first, option->name)) first++;
    return first == section && !option->repeats && !option->needs_clip;
}

mari_bone_group mari_bone_group_of(mari_bone bone)
{
    switch (mari_bone_region_of(bone)) {
    case MARI_REGION_SHOULDER:
    case MARI_REGION_ARM: return MARI_GROUP_ARMS;
    case MARI_REGION_LEG: return MARI_GROUP_LEGS;
    case MARI_REGION_FINGERS:
        return mari_bone_side(bone) == MARI_LEFT ? MARI_GROUP_LEFT_FINGERS
                                                 : MARI_GROUP_RIGHT_FINGERS;
    default: return MARI_GROUP_BODY;
    }
}
