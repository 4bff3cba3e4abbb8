/* Turns what a package file describes into a character. Each part checks its own description. */
#include "character/package.h"

#include "anim/expression.h"
#include "anim/skeleton.h"
#include "character/crowd.h"

static bool has_sound_triangles(const mari_package_mesh *mesh)
{
    bool sound = mesh->index_count % 3 == 0;
    for (int i = 0; i < mesh->index_count; i++) {
        sound &= mesh->indices[i] < (uint32_t)mesh->skin.vertex_count;
    }
    for (const mari_package_part *part = mesh->parts; part < mesh->parts + mesh->part_count;
         part++) {
        sound = sound && part->material >= 0 && part->material < mesh->material_count &&
                part->first_index >= 0 && part->first_index % 3 == 0 && part->index_count >= 0 &&
                part->index_count % 3 == 0 &&
                part->index_count <= mesh->index_count - part->first_index;
    }
    return sound;
}

static bool check_surface(const mari_package_info *info, mari_error *error)
{
    const mari_package_mesh *mesh = &info->mesh;
    bool sound = has_sound_triangles(mesh);
    for (int i = 0; i < mesh->material_count; i++) {
        sound &=
            mesh->materials[i].image >= MARI_NONE && mesh->materials[i].image < mesh->image_count;
    }
    for (int i = 0; i < info->character.expression_count; i++) {
        const mari_expression *expression = &info->character.expressions[i];
        for (int k = 0; k < expression->material_bind_count; k++) {
            sound &=
                (unsigned)expression->material_binds[k].material < (unsigned)mesh->material_count;
        }
    }
    return sound ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "the mesh refers to a vertex, material or image that it does not have");
}

static bool make_skin(mari_package *package, mari_error *error)
{
    mari_skin_desc *desc = &package->contents.info.mesh.skin;
    desc->joint_count = package->skeleton->joint_count;
    desc->keep_order = true;
    package->skin = mari_skin_create(desc, &package->arena.allocator, error);
    return package->skin != NULL;
}

static bool make_simulations(mari_package *package, mari_error *error)
{
    mari_package_contents *contents = &package->contents;
    const mari_skeleton *skeleton = package->skeleton;
    const mari_allocator *allocator = &package->arena.allocator;
    if (contents->springs.chain_count > 0) {
        package->springs = mari_springs_create(&contents->springs, skeleton, allocator, error);
        if (!package->springs) return false;
    }
    if (contents->has_ragdoll) {
        contents->ragdoll.humanoid = contents->humanoid;
        package->ragdoll = mari_ragdoll_create(&contents->ragdoll, skeleton, allocator, error);
        if (!package->ragdoll) return false;
    }
    if (contents->cloth.index_count == 0) return true;
    package->cloth = mari_cloth_create(&contents->cloth, skeleton, allocator, error);
    return package->cloth != NULL;
}

static bool make_machine(mari_package *package, mari_error *error)
{
    const mari_character_desc *character = &package->contents.info.character;
    mari_machine_desc *desc = &package->contents.machine;
    if (desc->layer_count == 0) return true;
    desc->skeleton = package->skeleton;
    desc->scalar_count = character->expression_count + character->morph_count;
    package->machine = mari_machine_create(desc, &package->arena.allocator, error);
    return package->machine != NULL;
}

static bool assemble(mari_package *package, mari_error *error)
{
    mari_package_info *info = &package->contents.info;
    mari_character_desc *character = &info->character;
    character->humanoid = &package->contents.humanoid;
    character->gaze = &package->contents.gaze;
    character->morph_count = info->mesh.skin.morph_count;
    if (!mari_character_check(character, error) || !check_surface(info, error) ||
        !mari_package_complete_appearance(&info->mesh, &package->arena, error) ||
        !make_skin(package, error) || !make_simulations(package, error) ||
        !make_machine(package, error)) {
        return false;
    }
    character->skin = package->skin;
    character->springs = package->springs;
    character->ragdoll = package->ragdoll;
    character->cloth = package->cloth;
    character->machine = package->machine;
    return true;
}

mari_package *mari_package_from_bytes(mari_bytes bytes, const mari_allocator *allocator,
                                      mari_error *error)
{
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_package *package = MARI_NEW(&arena, mari_package, 1);
    if (!package) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    package->arena = arena;
    if (mari_package_read(package, bytes, error) && assemble(package, error)) return package;
    /* What would be a caller's mistake in a description is damage in a file. */
    if (error && (error->code == MARI_ERROR_INVALID || error->code == MARI_ERROR_NOT_HUMANOID)) {
        error->code = MARI_ERROR_CORRUPT;
    }
    mari_package_destroy(package);
    return NULL;
}

void mari_package_destroy(mari_package *package)
{
    if (!package) return;
    mari_machine_destroy(package->machine);
    mari_cloth_destroy(package->cloth);
    mari_ragdoll_destroy(package->ragdoll);
    mari_springs_destroy(package->springs);
    mari_skin_destroy(package->skin);
    for (int i = 0; i < package->clip_count; i++) mari_clip_destroy(package->clips[i]);
    mari_skeleton_destroy(package->skeleton);
    mari_arena_release(&package->arena);
}

const mari_package_info *mari_package_describe(const mari_package *package)
{
    return &package->contents.info;
}

const mari_clip *mari_package_find_clip(const mari_package *package, const char *name)
{
    for (int i = 0; i < package->clip_count; i++) {
        if (strcmp(mari_clip_describe(package->clips[i])->name, name) == 0)
            return package->clips[i];
    }
    return NULL;
}

int mari_package_find_expression(const mari_package *package, const char *name)
{
    const mari_character_desc *character = &package->contents.info.character;
    return mari_expressions_find(character->expressions, character->expression_count, name);
}
