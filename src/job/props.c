#include "job/props.h"

#include "formats/json/members.h"
#include "job/option_tables.h"
#include "math/geometry.h"
#include "support/title.h"

typedef struct prop_list {
    int count;
    struct prop_file {
        const char *path;
        mari_prop prop; /* with no name for that of the file */
    } * files;
} prop_list;

static bool read_prop(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    static const char *const members[] = {"file",   "name",  "bone",         "at",
                                          "turned", "scale", "proportional", NULL};
    prop_list *list = field;
    struct prop_file file = {.prop = {.bone = MARI_BONE_RIGHT_HAND, .scale = 1.0f}};
    mari_prop *prop = &file.prop;
    struct prop_file *files = mari_option_grow(arena, list->files, list->count, sizeof *files);
    if (!files) return mari_arena_fail(arena, error);
    if (!mari_members_check(object, members, error) ||
        !mari_member_name(&file.path, object, "file", arena, error) ||
        (json_object_get(object, "name") &&
         !mari_member_name(&prop->name, object, "name", arena, error)) ||
        (json_object_get(object, "bone") &&
         !mari_member_bone(&prop->bone, object, "bone", error)) ||
        !mari_member_vector(&prop->offset, 3, 1.0f, object, "at", error) ||
        !mari_member_vector(&prop->turn, 3, MARI_RADIANS_PER_DEGREE, object, "turned", error) ||
        !mari_member_number(&prop->scale, 1e-4f, 1e4f, object, "scale", error) ||
        !mari_member_flag(&prop->proportional, object, "proportional", error))
        return false;
    files[list->count++] = file;
    list->files = files;
    return true;
}

/* clang-format off */
static const mari_option prop_rows[] = {
    {"prop", "Props", MARI_OPTION_OBJECT, 0,
     "Attach a glTF model to a bone, such as {\"file\": \"staff.glb\", \"bone\": \"rightHand\"}.",
     .repeats = true, .read = read_prop, .path_member = "file"},
};
/* clang-format on */

const mari_option_table mari_prop_table = MARI_OPTION_TABLE("Props", prop_rows, prop_list, NULL);

static bool attach(mari_avatar *avatar, struct prop_file file, const mari_load_options *load,
                   mari_arena *arena, mari_error *error)
{
    mari_avatar *model = mari_avatar_load(file.path, load, error);
    if (!model) return false;
    if (!file.prop.name)
        file.prop.name = mari_title_of_path(arena, file.path, load->encoding, NULL, error);
    bool done = file.prop.name && mari_avatar_attach(avatar, model, &file.prop, error);
    if (!done) mari_error_prefix(error, "%s", file.path);
    mari_avatar_destroy(model);
    return done;
}

bool mari_recipe_attach_props(mari_avatar *avatar, const mari_recipe *recipe,
                              const mari_load_options *load, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    prop_list list = {0};
    bool done = mari_recipe_fill(&list, &mari_prop_table, recipe, NULL, &arena, error);
    for (int i = 0; done && i < list.count; i++)
        done = attach(avatar, list.files[i], load, &arena, error);
    mari_arena_release(&arena);
    return done;
}
