/* The bytes of a PMX 2.0 or 2.1, into a model. */
#include "base/cursor.h"
#include "base/text.h"
#include "formats/mmd/model.h"
#include "formats/mmd/read.h"
#include "math/euler.h"
#include "support/transcode.h"
#include "support/unicode.h"

typedef enum index_kind { VERTEX, TEXTURE, MATERIAL, BONE, MORPH, BODY, INDEX_KINDS } index_kind;

enum {
    TAIL_IS_BONE = 0x1,
    IS_GOAL = 0x20,
    APPENDS_FROM_MODEL = 0x80,
    APPENDS_ROTATION = 0x100,
    APPENDS_TRANSLATION = 0x200,
    HAS_FIXED_AXIS = 0x400,
    HAS_EDITOR_AXES = 0x800,
    AFTER_PHYSICS = 0x1000,
    HAS_OUTER_PARENT = 0x2000
};
enum { TWO_SIDED = 0x1, HAS_EDGE = 0x10 };
enum { ONE_BONE, TWO_BONES, FOUR_BONES, SPHERICAL, DUAL_QUATERNION };

/* After its first fault it reads only zeros, so that a part needs no check before its end. */
typedef struct pmx_reader {
    mari_cursor cursor;
    mmd_model *model;
    mari_arena *arena;
    const mari_load_options *options;
    mari_error *error;
    bool failed; /* with `error` set */
    bool is_utf8;
    int extra_uvs, index_sizes[INDEX_KINDS];
    int unreal_count;
} pmx_reader;

bool mari_pmx_recognise(mari_bytes file)
{
    return mari_bytes_start_with(file, "PMX ") || mari_bytes_start_with(file, "Pmd");
}

static bool is_sound(const pmx_reader *r)
{
    return !r->failed && !r->cursor.overrun && r->arena->failure == MARI_OK;
}

static void refuse(pmx_reader *r, const char *fault)
{
    if (!is_sound(r)) return;
    mari_error_set(r->error, MARI_ERROR_CORRUPT,
                   "%s, before byte %zu; save the model again in its editor", fault,
                   r->cursor.offset);
    r->failed = r->cursor.overrun = true;
}

static void skip_floats(pmx_reader *r, int count)
{
    mari_cursor_take(&r->cursor, (size_t)count * sizeof(float));
}

static float read_float(pmx_reader *r)
{
    float value = mari_cursor_f32(&r->cursor);
    if (isfinite(value)) return mari_clamp(value, -MMD_LARGEST, MMD_LARGEST);
    r->unreal_count++;
    return 0.0f;
}

static mari_vec3 read_vec3(pmx_reader *r)
{
    float x = read_float(r), y = read_float(r);
    return (mari_vec3){x, y, read_float(r)};
}

static mari_vec4 read_vec4(pmx_reader *r)
{
    mari_vec3 xyz = read_vec3(r);
    return mari_vec4_make(xyz, read_float(r));
}

static mari_vec3 read_point(pmx_reader *r)
{
    mari_vec3 v = read_vec3(r);
    return mmd_point(v.x, v.y, v.z);
}

static int read_index(pmx_reader *r, index_kind kind)
{
    if (r->index_sizes[kind] == 4) return mari_cursor_i32(&r->cursor);
    bool narrow = r->index_sizes[kind] == 1;
    int value = narrow ? mari_cursor_u8(&r->cursor) : mari_cursor_u16(&r->cursor);
    int range = narrow ? 1 << 8 : 1 << 16;
    return kind == VERTEX || value < range / 2 ? value : value - range;
}

/* Editors leave indices to things that were deleted, and MMD takes those as none. */
static int read_optional(pmx_reader *r, index_kind kind, int count)
{
    int index = read_index(r, kind);
    return index >= 0 && index < count ? index : MARI_NONE;
}

/* The length of a list whose items take at least `least_size` bytes each. */
static int read_count(pmx_reader *r, size_t least_size)
{
    int count = mari_cursor_i32(&r->cursor);
    if (count < 0) refuse(r, "a list has a negative length");
    if ((size_t)count > mari_cursor_left(&r->cursor) / least_size) r->cursor.overrun = true;
    return is_sound(r) ? count : 0;
}

static int within_limit(pmx_reader *r, int count, int limit, const char *things, const char *option)
{
    if (count <= limit) return count;
    mari_error_set(
        r->error, MARI_ERROR_LIMIT,
        "the model has %d %s, which exceeds the limit of %d; simplify it, or raise the option '%s'",
        count, things, limit, option);
    r->failed = r->cursor.overrun = true;
    return 0;
}

static mari_bytes take_text(pmx_reader *r)
{
    return mari_cursor_take(&r->cursor, (size_t)read_count(r, 1));
}

static const char *read_text(pmx_reader *r)
{
    mari_bytes text = take_text(r);
    if (!text.size) return "";
    char *out = mari_arena_alloc(r->arena, text.size + 1, MARI_UTF8_PER_BYTE);
    if (!out) return "";
    mari_transcoding job = {"UTF-16LE", 2, .replacement = "?"};
    if (r->is_utf8) {
        memcpy(out, text.data, text.size);
        if (!mari_utf8_is_valid(out, strlen(out))) mari_text_make_printable(out);
    } else if (!mari_transcode(out, &job, text) || !mari_utf8_is_valid(out, job.size)) {
        refuse(r, "a name or comment is not valid UTF-16");
        return "";
    }
    return out;
}

/* The Japanese name, or else the English one. */
static const char *read_names(pmx_reader *r)
{
    const char *name = read_text(r);
    if (!name[0]) return read_text(r);
    take_text(r);
    return name;
}

static void read_header(pmx_reader *r)
{
    mari_cursor_take(&r->cursor, 4);
    float version = mari_cursor_f32(&r->cursor);
    mari_bytes settings = mari_cursor_take(&r->cursor, mari_cursor_u8(&r->cursor));
    if (!(version >= 2.0f && version < 3.0f) || settings.size < 2 + INDEX_KINDS ||
        settings.data[0] > 1 || settings.data[1] > 4) {
        refuse(r, "the header is not that of PMX 2.0 or 2.1");
        return;
    }
    r->is_utf8 = settings.data[0];
    r->extra_uvs = settings.data[1];
    for (int kind = 0; kind < INDEX_KINDS; kind++) {
        int size = r->index_sizes[kind] = settings.data[2 + kind];
        if (size != 1 && size != 2 && size != 4) refuse(r, "the size of an index is not valid");
    }
    r->model->name = read_names(r);
    for (int i = 0; i < 2; i++) r->model->comments[i] = read_text(r);
}

static void read_weights(mmd_vertex *vertex, pmx_reader *r)
{
    int kind = mari_cursor_u8(&r->cursor);
    if (kind > DUAL_QUATERNION) refuse(r, "a vertex has an unknown kind of weights");
    int count = kind == ONE_BONE ? 1 : kind == TWO_BONES || kind == SPHERICAL ? 2 : 4;
    for (int i = 0; i < count; i++) vertex->bones[i] = read_index(r, BONE);
    vertex->weights[0] = count == 1 ? 1.0f : read_float(r);
    if (count == 2) vertex->weights[1] = 1.0f - vertex->weights[0];
    for (int i = 1; count == 4 && i < count; i++) vertex->weights[i] = read_float(r);
    if (kind == SPHERICAL) skip_floats(r, 9);
}

static void read_vertices(pmx_reader *r)
{
    mmd_model *m = r->model;
    m->vertex_count = within_limit(r, read_count(r, 38), r->options->limits.vertices, "vertices",
                                   "limit-vertices");
    m->vertices = MARI_NEW(r->arena, mmd_vertex, m->vertex_count);
    for (int i = 0; i < m->vertex_count && is_sound(r); i++) {
        mmd_vertex *vertex = &m->vertices[i];
        vertex->position = read_point(r);
        vertex->normal = mari_vec3_normalize(read_point(r), MARI_AXIS_Y);
        vertex->uv.x = read_float(r);
        vertex->uv.y = read_float(r);
        skip_floats(r, 4 * r->extra_uvs);
        read_weights(vertex, r);
        skip_floats(r, 1); /* the outline's scale */
    }
}

static void read_faces(pmx_reader *r)
{
    mmd_model *m = r->model;
    m->index_count = read_count(r, (size_t)r->index_sizes[VERTEX]);
    if (m->index_count % 3) refuse(r, "the faces are not triangles");
    m->indices = MARI_NEW(r->arena, int, m->index_count);
    for (int i = 0; i < m->index_count && is_sound(r); i++) {
        int vertex = read_optional(r, VERTEX, m->vertex_count);
        if (vertex == MARI_NONE) refuse(r, "a face names a vertex that does not exist");
        m->indices[mari_triangle_corner(i, true)] = vertex;
    }
}

static void read_textures(pmx_reader *r)
{
    mmd_model *m = r->model;
    m->texture_count = read_count(r, 4);
    m->textures = MARI_NEW(r->arena, const char *, m->texture_count);
    for (int i = 0; i < m->texture_count && is_sound(r); i++) m->textures[i] = read_text(r);
}

static void read_material(mmd_material *material, pmx_reader *r)
{
    int textures = r->model->texture_count;
    material->name = read_names(r);
    material->diffuse = read_vec4(r);
    skip_floats(r, 4); /* the highlight */
    material->ambient = read_vec3(r);
    int flags = mari_cursor_u8(&r->cursor);
    material->two_sided = flags & TWO_SIDED;
    material->has_edge = flags & HAS_EDGE;
    material->edge_color = read_vec4(r);
    material->edge_size = read_float(r);
    material->texture = read_optional(r, TEXTURE, textures);
    material->sphere = read_optional(r, TEXTURE, textures);
    material->sphere_mode = mari_cursor_u8(&r->cursor);
    bool shared = mari_cursor_u8(&r->cursor);
    material->shared_toon = shared ? mari_cursor_u8(&r->cursor) : MARI_NONE;
    material->toon = shared ? MARI_NONE : read_optional(r, TEXTURE, textures);
    take_text(r);
    material->index_count = mari_cursor_i32(&r->cursor);
}

static void read_materials(pmx_reader *r)
{
    mmd_model *m = r->model;
    m->material_count = read_count(r, 80);
    m->materials = MARI_NEW(r->arena, mmd_material, m->material_count);
    for (int i = 0, used = 0; i < m->material_count && is_sound(r); i++) {
        read_material(&m->materials[i], r);
        int count = m->materials[i].index_count;
        m->materials[i].first_index = used;
        if (count < 0 || count % 3 || count > m->index_count - used) {
            refuse(r, "a material uses faces that do not exist");
            return;
        }
        used += count;
    }
}

static void read_ik(mmd_ik *ik, pmx_reader *r)
{
    int bones = r->model->bone_count;
    ik->target = read_optional(r, BONE, bones);
    ik->loops = mari_cursor_i32(&r->cursor);
    ik->step_limit = fabsf(read_float(r));
    ik->link_count = read_count(r, 2);
    ik->links = MARI_NEW(r->arena, mmd_link, ik->link_count);
    bool whole = ik->target != MARI_NONE;
    for (int i = 0; i < ik->link_count && is_sound(r); i++) {
        mmd_link *link = &ik->links[i];
        link->bone = read_optional(r, BONE, bones);
        whole &= link->bone != MARI_NONE;
        link->limited = mari_cursor_u8(&r->cursor);
        if (!link->limited) continue;
        mari_vec3 mirror = {-1.0f, -1.0f, 1.0f};
        mari_vec3 a = mari_vec3_mul(read_vec3(r), mirror), b = mari_vec3_mul(read_vec3(r), mirror);
        link->least = mari_vec3_min(a, b);
        link->most = mari_vec3_max(a, b);
    }
    if (!whole) ik->link_count = 0;
}

/* Returns the bone that is its tail, or MARI_NONE. */
static int read_bone(mmd_bone *bone, pmx_reader *r)
{
    int count = r->model->bone_count, tail = MARI_NONE;
    bone->name = read_names(r);
    bone->key = mari_text_folded(r->arena, bone->name);
    bone->position = read_point(r);
    bone->parent = read_optional(r, BONE, count);
    bone->layer = mari_cursor_i32(&r->cursor);
    int flags = mari_cursor_u16(&r->cursor);
    bone->after_physics = flags & AFTER_PHYSICS;
    if (flags & TAIL_IS_BONE) {
        tail = read_optional(r, BONE, count);
    } else {
        bone->tail = read_point(r);
    }
    bone->append_source = bone->body = MARI_NONE;
    if (flags & (APPENDS_ROTATION | APPENDS_TRANSLATION)) {
        bone->append_source = read_optional(r, BONE, count);
        bone->append_share = mari_clamp(read_float(r), -100.0f, 100.0f);
        bone->appends_rotation = flags & APPENDS_ROTATION && bone->append_source != MARI_NONE;
        bone->appends_translation = flags & APPENDS_TRANSLATION && bone->append_source != MARI_NONE;
        bone->appends_from_model = flags & APPENDS_FROM_MODEL;
    }
    if (flags & HAS_FIXED_AXIS) skip_floats(r, 3); /* the editor has kept the keys to it */
    if (flags & HAS_EDITOR_AXES) skip_floats(r, 6);
    if (flags & HAS_OUTER_PARENT) mari_cursor_i32(&r->cursor);
    if (flags & IS_GOAL) read_ik(&bone->ik, r);
    return tail;
}

static void check_bones(pmx_reader *r)
{
    mmd_model *m = r->model;
    for (int i = 0; i < m->bone_count && is_sound(r); i++) {
        int depth = 0;
        for (int at = i; at != MARI_NONE && depth <= m->bone_count; at = m->bones[at].parent)
            depth++;
        if (depth > m->bone_count) refuse(r, "a bone is its own ancestor");
        if (is_sound(r))
            within_limit(r, depth, r->options->limits.depth, "bones in one chain", "limit-depth");
    }
    for (int i = 0; i < m->vertex_count && is_sound(r); i++) {
        mmd_vertex *vertex = &m->vertices[i];
        for (int k = 0; k < 4; k++) {
            if (vertex->bones[k] < 0 || vertex->weights[k] < 0.0f) vertex->weights[k] = 0.0f;
            if (vertex->weights[k] > 0.0f && vertex->bones[k] >= m->bone_count)
                refuse(r, "a vertex is weighted to a bone that does not exist");
        }
    }
}

static void read_bones(pmx_reader *r)
{
    enum { most_binds = UINT16_MAX - MMD_ADDED_JOINTS };
    mmd_model *m = r->model;
    m->bone_count =
        within_limit(r, read_count(r, 28), mari_min_int(r->options->limits.joints, most_binds),
                     "bones", "limit-joints");
    m->bones = MARI_NEW(r->arena, mmd_bone, m->bone_count);
    int *tails = MARI_NEW(r->arena, int, m->bone_count);
    for (int i = 0; i < m->bone_count && is_sound(r); i++) tails[i] = read_bone(&m->bones[i], r);
    for (int i = 0; i < m->bone_count && is_sound(r); i++) {
        if (tails[i] != MARI_NONE)
            m->bones[i].tail = mari_vec3_sub(m->bones[tails[i]].position, m->bones[i].position);
    }
    check_bones(r);
}

/* False for an offset that is of no use. */
static bool read_offset(mmd_offset *offset, pmx_reader *r, int kind)
{
    const mmd_model *m = r->model;
    switch (kind) {
    case MMD_MORPH_GROUP:
    case MMD_MORPH_FLIP:
        offset->index = read_optional(r, MORPH, m->morph_count);
        offset->share = read_float(r);
        return offset->index != MARI_NONE && kind == MMD_MORPH_GROUP;
    case MMD_MORPH_VERTEX:
        offset->index = read_optional(r, VERTEX, m->vertex_count);
        offset->move = read_point(r);
        return offset->index != MARI_NONE;
    case MMD_MORPH_BONE: {
        offset->index = read_optional(r, BONE, m->bone_count);
        offset->move = read_point(r);
        mari_vec4 turn = read_vec4(r);
        offset->turn = mmd_rotation(turn.x, turn.y, turn.z, turn.w);
        return offset->index != MARI_NONE;
    }
    case MMD_MORPH_MATERIAL:
        offset->index = read_index(r, MATERIAL);
        offset->adds = mari_cursor_u8(&r->cursor);
        offset->diffuse = read_vec4(r);
        skip_floats(r, 4);
        offset->ambient = read_vec3(r);
        skip_floats(r, 17); /* the outline, and tints of the three textures */
        return offset->index >= MARI_NONE && offset->index < m->material_count;
    case MMD_MORPH_IMPULSE:
        read_index(r, BODY);
        mari_cursor_u8(&r->cursor);
        skip_floats(r, 6);
        return false;
    default:
        read_index(r, VERTEX);
        skip_floats(r, 4);
        return false;
    }
}

static void read_morphs(pmx_reader *r)
{
    mmd_model *m = r->model;
    m->morph_count = read_count(r, 14);
    m->morphs = MARI_NEW(r->arena, mmd_morph, m->morph_count);
    for (int i = 0; i < m->morph_count && is_sound(r); i++) {
        mmd_morph *morph = &m->morphs[i];
        morph->name = read_names(r);
        if (!morph->name[0]) morph->name = mari_arena_format(r->arena, "morph%d", i);
        if (!morph->name) return;
        morph->key = mari_text_folded(r->arena, morph->name);
        mari_cursor_u8(&r->cursor); /* its panel in the editor */
        morph->kind = mari_cursor_u8(&r->cursor);
        if (morph->kind > MMD_MORPH_IMPULSE) refuse(r, "a morph is of an unknown kind");
        int count = read_count(r, 5);
        morph->offsets = MARI_NEW(r->arena, mmd_offset, count);
        for (int k = 0; k < count && is_sound(r); k++)
            morph->offset_count +=
                read_offset(&morph->offsets[morph->offset_count], r, morph->kind);
    }
}

static void skip_display_frames(pmx_reader *r)
{
    for (int left = read_count(r, 13); left > 0 && is_sound(r); left--) {
        take_text(r);
        take_text(r);
        mari_cursor_u8(&r->cursor);
        for (int items = read_count(r, 2); items > 0; items--)
            read_index(r, mari_cursor_u8(&r->cursor) ? MORPH : BONE);
    }
}

static void read_body(mmd_body *body, pmx_reader *r)
{
    take_text(r);
    take_text(r);
    body->bone = read_optional(r, BONE, r->model->bone_count);
    body->group = 1U << (mari_cursor_u8(&r->cursor) % 16);
    body->mask = mari_cursor_u16(&r->cursor);
    body->shape = mari_cursor_u8(&r->cursor);
    if (body->shape > MMD_CAPSULE) refuse(r, "a rigid body has an unknown shape");
    mari_vec3 size = read_point(r);
    body->size = (mari_vec3){fabsf(size.x), fabsf(size.y), fabsf(size.z)};
    body->position = read_point(r);
    mari_vec3 turn = mari_vec3_scale(read_vec3(r), 1.0f / MARI_RADIANS_PER_DEGREE);
    body->rotation = mari_quat_from_euler((const double[]){-turn.x, -turn.y, turn.z},
                                          (mari_euler_order){{1, 0, 2}});
    skip_floats(r, 1); /* the mass */
    body->damping = mari_clamp(read_float(r), 0.0f, 1.0f);
    skip_floats(r, 3);
    body->swings = mari_cursor_u8(&r->cursor);
    body->freedom = -1.0f;
}

static void read_bodies(pmx_reader *r)
{
    mmd_model *m = r->model;
    m->body_count = within_limit(r, read_count(r, 70), r->options->limits.joints, "rigid bodies",
                                 "limit-joints");
    m->bodies = MARI_NEW(r->arena, mmd_body, m->body_count);
    for (int i = 0; i < m->body_count && is_sound(r); i++) {
        mmd_body *body = &m->bodies[i];
        read_body(body, r);
        if (body->swings && body->bone != MARI_NONE && m->bones[body->bone].body == MARI_NONE)
            m->bones[body->bone].body = i;
    }
}

/* A body hangs by the first joint that names it second. Later ones tie neighbours together. */
static void read_joints(pmx_reader *r)
{
    mmd_model *m = r->model;
    for (int left = read_count(r, 107); left > 0 && is_sound(r); left--) {
        take_text(r);
        take_text(r);
        mari_cursor_u8(&r->cursor);
        read_index(r, BODY);
        int body = read_optional(r, BODY, m->body_count);
        skip_floats(r, 12);
        mari_vec3 least = read_vec3(r), range = mari_vec3_sub(read_vec3(r), least);
        skip_floats(r, 6);
        if (body == MARI_NONE || m->bodies[body].freedom >= 0.0f) continue;
        bool is_free = range.x < 0.0f || range.z < 0.0f; /* Bullet's sign for no limit */
        m->bodies[body].freedom = is_free ? MARI_PI : 0.5f * mari_max(range.x, range.z);
    }
}

bool mari_mmd_parse_pmx(mmd_model *model, mari_arena *arena, mari_bytes file,
                        const mari_load_options *options, mari_error *error)
{
    static const struct {
        const char *name;
        void (*read)(pmx_reader *);
    } parts[] = {{"header", read_header},       {"vertices", read_vertices},
                 {"faces", read_faces},         {"textures", read_textures},
                 {"materials", read_materials}, {"bones", read_bones},
                 {"morphs", read_morphs},       {"display frames", skip_display_frames},
                 {"rigid bodies", read_bodies}, {"joints", read_joints}};
    *model = (mmd_model){0};
    if (mari_bytes_start_with(file, "Pmd")) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "it is PMD, MMD's older model format; open it in PMXEditor and save it "
                         "as PMX");
    }
    pmx_reader r = {mari_cursor_begin(file), model, arena, options, .error = error};
    for (int i = 0; i < MARI_COUNT_OF(parts); i++) {
        parts[i].read(&r);
        if (r.failed || !mari_arena_check(arena, error)) return false;
        if (r.cursor.overrun) {
            return mari_fail(error, MARI_ERROR_CORRUPT,
                             "the file is cut off in the section of %s; copy or download it again",
                             parts[i].name);
        }
    }
    if (r.unreal_count) {
        mari_warn(&options->observer, "%d values are not numbers, and were read as 0",
                  r.unreal_count);
    }
    return true;
}
