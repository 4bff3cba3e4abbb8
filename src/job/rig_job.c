#include "job/rig_job.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "base/text.h"
#include "io/stored_files.h"
#include "rig/rig.h"
#include "support/storage.h"
#include <marionette/export.h>

typedef struct rig_settings {
    const char *output, *joints_path, *author;
    mari_rig_options options;
    mari_licence licence;
} rig_settings;

static bool add_mark(mari_rig_options *options, const char *name, bool swings, mari_arena *arena,
                     mari_error *error)
{
    mari_rig_mark *marks =
        mari_option_grow(arena, options->marks, options->mark_count, sizeof *marks);
    if (!marks) return mari_arena_fail(arena, error);
    marks[options->mark_count++] = (mari_rig_mark){name, swings};
    options->marks = marks;
    return true;
}

static bool parse_swing(void *options, const char *text, mari_arena *arena, mari_error *error)
{
    return add_mark(options, text, true, arena, error);
}

static bool parse_still(void *options, const char *text, mari_arena *arena, mari_error *error)
{
    return add_mark(options, text, false, arena, error);
}

/* clang-format off */
#define AT(field) offsetof(rig_settings, field)
static const mari_option file_rows[] = {
    {"output", "Output", MARI_OPTION_PATH, AT(output), "The VRM file to write.", "OUT.vrm",
     .path_use = MARI_PATH_WRITES},
};

static const mari_option rig_rows[] = {
    {"joints", "Joints", MARI_OPTION_PATH, AT(joints_path),
     "A file with the positions of some or all joints, in the mesh's own coordinates. The other joints are "
     "found automatically.", .value = "FILE.json"},
    {"stature", "Height", MARI_OPTION_FLOAT, AT(options.height), "The height of the avatar.",
     .unit = MARI_UNIT_METRES, .low = 0.01f, .high = 100, .unset =
     "the mesh's own height if that is 1 to 2.2 m in a common unit, or else 1.6"},
    {"springs", "Springs", MARI_OPTION_CHOICE, AT(options.springs),
     "Whether to add spring bones to long hair, skirts and tails. With only, an avatar that is already rigged "
     "keeps its rig and gains spring bones.", .value = "on|off|only"},
    {"swing", "Swinging parts", MARI_OPTION_CUSTOM, AT(options),
     "Make the mesh or material with this name swing, whatever its shape. The name can contain * and ?.",
     .value = "NAME", .repeats = true, .parse = parse_swing},
    {"still", "Still parts", MARI_OPTION_CUSTOM, AT(options),
     "Stop the mesh or material with this name from swinging. The name can contain * and ?.",
     .value = "NAME", .repeats = true, .parse = parse_still},
};

static const mari_option licence_rows[] = {
    {"title", "Name", MARI_OPTION_TEXT, AT(licence.name), "The name of the avatar.", .value = "TEXT"},
    {"author", "Author", MARI_OPTION_TEXT, AT(author), "The name of the avatar's author.", .value = "NAME"},
    {"copyright", "Copyright", MARI_OPTION_TEXT, AT(licence.copyright),
     "The avatar's copyright notice.", .value = "TEXT"},
    {"contact", "Contact", MARI_OPTION_TEXT, AT(licence.contact),
     "The contact details of the author.", .value = "TEXT"},
    {"licence-url", "Other terms", MARI_OPTION_TEXT, AT(licence.other_licence_url),
     "The web address of any further terms of use.", .value = "URL"},
    {"performer", "Performer", MARI_OPTION_CHOICE, AT(licence.performer),
     "Who may perform as the avatar: only its author, people with a licence, or everyone.",
     .value = "author|licensed|everyone"},
    {"commercial-use", "Commercial use", MARI_OPTION_CHOICE, AT(licence.commercial_use),
     "Who may use the avatar for profit: nobody, individuals, or companies too.",
     .value = "none|personal|corporation"},
    {"modification", "Modification", MARI_OPTION_CHOICE, AT(licence.modification),
     "Whether others may modify the avatar, and whether they may redistribute the modified avatar.",
     .value = "prohibited|allowed|redistributable"},
    {"allow-redistribution", "Redistribution", MARI_OPTION_FLAG, AT(licence.allows_redistribution),
     .help = "Allow others to redistribute the avatar."},
    {"allow-violent", "Violent use", MARI_OPTION_FLAG, AT(licence.allows_violent),
     .help = "Allow excessively violent use."},
    {"allow-sexual", "Sexual use", MARI_OPTION_FLAG, AT(licence.allows_sexual),
     .help = "Allow excessively sexual use."},
    {"allow-political", "Political use", MARI_OPTION_FLAG, AT(licence.allows_political),
     .help = "Allow political or religious use."},
    {"allow-antisocial", "Antisocial use", MARI_OPTION_FLAG, AT(licence.allows_antisocial),
     .help = "Allow antisocial or hateful use."},
    {"waive-credit", "No credit", MARI_OPTION_FLAG, AT(licence.waives_credit),
     .help = "Let others use the avatar without naming its author."},
};
/* clang-format on */

const mari_option_table mari_rig_file_table =
                            MARI_OPTION_TABLE("Files", file_rows, rig_settings, NULL),
                        mari_rig_table = MARI_OPTION_TABLE("Rigging", rig_rows, rig_settings, NULL),
                        mari_licence_table =
                            MARI_OPTION_TABLE("Licence", licence_rows, rig_settings, NULL);

static bool parse_joints(mari_rig_options *options, json_t *file, mari_arena *arena,
                         mari_error *error)
{
    json_t *places = json_object_get(file, "joints"), *place;
    if (!json_is_object(places)) {
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "the file has no joints; write them as {\"joints\": {\"leftHand\": [x, y, z]}}");
    }
    mari_rig_joint *joints = MARI_NEW(arena, mari_rig_joint, json_object_size(places));
    if (!joints) return mari_arena_fail(arena, error);
    options->joints = joints;
    const char *name;
    json_object_foreach (places, name, place) {
        int bone = mari_bone_find(name);
        float at[3];
        if (bone == MARI_NONE) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "'%s' is not a humanoid bone; use a VRM 1.0 name such as leftHand",
                             name);
        }
        if (!mari_json_floats(at, 3, place))
            return mari_fail(error, MARI_ERROR_INVALID, "%s needs three numbers: [x, y, z]", name);
        joints[options->joint_count++] = (mari_rig_joint){(mari_bone)bone, {at[0], at[1], at[2]}};
    }
    return true;
}

static bool read_joints(rig_settings *settings, const mari_load_options *load, mari_arena *arena,
                        mari_error *error)
{
    static const char *const members[] = {"joints", NULL};
    static const mari_stored_format format = {"joints", 1, members};
    json_t *file = mari_stored_file_load(settings->joints_path, &format, load, error);
    if (!file) return false;
    bool done = parse_joints(&settings->options, file, arena, error);
    if (!done) mari_error_prefix(error, "%s", settings->joints_path);
    json_decref(file);
    return done;
}

static bool check_output(const char *output, const mari_recipe *recipe, mari_error *error)
{
    mari_export_format format;
    if (recipe->input_count != 1)
        return mari_fail(error, MARI_ERROR_INVALID, "rigging needs exactly one input file");
    if (!output || !mari_export_format_of(&format, output, NULL) || format != MARI_EXPORT_VRM)
        return mari_fail(error, MARI_ERROR_INVALID, "the name of the output must end in .vrm");
    if (mari_storage_same(recipe->storage, output, recipe->inputs[0]))
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s is the input file; choose another name for the output", output);
    return mari_storage_check_writable(recipe->storage, output, false, error);
}

/* The model's own terms, with the recipe's over them. */
static bool fill_licence(rig_settings *settings, const mari_avatar *avatar,
                         const mari_recipe *recipe, mari_arena *arena, mari_error *error)
{
    settings->licence = avatar->licence;
    settings->options.licence = &settings->licence;
    if (!mari_recipe_fill(settings, &mari_licence_table, recipe, NULL, arena, error)) return false;
    if (settings->author) {
        settings->licence.author_count = 1;
        settings->licence.authors = &settings->author;
    }
    return true;
}

static void summarise(mari_buffer *summary, const char *path, const mari_avatar *avatar)
{
    int bones = 0, fingers[2] = {0};
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++)
        bones += avatar->humanoid.joints[bone] != MARI_NONE;
    for (int side = 0; side < 2; side++) {
        for (int finger = 0; finger < MARI_FINGER_COUNT; finger++)
            fingers[side] +=
                avatar->humanoid.joints[mari_finger_bone(side, finger, 1)] != MARI_NONE;
    }
    mari_buffer_format(summary, "%s: %d bones, %d + %d fingers, %d spring chains\n", path, bones,
                       fingers[MARI_LEFT], fingers[MARI_RIGHT], avatar->springs.chain_count);
}

static bool rig_and_save(mari_avatar *avatar, rig_settings *settings, const char *path,
                         const mari_load_options *load, mari_error *error)
{
    settings->options.observer = load->observer;
    if (!mari_avatar_rig(avatar, &settings->options, error)) {
        mari_error_prefix(error, "%s", path);
        return false;
    }
    mari_export_options options = mari_export_defaults();
    options.observer = load->observer;
    options.storage = load->storage;
    return mari_export(settings->output, avatar, NULL, 0, &options, error);
}

bool mari_rig_job_run(mari_buffer *summary, const mari_recipe *recipe,
                      const mari_observer *observer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    rig_settings settings = {.options = mari_rig_defaults()};
    mari_load_options load;
    bool ready = mari_recipe_fill(&settings, &mari_rig_file_table, recipe, NULL, &arena, error) &&
                 mari_recipe_fill(&settings, &mari_rig_table, recipe, NULL, &arena, error) &&
                 mari_recipe_load_options(&load, recipe, observer, &arena, error) &&
                 check_output(settings.output, recipe, error) &&
                 (!settings.joints_path || read_joints(&settings, &load, &arena, error));
    mari_avatar *avatar = ready ? mari_avatar_load(recipe->inputs[0], &load, error) : NULL;
    bool done = avatar && fill_licence(&settings, avatar, recipe, &arena, error) &&
                rig_and_save(avatar, &settings, recipe->inputs[0], &load, error);
    if (done) summarise(summary, settings.output, avatar);
    mari_avatar_destroy(avatar);
    mari_arena_release(&arena);
    return done;
}
