#include "job/batch_stamp.h"

#include "asset/avatar.h"
#include "base/buffer.h"
#include "base/random.h"
#include "base/text.h"
#include "formats/gltf/read.h"
#include "job/inputs.h"
#include "support/file.h"
#include <string.h>

uint64_t mari_digest_join(uint64_t a, uint64_t b)
{
    mari_random mixer = {a};
    mixer.state = mari_random_bits(&mixer) ^ b;
    return a && b ? mari_random_bits(&mixer) | 1 : 0;
}

/* Guards against accidents, not against forgery. */
static uint64_t digest_of(mari_bytes bytes)
{
    mari_random mixer = {bytes.size};
    for (size_t at = 0; at < bytes.size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes.data + at,
               bytes.size - at < sizeof word ? bytes.size - at : sizeof word);
        mixer.state = mari_random_bits(&mixer) ^ word;
    }
    return mari_random_bits(&mixer) | 1;
}

static uint64_t digest_of_text(const char *text)
{
    return digest_of(mari_bytes_of_text(text ? text : ""));
}

static uint64_t digest_of_folder(const char *folder, size_t limit)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char **paths;
    int count = 0;
    uint64_t digest = mari_folder_list(&paths, &count, &arena, folder, NULL);
    for (int i = 0; digest && i < count; i++) {
        digest = mari_digest_join(digest, digest_of_text(mari_path_name(paths[i])));
        if (!mari_path_is_folder(paths[i]))
            digest = mari_digest_join(digest, mari_digest_of_path(paths[i], limit));
    }
    mari_arena_release(&arena);
    return digest;
}

/* Whether it is a glTF with a "uri" that does not hold its own data. */
static bool draws_on_other_files(mari_bytes file)
{
    static const char key[] = "\"uri\"";
    if (!mari_gltf_recognise(file)) return false;
    const uint8_t *at = file.data, *end = at + file.size;
    while ((at = memchr(at, '"', (size_t)(end - at)))) {
        bool is_key = mari_bytes_start_with((mari_bytes){at, (size_t)(end - at)}, key);
        at += is_key ? strlen(key) : 1;
        if (!is_key) continue;
        while (at < end && (*at <= ' ' || *at == ':')) at++;
        if (!mari_bytes_start_with((mari_bytes){at, (size_t)(end - at)}, "\"data:")) return true;
    }
    return false;
}

uint64_t mari_digest_of_path(const char *path, size_t limit)
{
    if (mari_path_is_folder(path)) return digest_of_folder(path, limit);
    mari_buffer file = {0};
    bool known =
        mari_file_read(&file, path, limit, NULL) && !draws_on_other_files(mari_buffer_bytes(&file));
    uint64_t digest = known ? digest_of(mari_buffer_bytes(&file)) : 0;
    mari_buffer_release(&file);
    return digest;
}

uint64_t mari_digest_of_avatar(const char *path, const mari_load_options *load)
{
    uint64_t digest = mari_digest_of_path(path, load->limits.file_bytes);
    if (!digest || mari_inputs_format(path, load)->recognise == mari_gltf_recognise) return digest;
    mari_avatar *avatar = mari_avatar_load(path, load, NULL);
    for (int i = 0; avatar && i < avatar->image_count; i++)
        digest = mari_digest_join(digest, digest_of(avatar->images[i].file));
    if (!avatar) digest = 0;
    mari_avatar_destroy(avatar);
    return digest;
}

uint64_t mari_digest_of_settings(const mari_batch_plan *plan, size_t limit)
{
    uint64_t digest = digest_of_text(MARI_VERSION);
    for (int i = 0; i < plan->recipe.entry_count; i++) {
        const mari_recipe_entry *entry = &plan->recipe.entries[i];
        bool is_path = entry->option->kind == MARI_OPTION_PATH;
        digest = mari_digest_join(mari_digest_join(digest, digest_of_text(entry->option->name)),
                                  digest_of_text(entry->clip));
        digest = mari_digest_join(digest, is_path ? mari_digest_of_path(entry->text, limit)
                                                  : digest_of_text(entry->text));
        if (entry->input && !is_path)
            digest = mari_digest_join(digest, mari_digest_of_path(entry->input, limit));
    }
    return digest;
}

typedef struct stamp {
    mari_arena arena;
    const char *path, *text;
} stamp;

static const char *stamp_path(mari_arena *arena, const char *output)
{
    const char *folder = mari_path_folder(arena, output);
    return folder ? mari_arena_format(arena, "%s/.stamps/%s.txt", folder, mari_path_name(output))
                  : NULL;
}

bool mari_stamp_claim(const char *output, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *path = stamp_path(&arena, output);
    bool done =
        path ? mari_file_write(path, (mari_bytes){0}, error) : mari_arena_fail(&arena, error);
    mari_arena_release(&arena);
    return done;
}

bool mari_stamp_exists(const char *output)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *path = stamp_path(&arena, output);
    bool exists = path && mari_path_exists(path);
    mari_arena_release(&arena);
    return exists;
}

static stamp stamp_for(const char *output, uint64_t made_from)
{
    stamp made = {.arena = mari_arena_begin(NULL, SIZE_MAX)};
    made.path = stamp_path(&made.arena, output);
    made.text = mari_arena_format(&made.arena, "%016llx %016llx\n", (unsigned long long)made_from,
                                  (unsigned long long)mari_digest_of_path(output, SIZE_MAX));
    return made;
}

bool mari_stamp_matches(const char *output, uint64_t made_from)
{
    enum { longest = 64 };
    if (!made_from || !mari_path_exists(output)) return false;
    stamp wanted = stamp_for(output, made_from);
    mari_buffer found = {0};
    bool matches = !wanted.arena.failure && mari_file_read(&found, wanted.path, longest, NULL) &&
                   mari_bytes_same(mari_buffer_bytes(&found), mari_bytes_of_text(wanted.text));
    mari_buffer_release(&found);
    mari_arena_release(&wanted.arena);
    return matches;
}

bool mari_stamp_write(const char *output, uint64_t made_from, mari_error *error)
{
    stamp made = stamp_for(output, made_from);
    bool done = mari_arena_check(&made.arena, error) &&
                mari_file_write(made.path, mari_bytes_of_text(made.text), error);
    mari_arena_release(&made.arena);
    return done;
}
