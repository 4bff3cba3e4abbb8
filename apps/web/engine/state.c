/* The members of the page's state. */
#include "engine.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "job/recipe_file.h"
#include "retarget/faults.h"
#include "studio/timeline.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

static const mari_studio *const studio = &engine_studio;

/* Of a member of each item in an array of structs. */
static json_t *texts_json(const char *const *first, int count, size_t stride)
{
    json_t *texts = json_array();
    for (int i = 0; i < count; i++) {
        const void *item = (const char *)first + (size_t)i * stride;
        json_array_append_new(texts, engine_text(*(const char *const *)item));
    }
    return texts;
}

static json_t *joints_json(const mari_skeleton *skeleton)
{
    return texts_json(skeleton->names, skeleton->joint_count, sizeof(const char *));
}

static json_t *index_json(int index)
{
    return index == MARI_NONE ? json_null() : json_integer(index);
}

static json_t *number_json(float number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

/* ---- Files ---- */

static json_t *licence_json(const mari_licence *l)
{
    static const char *const performers[] = {"author", "licensed", "everyone"};
    static const char *const commerce[] = {"none", "personal", "corporation"};
    static const char *const changes[] = {"prohibited", "allowed", "redistributable"};
    json_t *barred =
        json_pack("[s*, s*, s*, s*]", l->allows_violent ? NULL : "violent",
                  l->allows_sexual ? NULL : "sexual", l->allows_political ? NULL : "political",
                  l->allows_antisocial ? NULL : "antisocial");
    return json_pack(
        "{sb, ss?, so, ss?, ss?, ss?, ss?, ss?, ss, ss, ss, sb, sb, so}", "hasTerms", l->has_terms,
        "name", l->name, "authors", texts_json(l->authors, l->author_count, sizeof(const char *)),
        "licence", l->licence_name ? l->licence_name : l->licence_url, "copyright", l->copyright,
        "otherLicence", l->other_licence_url, "otherPermissions", l->other_permission_url,
        "thirdParties", l->third_party_licences, "performer", performers[l->performer],
        "commercialUse", commerce[l->commercial_use], "modification", changes[l->modification],
        "allowsRedistribution", l->allows_redistribution, "needsCredit", !l->waives_credit,
        "barredUses", barred);
}

static bool is_sample(const char *path)
{
    return mari_storage_below(path, studio->host.places.scratch) != NULL;
}

static json_t *avatar_json(const mari_avatar *a, const char *path)
{
    json_t *expressions = json_array(), *materials = json_array();
    for (int i = 0; i < a->expression_count; i++)
        json_array_append_new(expressions, engine_text(a->expressions[i].name));
    for (int i = 0; i < a->material_count; i++)
        json_array_append_new(materials, engine_text(a->materials[i].name));
    return json_pack("{so, sb, so, so, so, so}", "file", engine_text(mari_path_name(path)),
                     "isSample", is_sample(path), "licence", licence_json(&a->licence), "joints",
                     joints_json(a->skeleton), "expressions", expressions, "materials", materials);
}

static json_t *files_json(void)
{
    const mari_preview_files *files = studio->files;
    if (!files) return json_null();
    json_t *clips = json_array();
    for (int i = 0; i < files->clip_count; i++) {
        const mari_preview_clip *clip = &files->clips[i];
        json_array_append_new(clips, json_pack("{so, so, sb, sf}", "name", engine_text(clip->name),
                                               "file", engine_text(mari_path_name(clip->path)),
                                               "isSample", is_sample(clip->path), "seconds",
                                               (double)clip->motion->clips[clip->index].duration));
    }
    return json_pack("{so, sb, so}", "avatar",
                     avatar_json(files->avatar, files->inputs.avatar_path), "ownClips",
                     files->own_clips, "clips", clips);
}

/* ---- Settings ---- */

/* A recipe's own words for a flag or a choice may be in any case, or be "true". */
static json_t *value_json(const mari_option *option, const char *text)
{
    if (!text || !*text) return json_null();
    if (option->kind == MARI_OPTION_PATH) return engine_text(mari_path_name(text));
    mari_option alone = *option;
    alone.offset = 0;
    bool is_on = false;
    int choice = 0;
    if (option->kind == MARI_OPTION_FLAG || option->kind == MARI_OPTION_SWITCH) {
        mari_option_apply(&is_on, &alone, text, NULL, NULL);
        return json_string(is_on ? "on" : "off");
    }
    if (option->kind != MARI_OPTION_CHOICE || !mari_option_apply(&choice, &alone, text, NULL, NULL))
        return engine_text(text);
    for (text = option->value; choice > 0; choice--) text += strcspn(text, "|") + 1;
    return json_stringn(text, strcspn(text, "|"));
}

static json_t *values_json(void)
{
    json_t *values = json_object();
    for (const mari_option_table *const *table = mari_recipe_tables; *table; table++) {
        for (int i = 0; i < (*table)->row_count; i++) {
            const mari_option *option = &(*table)->rows[i];
            mari_studio_value value = mari_studio_get(studio, option);
            json_object_set_new(values, option->name,
                                json_pack("{so, so}", "own", value_json(option, value.own),
                                          "inherited",
                                          value_json(option, mari_studio_inherited(&value))));
        }
    }
    return values;
}

static json_t *map_json(const mari_humanoid *map)
{
    json_t *joints = json_array();
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++)
        json_array_append_new(joints, json_integer(map->joints[bone]));
    return joints;
}

static json_t *bone_map_json(void)
{
    const mari_preview_clip *clip = mari_studio_mapped_clip(studio);
    if (!clip) return json_null();
    mari_humanoid map = mari_recipe_get_bone_map(&studio->recipe, clip);
    return json_pack("{so, so, so, so, sb, sb}", "file", engine_text(mari_path_name(clip->path)),
                     "joints", joints_json(clip->motion->skeleton), "map", map_json(&map), "found",
                     map_json(mari_preview_clip_map(clip)), "changed",
                     mari_recipe_get(&studio->recipe, "bone-map", clip->name) != NULL, "complete",
                     mari_humanoid_is_complete(&map));
}

static json_t *chosen_json(const mari_preview_files *files)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool *chosen = MARI_NEW(&arena, bool, files->clip_count);
    json_t *flags = chosen ? json_array() : NULL;
    if (flags) mari_recipe_get_chosen(chosen, &studio->recipe, files);
    for (int i = 0; flags && i < files->clip_count; i++)
        json_array_append_new(flags, json_boolean(chosen[i]));
    mari_arena_release(&arena);
    return flags;
}

static json_t *settings_json(void)
{
    const mari_preview_files *files = studio->files;
    if (!files) return json_null();
    json_t *weights = json_array();
    for (int i = 0; i < files->avatar->expression_count; i++) {
        float weight = mari_studio_get_expression(studio, files->avatar->expressions[i].name);
        json_array_append_new(weights, number_json(weight));
    }
    return json_pack("{so, si, so, sb, so, so, so, sb, sb, sb}", "composing",
                     engine_composing_state(), "selected", studio->clip, "chosen",
                     chosen_json(files), "forOneClip", mari_studio_scope(studio) != NULL, "values",
                     values_json(), "expressions", weights, "boneMap", bone_map_json(), "canUndo",
                     studio->undo.count > 0, "canRedo", studio->redo.count > 0, "saved",
                     studio->is_saved);
}

/* ---- The preview ---- */

static json_t *contacts_json(const mari_preview *preview)
{
    static const char *const parts[] = {[MARI_SUPPORT_FOOT] = "foot",
                                        [MARI_SUPPORT_HAND] = "hand",
                                        [MARI_SUPPORT_KNEE] = "knee",
                                        [MARI_SUPPORT_ELBOW] = "elbow"};
    json_t *contacts = json_array();
    for (mari_timeline_contact c = {0}; mari_timeline_next_contact(&c, preview);) {
        json_array_append_new(contacts, json_pack("{ss, ss, si, si}", "side",
                                                  c.side == MARI_LEFT ? "left" : "right", "part",
                                                  parts[c.part], "first", c.first, "last",
                                                  c.first + c.count - 1));
    }
    return contacts;
}

static json_t *events_json(const mari_take *take)
{
    json_t *events = json_array();
    for (int i = 0; i < take->event_count; i++) {
        json_array_append_new(events,
                              json_pack("{so, sf}", "name", engine_text(take->events[i].name),
                                        "time", (double)take->events[i].time));
    }
    return events;
}

static json_t *mark_json(const mari_preview *preview, mari_fault fault, bool after)
{
    mari_timeline_mark mark = mari_timeline_worst(preview, fault, after);
    return json_pack("{so, so}", "worst", number_json(mark.amount), "frame",
                     index_json(mark.frame));
}

static json_t *preview_json(void)
{
    static const char *const kinds[] = {"rest", "raw", "clip", "crowd"};
    const mari_preview *preview = studio->preview;
    if (!preview) return json_null();
    json_t *faults = json_array();
    for (mari_fault fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        if (!mari_timeline_measures(preview, fault)) continue;
        json_array_append_new(faults, json_pack("{ss, so, so}", "key", mari_fault_names[fault].key,
                                                "before", mark_json(preview, fault, false), "after",
                                                mark_json(preview, fault, true)));
    }
    const mari_take *take = preview->take ? preview->take : &(mari_take){.name = ""};
    return json_pack("{so, ss, so, si, sf, sb, sb, so, so}", "events", events_json(take), "kind",
                     kinds[preview->kind], "name", engine_text(take->name), "frameCount",
                     take->frame_count, "frameRate", (double)take->frame_rate, "loops", take->loops,
                     "comparable", preview->raw != NULL, "contacts", contacts_json(preview),
                     "faults", faults);
}

static json_t *view_json(void)
{
    const mari_viewing *v = &studio->viewing;
    return json_pack("{ss, sb, sb, sb, sb, si, si, sb, sb, sf, si}", "mode",
                     engine_modes[mari_studio_mode(studio)], "bones", v->bones, "colliders",
                     v->colliders, "contacts", v->contacts, "weights", v->weights, "weightJoint",
                     v->weight_joint, "crowdCount", v->crowd_count, "playing", studio->playing,
                     "repeats", studio->repeats, "speed", (double)studio->speed, "panes",
                     studio->preview ? mari_viewing_panes(v, studio->preview) : 1);
}

static json_t *clock_json(void)
{
    const mari_take *take = mari_studio_take(studio);
    return json_pack("{sf, si}", "time", (double)studio->viewing.time, "frame",
                     take ? mari_viewing_frame(&studio->viewing, take) : 0);
}

/* ---- What it has to say ---- */

static json_t *tasks_json(void)
{
    json_t *tasks = json_array();
    for (mari_topic work = 0; work < MARI_WORK_COUNT; work++) {
        mari_studio_progress progress = mari_studio_progress_of(studio, work);
        if (!progress.title) continue;
        json_array_append_new(tasks,
                              json_pack("{ss, ss, so, sf}", "work", engine_topics[work], "title",
                                        progress.title, "stage", engine_text(progress.stage),
                                        "done", (double)progress.done));
    }
    return tasks;
}

static json_t *notes_json(void)
{
    mari_buffer texts = {0};
    int count = mari_studio_notes(&texts, studio);
    json_t *notes = json_array();
    for (const char *note = (const char *)texts.data; count-- > 0; note += strlen(note) + 1)
        json_array_append_new(notes, engine_text(note));
    mari_buffer_release(&texts);
    return notes;
}

static json_t *message_json(void)
{
    const mari_studio_message *message = &studio->message;
    if (!message->text.size) return json_null();
    return json_pack("{si, ss?, ss, so}", "serial", message->serial, "code",
                     message->code ? engine_error_codes[message->code] : NULL, "topic",
                     engine_topics[message->topic], "text",
                     engine_text((const char *)message->text.data));
}

json_t *engine_state(const char *member)
{
    static const struct {
        const char *name;
        json_t *(*describe)(void);
    } members[] = {{"files", files_json},           {"settings", settings_json},
                   {"preview", preview_json},       {"view", view_json},
                   {"clock", clock_json},           {"tasks", tasks_json},
                   {"notes", notes_json},           {"message", message_json},
                   {"editor", engine_editor_state}, {"handles", engine_handles_state},
                   {"rigger", engine_rigger_state}, {"joints", engine_joints_state}};
    for (int i = 0; i < MARI_COUNT_OF(members); i++) {
        if (strcmp(members[i].name, member) == 0) return members[i].describe();
    }
    return NULL;
}
