/* Joins, layers, props and events, in the shapes of composing.d.ts. */
#include "engine.h"

#include "base/text.h"
#include "studio/composing.h"

static mari_studio *const studio = &engine_studio;

static json_t *objects_json(const char *option, const char *clip)
{
    json_t *objects = json_array();
    for (int i = 0; i < studio->recipe.entry_count; i++) {
        const mari_recipe_entry *entry = &studio->recipe.entries[i];
        if (!mari_recipe_entry_is(entry, option, clip)) continue;
        json_array_append_new(objects, mari_json_parse(mari_bytes_of_text(entry->text), NULL));
    }
    return objects;
}

/* The clip's own value, or else that for all clips. */
static json_t *value_json(const char *option, const char *clip)
{
    const char *own = mari_recipe_get(&studio->recipe, option, clip);
    return engine_text(own ? own : mari_recipe_get(&studio->recipe, option, NULL));
}

static json_t *clip_json(const mari_preview_clip *clip)
{
    if (!clip) return json_null();
    const char *name = clip->name;
    return json_pack("{so, so, so, so, sf, so, so, so, so, so, so, so, so}", "name",
                     engine_text(name), "source", value_json("source", name), "start",
                     value_json("start", name), "end", value_json("end", name), "firstSecond",
                     (double)clip->motion->clips[clip->index].start, "speed",
                     value_json("speed", name), "mirror", value_json("mirror", name), "join",
                     objects_json("join", name), "layer", objects_json("layer", name), "hold",
                     objects_json("hold", name), "event", objects_json("event", name), "speech",
                     value_json("speech", name), "speechStart", value_json("speech-start", name));
}

json_t *engine_composing_state(void)
{
    json_t *kinds = json_array();
    for (int i = 0; i < studio->files->clip_count; i++)
        json_array_append_new(
            kinds, engine_text(mari_studio_clip_kind(studio, studio->files->clips[i].name)));
    json_t *holds = json_object();
    for (int i = 0; i < studio->recipe.entry_count; i++) {
        const char *clip = studio->recipe.entries[i].clip;
        if (clip && mari_recipe_entry_is(&studio->recipe.entries[i], "hold", clip))
            json_object_set_new(holds, clip, objects_json("hold", clip));
    }
    return json_pack("{so, so, so, so, so}", "holdsOfClips", holds, "kinds", kinds, "clip",
                     clip_json(mari_studio_clip(studio)), "prop", objects_json("prop", NULL),
                     "hold", objects_json("hold", NULL));
}

json_t *engine_compose(const json_t *changes, mari_arena *arena)
{
    int count = (int)json_array_size(changes);
    mari_studio_values *values = MARI_NEW(arena, mari_studio_values, count);
    for (int i = 0; values && i < count; i++) {
        const json_t *change = json_array_get(changes, (size_t)i);
        values[i] = (mari_studio_values){mari_json_string(change, "option", NULL),
                                         mari_json_string(change, "clip", NULL),
                                         engine_texts(arena, json_object_get(change, "values"))};
    }
    return arena->failure ? NULL : json_boolean(mari_studio_set_values(studio, values, count));
}
