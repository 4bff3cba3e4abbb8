/* The .mpack format, written and read by the same code. docs/reference/package-format.md describes
 * it. */
#include "anim/skeleton.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/text.h"
#include "character/package.h"

enum { version = 2, version_at = 8, size_at = 12, header_bytes = 20 };

#define VEC3 "fff"
#define VEC4 "ffff"
#define TRANSFORM VEC3 VEC4 VEC3
#define COLLIDER "2i" VEC3 VEC3 VEC3 "fb"

typedef struct package_file {
    mari_codec codec;
    mari_package_contents *contents;
    mari_package *package; /* when reading */
    mari_error *error;
    bool explained; /* the fault is in `error` already */
} package_file;

static void pass_on_failure(package_file *file)
{
    file->explained = true;
    mari_codec_expect(&file->codec, false, "");
}

static void code_form(package_file *file)
{
    int coding = mari_codec_int(&file->codec, (int)file->contents->mesh_coding);
    if (coding >= 0 && coding < MARI_MESH_CODING_COUNT) {
        file->contents->mesh_coding = (mari_mesh_coding)coding;
        return;
    }
    mari_error_set(file->error, MARI_ERROR_VERSION,
                   "the mesh is stored in a way that this version cannot read; update Marionette");
    pass_on_failure(file);
}

static void code_credit(package_file *file)
{
    mari_package_info *info = &file->contents->info;
    info->credit = mari_codec_text(&file->codec, info->credit, false);
}

static void code_skeleton(package_file *file)
{
    mari_codec *codec = &file->codec;
    const mari_skeleton **skeleton = &file->contents->info.character.skeleton;
    mari_skeleton_desc desc = {0};
    if (codec->output) {
        const mari_skeleton *own = *skeleton;
        desc = (mari_skeleton_desc){own->joint_count, own->parents, own->rest, own->names};
    }
    MARI_CODE_COUNTED(codec, desc.parents, desc.joint_count, "i");
    MARI_CODE_ARRAY(codec, desc.rest, desc.joint_count, TRANSFORM);
    desc.names = mari_codec_texts(codec, desc.names, desc.joint_count);
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        MARI_CODE_FIELDS(codec, file->contents->humanoid.joints[bone], "i");
    }
    if (codec->output || !mari_codec_is_sound(codec)) return;
    *skeleton = file->package->skeleton =
        mari_skeleton_create(&desc, &codec->arena->allocator, file->error);
    if (!*skeleton) pass_on_failure(file);
}

static bool write_clip(package_file *file, const mari_clip *clip)
{
    mari_buffer bytes = {0};
    bool saved = mari_clip_to_bytes(&bytes, clip, false, file->error);
    mari_codec_bytes(&file->codec, mari_buffer_bytes(&bytes));
    mari_buffer_release(&bytes);
    return saved;
}

static bool read_clip(package_file *file)
{
    mari_package *package = file->package;
    mari_bytes bytes = mari_codec_bytes(&file->codec, (mari_bytes){0});
    mari_clip *clip =
        mari_clip_from_bytes(bytes, package->skeleton, &package->arena.allocator, file->error);
    if (clip) package->clips[package->clip_count++] = clip;
    return clip != NULL;
}

static void code_clips(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_package_info *info = &file->contents->info;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    mari_clip **clips = MARI_CODE_LIST(codec, info->clips, info->clip_count);
    if (!codec->output) file->package->clips = clips;
    for (int i = 0; i < info->clip_count && mari_codec_is_sound(codec); i++) {
        if (!(codec->output ? write_clip(file, clips[i]) : read_clip(file))) pass_on_failure(file);
    }
}

static void code_skin(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_skin_desc *skin = &file->contents->info.mesh.skin;
    MARI_CODE_COUNTED(codec, skin->bind_joints, skin->bind_count, "i");
    MARI_CODE_ARRAY(codec, skin->joint_from_mesh, skin->bind_count, VEC4 VEC4 VEC4);
    MARI_CODE_COUNTED(codec, skin->positions, skin->vertex_count, VEC3);
    MARI_CODE_ARRAY(codec, skin->normals, skin->vertex_count, VEC3);
    if (mari_codec_flag(codec, skin->tangents)) {
        MARI_CODE_ARRAY(codec, skin->tangents, skin->vertex_count, VEC4);
    }
    skin->influence_count = mari_codec_int(codec, skin->influence_count);
    int vertices = skin->vertex_count, influences = skin->influence_count;
    skin->weights = mari_codec_table(codec, skin->weights, vertices, influences, "f");
    skin->binds = mari_codec_table(codec, skin->binds, vertices, influences, "h");
    uint16_t padding = 0;
    if (!codec->packs && vertices % 2 && influences % 2) MARI_CODE_FIELDS(codec, padding, "h");
}

static void code_morphs(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_package_mesh *mesh = &file->contents->info.mesh;
    mari_morph *morphs = MARI_CODE_LIST(codec, mesh->skin.morphs, mesh->skin.morph_count);
    mesh->morph_names = mari_codec_texts(codec, mesh->morph_names, mesh->skin.morph_count);
    for (int i = 0; i < mesh->skin.morph_count; i++) {
        mari_morph *morph = &morphs[i];
        MARI_CODE_COUNTED(codec, morph->vertices, morph->delta_count, "i");
        MARI_CODE_ARRAY(codec, morph->position_deltas, morph->delta_count, VEC3);
        if (mari_codec_flag(codec, morph->normal_deltas)) {
            MARI_CODE_ARRAY(codec, morph->normal_deltas, morph->delta_count, VEC3);
        }
    }
}

static void code_surface(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_package_mesh *mesh = &file->contents->info.mesh;
    MARI_CODE_ARRAY(codec, mesh->uvs, mesh->skin.vertex_count, "ff");
    MARI_CODE_COUNTED(codec, mesh->indices, mesh->index_count, "i");
    MARI_CODE_COUNTED(codec, mesh->parts, mesh->part_count, "iii");
    mari_package_material *materials = MARI_CODE_LIST(codec, mesh->materials, mesh->material_count);
    for (int i = 0; i < mesh->material_count; i++) {
        materials[i].name = mari_codec_text(codec, materials[i].name, false);
        MARI_CODE_FIELDS(codec, materials[i].base_color, VEC4);
        MARI_CODE_FIELDS(codec, materials[i].image, "i");
        MARI_CODE_FIELDS(codec, materials[i].alpha_cutoff, "f");
        MARI_CODE_FIELDS(codec, materials[i].blends, "b");
        MARI_CODE_FIELDS(codec, materials[i].double_sided, "b");
    }
    mari_bytes *images = MARI_CODE_LIST(codec, mesh->images, mesh->image_count);
    for (int i = 0; i < mesh->image_count; i++) {
        images[i] = mari_codec_bytes(codec, images[i]);
        if (codec->output) continue;
        images[i].data = MARI_COPY(codec->arena, uint8_t, images[i].data, images[i].size);
    }
}

static void code_appearance(package_file *file)
{
    mari_package_code_appearance(&file->codec, &file->contents->info.mesh);
}

static void code_face(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_character_desc *desc = &file->contents->info.character;
    mari_expression *expressions = MARI_CODE_LIST(codec, desc->expressions, desc->expression_count);
    for (int i = 0; i < desc->expression_count; i++) {
        mari_expression *each = &expressions[i];
        each->name = mari_codec_text(codec, each->name, false);
        MARI_CODE_FIELDS(codec, each->binary, "b");
        MARI_CODE_FIELDS(codec, each->group, "3");
        MARI_CODE_FIELDS(codec, each->overrides, "222");
        MARI_CODE_COUNTED(codec, each->morph_binds, each->morph_bind_count, "if");
        MARI_CODE_COUNTED(codec, each->material_binds, each->material_bind_count, "i6" VEC4);
    }
    MARI_CODE_FIELDS(codec, file->contents->gaze, "2" VEC3 "ffffffff");
}

static void code_helpers(package_file *file)
{
    mari_character_desc *desc = &file->contents->info.character;
    MARI_CODE_COUNTED(&file->codec, desc->constraints, desc->constraint_count, "2ii" VEC3 "f");
    MARI_CODE_COUNTED(&file->codec, desc->correctives, desc->corrective_count,
                      "1ii" VEC3 VEC3 "ff");
}

static void code_springs(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_springs_desc *springs = &file->contents->springs;
    MARI_CODE_COUNTED(codec, springs->colliders, springs->collider_count, COLLIDER);
    MARI_CODE_COUNTED(codec, springs->webs, springs->web_count, "ii");
    mari_spring_chain *chains = MARI_CODE_LIST(codec, springs->chains, springs->chain_count);
    for (int i = 0; i < springs->chain_count; i++) {
        mari_spring_chain *chain = &chains[i];
        chain->name = mari_codec_text(codec, chain->name, true);
        chain->center_joint = mari_codec_int(codec, chain->center_joint);
        MARI_CODE_COUNTED(codec, chain->colliders, chain->collider_count, "i");
        MARI_CODE_COUNTED(codec, chain->bones, chain->bone_count, "ii" VEC3 "fff" VEC3 "f3ff" VEC4);
    }
}

static void code_ragdoll(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_ragdoll_desc *ragdoll = &file->contents->ragdoll;
    file->contents->has_ragdoll = mari_codec_flag(codec, file->contents->has_ragdoll);
    if (!file->contents->has_ragdoll) return;
    MARI_CODE_COUNTED(codec, ragdoll->colliders, ragdoll->collider_count, COLLIDER);
    MARI_CODE_FIELDS(codec, ragdoll->gravity, "f");
    MARI_CODE_FIELDS(codec, ragdoll->friction, "f");
    MARI_CODE_FIELDS(codec, ragdoll->damping, "f");
    MARI_CODE_FIELDS(codec, ragdoll->flexibility, "f");
    MARI_CODE_FIELDS(codec, ragdoll->self_collision, "b");
}

static void code_cloth(package_file *file)
{
    mari_codec *codec = &file->codec;
    mari_cloth_desc *cloth = &file->contents->cloth;
    MARI_CODE_COUNTED(codec, cloth->indices, cloth->index_count, "i");
    if (cloth->index_count == 0) return;
    cloth->vertex_count = file->contents->info.mesh.skin.vertex_count;
    MARI_CODE_ARRAY(codec, cloth->positions, cloth->vertex_count, VEC3);
    MARI_CODE_ARRAY(codec, cloth->freedom, cloth->vertex_count, "d");
    MARI_CODE_COUNTED(codec, cloth->colliders, cloth->collider_count, COLLIDER);
    MARI_CODE_FIELDS(codec, cloth->fabric, "fffffffff");
}

static void code_machine(package_file *file)
{
    mari_package_code_machine(&file->codec, file->contents);
}

static const struct section {
    const char *tag, *what;
    void (*code)(package_file *file);
    uint32_t first_version;
} sections[] = {
    {"FORM", "form", code_form, 2},         {"CRED", "credit", code_credit, 1},
    {"SKEL", "skeleton", code_skeleton, 1}, {"CLIP", "clips", code_clips, 1},
    {"SKIN", "skin", code_skin, 1},         {"MRPH", "morph targets", code_morphs, 1},
    {"SURF", "surface", code_surface, 1},   {"LOOK", "materials", code_appearance, 2},
    {"FACE", "expressions", code_face, 1},  {"HELP", "constraints", code_helpers, 1},
    {"SPRG", "springs", code_springs, 1},   {"RAGD", "ragdoll", code_ragdoll, 1},
    {"CLTH", "cloth", code_cloth, 1},       {"MACH", "state machine", code_machine, 1},
};

static void code_section(package_file *file, const struct section *section)
{
    bool holds_mesh = section->code == code_skin || section->code == code_morphs ||
                      section->code == code_surface || section->code == code_appearance;
    file->codec.packs = holds_mesh && file->contents->mesh_coding == MARI_MESH_PACKED;
    section->code(file);
}

static void write_section(package_file *file, const struct section *section)
{
    mari_buffer *bytes = file->codec.output;
    mari_buffer_text(bytes, section->tag);
    mari_buffer_u32(bytes, 0);
    size_t start = bytes->size;
    code_section(file, section);
    uint32_t size = (uint32_t)(bytes->size - start);
    if (!bytes->out_of_memory) memcpy(bytes->data + start - sizeof size, &size, sizeof size);
}

static void read_section(package_file *file, mari_cursor *whole, const struct section *section)
{
    mari_codec *codec = &file->codec;
    mari_bytes tag = mari_cursor_take(whole, strlen(section->tag));
    codec->input = mari_cursor_begin(mari_cursor_take(whole, mari_cursor_u32(whole)));
    if (!mari_codec_expect(codec, !whole->overrun && mari_bytes_start_with(tag, section->tag),
                           "the section is missing")) {
        return;
    }
    code_section(file, section);
    mari_codec_expect(codec, mari_cursor_left(&codec->input) == 0,
                      "there are unexpected bytes at the end");
}

static bool check_section(const package_file *file, const struct section *section)
{
    if (!mari_arena_check(file->codec.arena, file->error)) return false;
    if (!file->codec.fault) return true;
    if (!file->explained) {
        mari_error_set(file->error, file->package ? MARI_ERROR_CORRUPT : MARI_ERROR_INVALID, "%s%s",
                       file->codec.fault, file->package ? "; write the package again" : "");
    }
    mari_error_prefix(file->error, "the package's %s", section->what);
    return false;
}

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    return mari_hash_bytes(MARI_EMPTY_HASH, bytes + header_bytes, size - header_bytes);
}

void mari_package_seal(uint8_t *bytes, size_t size)
{
    if (size < header_bytes) return;
    const uint32_t words[] = {(uint32_t)size, checksum(bytes, size)};
    memcpy(bytes + size_at, words, sizeof words);
}

bool mari_package_write(mari_buffer *bytes, const mari_package_contents *contents,
                        mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_package_contents copy = *contents;
    package_file file = {{.output = bytes, .arena = &arena}, &copy, .error = error};
    mari_buffer_release(bytes);
    mari_buffer_text(bytes, MARI_PACKAGE_MAGIC);
    mari_buffer_u32(bytes, version);
    mari_buffer_extend(bytes, header_bytes - size_at);
    bool done = true;
    for (int i = 0; done && i < MARI_COUNT_OF(sections); i++) {
        write_section(&file, &sections[i]);
        done = mari_buffer_check(bytes, error) && check_section(&file, &sections[i]);
    }
    mari_arena_release(&arena);
    done =
        done &&
        (bytes->size <= INT32_MAX ||
         mari_fail(error, MARI_ERROR_LIMIT,
                   "a package cannot be larger than 2 GiB; use fewer clips or smaller textures"));
    if (done) {
        mari_package_seal(bytes->data, bytes->size);
    } else {
        mari_buffer_release(bytes);
    }
    return done;
}

static bool check_header(mari_bytes bytes, mari_error *error)
{
    if (!mari_bytes_start_with(bytes, MARI_PACKAGE_MAGIC)) {
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "this file is not a package; make one with 'marionette package'");
    }
    mari_cursor cursor = {bytes, version_at, false};
    uint32_t stated_version = mari_cursor_u32(&cursor);
    if (stated_version > version) {
        return mari_fail(error, MARI_ERROR_VERSION,
                         "the package has format version %lu, but this Marionette reads only up to "
                         "%d; update Marionette",
                         (unsigned long)stated_version, version);
    }
    uint32_t size = mari_cursor_u32(&cursor), sum = mari_cursor_u32(&cursor);
    return (!cursor.overrun && stated_version > 0 && size == bytes.size &&
            sum == checksum(bytes.data, size)) ||
           mari_fail(error, MARI_ERROR_CORRUPT,
                     "the package is cut short or damaged; copy or write it again");
}

bool mari_package_read(mari_package *package, mari_bytes bytes, mari_error *error)
{
    if (!check_header(bytes, error)) return false;
    package_file file = {{.arena = &package->arena}, &package->contents, package, .error = error};
    mari_cursor whole = {bytes, header_bytes, false}, header = {bytes, version_at, false};
    uint32_t stated_version = mari_cursor_u32(&header);
    for (int i = 0; i < MARI_COUNT_OF(sections); i++) {
        if (sections[i].first_version > stated_version) continue;
        read_section(&file, &whole, &sections[i]);
        if (!check_section(&file, &sections[i])) return false;
    }
    return true;
}
