/* The model's life. */
#include "studio/queue.h"

#include "job/recipe_file.h"

void mari_studio_begin(mari_studio *studio, const mari_studio_host *host)
{
    *studio = (mari_studio){.host = *host,
                            .recipe = mari_recipe_begin(mari_recipe_tables),
                            .is_saved = true,
                            .clip = MARI_NONE,
                            .viewing = mari_viewing_defaults(),
                            .playing = true,
                            .repeats = true,
                            .speed = 1.0f};
    studio->recipe.storage = host->storage;
    mari_editor_begin(&studio->editor);
    mari_rigger_begin(&studio->rigger);
}

void mari_studio_release(mari_studio *studio)
{
    mari_queue_release(studio);
    mari_editor_release(studio);
    mari_rigger_drop(studio);
    mari_previews_forget(studio);
    mari_history_forget(studio);
    mari_preview_release(studio->preview);
    mari_preview_files_release(studio->files);
    mari_recipe_release(&studio->recipe);
    mari_buffer_release(&studio->recipe_path);
    mari_buffer_release(&studio->message.text);
    for (int work = 0; work < MARI_WORK_COUNT; work++) mari_buffer_release(&studio->notes[work]);
}

void mari_studio_notify(mari_studio *studio, mari_studio_change changes)
{
    studio->viewing.as_bound = studio->rigger.tool == MARI_TOOL_JOINTS && !studio->playing;
    if (studio->host.changed) studio->host.changed(studio->host.context, changes);
}

const mari_preview_clip *mari_studio_clip(const mari_studio *studio)
{
    return studio->clip == MARI_NONE ? NULL : &studio->files->clips[studio->clip];
}

const char *mari_studio_scope(const mari_studio *studio)
{
    const mari_preview_clip *clip = mari_studio_clip(studio);
    return studio->for_one_clip && clip ? clip->name : NULL;
}
