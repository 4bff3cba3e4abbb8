/* The editor's commands and state, in the shapes of editor.d.ts. */
#include "engine.h"

#include "formats/json/edits.h"

static mari_studio *const studio = &engine_studio;

static const char *handle_name(int handle)
{
    if (handle == MARI_NONE) return NULL;
    return handle == MARI_HANDLE_POINT ? "point" : mari_bone_name((mari_bone)handle);
}

/* ---- State ---- */

static json_t *bones_json(const mari_humanoid *humanoid)
{
    json_t *bones = json_array();
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (humanoid->joints[bone] != MARI_NONE && mari_edit_suits(MARI_EDIT_TURN, bone))
            json_array_append_new(bones, json_string(mari_bone_name(bone)));
    }
    return bones;
}

static json_t *keys_json(void)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit *edits;
    json_t *keys = json_array();
    for (int i = 0, count = mari_studio_keys(&edits, studio, &arena); i < count; i++) {
        json_array_append_new(
            keys, json_pack("{ss, ss, so}", "kind", mari_edit_verbs[edits[i].kind], "subject",
                            mari_edit_subject(&edits[i]), "edit", mari_edit_to_json(&edits[i])));
    }
    mari_arena_release(&arena);
    return keys;
}

json_t *engine_editor_state(void)
{
    if (!mari_studio_mapped_clip(studio)) return json_null();
    const mari_edit_trace *trace = studio->preview ? &studio->preview->trace : NULL;
    json_t *cycle = trace && trace->frames
                        ? json_pack("{si, sb}", "lastFrame", trace->edited.frame_count - 1, "loops",
                                    trace->edited.loops)
                        : json_null();
    json_t *keys = keys_json();
    int key = studio->editor.key < (int)json_array_size(keys) ? studio->editor.key : MARI_NONE;
    return json_pack("{so, ss?, so, si, so}", "bones", bones_json(&studio->files->avatar->humanoid),
                     "bone", handle_name(studio->editor.bone), "keys", keys, "key", key, "cycle",
                     cycle);
}

static json_t *rings_json(const mari_handles *handles)
{
    json_t *rings = json_array();
    for (int axis = 0; handles->has_rings && axis < 3; axis++) {
        json_t *ring = json_array();
        for (const mari_vec3 *at = handles->rings[axis];
             at < handles->rings[axis] + MARI_RING_POINTS; at++)
            json_array_append_new(ring, json_pack("[f, f, b]", (double)at->x, (double)at->y,
                                                  at->z >= MARI_RING_FARTHEST));
        json_array_append_new(rings, ring);
    }
    return rings;
}

json_t *engine_handles_json(const mari_handles *handles)
{
    json_t *shown = json_object();
    for (int i = 0; i < MARI_HANDLE_COUNT; i++) {
        const struct mari_handle *handle = &handles->of[i];
        if (!handle->is_shown) continue;
        json_object_set_new(shown, handle_name(i),
                            json_pack("{sf, sf, sb, ss?}", "x", (double)handle->at.x, "y",
                                      (double)handle->at.y, "moves", handle->moves, "parent",
                                      handle_name(handle->parent)));
    }
    return json_pack("{so, so}", "dots", shown, "rings", rings_json(handles));
}

json_t *engine_handles_state(void)
{
    mari_handles handles;
    return mari_studio_handles(&handles, studio) ? engine_handles_json(&handles) : json_null();
}

/* ---- Commands: each takes one object, and answers whether it was done ---- */

static int key_in(const json_t *given)
{
    return mari_json_int(given, "key", MARI_NONE);
}

static bool flag_in(const json_t *given, const char *name)
{
    return mari_json_bool(given, name, false);
}

static json_t *show(const json_t *given)
{
    float aspect = mari_json_float(given, "aspect", 0.0f);
    if (aspect > 0.0f) studio->editor.aspect = aspect;
    mari_studio_set_editing(studio, flag_in(given, "isOn"));
    mari_studio_notify(studio, MARI_CHANGED_EDITOR);
    return json_false();
}

static json_t *select_key(const json_t *given)
{
    mari_studio_select(studio, mari_bone_find(mari_json_string(given, "bone", "")), key_in(given));
    return json_false();
}

static json_t *pick(const json_t *given)
{
    mari_handles handles;
    mari_studio_handles(&handles, studio);
    mari_pick found = mari_handles_pick(&handles, engine_place(given), engine_reach(given));
    if (found.handle == MARI_NONE) return json_null();
    return json_pack("{ss, si}", "handle", handle_name(found.handle), "ring", found.ring);
}

static json_t *grab(const json_t *given)
{
    return json_boolean(mari_studio_grab(studio, engine_place(given), engine_reach(given)));
}

static json_t *drag(const json_t *given)
{
    mari_studio_drag(studio, engine_place(given));
    return json_true();
}

static json_t *let_go(const json_t *given)
{
    mari_studio_let_go(studio, flag_in(given, "keep"));
    return json_boolean(flag_in(given, "keep"));
}

static json_t *nudge(const json_t *given)
{
    mari_studio_nudge(studio, engine_steps(given), flag_in(given, "turns"));
    return json_true();
}

/* With no "key" it adds one, and with no "edit" it deletes one. */
static json_t *put(const json_t *given)
{
    const json_t *object = json_object_get(given, "edit");
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit edit;
    mari_error error;
    bool done = !object || mari_edit_from_json(&edit, object, &arena, &error);
    if (!done) {
        mari_studio_tell(studio, MARI_TOPIC_EDIT, error.code, error.message);
    } else if (object && key_in(given) == MARI_NONE) {
        done = mari_studio_add_key(studio, edit);
    } else {
        done = mari_studio_set_key(studio, key_in(given), object ? &edit : NULL,
                                   flag_in(given, "goesOn"));
    }
    mari_arena_release(&arena);
    return json_boolean(done);
}

static json_t *look(const json_t *given)
{
    return json_boolean(mari_studio_add_look(studio, flag_in(given, "atCamera")));
}

static json_t *copy(const json_t *given)
{
    return json_boolean(mari_studio_copy_key(studio, key_in(given), flag_in(given, "toOtherSide")));
}

static json_t *mirror(const json_t *given)
{
    return json_boolean(mari_studio_mirror_key(studio, key_in(given)));
}

json_t *engine_edit(const char *command, const json_t *given)
{
    static const engine_command commands[] = {
        {"show", show}, {"select", select_key}, {"pick", pick},    {"grab", grab},
        {"drag", drag}, {"letGo", let_go},      {"nudge", nudge},  {"put", put},
        {"look", look}, {"copy", copy},         {"mirror", mirror}};
    return engine_run(commands, MARI_COUNT_OF(commands), command, given);
}
