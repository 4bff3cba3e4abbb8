#include "formats/obj/read.h"

#include "asset/polygons.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/obj/lines.h"
#include "math/color.h"
#include "math/geometry.h"
#include "support/charset.h"
#include <string.h>

enum { most_libraries = 16, most_names = 4096 };

typedef struct name_list {
    int count, capacity;
    mari_obj_text *names;
} name_list;

typedef struct face {
    int first_corner, size, material;
    int next; /* of the same mesh, or MARI_NONE */
} face;

typedef struct corner {
    int point, uv, normal; /* the last two may be MARI_NONE */
} corner;

/* The file is gone over twice: first to size the arrays, and then to fill them. */
typedef struct reader {
    mari_obj_text text;
    mari_arena *scratch;
    const mari_load_options *options;
    mari_error *error;

    int point_count, uv_count, normal_count, face_count, corner_count, library_count;
    bool has_colors, has_objects;
    mari_vec3 *points, *normals;
    mari_vec4 *colors;
    mari_vec2 *uvs;
    face *faces;
    corner *corners;
    mari_obj_text libraries[most_libraries];

    name_list meshes, materials;
    struct run {
        int first_face, last_face, face_count, corner_count;
    } * runs; /* one a mesh */
} reader;

bool mari_obj_recognise(mari_bytes bytes)
{
    static const char *const openings[] = {"mtllib", "usemtl", "o", "g", "s", "vt", "vn"};
    mari_obj_text text = mari_obj_text_of(mari_text_skip_bom(bytes)), line;
    while (mari_obj_line(&line, &text)) {
        float point[3];
        if (mari_obj_keyword(&line, "v")) return mari_obj_numbers(point, 3, &line) == 3;
        bool is_known = false;
        for (int i = 0; !is_known && i < MARI_COUNT_OF(openings); i++)
            is_known = mari_obj_keyword(&line, openings[i]);
        if (!is_known) return false;
    }
    return false;
}

static bool refuse(const reader *r, mari_obj_text line, const char *fault)
{
    return mari_fail(r->error, MARI_ERROR_CORRUPT, "line %zu: %s; %s",
                     mari_text_line_at(r->text.at, line.at, r->text.end), fault,
                     line.end == r->text.end ? "the file may be cut off, so download it again"
                                             : "correct the line, or export the file again");
}

static bool count_lines(reader *r)
{
    size_t points = 0, uvs = 0, normals = 0, faces = 0, corners = 0;
    for (mari_obj_text text = r->text, line, word; mari_obj_line(&line, &text);) {
        if (mari_obj_keyword(&line, "f")) {
            for (faces++; mari_obj_word(&word, &line);) corners++;
        } else if (mari_obj_keyword(&line, "v")) {
            points++;
        } else if (mari_obj_keyword(&line, "vt")) {
            uvs++;
        } else if (mari_obj_keyword(&line, "vn")) {
            normals++;
        } else {
            r->has_objects |= mari_obj_keyword(&line, "o");
        }
    }
    if (points > (size_t)r->options->limits.vertices || uvs + normals + faces + corners > INT32_MAX)
        return mari_fail(r->error, MARI_ERROR_LIMIT,
                         "%zu points in %zu faces exceed the limit of %d vertices; simplify the "
                         "mesh, or raise the option 'limit-vertices'",
                         points, faces, r->options->limits.vertices);
    r->points = MARI_NEW(r->scratch, mari_vec3, points);
    r->colors = MARI_NEW(r->scratch, mari_vec4, points);
    r->uvs = MARI_NEW(r->scratch, mari_vec2, uvs);
    r->normals = MARI_NEW(r->scratch, mari_vec3, normals);
    r->faces = MARI_NEW(r->scratch, face, faces);
    r->corners = MARI_NEW(r->scratch, corner, corners);
    r->runs = MARI_NEW(r->scratch, struct run, faces < most_names ? faces : most_names);
    return mari_arena_check(r->scratch, r->error);
}

/* Scanners and generators write a colour after the position. */
static bool read_point(reader *r, mari_obj_text line)
{
    float n[7];
    int count = mari_obj_numbers(n, 7, &line);
    if (count < 3 || !mari_obj_is_over(&line)) return refuse(r, line, "a point needs 3 numbers");
    mari_vec4 color = {1.0f, 1.0f, 1.0f, 1.0f};
    if (count >= 6) {
        float full = n[3] > 1.0f || n[4] > 1.0f || n[5] > 1.0f ? 255.0f : 1.0f;
        for (int i = 3; i < 6; i++) n[i] = mari_srgb_to_linear(mari_clamp(n[i] / full, 0.0f, 1.0f));
        color = (mari_vec4){n[3], n[4], n[5], 1.0f};
        r->has_colors = true;
    }
    r->colors[r->point_count] = color;
    r->points[r->point_count++] = (mari_vec3){n[0], n[1], n[2]};
    return true;
}

/* One part of "point/uv/normal". Indices count from 1, or back from the latest. */
static bool read_index(int *index, mari_obj_text *word, int count)
{
    *index = MARI_NONE;
    if (word->at < word->end && *word->at != '/') {
        double value = 0.0;
        word->at += mari_number_parse(&value, word->at, (size_t)(word->end - word->at));
        if (value != floor(value) || value == 0.0 || fabs(value) > count) return false;
        *index = value > 0.0 ? (int)value - 1 : count + (int)value;
    }
    return word->at == word->end || *word->at++ == '/';
}

/* MARI_NONE on failure. */
static int index_of(reader *r, name_list *list, mari_obj_text name)
{
    size_t length = (size_t)(name.end - name.at);
    for (int i = 0; i < list->count; i++) {
        mari_obj_text known = list->names[i];
        if ((size_t)(known.end - known.at) == length && !memcmp(known.at, name.at, length))
            return i;
    }
    if (list->count == most_names) {
        mari_error_set(r->error, MARI_ERROR_LIMIT,
                       "the file has more than %d objects, groups or materials; join some of them",
                       most_names);
        return MARI_NONE;
    }
    list->names =
        mari_arena_grow(r->scratch, list->names, list->count, &list->capacity, sizeof name);
    if (!mari_arena_check(r->scratch, r->error)) return MARI_NONE;
    list->names[list->count] = name;
    return list->count++;
}

static bool read_face(reader *r, mari_obj_text line, int mesh, int material)
{
    face added = {r->corner_count, .material = material, .next = MARI_NONE};
    for (mari_obj_text word; mari_obj_word(&word, &line); added.size++) {
        corner *c = &r->corners[r->corner_count++];
        if (!read_index(&c->point, &word, r->point_count) || c->point == MARI_NONE ||
            !read_index(&c->uv, &word, r->uv_count) ||
            !read_index(&c->normal, &word, r->normal_count))
            return refuse(r, line, "a face uses a point, UV or normal that does not exist");
    }
    if (added.size < 3)
        return line.end < r->text.end || refuse(r, line, "a face needs at least 3 corners");
    struct run *run = &r->runs[mesh];
    *(run->face_count++ ? &r->faces[run->last_face].next : &run->first_face) = r->face_count;
    run->last_face = r->face_count;
    run->corner_count += added.size;
    r->faces[r->face_count++] = added;
    return true;
}

static bool read_lines(reader *r)
{
    mari_obj_text mesh_name = {r->text.at, r->text.at}, material_name = mesh_name;
    int mesh = MARI_NONE, material = MARI_NONE;
    bool done = true;
    for (mari_obj_text text = r->text, line; done && mari_obj_line(&line, &text);) {
        float n[3] = {0.0f};
        if (mari_obj_keyword(&line, "f")) {
            if (mesh == MARI_NONE) mesh = index_of(r, &r->meshes, mesh_name);
            if (mesh == MARI_NONE) return false;
            if (material == MARI_NONE) material = index_of(r, &r->materials, material_name);
            done = material != MARI_NONE && read_face(r, line, mesh, material);
        } else if (mari_obj_keyword(&line, "v")) {
            done = read_point(r, line);
        } else if (mari_obj_keyword(&line, "vt")) {
            done = mari_obj_numbers(n, 2, &line) || refuse(r, line, "a UV needs numbers");
            r->uvs[r->uv_count++] = (mari_vec2){n[0], 1.0f - n[1]};
        } else if (mari_obj_keyword(&line, "vn")) {
            bool is_whole = mari_obj_numbers(n, 3, &line) == 3; /* else it is computed */
            r->normals[r->normal_count++] =
                is_whole ? (mari_vec3){n[0], n[1], n[2]} : MARI_VEC3_ZERO;
        } else if (mari_obj_keyword(&line, r->has_objects ? "o" : "g")) {
            mesh_name = line, mesh = MARI_NONE;
        } else if (mari_obj_keyword(&line, "usemtl")) {
            material_name = line, material = MARI_NONE;
        } else if (mari_obj_keyword(&line, "mtllib") && r->library_count < most_libraries) {
            r->libraries[r->library_count++] = line;
        }
    }
    return done && (r->face_count ||
                    mari_fail(r->error, MARI_ERROR_INVALID,
                              "the file has points but no faces; it may be cut off, or it may be a "
                              "point cloud, which you must convert to a mesh first"));
}

/* `places` has MARI_NONE for each of the file's points, and is left so. */
static bool build_mesh(mari_mesh *mesh, mari_avatar *avatar, const reader *r, struct run run,
                       int *places, mari_arena *arena)
{
    int *sizes = MARI_NEW(arena, int, run.face_count);
    int *materials = MARI_NEW(arena, int, run.face_count);
    int *corners = MARI_NEW(arena, int, run.corner_count);
    mari_vec3 *points = MARI_NEW(arena, mari_vec3, mari_min_int(run.corner_count, r->point_count));
    mari_vec3 *normals = MARI_NEW(arena, mari_vec3, r->normal_count ? run.corner_count : 0);
    mari_vec2 *uvs = MARI_NEW(arena, mari_vec2, r->uv_count ? run.corner_count : 0);
    mari_vec4 *colors = MARI_NEW(arena, mari_vec4, r->has_colors ? run.corner_count : 0);
    if (!mari_arena_check(arena, r->error)) return false;
    mari_polygons all = {
        .points = points, .sizes = sizes, .materials = materials, .corners = corners};
    for (int f = run.first_face; f != MARI_NONE; f = r->faces[f].next) {
        const face *each = &r->faces[f];
        sizes[all.polygon_count] = each->size;
        materials[all.polygon_count++] = each->material;
        for (int k = 0; k < each->size; k++) {
            corner c = r->corners[each->first_corner + k];
            int at = all.corner_count++;
            if (places[c.point] == MARI_NONE) {
                places[c.point] = all.point_count;
                points[all.point_count++] = r->points[c.point];
            }
            corners[at] = places[c.point];
            if (c.normal != MARI_NONE) normals[at] = r->normals[c.normal], all.normals = normals;
            if (c.uv != MARI_NONE) uvs[at] = r->uvs[c.uv], all.uvs[0] = uvs;
            bool is_textured =
                avatar->materials[each->material].slots[MARI_SLOT_BASE].texture != MARI_NONE;
            if (!r->has_colors) continue;
            colors[at] = is_textured ? (mari_vec4){1.0f, 1.0f, 1.0f, 1.0f} : r->colors[c.point];
            if (!is_textured) all.colors = colors;
        }
    }
    for (int f = run.first_face; f != MARI_NONE; f = r->faces[f].next) {
        for (int k = 0; k < r->faces[f].size; k++)
            places[r->corners[r->faces[f].first_corner + k].point] = MARI_NONE;
    }
    return mari_mesh_from_polygons(mesh, avatar, &all, r->options, r->error);
}

static bool build_materials(mari_avatar *avatar, const reader *r)
{
    avatar->materials = MARI_NEW(&avatar->arena, mari_material, r->materials.count);
    for (int i = 0; avatar->materials && i < r->materials.count; i++) {
        mari_material *material = &avatar->materials[avatar->material_count++];
        *material = mari_material_defaults();
        material->name = mari_obj_rest(&avatar->arena, r->materials.names[i]);
        material->metallic = 0.0f;
        material->double_sided = true; /* as the programs that write it draw it */
        if (!r->has_colors) material->base_color = (mari_vec4){0.6f, 0.6f, 0.6f, 1.0f};
    }
    return mari_arena_check(&avatar->arena, r->error) &&
           mari_obj_read_materials(avatar, r->libraries, r->library_count, r->scratch, r->options,
                                   r->error);
}

static bool build_meshes(mari_avatar *avatar, const reader *r)
{
    static const int no_parent = MARI_NONE;
    static const char *const root_name = "root";
    const mari_load_options *options = r->options;
    mari_transform rest = mari_transform_identity();
    avatar->skeleton = mari_skeleton_create(&(mari_skeleton_desc){1, &no_parent, &rest, &root_name},
                                            &options->allocator, r->error);
    int *places = MARI_NEW(r->scratch, int, r->point_count);
    avatar->binds = MARI_NEW(&avatar->arena, mari_bind, 1);
    avatar->meshes = MARI_NEW(&avatar->arena, mari_mesh, r->meshes.count);
    if (!avatar->skeleton || !mari_arena_check(r->scratch, r->error) ||
        !mari_arena_check(&avatar->arena, r->error))
        return false;
    avatar->binds[avatar->bind_count++] = (mari_bind){0, mari_mat34_identity()};
    for (int i = 0; i < r->point_count; i++) places[i] = MARI_NONE;
    bool done = true;
    for (int i = 0; done && i < r->meshes.count; i++) {
        if (!r->runs[i].face_count) continue;
        const char *name = mari_obj_rest(&avatar->arena, r->meshes.names[i]);
        mari_mesh *mesh = &avatar->meshes[avatar->mesh_count];
        *mesh = (mari_mesh){name && *name ? name : "mesh", .skin = MARI_NONE};
        mari_arena arena = mari_arena_begin(&options->allocator, options->limits.memory_bytes);
        done = build_mesh(mesh, avatar, r, r->runs[i], places, &arena);
        mari_arena_release(&arena);
        avatar->mesh_count += mesh->vertex_count > 0;
    }
    mari_avatar_count_meshes(avatar);
    return done && mari_arena_check(&avatar->arena, r->error);
}

static bool fill_avatar(mari_avatar *avatar, mari_bytes file, mari_arena *scratch,
                        const mari_load_options *options, mari_error *error)
{
    mari_charset_hints hints = {.given = options->encoding};
    if (!mari_charset_decode(&file, scratch, hints, &options->observer, error)) return false;
    reader r = {mari_obj_text_of(file), scratch, options, .error = error};
    return count_lines(&r) && read_lines(&r) && build_materials(avatar, &r) &&
           build_meshes(avatar, &r);
}

mari_avatar *mari_avatar_from_obj(mari_bytes bytes, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_avatar_read_with(fill_avatar, bytes, options, error);
}
