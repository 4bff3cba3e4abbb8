#include "asset/bake_decode.h"

#include "math/geometry.h"

typedef struct vertex {
    mari_vec3 position, normal;
} vertex;

static mari_vec4 mix(mari_vec4 a, mari_vec4 b, float t)
{
    return (mari_vec4){mari_lerp(a.x, b.x, t), mari_lerp(a.y, b.y, t), mari_lerp(a.z, b.z, t),
                       mari_lerp(a.w, b.w, t)};
}

static void add_vertex(vertex *sum, vertex added, float weight)
{
    sum->position = mari_vec3_add_scaled(sum->position, added.position, weight);
    sum->normal = mari_vec3_add_scaled(sum->normal, added.normal, weight);
}

mari_vec4 mari_bake_record_at(const mari_bake *bake, mari_bake_cursor cursor, int texel)
{
    return mix(mari_bake_frame_record(bake, cursor.frame)[texel],
               mari_bake_frame_record(bake, cursor.next)[texel], cursor.blend);
}

static mari_vec4 faded(const mari_bake *bake, const mari_bake_playback *playback, int texel)
{
    mari_vec4 now = mari_bake_record_at(bake, playback->now, texel);
    if (!(playback->fade > 0.0f)) return now;
    return mix(now, mari_bake_record_at(bake, playback->before, texel), playback->fade);
}

mari_transform mari_bake_ground_transform(mari_vec4 place_and_turn)
{
    return (mari_transform){mari_vec4_xyz(place_and_turn),
                            mari_quat_from_axis_angle(MARI_AXIS_Y, place_and_turn.w),
                            {1.0f, 1.0f, 1.0f}};
}

static mari_transform root_of(const mari_bake *bake, const mari_bake_playback *playback)
{
    mari_vec4 root = mari_bake_record_at(bake, playback->now, MARI_RECORD_ROOT);
    if (playback->fade > 0.0f && bake->mode != MARI_BAKE_GEOMETRY) {
        mari_vec4 before = mari_bake_record_at(bake, playback->before, MARI_RECORD_ROOT);
        before.w = root.w + remainderf(before.w - root.w, 2.0f * MARI_PI);
        root = mix(root, before, playback->fade);
    }
    return mari_bake_ground_transform(root);
}

static int wrap_texel(float place, int side, int wrap)
{
    float size = (float)side;
    if (wrap != MARI_TEXTURE_CLAMP) {
        float period = wrap == MARI_TEXTURE_MIRROR ? 2.0f * size : size;
        place -= period * floorf(place / period);
        if (place > size) place = period - place;
    }
    return (int)mari_clamp(place, 0.0f, size - 1.0f);
}

const uint8_t *mari_bake_texel(const mari_bake *bake, const mari_texture_use *use, mari_vec2 uv)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    if (use->texture == MARI_NONE) return white;
    const mari_bake_picture *picture = &bake->pictures[use->texture];
    uv = mari_texture_use_uv(use, uv);
    float across = uv.x * (float)picture->width, down = uv.y * (float)picture->height;
    int x = picture->x + wrap_texel(across, picture->width, picture->wrap_u);
    int y = picture->y + wrap_texel(down, picture->height, picture->wrap_v);
    return mari_bake_layer(bake, picture->layer).rgba + (size_t)(y * bake->layer_side + x) * 4;
}

/* ---- bones ---- */

static float morph_weight(const mari_bake *bake, const mari_bake_playback *playback, int morph)
{
    mari_vec4 texel = faded(bake, playback, MARI_RECORD_FIRST_MORPH + morph / 4);
    float weight = (const float[]){texel.x, texel.y, texel.z, texel.w}[morph % 4];
    if (!playback->face) return weight;
    float own = ((const float *)(playback->face + MARI_RECORD_FIRST_MORPH))[morph];
    return mari_min(weight + own, mari_max(mari_max(weight, own), 1.0f));
}

static mari_vec3 unpack_offset(const int16_t steps[3], float range)
{
    return mari_vec3_scale((mari_vec3){steps[0], steps[1], steps[2]}, range / INT16_MAX);
}

static vertex morphed(const mari_bake *bake, const mari_bake_playback *playback, int index)
{
    vertex result = {bake->mesh.positions[index], bake->mesh.normals[index]};
    mari_bake_ids ids = bake->mesh.ids[index];
    const mari_bake_delta *deltas = (const mari_bake_delta *)bake->constants.texels;
    for (uint32_t i = ids.first_delta; i < ids.first_delta + ids.delta_count; i++) {
        vertex offset = {unpack_offset(deltas[i].position, bake->delta_position_range),
                         unpack_offset(deltas[i].normal, bake->delta_normal_range)};
        add_vertex(&result, offset, morph_weight(bake, playback, deltas[i].morph));
    }
    return result;
}

static mari_quat rotation_at(const mari_bake *bake, mari_bake_cursor cursor, int texel)
{
    mari_vec4 q = mari_bake_record_at(bake, cursor, texel);
    return mari_quat_normalize((mari_quat){q.x, q.y, q.z, q.w});
}

static mari_transform rigid_bone(const mari_bake *bake, const mari_bake_playback *playback,
                                 int bone)
{
    int texel = bake->record.first_bone + MARI_BONES_RIGID * bone;
    mari_quat rotation = rotation_at(bake, playback->now, texel);
    if (playback->fade > 0.0f) {
        rotation =
            mari_quat_nlerp(rotation, rotation_at(bake, playback->before, texel), playback->fade);
    }
    mari_vec4 place = faded(bake, playback, texel + 1);
    mari_vec3 pivot = mari_quat_rotate(rotation, mari_bake_pivot(bake, bone));
    return (mari_transform){mari_vec3_add_scaled(mari_vec4_xyz(place), pivot, -place.w),
                            rotation,
                            {place.w, place.w, place.w}};
}

static mari_mat34 bone_matrix(const mari_bake *bake, const mari_bake_playback *playback, int bone)
{
    if (bake->bone_encoding == MARI_BONES_RIGID) {
        return mari_mat34_from_transform(rigid_bone(bake, playback, bone));
    }
    int texel = bake->record.first_bone + MARI_BONES_MATRIX * bone;
    mari_vec4 x = faded(bake, playback, texel), y = faded(bake, playback, texel + 1);
    mari_vec4 z = faded(bake, playback, texel + 2);
    return (mari_mat34){{{x.x, x.y, x.z, x.w}, {y.x, y.y, y.z, y.w}, {z.x, z.y, z.z, z.w}}};
}

/* Neighbouring vertices share their bones, so the last ones that were worked out are kept. */
enum { known_bone_count = 64 };

typedef struct known_bone {
    int number; /* the bone's index and 1, or 0 */
    mari_mat34 matrix;
} known_bone;

static mari_mat34 recall_matrix(known_bone *known, const mari_bake *bake,
                                const mari_bake_playback *playback, int bone)
{
    known += bone % known_bone_count;
    if (known->number != bone + 1)
        *known = (known_bone){bone + 1, bone_matrix(bake, playback, bone)};
    return known->matrix;
}

/* False once the vertex has no more influences. */
static bool influence(int *bone, float *weight, const mari_bake_mesh *mesh, int index, int which)
{
    if (which >= 4 * mesh->influence_sets) return false;
    const mari_bake_influences *set = &mesh->influences[index * mesh->influence_sets + which / 4];
    *bone = set->bones[which % 4];
    *weight = (float)set->weights[which % 4] / UINT16_MAX;
    return *weight > 0.0f;
}

/* By the inverse transpose, less its size, which keeps a normal upright on a stretched surface. */
static mari_vec3 turn_normal(mari_mat34 matrix, mari_vec3 normal)
{
    mari_vec3 x = mari_mat34_column(matrix, 0), y = mari_mat34_column(matrix, 1);
    mari_vec3 z = mari_mat34_column(matrix, 2);
    mari_vec3 turned = mari_vec3_scale(mari_vec3_cross(y, z), normal.x);
    turned = mari_vec3_add_scaled(turned, mari_vec3_cross(z, x), normal.y);
    turned = mari_vec3_add_scaled(turned, mari_vec3_cross(x, y), normal.z);
    return mari_mat34_determinant(matrix) < 0.0f ? mari_vec3_negate(turned) : turned;
}

static vertex skin_linear(known_bone *known, const mari_bake *bake,
                          const mari_bake_playback *playback, int index)
{
    vertex rest = morphed(bake, playback, index), sum = {0};
    int bone;
    float weight;
    for (int i = 0; influence(&bone, &weight, &bake->mesh, index, i); i++) {
        mari_mat34 matrix = recall_matrix(known, bake, playback, bone);
        vertex moved = {mari_mat34_point(matrix, rest.position),
                        mari_vec3_normalize(turn_normal(matrix, rest.normal), MARI_VEC3_ZERO)};
        add_vertex(&sum, moved, weight);
    }
    return sum;
}

static mari_quat add_scaled(mari_quat a, mari_quat b, float factor)
{
    return (mari_quat){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor,
                       a.w + b.w * factor};
}

/* Dual-quaternion blending, in a form that needs no dual part and lets bones scale: each bone's
 * result is weighted by its quaternion, and the sum divided by the sum of the quaternions. */
static vertex skin_dual(const mari_bake *bake, const mari_bake_playback *playback, int index)
{
    vertex rest = morphed(bake, playback, index);
    mari_quat turn = {0}, moment = {0};
    int bone;
    float weight;
    for (int i = 0; influence(&bone, &weight, &bake->mesh, index, i); i++) {
        mari_transform rigid = rigid_bone(bake, playback, bone);
        mari_quat rotation = mari_quat_nearest(rigid.rotation, turn);
        mari_vec3 moved = mari_transform_point(rigid, rest.position);
        turn = add_scaled(turn, rotation, weight);
        moment = add_scaled(
            moment, mari_quat_mul((mari_quat){moved.x, moved.y, moved.z, 0.0f}, rotation), weight);
    }
    mari_vec3 position = mari_quat_vector(mari_quat_mul(moment, mari_quat_inverse(turn)));
    return (vertex){mari_vec3_scale(position, 1.0f / mari_quat_dot(turn, turn)),
                    mari_quat_rotate(mari_quat_normalize(turn), rest.normal)};
}

/* ---- vat ---- */

static vertex unpack_point(const mari_bake *bake, int frame, int index)
{
    size_t texel = (size_t)frame * (size_t)bake->mesh.vertex_count + (size_t)index;
    mari_bake_point point = ((const mari_bake_point *)bake->vertices.texels)[texel];
    mari_vec3 steps = {point.position[0], point.position[1], point.position[2]};
    mari_vec3 size = mari_vec3_sub(bake->vat_box.high, bake->vat_box.low);
    float x = (float)point.normal[0] / 127.0f - 1.0f, y = (float)point.normal[1] / 127.0f - 1.0f;
    float z = 1.0f - fabsf(x) - fabsf(y), under = mari_max(-z, 0.0f);
    mari_vec3 normal = {x >= 0.0f ? x - under : x + under, y >= 0.0f ? y - under : y + under, z};
    return (vertex){
        mari_vec3_add_scaled(bake->vat_box.low, mari_vec3_mul(steps, size), 1.0f / UINT16_MAX),
        mari_vec3_normalize(normal, MARI_AXIS_Y)};
}

static void add_points(vertex *sum, const mari_bake *bake, mari_bake_cursor cursor, int index,
                       float share)
{
    add_vertex(sum, unpack_point(bake, cursor.frame, index), share * (1.0f - cursor.blend));
    if (cursor.blend > 0.0f) {
        add_vertex(sum, unpack_point(bake, cursor.next, index), share * cursor.blend);
    }
}

static vertex read_points(const mari_bake *bake, const mari_bake_playback *playback, int index)
{
    vertex sum = {0};
    add_points(&sum, bake, playback->now, index, 1.0f - playback->fade);
    if (playback->fade > 0.0f) add_points(&sum, bake, playback->before, index, playback->fade);
    return sum;
}

/* ---- geometry ---- */

static mari_vec3 span_position(const mari_bake_span_vertex *corner, float at)
{
    int whole = mari_min_int((int)at, MARI_BAKE_SPAN_FRAMES - 2);
    return mari_vec3_lerp(corner->positions[whole], corner->positions[whole + 1],
                          at - (float)whole);
}

/* Axes that turn with a triangle. */
typedef struct triangle_axes {
    bool exist; /* false for a triangle too thin to have any */
    mari_vec3 along, across, face;
} triangle_axes;

static triangle_axes axes_at(const mari_bake_span_vertex *const corners[3], float at)
{
    mari_vec3 origin = span_position(corners[0], at);
    mari_vec3 along = mari_vec3_sub(span_position(corners[1], at), origin);
    mari_vec3 across = mari_vec3_sub(span_position(corners[2], at), origin);
    mari_vec3 face = mari_vec3_cross(along, across);
    float size = mari_vec3_dot(along, along) + mari_vec3_dot(across, across);
    if (!(mari_vec3_dot(face, face) > 1e-8f * size * size)) return (triangle_axes){0};
    face = mari_vec3_scale(face, 1.0f / mari_vec3_length(face));
    along = mari_vec3_scale(along, 1.0f / mari_vec3_length(along));
    return (triangle_axes){true, along, mari_vec3_cross(face, along), face};
}

static mari_vec3 carry(mari_vec3 normal, const triangle_axes *from, const triangle_axes *to)
{
    if (!from->exist || !to->exist) return normal;
    mari_vec3 carried = mari_vec3_scale(to->along, mari_vec3_dot(normal, from->along));
    carried = mari_vec3_add_scaled(carried, to->across, mari_vec3_dot(normal, from->across));
    return mari_vec3_add_scaled(carried, to->face, mari_vec3_dot(normal, from->face));
}

void mari_bake_span_normals(mari_vec3 normals[3], const mari_bake_span_vertex *const corners[3],
                            float at)
{
    triangle_axes now = axes_at(corners, at), first = axes_at(corners, 0.0f);
    triangle_axes last = axes_at(corners, MARI_BAKE_SPAN_FRAMES - 1);
    float progress = at / mari_max(corners[0]->playback.y, 1.0f);
    for (int i = 0; i < 3; i++) {
        mari_vec3 blend = mari_vec3_lerp(carry(corners[i]->first_normal, &first, &now),
                                         carry(corners[i]->last_normal, &last, &now), progress);
        normals[i] = mari_vec3_normalize(blend, MARI_AXIS_Y);
    }
}

static void decode_span(mari_vec3 *positions, mari_vec3 *normals, const mari_bake *bake,
                        mari_bake_cursor cursor)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    const mari_bake_clip *clip = &bake->clips[mari_bake_clip_of_frame(bake, cursor.frame)];
    const mari_bake_span_vertex *span = mari_bake_span(bake, mari_bake_live_span(clip, cursor));
    float at = (float)((cursor.frame - clip->first_frame) % (MARI_BAKE_SPAN_FRAMES - 1));
    at += cursor.blend;
    for (int i = 0; i < mesh->vertex_count; i++) {
        positions[i] = span_position(&span[i], at);
        normals[i] = span[i].first_normal;
    }
    mari_bake_range surface = mari_bake_surface(&mesh->levels[0]);
    for (int i = surface.first_index; i < surface.first_index + surface.index_count; i += 3) {
        const mari_bake_span_vertex *corners[3];
        mari_vec3 rebuilt[3];
        for (int k = 0; k < 3; k++) corners[k] = &span[mari_bake_index(mesh, i + k)];
        mari_bake_span_normals(rebuilt, corners, at);
        for (int k = 0; k < 3; k++) normals[corners[k] - span] = rebuilt[k];
    }
}

int mari_bake_clip_of_frame(const mari_bake *bake, int frame)
{
    int clip = 0;
    while (clip + 1 < bake->clip_count && bake->clips[clip + 1].first_frame <= frame) clip++;
    return clip;
}

static vertex decode_vertex(known_bone *known, const mari_bake *bake,
                            const mari_bake_playback *playback, int index)
{
    if (bake->mode == MARI_BAKE_VAT) return read_points(bake, playback, index);
    return bake->dual_quaternion ? skin_dual(bake, playback, index)
                                 : skin_linear(known, bake, playback, index);
}

void mari_bake_decode(mari_vec3 *positions, mari_vec3 *normals, const mari_bake *bake,
                      const mari_bake_playback *playback)
{
    if (bake->mode == MARI_BAKE_GEOMETRY) decode_span(positions, normals, bake, playback->now);
    mari_mat34 root = mari_mat34_from_transform(root_of(bake, playback));
    known_bone known[known_bone_count] = {0};
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        vertex decoded = bake->mode == MARI_BAKE_GEOMETRY ? (vertex){positions[i], normals[i]}
                                                          : decode_vertex(known, bake, playback, i);
        positions[i] = mari_mat34_point(root, decoded.position);
        normals[i] = mari_vec3_normalize(mari_mat34_vector(root, decoded.normal), MARI_AXIS_Y);
    }
}

void mari_bake_decode_positions(mari_vec3 *positions, const mari_bake *bake,
                                mari_bake_cursor moment, const uint32_t *vertices, int count)
{
    mari_bake_playback playback = {.now = moment};
    mari_mat34 root = mari_mat34_from_transform(root_of(bake, &playback));
    known_bone known[known_bone_count] = {0};
    for (int i = 0; i < count; i++)
        positions[i] = mari_mat34_point(
            root, decode_vertex(known, bake, &playback, (int)vertices[i]).position);
}
