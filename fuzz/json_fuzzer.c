/* Our own JSON files. Each input is read as a recipe, a job file, a bone map, a state machine and
 * a face track, and what passes is put to use on the sample's puppet. */
#include "anim/machine/machine.h"
#include "asset/take.h"
#include "formats/json/bone_map.h"
#include "io/stored_files.h"
#include "job/batch_stamp.h"
#include "job/recipe_file.h"
#include "json_mutator.h"
#include "math/geometry.h"
#include "retarget/passes/secondary.h"
#include "sample/sample.h"
#include "support/file.h"
#include "support/stored.h"
#include <marionette/packaging.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { frame_count = 3 };

static mari_arena lasting;
static const char *folder, *path; /* of the input, where a job file finds it as a motion */
static mari_avatar *puppet;
static mari_take *take;
static const mari_clip *clips[2];

static void remove_folder(void)
{
    mari_folder_remove(folder);
}

static mari_take *stand_still(const char *name)
{
    mari_take *still = mari_take_create(puppet, name, frame_count, 4.0f, NULL);
    if (!still) abort();
    still->loops = true;
    return still;
}

int LLVMFuzzerInitialize(int *count, char ***words)
{
    (void)count;
    lasting = mari_arena_begin(NULL, SIZE_MAX);
    folder = mari_folder_stage(&lasting, (*words)[0], NULL);
    puppet = mari_puppet_create(NULL);
    if (!folder || !puppet) abort();
    path = mari_path_join(&lasting, folder, "input.bvh");
    atexit(remove_folder);
    for (int i = 0; i < MARI_COUNT_OF(clips); i++) {
        take = stand_still(i ? "walk" : "idle");
        take->root_motion = MARI_ROOT_MOTION_EXTRACT;
        take->travel[frame_count - 1].translation.z = (float)i;
        clips[i] = mari_clip_from_take(take, NULL, NULL);
        mari_take_destroy(take);
    }
    take = stand_still("face");
    return 0;
}

/* The paths in a file are followed, and must not lead out of the folder. */
static bool may_lead_outside(mari_bytes text)
{
    static const char *const kinds[] = {"recipe", "jobs"};
    mari_buffer plain = {0};
    for (int i = 0; i < MARI_COUNT_OF(kinds) && !plain.size; i++) {
        json_t *root =
            mari_stored_parse(text, &(mari_stored_format){kinds[i], 1, NULL}, NULL, NULL, NULL);
        if (root) mari_json_write(&plain, root, false, NULL);
        json_decref(root);
    }
    const char *all = plain.size ? (const char *)plain.data : "";
    bool may = strstr(all, "..") || strstr(all, "\"/") || strstr(all, "\"\\\\");
    mari_buffer_release(&plain);
    return may;
}

/* A value that was accepted must be usable. */
static void use_settings(mari_recipe *recipe)
{
    for (const mari_option_table *const *table = recipe->tables; *table; table++) {
        void *target = mari_arena_alloc(&recipe->arena, 1, (*table)->size);
        if (!mari_recipe_fill(target, *table, recipe, "walk", &recipe->arena, NULL)) abort();
    }
}

static void read_recipe(void)
{
    mari_recipe recipe = mari_recipe_begin(mari_recipe_tables);
    if (mari_recipe_load(&recipe, path, NULL, NULL)) use_settings(&recipe);
    mari_recipe_release(&recipe);
}

static void read_jobs(void)
{
    mari_batch_plan plan;
    mari_arena *arena = &plan.recipe.arena;
    if (mari_batch_plan_load(&plan, path, NULL, NULL, NULL)) {
        use_settings(&plan.recipe);
        const char *output =
            mari_batch_output(arena, &plan, plan.avatar_count * plan.motion_count - 1);
        if (strcmp(mari_path_join(arena, plan.folder, mari_path_name(output)), output) != 0)
            abort();
        mari_stamp_matches(path, mari_digest_of_settings(&plan, SIZE_MAX));
    }
    mari_recipe_release(&plan.recipe);
}

static void read_bone_map(void)
{
    mari_humanoid map;
    mari_load_options load = mari_load_defaults();
    if (!mari_bone_map_load(&map, path, puppet->skeleton, &load, NULL)) return;
    json_decref(mari_bone_map_json(&map, puppet->skeleton));
}

static void play_machine(const mari_machine *machine)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_machine_character character = {
        .memory = MARI_NEW(&arena, char, mari_machine_memory_size(machine))};
    void *scratch = MARI_NEW(&arena, char, mari_machine_scratch_size(machine));
    mari_layer *layers = MARI_NEW(&arena, mari_layer, mari_machine_most_pose_layers(machine));
    for (int frame = 0; frame < 6; frame++) {
        for (int i = 0; i < machine->parameter_count; i++)
            mari_machine_set(character.memory, machine, i, 0.7f * (float)((frame + i) % 4 - 1));
        mari_machine_update(&character, 1, machine, frame == 4 ? 0.6f : 0.05f, scratch);
        int count = mari_machine_pose_layers(layers, character.memory, machine);
        for (int i = 0; i < count; i++) {
            if (!isfinite(layers[i].weight) || !isfinite(layers[i].time)) abort();
        }
    }
    mari_arena_release(&arena);
}

static void read_machine(mari_bytes text)
{
    mari_package_info package = {.character = {puppet->skeleton, .humanoid = &puppet->humanoid},
                                 .clip_count = MARI_COUNT_OF(clips),
                                 .clips = clips};
    mari_machine *machine = mari_machine_from_json(text, &package, NULL, NULL);
    if (machine) play_machine(machine);
    mari_machine_destroy(machine);
}

static void read_face_track(mari_bytes text)
{
    mari_face_options options = mari_face_defaults();
    options.track = text;
    if (!mari_take_apply_face(take, &options, NULL, NULL)) return;
    for (int i = 0; i < frame_count * puppet->morph_count; i++) {
        if (!isfinite(take->morphs[i])) abort();
    }
    for (int i = 0; i < frame_count * puppet->skeleton->joint_count; i++) {
        if (!mari_transform_is_finite(take->locals[i])) abort();
    }
    mari_take_destroy(take);
    take = stand_still("face");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bytes text = {data, size};
    if (may_lead_outside(text)) return 0;
    if (!mari_file_write(path, text, NULL)) abort();
    read_recipe();
    read_jobs();
    read_bone_map();
    read_machine(text);
    read_face_track(text);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return mutate_json_within(data, size, most, seed, 0, 0);
}
