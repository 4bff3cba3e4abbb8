/* A user's program on the whole library. A job needs every dependency, so this links them all. */
#include <marionette/marionette.h>
#include <stdio.h>

static bool add_input(mari_recipe *recipe, mari_storage *memory, const char *path,
                      mari_buffer *file, mari_error *error)
{
    return mari_storage_write(memory, path, (mari_bytes){file->data, file->size}, error) &&
           mari_recipe_add_input(recipe, path, error);
}

int main(void)
{
    mari_error error;
    mari_buffer avatar = {0}, walk = {0};
    mari_storage *memory = mari_memory_storage_create(&error);
    mari_recipe *recipe = memory ? mari_recipe_create(memory, &error) : NULL;
    bool done = recipe && mari_sample_avatar_to_bytes(&avatar, &error) &&
                mari_sample_motion_to_bytes(&walk, MARI_SAMPLE_WALK, &error) &&
                add_input(recipe, memory, "avatar.vrm", &avatar, &error) &&
                add_input(recipe, memory, "walk.bvh", &walk, &error) &&
                mari_recipe_set(recipe, "output", "walk.glb", NULL, &error);
    mari_job *job = done ? mari_job_create(recipe, MARI_OUTPUT_FILE, NULL, &error) : NULL;
    done = job && mari_job_write(job, &error);
    if (done) printf("%.4s\n", (const char *)mari_memory_storage_get(memory, "walk.glb").data);
    if (!done) puts(error.message);
    mari_job_destroy(job);
    mari_recipe_destroy(recipe);
    mari_memory_storage_destroy(memory);
    mari_buffer_release(&avatar);
    mari_buffer_release(&walk);
    return done ? 0 : 1;
}
