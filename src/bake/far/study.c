/* The pictures that the far levels are made to match: a fine level in several poses, from all
 * sides. */
#include "bake/far/far.h"

#include "base/hash.h"
#include "math/elementary.h"

/* The first poses bend every joint by this many radians, so that the levels suit more than the few
 * frames of the clips that make the others. */
enum { bent_poses = 2 };
static const float joint_bend = 0.2f;

/* The sines of the lowest and highest views. Crowds are seen from above more than from below. */
static const float lowest_view = -0.45f, highest_view = 0.85f;

static const float golden_angle = 2.3999632f;

/* Empty pixels around each picture. A fitted level may reach into them. */
enum { margin = 4 };

/* One pose at a time. */
typedef struct posed {
    mari_vec3 *positions, *normals; /* of the avatar's vertices */
    mari_mat34 *model;
} posed;

/* ---- Poses ---- */

static void bend_joints(mari_take *take, int pose)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        float angle = golden_angle * (float)(joint * (pose + 1) + pose);
        mari_vec3 axis = {mari_cosf(angle), mari_sinf(angle), (joint + pose) % 2 ? 0.7f : -0.7f};
        mari_quat bend =
            mari_quat_from_axis_angle(mari_vec3_normalize(axis, MARI_AXIS_X), joint_bend);
        take->locals[joint].rotation = mari_quat_mul(take->locals[joint].rotation, bend);
    }
}

static bool strike_pose(const posed *struck, mari_far *far, int pose, bool with_normals)
{
    mari_baker *baker = far->baker;
    const mari_avatar *avatar = baker->avatar;
    mari_take *bent = NULL;
    const mari_take *take;
    int frame = 0, clips = baker->bake->clip_count;
    if (pose < bent_poses || clips == 0) {
        take = bent = mari_take_create(avatar, "", 1, 1.0f, baker->error);
        if (!bent) return false;
        bend_joints(bent, pose);
    } else {
        int turn = pose - bent_poses, turns = MARI_FAR_POSES - bent_poses;
        take = baker->takes[turn * clips / turns];
        frame = (2 * turn + 1) * take->frame_count / (2 * turns);
    }
    mari_deformer_run(struck->positions, with_normals ? struck->normals : NULL, baker->deformer, 0,
                      take, frame);
    mari_skeleton_to_model(struck->model, avatar->skeleton, mari_take_locals(take, frame));
    mari_avatar_palette(far->palettes[pose], avatar, struck->model);
    mari_take_destroy(bent);
    return true;
}

/* Moves each pose to the origin, and scales all alike, so that the largest fills a picture. */
static void place_points(mari_far *far)
{
    mari_vec3 centres[MARI_FAR_POSES];
    float size = 0.0f;
    for (int pose = 0; pose < MARI_FAR_POSES; pose++) {
        mari_box box = MARI_BOX_EMPTY;
        for (int i = 0; i < far->point_count; i++) {
            mari_vec3 place = far->points[i].places[pose];
            if (!mari_vec3_is_in_reach(place)) return;
            mari_box_grow(&box, place);
        }
        mari_vec3 sides = mari_box_size(box);
        size = mari_max(size, mari_max(sides.x, mari_max(sides.y, sides.z)));
        centres[pose] = mari_box_centre(box);
    }
    if (size < 1e-12f) return;
    far->pixel = size / MARI_FAR_PIXELS;
    for (int i = 0; i < far->point_count; i++) {
        mari_far_point *point = &far->points[i];
        for (int pose = 0; pose < MARI_FAR_POSES; pose++) {
            mari_vec3 place = mari_vec3_sub(point->places[pose], centres[pose]);
            far->moved[i][pose] = point->places[pose] = mari_vec3_scale(place, 1.0f / far->pixel);
        }
    }
}

/* ---- The fine level ---- */

static void list_looks(mari_far *far, const mari_mesh *mesh)
{
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const mari_texture_use *use =
            &far->baker->bake->materials[part->material].surface.slots[MARI_SLOT_BASE];
        mari_vec2 zero = mari_texture_use_uv(use, (mari_vec2){0.0f, 0.0f});
        mari_vec2 u = mari_texture_use_uv(use, (mari_vec2){1.0f, 0.0f});
        mari_vec2 v = mari_texture_use_uv(use, (mari_vec2){0.0f, 1.0f});
        for (int i = part->first_vertex; i < part->first_vertex + part->vertex_count; i++) {
            mari_vec4 uvs = mari_baker_uvs(mesh, i);
            mari_vec2 own = use->uv_set ? (mari_vec2){uvs.z, uvs.w} : (mari_vec2){uvs.x, uvs.y};
            far->looks[mesh->first_vertex + i] =
                (mari_far_look){part->material,
                                uvs,
                                mari_baker_color(mesh, i),
                                {zero.x + own.x * (u.x - zero.x) + own.y * (v.x - zero.x),
                                 zero.y + own.x * (u.y - zero.y) + own.y * (v.y - zero.y)}};
        }
    }
}

static const mari_mesh *mesh_of(const mari_avatar *avatar, int vertex)
{
    const mari_mesh *mesh = avatar->meshes;
    while (vertex >= mesh->first_vertex + mesh->vertex_count) mesh++;
    return mesh;
}

/* Vertices that lie together in a bent pose make one point. `table` has `mask + 1` entries, each
 * the number of a point plus one. */
static int point_for(mari_far *far, int *table, uint32_t mask, const mari_vec3 *places, int vertex)
{
    mari_vec3 place = places[vertex];
    for (uint32_t at = mari_hash_bytes(0, &place, sizeof place);; at++) {
        int *entry = &table[at & mask];
        if (*entry == 0) {
            far->points[far->point_count] =
                (mari_far_point){.mesh = mesh_of(far->baker->avatar, vertex), .source = vertex};
            *entry = ++far->point_count;
            return *entry - 1;
        }
        mari_vec3 other = places[far->points[*entry - 1].source];
        if (!(mari_vec3_distance(other, place) > 0.0f)) return *entry - 1;
    }
}

static bool list_faces(mari_far *far, const posed *struck, const uint32_t *indices, int index_count)
{
    mari_baker *baker = far->baker;
    const mari_avatar *avatar = baker->avatar;
    int *known = MARI_NEW(&baker->scratch, int, avatar->vertex_count), used = 0;
    for (int i = 0; known && i < index_count; i++) {
        used += !known[indices[i]];
        known[indices[i]] = MARI_NONE;
    }
    uint32_t mask = 1;
    while (mask < 2 * (uint32_t)used) mask = 2 * mask + 1;
    int *table = MARI_NEW(&baker->scratch, int, (size_t)mask + 1);
    far->points = MARI_NEW(&baker->scratch, mari_far_point, used);
    far->fine.faces = MARI_NEW(&baker->scratch, mari_far_face, index_count / 3);
    if (!mari_baker_check(baker) || !known) return false;
    for (int i = 0; i < index_count; i += 3) {
        mari_far_face face = {0};
        for (int k = 0; k < 3; k++) {
            int vertex = face.looks[k] = (int)indices[i + k];
            if (known[vertex] == MARI_NONE)
                known[vertex] = point_for(far, table, mask, struck->positions, vertex);
            face.points[k] = known[vertex];
        }
        face.holed = mari_far_surface(far, &face)->alpha_mode != MARI_ALPHA_OPAQUE;
        face.double_sided = mari_far_surface(far, &face)->double_sided;
        const int *p = face.points;
        if (p[0] != p[1] && p[1] != p[2] && p[2] != p[0])
            far->fine.faces[far->fine.face_count++] = face;
    }
    far->moved = mari_arena_alloc(&baker->scratch, (size_t)far->point_count, sizeof *far->moved);
    far->pulls = MARI_NEW(&baker->scratch, mari_mat34, far->point_count);
    far->projected = MARI_NEW(&baker->scratch, mari_vec3, far->point_count);
    int *all = MARI_NEW(&baker->scratch, int, far->point_count);
    for (int i = 0; all && i < far->point_count; i++) all[far->fine.point_count++] = i;
    far->fine.points = all;
    return mari_baker_check(baker);
}

/* ---- Views ---- */

/* The views wind up a sphere by the golden angle, which spreads them evenly. Each pose is in a
 * low view and a high one, of which one has an even number. */
static void aim_view(mari_far_view *view, const mari_far *far, int number)
{
    float rise = mari_lerp(lowest_view, highest_view, ((float)number + 0.5f) / MARI_FAR_VIEWS);
    float level = sqrtf(1.0f - rise * rise), angle = golden_angle * (float)number;
    float sine = mari_sinf(angle), cosine = mari_cosf(angle);
    *view = (mari_far_view){.pose = (number + number / MARI_FAR_POSES * 3) % MARI_FAR_POSES,
                            .right = {cosine, 0.0f, -sine},
                            .up = {-rise * sine, level, -rise * cosine},
                            .away = {-level * sine, -rise, -level * cosine}};
    mari_box box = MARI_BOX_EMPTY;
    for (int i = 0; i < far->point_count; i++)
        mari_box_grow(&box, mari_far_project(view, far->moved[i][view->pose]));
    view->origin = (mari_vec2){margin - box.low.x, margin - box.low.y};
    view->width = (int)(box.high.x - box.low.x) + 1 + 2 * margin;
    view->height = (int)(box.high.y - box.low.y) + 1 + 2 * margin;
}

static mari_far_sample sample_at(const mari_far *far, const mari_far_view *view,
                                 const mari_vec3 *normals, const mari_far_hit *hit)
{
    const mari_far_face *face = &far->fine.faces[hit->face];
    mari_vec3 normal = MARI_VEC3_ZERO;
    for (int k = 0; k < 3; k++)
        normal = mari_vec3_add_scaled(normal, normals[face->looks[k]], mari_far_share(hit, k));
    if (mari_far_is_back(far, view, face)) normal = mari_vec3_negate(normal);
    return (mari_far_sample){mari_vec4_xyz(mari_far_color(far, face, hit)),
                             mari_vec3_normalize(normal, MARI_AXIS_Y)};
}

static bool take_picture(mari_far *far, const posed *struck, mari_far_view *view)
{
    mari_arena *arena = &far->baker->scratch;
    int pixels = view->width * view->height;
    view->goal = MARI_NEW(arena, mari_far_hit, pixels);
    view->drawn = MARI_NEW(arena, mari_far_hit, pixels);
    view->samples = MARI_NEW(arena, mari_far_sample, pixels);
    if (!mari_baker_check(far->baker)) return false;
    mari_far_draw(view->goal, NULL, far, view, &far->fine);
    for (int i = 0; i < pixels; i++) {
        if (view->goal[i].face == MARI_NONE) continue;
        view->samples[i] = sample_at(far, view, struck->normals, &view->goal[i]);
    }
    return true;
}

static bool take_pictures(mari_far *far, const posed *struck)
{
    for (int i = 0; i < MARI_FAR_VIEWS; i++) aim_view(&far->views[i], far, i);
    for (int pose = 0; pose < MARI_FAR_POSES; pose++) {
        if (!strike_pose(struck, far, pose, true)) return false;
        for (mari_far_view *view = far->views; view < far->views + MARI_FAR_VIEWS; view++) {
            if (view->pose == pose && !take_picture(far, struck, view)) return false;
        }
    }
    return true;
}

bool mari_far_study(mari_far *far, const uint32_t *indices, int index_count, int spare_looks)
{
    const mari_avatar *avatar = far->baker->avatar;
    mari_arena *arena = &far->baker->scratch;
    posed struck = {MARI_NEW(arena, mari_vec3, avatar->vertex_count),
                    MARI_NEW(arena, mari_vec3, avatar->vertex_count),
                    MARI_NEW(arena, mari_mat34, avatar->skeleton->joint_count)};
    for (int pose = 0; pose < MARI_FAR_POSES; pose++)
        far->palettes[pose] = MARI_NEW(arena, mari_mat34, avatar->bind_count);
    far->look_count = avatar->vertex_count;
    far->looks = MARI_NEW(arena, mari_far_look, far->look_count + spare_looks);
    if (!mari_far_add_swatches(far)) return false;
    for (int i = 0; i < avatar->mesh_count; i++) list_looks(far, &avatar->meshes[i]);
    for (int pose = 0; pose < MARI_FAR_POSES; pose++) {
        if (!strike_pose(&struck, far, pose, false) ||
            (pose == 0 && !list_faces(far, &struck, indices, index_count)))
            return false;
        for (int i = 0; i < far->point_count; i++)
            far->points[i].places[pose] = struck.positions[far->points[i].source];
    }
    place_points(far);
    return far->pixel == 0.0f || take_pictures(far, &struck);
}
