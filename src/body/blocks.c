/* Packing, and the plain versions of the kernels, which are their specification. */
#include "body/blocks.h"

static bool pack_block(mari_block *block, const mari_skin_point *points, int count,
                       mari_arena *arena)
{
    int place_of[MARI_BONE_COUNT] = {0}; /* from 1 */
    block->count = count;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < points[i].bone_count; k++) {
            int *place = &place_of[points[i].bones[k]];
            if (!*place) *place = ++block->influence_count;
        }
    }
    mari_block_influence *influences =
        MARI_NEW(arena, mari_block_influence, block->influence_count);
    if (!influences) return false;
    block->influences = influences;
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
        const mari_skin_point *point = &points[i < count ? i : 0];
        block->x[i] = point->t_at.x;
        block->y[i] = point->t_at.y;
        block->z[i] = point->t_at.z;
        for (int k = 0; k < point->bone_count; k++) {
            mari_block_influence *influence = &influences[place_of[point->bones[k]] - 1];
            influence->bone = point->bones[k];
            influence->weights[i] = point->weights[k];
        }
    }
    return true;
}

mari_block *mari_blocks_pack(const mari_skin_point *points, int count, mari_arena *arena)
{
    mari_block *blocks = MARI_NEW(arena, mari_block, mari_block_count(count));
    for (int first = 0; blocks && first < count; first += MARI_BLOCK_POINTS) {
        if (!pack_block(&blocks[first / MARI_BLOCK_POINTS], points + first,
                        mari_min_int(count - first, MARI_BLOCK_POINTS), arena))
            return NULL;
    }
    return blocks;
}

static float posed(const mari_block *block, int i, const mari_skin_pose *skin, int axis)
{
    float sum = 0.0f;
    for (int k = 0; k < block->influence_count; k++) {
        const float *row = skin->of[block->influences[k].bone].m[axis];
        sum += block->influences[k].weights[i] *
               (row[0] * block->x[i] + row[1] * block->y[i] + row[2] * block->z[i] + row[3]);
    }
    return sum;
}

void mari_block_pose_scalar(mari_block_points *points, const mari_block *block,
                            const mari_skin_pose *skin)
{
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
        points->x[i] = posed(block, i, skin, 0);
        points->y[i] = posed(block, i, skin, 1);
        points->z[i] = posed(block, i, skin, 2);
    }
}

void mari_block_heights_scalar(float *heights, const mari_block *block, const mari_skin_pose *skin)
{
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) heights[i] = posed(block, i, skin, 1);
}

mari_lowest mari_blocks_lowest_scalar(const mari_block *blocks, int count,
                                      const mari_skin_pose *skin, float below)
{
    mari_lowest lowest = {MARI_NONE, below};
    for (int i = 0; i < count * MARI_BLOCK_POINTS; i++) {
        float y = posed(&blocks[i / MARI_BLOCK_POINTS], i % MARI_BLOCK_POINTS, skin, 1);
        if (y < lowest.y) lowest = (mari_lowest){i, y};
    }
    return lowest;
}

static inline float rough_angle(float y, float x)
{
    float across = fabsf(y), along = fabsf(x);
    float t = mari_min(across, along) / mari_max(mari_max(across, along), MARI_LEAST_DISTANCE);
    float angle = t * (0.25f * MARI_PI + MARI_ATAN_BULGE * (1.0f - t));
    if (across > along) angle = 0.5f * MARI_PI - angle;
    return copysignf(x < 0.0f ? MARI_PI - angle : angle, y);
}

mari_map_place mari_project(const mari_projection *projection, mari_vec3 point)
{
    static const float columns_a_radian = MARI_MAP_COLUMNS / (2.0f * MARI_PI);
    mari_vec3 way = mari_vec3_sub(point, projection->start);
    float x = mari_vec3_dot(way, projection->side), z = mari_vec3_dot(way, projection->front),
          along = mari_vec3_dot(way, projection->along);
    float on_line = mari_clamp(along, 0.0f, projection->length), beyond = along - on_line;
    float off_line = sqrtf(x * x + z * z) + MARI_LEAST_DISTANCE;
    float arc = 0.5f * MARI_PI * projection->radius + on_line * projection->shrink;
    mari_map_place place = {.distance = off_line,
                            .column = (rough_angle(z, x) + MARI_PI) * columns_a_radian,
                            .rows_a_metre = projection->rows_a_metre,
                            .columns_a_metre = columns_a_radian / off_line};
    if (beyond != 0.0f) {
        place.distance = sqrtf(x * x + z * z + beyond * beyond) + MARI_LEAST_DISTANCE;
        place.rows_a_metre = projection->rows_a_metre * projection->radius / place.distance;
        arc += projection->radius * rough_angle(beyond, off_line);
    }
    place.row = arc * projection->rows_a_metre;
    return place;
}

bool mari_block_project_scalar(mari_map_places *places, const mari_block_points *points,
                               const mari_projection *projection, float reach, const float *within)
{
    bool any_near = false;
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
        mari_vec3 at = {points->x[i], points->y[i], points->z[i]};
        mari_map_place place = mari_project(projection, at);
        places->distance[i] = place.distance;
        places->row[i] = place.row;
        places->column[i] = place.column;
        places->rows_a_metre[i] = place.rows_a_metre;
        places->columns_a_metre[i] = place.columns_a_metre;
        any_near |= !within || place.distance < reach + within[i];
    }
    return any_near;
}

mari_block_kernels mari_block_kernels_for(mari_simd simd)
{
    static mari_block_poser *const posers[] = MARI_KERNEL_TABLE(mari_block_pose);
    static mari_height_finder *const heights[] = MARI_KERNEL_TABLE(mari_block_heights);
    static mari_lowest_finder *const finders[] = MARI_KERNEL_TABLE(mari_blocks_lowest);
    static mari_block_projector *const projectors[] = MARI_KERNEL_TABLE(mari_block_project);
    return (mari_block_kernels){posers[simd], heights[simd], finders[simd], projectors[simd]};
}
