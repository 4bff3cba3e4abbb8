#include "studio/parcel.h"

#include "asset/curve_keys.h"
#include "base/buffer.h"
#include <string.h>

#define ITEMS(items, count) MARI_PARCEL_ITEMS(p, items, count)

void mari_parcel_bytes(mari_parcel *p, void *bytes, size_t size)
{
    if (size && !p->out_of_memory) p->move(p->context, bytes, size);
}

static void *pointer_at(const void *address)
{
    void *pointer;
    memcpy((void *)&pointer, address, sizeof pointer);
    return pointer;
}

static void store_pointer(const void *address, const void *pointer)
{
    memcpy((void *)address, (const void *)&pointer, sizeof pointer);
}

/* Whether there is anything at the pointer that is being packed. */
static bool is_present(mari_parcel *p, const void *pointer)
{
    bool present = !p->unpacking && pointer_at(pointer);
    MARI_PARCEL_VALUE(p, present);
    if (p->unpacking) store_pointer(pointer, NULL);
    return present;
}

int mari_parcel_items(mari_parcel *p, const void *pointer, size_t count, size_t size)
{
    if (!is_present(p, pointer)) return 0;
    if (p->unpacking) store_pointer(pointer, mari_arena_alloc(p->arena, count, size));
    void *items = pointer_at(pointer);
    p->out_of_memory |= !items;
    mari_parcel_bytes(p, items, count * size);
    return items ? (int)count : 0;
}

void mari_parcel_text(mari_parcel *p, const char *const *text)
{
    size_t size = !p->unpacking && *text ? strlen(*text) + 1 : 0;
    MARI_PARCEL_VALUE(p, size);
    mari_parcel_items(p, (const void *)text, size, 1);
}

void mari_parcel_texts(mari_parcel *p, const void *texts, int count)
{
    count = mari_parcel_items(p, texts, (size_t)count, sizeof(const char *));
    for (int i = 0; i < count; i++) mari_parcel_text(p, (const char **)pointer_at(texts) + i);
}

void mari_parcel_buffer(mari_parcel *p, mari_buffer *buffer)
{
    size_t size = p->unpacking ? 0 : buffer->size;
    MARI_PARCEL_VALUE(p, size);
    if (p->unpacking) {
        *buffer = (mari_buffer){0};
        p->out_of_memory |= size && !mari_buffer_extend(buffer, size);
    }
    mari_parcel_bytes(p, buffer->data, size);
}

void *mari_parcel_owner(mari_parcel *p, void *pointer, size_t size)
{
    if (!is_present(p, pointer)) return NULL;
    if (p->unpacking) {
        mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
        p->arena = mari_arena_alloc(&arena, 1, size);
        p->out_of_memory |= !p->arena;
        if (!p->arena) return NULL;
        *p->arena = arena;
        store_pointer(pointer, p->arena);
    }
    char *owner = pointer_at(pointer);
    mari_parcel_bytes(p, owner + sizeof(mari_arena), size - sizeof(mari_arena));
    return owner;
}

/* ---- Parts ---- */

static void move_skeleton(mari_parcel *p, mari_skeleton **pointer)
{
    const mari_skeleton *skeleton = mari_parcel_owner(p, (void *)pointer, sizeof *skeleton);
    if (!skeleton) return;
    ITEMS(skeleton->parents, skeleton->joint_count);
    mari_parcel_texts(p, &skeleton->names, skeleton->joint_count);
    ITEMS(skeleton->rest, skeleton->joint_count);
    ITEMS(skeleton->rest_model, skeleton->joint_count);
}

void mari_parcel_springs(mari_parcel *p, const mari_springs_desc *springs)
{
    for (int i = 0, count = ITEMS(springs->chains, springs->chain_count); i < count; i++) {
        const mari_spring_chain *chain = &springs->chains[i];
        mari_parcel_text(p, &chain->name);
        ITEMS(chain->bones, chain->bone_count);
        ITEMS(chain->colliders, chain->collider_count);
    }
    ITEMS(springs->colliders, springs->collider_count);
    ITEMS(springs->webs, springs->web_count);
}

static void move_expressions(mari_parcel *p, mari_expression *const *expressions, int count)
{
    count = ITEMS(*expressions, count);
    for (int i = 0; i < count; i++) {
        const mari_expression *expression = *expressions + i;
        mari_parcel_text(p, &expression->name);
        ITEMS(expression->morph_binds, expression->morph_bind_count);
        ITEMS(expression->material_binds, expression->material_bind_count);
    }
}

static void move_events(mari_parcel *p, mari_event *const *events, int count)
{
    count = ITEMS(*events, count);
    for (int i = 0; i < count; i++) mari_parcel_text(p, &(*events)[i].name);
}

/* ---- Avatars ---- */

static void move_mesh(mari_parcel *p, const mari_mesh *mesh)
{
    size_t vertices = (size_t)mesh->vertex_count;
    mari_parcel_text(p, &mesh->name);
    ITEMS(mesh->positions, vertices);
    ITEMS(mesh->normals, vertices);
    ITEMS(mesh->tangents, vertices);
    for (int set = 0; set < MARI_COUNT_OF(mesh->uvs); set++) ITEMS(mesh->uvs[set], vertices);
    ITEMS(mesh->colors, vertices);
    ITEMS(mesh->binds, vertices * (size_t)mesh->influence_count);
    ITEMS(mesh->weights, vertices * (size_t)mesh->influence_count);
    ITEMS(mesh->indices, mesh->index_count);
    ITEMS(mesh->parts, mesh->part_count);
    for (int i = 0, count = ITEMS(mesh->morphs, mesh->morph_count); i < count; i++) {
        const mari_morph_target *morph = &mesh->morphs[i];
        mari_parcel_text(p, &morph->name);
        ITEMS(morph->vertices, morph->delta_count);
        ITEMS(morph->position_deltas, morph->delta_count);
        ITEMS(morph->normal_deltas, morph->delta_count);
    }
}

static void move_licence(mari_parcel *p, const mari_licence *l)
{
    const char *const *texts[] = {&l->name,
                                  &l->version,
                                  &l->contact,
                                  &l->copyright,
                                  &l->third_party_licences,
                                  &l->licence_name,
                                  &l->licence_url,
                                  &l->other_licence_url,
                                  &l->other_permission_url};
    for (int i = 0; i < MARI_COUNT_OF(texts); i++) mari_parcel_text(p, texts[i]);
    mari_parcel_texts(p, &l->authors, l->author_count);
    mari_parcel_texts(p, &l->references, l->reference_count);
}

void mari_parcel_avatar(mari_parcel *p, mari_avatar **avatar)
{
    mari_avatar *a = mari_parcel_owner(p, (void *)avatar, sizeof *a);
    if (!a) return;
    mari_parcel_text(p, &a->generator);
    mari_parcel_texts(p, &a->unread_extensions, a->unread_extension_count);
    ITEMS(a->binds, a->bind_count);
    for (int i = 0, count = ITEMS(a->skins, a->skin_count); i < count; i++)
        mari_parcel_text(p, &a->skins[i].name);
    for (int i = 0, count = ITEMS(a->meshes, a->mesh_count); i < count; i++)
        move_mesh(p, &a->meshes[i]);
    for (int i = 0, count = ITEMS(a->materials, a->material_count); i < count; i++)
        mari_parcel_text(p, &a->materials[i].name);
    ITEMS(a->textures, a->texture_count);
    for (int i = 0, count = ITEMS(a->images, a->image_count); i < count; i++) {
        mari_parcel_text(p, &a->images[i].name);
        ITEMS(a->images[i].file.data, a->images[i].file.size);
    }
    mari_parcel_springs(p, &a->springs);
    ITEMS(a->constraints, a->constraint_count);
    move_expressions(p, &a->expressions, a->expression_count);
    move_licence(p, &a->licence);
    move_skeleton(p, &a->skeleton);
}

/* ---- Motions and takes ---- */

static void move_track(mari_parcel *p, const mari_track *track)
{
    const mari_curve *curve = &track->curve;
    size_t keys = (size_t)curve->key_count;
    size_t values_a_key = (size_t)mari_curve_values_a_key(curve);
    mari_parcel_text(p, &track->name);
    ITEMS(curve->times, keys);
    ITEMS(curve->values, keys * values_a_key * (size_t)curve->width);
    ITEMS(curve->shapes, keys);
    ITEMS(curve->spins, keys);
}

void mari_parcel_motion(mari_parcel *p, mari_motion **motion)
{
    int joint_count = !p->unpacking && *motion ? (*motion)->skeleton->joint_count : 0;
    MARI_PARCEL_VALUE(p, joint_count);
    mari_motion *m = mari_parcel_owner(p, (void *)motion, sizeof *m);
    if (!m) return;
    ITEMS(m->bind_pose, joint_count);
    ITEMS(m->unturned_pose, joint_count);
    mari_parcel_text(p, &m->mapped_by);
    ITEMS(m->mmd_file.data, m->mmd_file.size);
    mari_parcel_text(p, &m->mmd_strays);
    for (int i = 0, count = ITEMS(m->clips, m->clip_count); i < count; i++) {
        const mari_motion_clip *clip = &m->clips[i];
        mari_parcel_text(p, &clip->name);
        ITEMS(clip->humanoid, 1);
        for (int k = 0, tracks = ITEMS(clip->tracks, clip->track_count); k < tracks; k++)
            move_track(p, &clip->tracks[k]);
    }
    move_skeleton(p, &m->skeleton);
}

void mari_parcel_take(mari_parcel *p, mari_take **take, const mari_avatar *avatar)
{
    mari_take *t = mari_parcel_owner(p, (void *)take, sizeof *t);
    if (!t) return;
    if (p->unpacking) t->avatar = avatar;
    size_t frames = (size_t)t->frame_count;
    mari_parcel_text(p, &t->name);
    ITEMS(t->locals, frames * (size_t)avatar->skeleton->joint_count);
    ITEMS(t->expressions, frames * (size_t)avatar->expression_count);
    ITEMS(t->morphs, frames * (size_t)avatar->morph_count);
    ITEMS(t->gaze, frames);
    ITEMS(t->cloth.vertices, t->cloth.vertex_count);
    ITEMS(t->cloth.positions, frames * (size_t)t->cloth.vertex_count);
    ITEMS(t->cloth.normals, frames * (size_t)t->cloth.vertex_count);
    ITEMS(t->travel, frames);
    move_events(p, &t->events, t->event_count);
}

/* ---- Bakes ---- */

static void move_bake_mesh(mari_parcel *p, const mari_bake_mesh *mesh)
{
    size_t vertices = (size_t)mesh->vertex_count;
    ITEMS(mesh->positions, vertices);
    ITEMS(mesh->normals, vertices);
    ITEMS(mesh->uvs, vertices);
    ITEMS(mesh->colors, 4 * vertices);
    ITEMS(mesh->ids, vertices);
    ITEMS(mesh->influences, vertices * (size_t)mesh->influence_sets);
    mari_parcel_items(p, (const void *)&mesh->indices, (size_t)mesh->index_count,
                      (size_t)mesh->index_size);
}

static void move_bake_texture(mari_parcel *p, const mari_bake_texture *texture)
{
    mari_parcel_items(p, (const void *)&texture->texels, 1, mari_bake_texture_bytes(texture));
}

void mari_parcel_bake(mari_parcel *p, mari_bake **bake)
{
    const mari_bake *b = mari_parcel_owner(p, (void *)bake, sizeof *b);
    if (!b) return;
    size_t side = (size_t)b->layer_side, vertices = (size_t)b->mesh.vertex_count;
    mari_parcel_text(p, &b->name);
    mari_parcel_text(p, &b->credit);
    move_bake_mesh(p, &b->mesh);
    for (int i = 0, count = ITEMS(b->materials, b->material_count); i < count; i++)
        mari_parcel_text(p, &b->materials[i].surface.name);
    ITEMS(b->pictures, b->picture_count);
    ITEMS(b->layers, (size_t)b->layer_count * side * side * 4);
    for (int i = 0; b->block_textures && i < MARI_BLOCK_FORMAT_COUNT; i++)
        ITEMS(b->blocks[i], mari_bake_block_bytes(b->layer_count, b->layer_side));
    for (int i = 0, count = ITEMS(b->clips, b->clip_count); i < count; i++) {
        mari_parcel_text(p, &b->clips[i].name);
        move_events(p, &b->clips[i].events, b->clips[i].event_count);
    }
    move_bake_texture(p, &b->frames);
    move_bake_texture(p, &b->constants);
    move_bake_texture(p, &b->vertices);
    mari_parcel_texts(p, &b->bone_names, b->bone_count);
    mari_parcel_texts(p, &b->morph_names, b->morph_count);
    move_expressions(p, &b->expressions, b->expression_count);
    ITEMS(b->spans, (size_t)b->span_count * vertices);
    ITEMS(b->vertex_sources, vertices);
    ITEMS(b->tethers, b->fitted_count);
    ITEMS(b->bone_binds, b->bone_count);
    ITEMS(b->morph_sources, b->morph_count);
}
