/* The page that plays a bake: index.html, the module of players/web in player/, and in three/ a
 * copy of the three.js that the user has installed. Nothing comes from the network. */
#include "base/buffer.h"
#include "base/embedded.h"
#include "base/text.h"
#include "io/bake_extras.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

extern const mari_embedded_file mari_web_files[];

/* Of the npm package. Since release 172 its module comes in two files. */
static const char *const three_files[] = {"build/three.module.js", "build/three.core.js",
                                          "LICENSE"};

static bool holds_three(mari_arena *arena, const mari_storage *storage, const char *folder)
{
    for (int i = 0; i < MARI_COUNT_OF(three_files); i++) {
        const char *path = folder ? mari_path_join(arena, folder, three_files[i]) : NULL;
        if (!path || !mari_storage_has(storage, path)) return false;
    }
    return true;
}

/* As Node looks for a package. */
static const char *search_upwards(mari_arena *arena, const mari_storage *storage)
{
    const char *folder = ".";
    for (;;) {
        const char *package = mari_path_join(arena, folder, "node_modules/three");
        if (holds_three(arena, storage, package)) return package;
        const char *parent = mari_path_join(arena, folder, "..");
        if (!parent || !mari_storage_has(storage, parent) ||
            mari_storage_same(storage, parent, folder))
            return NULL;
        folder = parent;
    }
}

static const char *find_three(mari_arena *arena, const mari_bake_save_options *options,
                              mari_error *error)
{
    const mari_storage *storage = options->storage;
    const char *given = options->three_folder;
    const char *found = !given                               ? search_upwards(arena, storage)
                        : holds_three(arena, storage, given) ? given
                                                             : NULL;
    if (found || !mari_arena_check(arena, error)) return found;
    if (given) {
        mari_error_set(error, MARI_ERROR_IO,
                       "%s: this folder is not the npm package three, release 172 or later; give a "
                       "folder such as node_modules/three",
                       given);
    } else {
        mari_error_set(error, MARI_ERROR_IO,
                       "the page needs a copy of three.js, release 172 or later, and none was "
                       "found in a node_modules folder here or above; run 'npm install three', or "
                       "give its folder with the option 'three'");
    }
    return NULL;
}

bool mari_bake_check_web(mari_bake_mode mode, const mari_bake_save_options *options,
                         mari_error *error)
{
    if (!options->web) return true;
    if (mode == MARI_BAKE_GEOMETRY) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "browsers have no geometry shaders; for a web page, use the bones or the "
                         "vat mode");
    }
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool found = find_three(&arena, options, error) != NULL;
    mari_arena_release(&arena);
    return found;
}

static bool put_in(mari_bake_writer *writer, mari_arena *arena, const char *folder,
                   const char *name, mari_bytes bytes)
{
    const char *path = mari_arena_format(arena, "%s%s", folder, name);
    return mari_arena_check(arena, writer->error) && mari_bake_put(writer, path, bytes);
}

static bool put_three(mari_bake_writer *writer, mari_arena *arena,
                      const mari_bake_save_options *options)
{
    const char *package = find_three(arena, options, writer->error);
    mari_buffer file = {0};
    bool done = package != NULL;
    for (int i = 0; done && i < MARI_COUNT_OF(three_files); i++) {
        const char *path = mari_path_join(arena, package, three_files[i]);
        done = mari_arena_check(arena, writer->error) &&
               mari_storage_read(&file, options->storage, path,
                                 mari_load_defaults().limits.file_bytes, writer->error) &&
               put_in(writer, arena, "three/", mari_path_name(path), mari_buffer_bytes(&file));
    }
    mari_buffer_release(&file);
    return done;
}

/* decode_vat.glsl becomes the string `vat`. A module can be bundled, as a fetched file cannot. */
static void export_shader(mari_buffer *module, const mari_embedded_file *shader)
{
    const char *last_word = strrchr(shader->name, '_');
    const char *name = last_word ? last_word + 1 : shader->name;
    mari_buffer_format(module, "\nexport const %.*s = `", (int)strcspn(name, "."), name);
    for (const char *next = shader->text; *next; next++) {
        if (strchr("`$\\", *next)) mari_buffer_u8(module, '\\');
        mari_buffer_u8(module, (uint8_t)*next);
    }
    mari_buffer_text(module, "`;\n");
}

static bool put_player(mari_bake_writer *writer, mari_arena *arena)
{
    mari_buffer decoders = {0};
    mari_buffer_text(&decoders, "// Written by Marionette " MARI_VERSION " from its shaders.\n");
    bool done = true;
    for (const mari_embedded_file *file = mari_web_files; done && file->name; file++) {
        if (mari_text_ends_with(file->name, ".glsl")) {
            if (!strstr(file->name, "geometry")) export_shader(&decoders, file);
            continue;
        }
        mari_bytes text = {(const uint8_t *)file->text, strlen(file->text)};
        const char *folder = mari_text_ends_with(file->name, ".html") ? "" : "player/";
        done = put_in(writer, arena, folder, file->name, text);
    }
    done = done && mari_buffer_check(&decoders, writer->error) &&
           mari_bake_put(writer, "player/decoders.js", mari_buffer_bytes(&decoders));
    mari_buffer_release(&decoders);
    return done;
}

bool mari_bake_put_web(mari_bake_writer *writer, const mari_bake_save_options *options)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool done = put_player(writer, &arena) && put_three(writer, &arena, options);
    mari_arena_release(&arena);
    return done;
}
