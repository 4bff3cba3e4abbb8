/* For scripts/check-threads: the work of the studio's threads, and a crowd on a pool. */
#include "base/buffer.h"
#include "harness/harness.h"
#include "job/recipe_file.h"
#include "studio/preview.h"
#include "studio/recipe_edit.h"
#include <marionette/packaging.h>
#include <marionette/pool.h>
#include <pthread.h>

enum { thread_count = 3, crowd_size = 48 };

typedef struct task {
    pthread_t thread;
    const mari_recipe *recipe;
    mari_preview_files *files;
    int clip; /* or MARI_NONE for the crowd */
    mari_preview *preview;
} task;

static void *make_preview(void *argument)
{
    task *t = argument;
    t->preview = t->clip == MARI_NONE
                     ? mari_preview_of_crowd(t->files, t->recipe, NULL, NULL, NULL)
                     : mari_preview_of_clip(t->files, t->recipe, t->clip, NULL, NULL);
    mari_preview_files_release(t->files);
    return NULL;
}

static void update_some(void *crowd, int first, int count, int worker)
{
    mari_crowd_update_range(crowd, first, count, worker, 0.02f);
}

static void play_crowd(const mari_take *take)
{
    mari_buffer bytes = {0};
    require(mari_package_to_bytes(&bytes, take->avatar, &take, 1, NULL, NULL));
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&bytes), NULL, NULL);
    mari_pool *pool = mari_pool_create(thread_count, NULL);
    require(package && pool);
    const mari_package_info *info = mari_package_describe(package);
    mari_crowd_options options = mari_crowd_defaults();
    options.worker_count = mari_pool_thread_count(pool);
    mari_crowd *crowd = mari_crowd_create(&info->character, crowd_size, &options, NULL);
    require(crowd);
    mari_character *all = mari_crowd_characters(crowd);
    mari_layer layer = {info->clips[0], .weight = 1.0f};
    for (int frame = 0; frame < 4; frame++) {
        layer.time = 0.02f * (float)frame;
        for (int i = 0; i < crowd_size; i++) {
            all[i].layer_count = 1;
            all[i].layers = &layer;
            all[i].head_weight = all[i].eye_weight = 0.5f;
            all[i].limp = i % 8 == 7 ? 1.0f : 0.0f;
        }
        mari_pool_run(pool, crowd_size, 5, update_some, crowd);
    }
    mari_crowd_destroy(crowd);
    mari_pool_destroy(pool);
    mari_package_destroy(package);
    mari_buffer_release(&bytes);
}

int main(void)
{
    static const char *const settings[][2] = {
        {"clip", "walk"}, {"end", "0.15"}, {"levels", "2"}, {"texture-size", "32"}};
    mari_recipe recipe = mari_recipe_begin(mari_recipe_tables);
    require(mari_recipe_open_sample(&recipe, test_scratch_path("sample"), NULL));
    for (int i = 0; i < MARI_COUNT_OF(settings); i++)
        require(mari_recipe_set(&recipe, settings[i][0], settings[i][1], NULL, NULL));
    mari_preview_files *files = mari_preview_files_load(&recipe, NULL, NULL, NULL);
    require(files);
    task tasks[thread_count];
    for (int i = 0; i < thread_count; i++) {
        tasks[i] = (task){.recipe = &recipe, mari_preview_files_hold(files), i ? 0 : MARI_NONE};
        require(pthread_create(&tasks[i].thread, NULL, make_preview, &tasks[i]) == 0);
    }
    mari_preview_files_release(files);
    for (int i = 0; i < thread_count; i++)
        require(pthread_join(tasks[i].thread, NULL) == 0 && tasks[i].preview);
    play_crowd(tasks[1].preview->take);
    for (int i = 0; i < thread_count; i++) mari_preview_release(tasks[i].preview);
    mari_recipe_release(&recipe);
    return 0;
}
