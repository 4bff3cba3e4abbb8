/* MTL files. Colours are taken as linear, which is how Blender writes them. */
#include "asset/named_image.h"
#include "asset/resource.h"
#include "base/buffer.h"
#include "formats/obj/lines.h"
#include "math/geometry.h"
#include "support/charset.h"
#include "support/file.h"
#include <string.h>

typedef struct reader {
    mari_avatar *avatar;
    mari_arena *scratch;
    const mari_load_options *options;
    mari_error *error;
    struct wanted {
        const char *path;
        int texture; /* MARI_NONE for one that is missing */
    } * wanted;      /* by each slot of each material, and last by its transparency */
} reader;

enum { alpha_slot = MARI_SLOT_EMISSION + 1, slot_count };

/* What stands before a map's path. */
static void read_map_options(mari_texture_use *use, mari_obj_text *line)
{
    static const char *const with_word[] = {"-blendu", "-blendv",  "-cc",        "-clamp",
                                            "-type",   "-imfchan", "-colorspace"};
    for (mari_obj_text word; !mari_obj_is_over(line) && *line->at == '-';) {
        float n[3] = {0.0f};
        if (mari_obj_keyword(line, "-s")) {
            n[0] = n[1] = 1.0f;
            mari_obj_numbers(n, 3, line);
            use->scale = (mari_vec2){n[0], n[1]};
        } else if (mari_obj_keyword(line, "-o")) {
            mari_obj_numbers(n, 3, line);
            use->offset = (mari_vec2){n[0], n[1]};
        } else {
            bool has_word = false;
            for (int i = 0; !has_word && i < MARI_COUNT_OF(with_word); i++)
                has_word = mari_obj_keyword(line, with_word[i]);
            mari_obj_word(&word, line);
            if (!has_word) mari_obj_numbers(n, 3, line);
        }
    }
    use->offset.y = 1.0f - use->scale.y - use->offset.y; /* V runs down here */
}

static void read_map(reader *r, int material, int slot, mari_obj_text line, const char *folder)
{
    mari_texture_use use = mari_material_defaults().slots[0];
    read_map_options(&use, &line);
    if (slot != alpha_slot) r->avatar->materials[material].slots[slot] = use;
    const char *path = mari_obj_rest(r->scratch, line);
    if (path && *path)
        r->wanted[material * slot_count + slot].path = mari_arena_format(
            r->scratch, "%s%s", mari_path_leaves_folder(path) ? "" : folder, path);
}

static mari_vec3 read_color(mari_obj_text line, mari_vec3 otherwise)
{
    float n[3];
    int count = mari_obj_numbers(n, 3, &line);
    if (!count) return otherwise;
    if (count < 3) n[1] = n[2] = n[0];
    return (mari_vec3){mari_clamp(n[0], 0.0f, 1.0f), mari_clamp(n[1], 0.0f, 1.0f),
                       mari_clamp(n[2], 0.0f, 1.0f)};
}

static void read_statement(reader *r, int index, mari_obj_text line, const char *folder)
{
    static const struct {
        const char *keyword;
        int slot;
    } maps[] = {{"map_Kd", MARI_SLOT_BASE},
                {"map_Ke", MARI_SLOT_EMISSION},
                {"norm", MARI_SLOT_NORMAL},
                {"map_Bump", MARI_SLOT_NORMAL},
                {"map_d", alpha_slot}};
    mari_material *material = &r->avatar->materials[index];
    mari_vec4 *base = &material->base_color;
    float n;
    for (int i = 0; i < MARI_COUNT_OF(maps); i++) {
        if (!mari_obj_keyword(&line, maps[i].keyword)) continue;
        read_map(r, index, maps[i].slot, line, folder);
        return;
    }
    if (mari_obj_keyword(&line, "Kd")) {
        *base = mari_vec4_make(read_color(line, (mari_vec3){base->x, base->y, base->z}), base->w);
    } else if (mari_obj_keyword(&line, "Ke")) {
        material->emission = read_color(line, material->emission);
    } else if (mari_obj_keyword(&line, "d") && mari_obj_numbers(&n, 1, &line)) {
        base->w = mari_clamp(n, 0.0f, 1.0f);
    } else if (mari_obj_keyword(&line, "Ns") && mari_obj_numbers(&n, 1, &line)) {
        material->roughness = 1.0f - sqrtf(mari_clamp(n / 1000.0f, 0.0f, 1.0f));
    } else if (mari_obj_keyword(&line, "Pr") && mari_obj_numbers(&n, 1, &line)) {
        material->roughness = mari_clamp(n, 0.0f, 1.0f);
    } else if (mari_obj_keyword(&line, "Pm") && mari_obj_numbers(&n, 1, &line)) {
        material->metallic = mari_clamp(n, 0.0f, 1.0f);
    }
}

static bool read_text(reader *r, mari_bytes bytes, const char *path)
{
    mari_charset_hints hints = {.given = r->options->encoding};
    if (!mari_charset_decode(&bytes, r->scratch, hints, &r->options->observer, r->error))
        return false;
    const char *folder = mari_arena_text(r->scratch, path, (size_t)(mari_path_name(path) - path));
    int index = MARI_NONE;
    for (mari_obj_text text = mari_obj_text_of(bytes), line;
         folder && mari_obj_line(&line, &text);) {
        if (!mari_obj_keyword(&line, "newmtl")) {
            if (index != MARI_NONE) read_statement(r, index, line, folder);
            continue;
        }
        const char *name = mari_obj_rest(r->scratch, line);
        index = name ? r->avatar->material_count - 1 : MARI_NONE;
        while (index >= 0 && strcmp(r->avatar->materials[index].name, name) != 0) index--;
    }
    return mari_arena_check(r->scratch, r->error);
}

/* Only a file inside the model's folder is asked for. */
static bool try_library(bool *found, reader *r, mari_obj_text name)
{
    const mari_load_options *options = r->options;
    char *written = mari_obj_rest(r->scratch, name);
    if (!written) return mari_arena_fail(r->scratch, r->error);
    mari_path_forward_slashes(written);
    const char *path = mari_path_leaves_folder(written) ? mari_path_name(written) : written;
    if (!*path || mari_path_leaves_folder(path) || !options->read_resource) return true;
    mari_buffer file = {0};
    mari_error cause = {.code = MARI_ERROR_IO};
    bool is_read = mari_resource_read(&file, path, options, &cause);
    bool done = is_read ? read_text(r, mari_buffer_bytes(&file), path)
                        : cause.code != MARI_ERROR_MEMORY ||
                              mari_fail(r->error, cause.code, "%s", cause.message);
    *found |= is_read;
    mari_buffer_release(&file);
    return done;
}

/* The line is one name with spaces in it, or else several names. */
static bool read_library(reader *r, mari_obj_text line)
{
    enum { most_names = 8 };
    bool found = false, done = try_library(&found, r, line), is_whole = found;
    mari_obj_text rest = line, word;
    for (int i = 0; done && !is_whole && i < most_names && mari_obj_word(&word, &rest); i++)
        done = try_library(&found, r, word);
    const char *name = done && !found ? mari_obj_rest(r->scratch, line) : NULL;
    if (name)
        mari_warn(&r->options->observer,
                  "the material file \"%.200s\" was not found, so its materials were left out; put "
                  "it in the model's folder",
                  name);
    return done;
}

static bool find_texture(reader *r, struct wanted *wanted)
{
    mari_avatar *avatar = r->avatar;
    for (const struct wanted *earlier = r->wanted; earlier < wanted; earlier++) {
        if ((earlier - r->wanted) % slot_count == alpha_slot || !earlier->path ||
            strcmp(earlier->path, wanted->path) != 0)
            continue;
        wanted->texture = earlier->texture;
        return true;
    }
    mari_image *image = &avatar->images[avatar->image_count];
    if (!mari_image_find(image, &avatar->arena, wanted->path, r->options, r->error)) return false;
    wanted->texture = image->file.data ? avatar->texture_count++ : MARI_NONE;
    if (image->file.data)
        avatar->textures[wanted->texture] = (mari_texture){
            avatar->image_count++, .wrap_u = MARI_TEXTURE_REPEAT, .wrap_v = MARI_TEXTURE_REPEAT};
    return true;
}

/* A map takes the place of its colour, which exporters leave at anything. */
static bool finish_material(reader *r, int index)
{
    mari_material *material = &r->avatar->materials[index];
    struct wanted *wanted = &r->wanted[(size_t)index * slot_count];
    for (int slot = 0; slot < alpha_slot; slot++) {
        if (!wanted[slot].path) continue;
        if (!find_texture(r, &wanted[slot])) return false;
        material->slots[slot].texture = wanted[slot].texture;
    }
    const mari_vec3 white = {1.0f, 1.0f, 1.0f};
    if (material->slots[MARI_SLOT_BASE].texture != MARI_NONE)
        material->base_color = mari_vec4_make(white, material->base_color.w);
    if (material->slots[MARI_SLOT_EMISSION].texture != MARI_NONE) material->emission = white;
    if (wanted[alpha_slot].path) material->alpha_mode = MARI_ALPHA_MASK;
    if (material->base_color.w < 1.0f) material->alpha_mode = MARI_ALPHA_BLEND;
    return true;
}

bool mari_obj_read_materials(mari_avatar *avatar, const mari_obj_text *libraries, int library_count,
                             mari_arena *scratch, const mari_load_options *options,
                             mari_error *error)
{
    int most = avatar->material_count * slot_count;
    reader r = {avatar, scratch, options, error, MARI_NEW(scratch, struct wanted, most)};
    avatar->images = MARI_NEW(&avatar->arena, mari_image, most);
    avatar->textures = MARI_NEW(&avatar->arena, mari_texture, most);
    bool done = mari_arena_check(scratch, error) && mari_arena_check(&avatar->arena, error);
    for (int i = 0; done && i < library_count; i++) done = read_library(&r, libraries[i]);
    for (int i = 0; done && i < avatar->material_count; i++) done = finish_material(&r, i);
    return done;
}
