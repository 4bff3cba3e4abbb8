/* Does what `marionette retarget`, `bake` and `package` do, with every file in memory.
 *
 *     in_memory AVATAR.vrm IDLE WALK FOLDER
 *
 * Only main() touches the disk: it fetches the three inputs, as a game would from its archive or a
 * server from an upload, and at the end it copies the results to FOLDER. */
#include <marionette/job.h>
#include <stdio.h>
#include <string.h>

/* A clip is named after its file, unless the file gives it a name that says more. */
static const char *const inputs[] = {"in/avatar", "in/idle", "in/walk"};

static const char machine[] =
    "{\"parameters\": [{\"name\": \"speed\"}],\n"
    " \"layers\": [{\n"
    "   \"states\": [{\"name\": \"stand\", \"clip\": \"idle\"},\n"
    "              {\"name\": \"go\", \"clip\": \"walk\"}],\n"
    "   \"transitions\": [{\"to\": \"go\", \"when\": [\"speed > 0.1\"]},\n"
    "                   {\"to\": \"stand\", \"when\": [\"speed <= 0.1\"]}]}]}\n";

static void print_warning(void *context, const char *message)
{
    (void)context;
    fprintf(stderr, "warning: %s\n", message);
}

static bool run(mari_recipe *recipe, mari_output output, const char *path, mari_error *error)
{
    mari_job_options options = mari_job_defaults();
    options.observer.warn = print_warning;
    if (!mari_recipe_set(recipe, "output", path, NULL, error)) return false;
    mari_job *job = mari_job_create(recipe, output, &options, error);
    bool done = job && mari_job_write(job, error);
    mari_job_destroy(job);
    return done;
}

static bool convert(mari_storage *memory, mari_error *error)
{
    mari_recipe *recipe = mari_recipe_create(memory, error);
    mari_bytes machine_text = {(const uint8_t *)machine, strlen(machine)};
    bool done = recipe && mari_storage_write(memory, "out/machine.json", machine_text, error);
    for (int i = 0; done && i < 3; i++) done = mari_recipe_add_input(recipe, inputs[i], error);
    done = done && mari_recipe_set(recipe, "loop", "on", NULL, error) &&
           mari_recipe_set(recipe, "machine", "out/machine.json", NULL, error) &&
           run(recipe, MARI_OUTPUT_BAKE, "out/crowd", error) &&
           run(recipe, MARI_OUTPUT_PACKAGE, "out/hero.mpack", error) &&
           mari_recipe_set(recipe, "report", "out/report.json", NULL, error) &&
           run(recipe, MARI_OUTPUT_FILE, "out/hero.glb", error);
    mari_recipe_destroy(recipe);
    return done;
}

int main(int count, char **words)
{
    if (count != 5) {
        fputs("usage: in_memory AVATAR.vrm IDLE WALK FOLDER\n", stderr);
        return 2;
    }
    mari_error error;
    mari_buffer file = {0};
    mari_storage *memory = mari_memory_storage_create(&error);
    bool done = memory != NULL;
    for (int i = 0; done && i < 3; i++) {
        done = mari_storage_read(&file, mari_file_storage(), words[1 + i], SIZE_MAX, &error) &&
               mari_storage_write(memory, inputs[i], (mari_bytes){file.data, file.size}, &error);
    }
    done = done && convert(memory, &error);
    if (done) mari_memory_storage_remove(memory, "in");
    for (int i = 0; done && i < mari_memory_storage_count(memory); i++) {
        const char *name = mari_memory_storage_path(memory, i);
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", words[4], name + strlen("out/"));
        done = mari_storage_write(mari_file_storage(), path, mari_memory_storage_get(memory, name),
                                  &error);
    }
    if (!done) fprintf(stderr, "%s\n", error.message);
    mari_buffer_release(&file);
    mari_memory_storage_destroy(memory);
    return done ? 0 : 1;
}
