/* From an avatar and its takes to a runtime package. */
#include "pack/package_from_takes.h"

#include "asset/take.h"
#include "asset/takes.h"
#include "base/buffer.h"
#include "base/number.h"
#include "body/avatar_skin.h"
#include "body/shape.h"
#include "character/crowd.h"
#include "character/package.h"
#include "formats/json/machine.h"
#include "pack/appearance.h"
#include "pack/auto_machine.h"
#include "retarget/map/mapping.h"
#include "retarget/passes/secondary.h"
#include "shrink/shrink.h"

typedef struct packer {
    mari_arena arena;
    const mari_avatar *avatar;
    const mari_package_options *options;
    mari_error *error;
    mari_package_contents contents;
    mari_clip **clips;
    mari_body_shape shape;
} packer;

mari_package_options mari_package_defaults(void)
{
    return (mari_package_options){.compression = mari_clip_defaults(),
                                  .hair = mari_hair_defaults(),
                                  .ragdoll = mari_ragdoll_defaults(),
                                  .cloth = mari_cloth_defaults(),
                                  .images = true};
}

static bool is_placed(const mari_take *take)
{
    mari_transform none = mari_transform_identity(), place = take->placement;
    return mari_vec3_distance(place.translation, none.translation) > 0.0f ||
           mari_vec3_distance(place.scale, none.scale) > 0.0f || place.rotation.y != 0.0f;
}

static mari_clip *compress(const packer *pack, const mari_take *take)
{
    enum { most_retries = 4 };
    mari_clip_options options = pack->options->compression;
    mari_error error;
    mari_clip *clip = mari_clip_from_take(take, &options, &error);
    for (int retry = 0; !clip && error.code == MARI_ERROR_LIMIT &&
                        !pack->options->strict_tolerance && retry < most_retries;
         retry++) {
        options.tolerance *= 4.0f;
        clip = mari_clip_from_take(take, &options, &error);
    }
    if (!clip) {
        mari_error_set(pack->error, error.code, "clip \"%s\": %s", take->name, error.message);
    } else if (options.tolerance > pack->options->compression.tolerance) {
        mari_warn(&pack->options->observer,
                  "\"%s\" is too large to meet the tolerance, so a tolerance of %s mm was used",
                  take->name, mari_number_fixed(1000.0 * options.tolerance, 2).text);
    }
    return clip;
}

static bool add_clips(packer *pack, const mari_take *const *takes, int count)
{
    mari_package_info *info = &pack->contents.info;
    const mari_observer *observer = &pack->options->observer;
    pack->clips = MARI_NEW(&pack->arena, mari_clip *, count);
    const char **names = mari_take_unique_names(&pack->arena, takes, count);
    if (!pack->clips || !names) return mari_arena_fail(&pack->arena, pack->error);
    info->clips = (const mari_clip *const *)pack->clips;
    for (int i = 0; i < count; i++) {
        mari_take named = *takes[i];
        named.name = names[i];
        if (!mari_take_check_avatar(&named, pack->avatar, pack->error)) return false;
        if (!mari_progress(observer, "compressing", (float)i / (float)count, pack->error))
            return false;
        if (is_placed(&named)) {
            mari_warn(observer,
                      "a package does not store the size, heading and offset of \"%s\"; set them "
                      "for each character in the game",
                      named.name);
        }
        pack->clips[i] = compress(pack, &named);
        if (!pack->clips[i]) return false;
        info->clip_count++;
    }
    return true;
}

/* The arrays of a package's mesh, while they are filled. */
typedef struct surface {
    mari_vec2 *uvs;
    uint32_t *indices;
    mari_package_part *parts;
    const char **morph_names;
} surface;

static void add_mesh(mari_package_mesh *all, const surface *arrays, const mari_mesh *mesh,
                     const mari_material *materials)
{
    for (int i = 0; i < mesh->morph_count; i++) {
        arrays->morph_names[mesh->first_morph + i] = mesh->morphs[i].name;
    }
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const mari_texture_use *use = &materials[part->material].slots[MARI_SLOT_BASE];
        const mari_vec2 *uvs = mesh->uvs[use->uv_set];
        for (int v = part->first_vertex; uvs && v < part->first_vertex + part->vertex_count; v++) {
            arrays->uvs[mesh->first_vertex + v] = mari_texture_use_uv(use, uvs[v]);
        }
        if (mesh->view == MARI_VIEW_FIRST_PERSON) continue;
        arrays->parts[all->part_count++] =
            (mari_package_part){part->material, all->index_count, part->index_count};
        for (int i = part->first_index; i < part->first_index + part->index_count; i++) {
            arrays->indices[all->index_count++] = (uint32_t)mesh->first_vertex + mesh->indices[i];
        }
    }
}

static bool add_meshes(packer *pack)
{
    const mari_avatar *avatar = pack->avatar;
    mari_package_mesh *mesh = &pack->contents.info.mesh;
    size_t index_count = 0, part_count = 0;
    for (int i = 0; i < avatar->mesh_count; i++) {
        index_count += (size_t)avatar->meshes[i].index_count;
        part_count += (size_t)avatar->meshes[i].part_count;
    }
    surface arrays = {MARI_NEW(&pack->arena, mari_vec2, avatar->vertex_count),
                      MARI_NEW(&pack->arena, uint32_t, index_count),
                      MARI_NEW(&pack->arena, mari_package_part, part_count),
                      MARI_NEW(&pack->arena, const char *, avatar->morph_count)};
    if (!mari_arena_check(&pack->arena, pack->error)) return false;
    for (int i = 0; i < avatar->mesh_count; i++) {
        add_mesh(mesh, &arrays, &avatar->meshes[i], avatar->materials);
    }
    mesh->uvs = arrays.uvs;
    mesh->indices = arrays.indices;
    mesh->parts = arrays.parts;
    mesh->morph_names = arrays.morph_names;
    return mari_avatar_describe_skin(&mesh->skin, &pack->arena, avatar, pack->error);
}

static void *move_items(packer *pack, const void *items, size_t size, const uint32_t *places)
{
    size_t count = (size_t)pack->avatar->vertex_count;
    char *moved = items ? mari_arena_alloc(&pack->arena, count, size) : NULL;
    for (size_t i = 0; moved && i < count; i++) {
        memcpy(moved + places[i] * size, (const char *)items + i * size, size);
    }
    return moved;
}

static uint32_t *renumber(packer *pack, const uint32_t *vertices, int count, const uint32_t *places)
{
    uint32_t *moved = MARI_NEW(&pack->arena, uint32_t, count);
    for (int i = 0; moved && i < count; i++) moved[i] = places[vertices[i]];
    return moved;
}

/* Stores the vertices in the order that skins fastest, so that loading need not sort them. */
static bool sort_vertices(packer *pack)
{
    mari_package_mesh *mesh = &pack->contents.info.mesh;
    mari_skin_desc *desc = &mesh->skin;
    mari_skin *skin = mari_skin_create(desc, NULL, pack->error);
    if (!skin) return false;
    const uint32_t *places = mari_skin_places(skin);
    size_t influences = (size_t)desc->influence_count;
    desc->positions = move_items(pack, desc->positions, sizeof *desc->positions, places);
    desc->normals = move_items(pack, desc->normals, sizeof *desc->normals, places);
    desc->tangents = move_items(pack, desc->tangents, sizeof *desc->tangents, places);
    desc->binds = move_items(pack, desc->binds, influences * sizeof *desc->binds, places);
    desc->weights = move_items(pack, desc->weights, influences * sizeof *desc->weights, places);
    mesh->uvs = move_items(pack, mesh->uvs, sizeof *mesh->uvs, places);
    mari_package_appearance *appearance = &mesh->appearance;
    for (int set = 0; set < MARI_COUNT_OF(appearance->uvs); set++) {
        appearance->uvs[set] = move_items(pack, appearance->uvs[set], sizeof *mesh->uvs, places);
    }
    appearance->colors = move_items(pack, appearance->colors, sizeof *appearance->colors, places);
    mesh->indices = renumber(pack, mesh->indices, mesh->index_count, places);
    mari_morph *morphs = MARI_COPY(&pack->arena, mari_morph, desc->morphs, desc->morph_count);
    for (int i = 0; morphs && i < desc->morph_count; i++) {
        morphs[i].vertices = renumber(pack, morphs[i].vertices, morphs[i].delta_count, places);
    }
    desc->morphs = morphs;
    mari_skin_destroy(skin);
    return mari_arena_check(&pack->arena, pack->error);
}

/* A package with cloth keeps the avatar's order of vertices, in which a renderer takes them. */
static bool add_cloth_or_sort(packer *pack)
{
    const mari_cloth_options *cloth = &pack->options->cloth;
    if (!cloth->materials || !*cloth->materials) return sort_vertices(pack);
    return mari_cloth_describe(&pack->contents.cloth, &pack->arena, pack->avatar, cloth,
                               pack->error);
}

static bool add_simulations(packer *pack)
{
    const mari_package_options *options = pack->options;
    mari_package_contents *contents = &pack->contents;
    contents->has_ragdoll = mari_humanoid_is_complete(&pack->avatar->humanoid);
    return (!options->hair.enabled ||
            mari_hair_describe(&contents->springs, &pack->arena, pack->avatar, &options->hair,
                               pack->error)) &&
           (!contents->has_ragdoll ||
            mari_ragdoll_describe(&contents->ragdoll, &pack->shape, pack->avatar, &options->ragdoll,
                                  &options->cloth, pack->error));
}

static bool add_machine(packer *pack)
{
    mari_package_contents *contents = &pack->contents;
    mari_bytes text = pack->options->machine;
    mari_buffer *generated = pack->options->auto_machine;
    if (generated) {
        if (text.size > 0) {
            return mari_fail(pack->error, MARI_ERROR_INVALID,
                             "a package holds one state machine; leave out the option "
                             "'auto-machine' to use your own");
        }
        if (!mari_auto_machine_json(generated, &contents->info, &pack->options->observer,
                                    pack->error))
            return false;
        text = mari_buffer_bytes(generated);
    }
    if (text.size == 0) return true;
    mari_machine *machine = NULL;
    if (mari_machine_read(&contents->machine, &pack->arena, text, &contents->info,
                          &pack->options->observer, pack->error)) {
        machine = mari_machine_create(&contents->machine, NULL, pack->error);
    }
    if (!machine) {
        mari_error_prefix(pack->error, "the state machine");
        return false;
    }
    mari_machine_destroy(machine);
    return true;
}

static void describe_character(packer *pack)
{
    const mari_avatar *avatar = pack->avatar;
    pack->contents.humanoid = avatar->humanoid;
    pack->contents.gaze = avatar->gaze;
    pack->contents.info.credit = mari_licence_credit(&pack->arena, &avatar->licence);
    pack->contents.info.character =
        (mari_character_desc){.skeleton = avatar->skeleton,
                              .humanoid = &avatar->humanoid,
                              .expression_count = avatar->expression_count,
                              .morph_count = avatar->morph_count,
                              .expressions = avatar->expressions,
                              .constraint_count = avatar->constraint_count,
                              .corrective_count = pack->options->corrective_count,
                              .constraints = avatar->constraints,
                              .correctives = pack->options->correctives};
}

/* A blend may place its clips by their speeds, and refuses two in one place. So each stand-in
 * travels at a speed of its own, which no round position or factor in a machine's file matches. */
static mari_clip *stand_in(const packer *pack, const char *name, int index)
{
    mari_take *take = mari_take_create(pack->avatar, name, 2, 1.0f, pack->error);
    if (!take) return NULL;
    take->root_motion = MARI_ROOT_MOTION_EXTRACT;
    take->travel[1].translation.z = sqrtf(MARI_PI + (float)index);
    mari_clip *clip = mari_clip_from_take(take, NULL, pack->error);
    mari_take_destroy(take);
    return clip;
}

static void release(packer *pack)
{
    for (int i = 0; i < pack->contents.info.clip_count; i++) mari_clip_destroy(pack->clips[i]);
    mari_arena_release(&pack->arena);
}

bool mari_package_check_machine(const mari_avatar *avatar, const char *const *clip_names,
                                int clip_count, const mari_package_options *options,
                                mari_error *error)
{
    if (options->machine.size == 0) return true;
    mari_package_options quiet = *options;
    quiet.observer.warn = NULL; /* packing gives them */
    packer pack = {mari_arena_begin(NULL, SIZE_MAX), avatar, &quiet, .error = error};
    mari_package_info *info = &pack.contents.info;
    describe_character(&pack);
    pack.clips = MARI_NEW(&pack.arena, mari_clip *, clip_count);
    info->clips = (const mari_clip *const *)pack.clips;
    bool sound = mari_arena_check(&pack.arena, error);
    for (int i = 0; sound && i < clip_count; i++) {
        pack.clips[info->clip_count++] = stand_in(&pack, clip_names[i], i);
        sound = pack.clips[i] != NULL;
    }
    sound = sound && add_machine(&pack);
    release(&pack);
    return sound;
}

static bool write_package(mari_buffer *bytes, const mari_avatar *avatar,
                          const mari_take *const *takes, int take_count,
                          const mari_package_options *options, mari_error *error)
{
    packer pack = {mari_arena_begin(NULL, SIZE_MAX), avatar, options, .error = error};
    pack.contents.mesh_coding = options->shrink.compress ? MARI_MESH_PACKED : MARI_MESH_PLAIN;
    describe_character(&pack);
    bool done = mari_character_check(&pack.contents.info.character, error) &&
                add_clips(&pack, takes, take_count) && add_machine(&pack) && add_meshes(&pack) &&
                mari_pack_appearance(&pack.contents.info.mesh, &pack.arena, avatar, options->images,
                                     error) &&
                add_cloth_or_sort(&pack) && add_simulations(&pack) &&
                mari_package_write(bytes, &pack.contents, error);
    release(&pack);
    return done;
}

bool mari_package_to_bytes(mari_buffer *bytes, const mari_avatar *avatar,
                           const mari_take *const *takes, int take_count,
                           const mari_package_options *options, mari_error *error)
{
    enum { weight_steps = 4096, normal_steps = 128 }; /* powers of two, whose multiples pack well */
    mari_package_options settings = options ? *options : mari_package_defaults();
    mari_shrink_plan plan = {.options = settings.shrink,
                             .observer = settings.observer,
                             .has_images = settings.images,
                             .weight_steps = weight_steps,
                             .normal_steps = normal_steps,
                             .keeps_morph_numbers = true,
                             .corrective_count = settings.corrective_count,
                             .correctives = settings.correctives};
    mari_shrunk shrunk;
    bool done = mari_shrink(&shrunk, avatar, takes, take_count, &plan, error) &&
                write_package(bytes, shrunk.avatar, shrunk.takes, take_count, &settings, error);
    if (done) mari_shrunk_report(&shrunk, &settings.shrink, bytes->size);
    mari_shrunk_release(&shrunk);
    return done;
}
