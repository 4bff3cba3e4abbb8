/* A block's points lie across the lanes. The plain versions are in blocks.c. */
#include "body/blocks.h"
#include "math/lanes_vector.h"

MARI_LANES_INLINE mari_lanes3 posed(const mari_block *block, int first, const mari_skin_pose *skin)
{
    mari_lanes3 at = {mari_lanes_load(block->x + first), mari_lanes_load(block->y + first),
                      mari_lanes_load(block->z + first)},
                sum = mari_lanes3_splat(MARI_VEC3_ZERO);
    for (int k = 0; k < block->influence_count; k++) {
        const mari_block_influence *influence = &block->influences[k];
        sum = mari_lanes3_add_scaled(
            sum, mari_lanes34_point(mari_lanes34_splat(&skin->of[influence->bone]), at),
            mari_lanes_load(influence->weights + first));
    }
    return sum;
}

void MARI_KERNEL(mari_block_pose)(mari_block_points *points, const mari_block *block,
                                  const mari_skin_pose *skin)
{
    for (int first = 0; first < MARI_BLOCK_POINTS; first += MARI_LANE_COUNT) {
        mari_lanes3 at = posed(block, first, skin);
        mari_lanes_store(points->x + first, at.x);
        mari_lanes_store(points->y + first, at.y);
        mari_lanes_store(points->z + first, at.z);
    }
}

void MARI_KERNEL(mari_block_heights)(float *heights, const mari_block *block,
                                     const mari_skin_pose *skin)
{
    for (int first = 0; first < MARI_BLOCK_POINTS; first += MARI_LANE_COUNT)
        mari_lanes_store(heights + first, posed(block, first, skin).y);
}

mari_lowest MARI_KERNEL(mari_blocks_lowest)(const mari_block *blocks, int count,
                                            const mari_skin_pose *skin, float below)
{
    mari_lanes lowest = mari_lanes_splat(below);
    mari_int_lanes starts = {0}; /* of the vector in which each lane was lowest */
    for (int start = 0; start < count * MARI_BLOCK_POINTS; start += MARI_LANE_COUNT) {
        mari_lanes y = posed(&blocks[start / MARI_BLOCK_POINTS], start % MARI_BLOCK_POINTS, skin).y;
        mari_int_lanes is_lower = y < lowest;
        starts = (is_lower & start) | (~is_lower & starts);
        lowest = mari_lanes_min(y, lowest);
    }
    if (!mari_lanes_any(lowest < below)) return (mari_lowest){MARI_NONE, below};
    float y = below;
#pragma GCC unroll 16
    for (int lane = 0; lane < MARI_LANE_COUNT; lane++) y = mari_min(lowest[lane], y);
    mari_int_lanes is_lowest = lowest == y;
    starts = (is_lowest & starts) | (~is_lowest & (count * MARI_BLOCK_POINTS));
    int point = count * MARI_BLOCK_POINTS;
#pragma GCC unroll 16
    for (int lane = 0; lane < MARI_LANE_COUNT; lane++)
        point = mari_min_int(starts[lane] + lane, point);
    return (mari_lowest){point, y};
}

MARI_LANES_INLINE mari_lanes rough_angle(mari_lanes y, mari_lanes x)
{
    mari_lanes across = (mari_lanes)((mari_int_lanes)y & INT32_MAX),
               along = (mari_lanes)((mari_int_lanes)x & INT32_MAX);
    mari_lanes t =
        mari_lanes_min(across, along) /
        mari_lanes_max(mari_lanes_max(across, along), mari_lanes_splat(MARI_LEAST_DISTANCE));
    mari_lanes angle = t * (0.25f * MARI_PI + MARI_ATAN_BULGE * (1.0f - t));
    angle = mari_lanes_select(across > along, 0.5f * MARI_PI - angle, angle);
    angle = mari_lanes_select(x < 0.0f, MARI_PI - angle, angle);
    return (mari_lanes)((mari_int_lanes)angle | ((mari_int_lanes)y & INT32_MIN));
}

bool MARI_KERNEL(mari_block_project)(mari_map_places *places, const mari_block_points *points,
                                     const mari_projection *projection, float reach,
                                     const float *within)
{
    bool any_near = false;
    static const float columns_a_radian = MARI_MAP_COLUMNS / (2.0f * MARI_PI);
    for (int first = 0; first < MARI_BLOCK_POINTS; first += MARI_LANE_COUNT) {
        mari_lanes3 at = {mari_lanes_load(points->x + first), mari_lanes_load(points->y + first),
                          mari_lanes_load(points->z + first)};
        mari_lanes3 way = mari_lanes3_sub(at, mari_lanes3_splat(projection->start));
        mari_lanes x = mari_lanes3_dot(way, mari_lanes3_splat(projection->side)),
                   z = mari_lanes3_dot(way, mari_lanes3_splat(projection->front)),
                   along = mari_lanes3_dot(way, mari_lanes3_splat(projection->along));
        mari_lanes on_line = mari_lanes_min(mari_lanes_max(along, mari_lanes_splat(0.0f)),
                                            mari_lanes_splat(projection->length));
        mari_lanes beyond = along - on_line;
        mari_lanes distance =
            mari_lanes_sqrt(x * x + z * z + beyond * beyond) + MARI_LEAST_DISTANCE;
        mari_lanes_store(places->distance + first, distance);
        if (within && !mari_lanes_any(distance < reach + mari_lanes_load(within + first))) continue;
        any_near = true;
        mari_lanes arc = 0.5f * MARI_PI * projection->radius + on_line * projection->shrink,
                   off_line = distance, rows_a_metre = mari_lanes_splat(projection->rows_a_metre);
        mari_int_lanes is_beyond = beyond != 0.0f;
        if (mari_lanes_any(is_beyond)) { /* in the other lanes, `beyond` adds nothing */
            off_line = mari_lanes_sqrt(x * x + z * z) + MARI_LEAST_DISTANCE;
            rows_a_metre = mari_lanes_select(
                is_beyond, projection->rows_a_metre * projection->radius / distance, rows_a_metre);
            arc += projection->radius * rough_angle(beyond, off_line);
        }
        mari_lanes_store(places->row + first, arc * projection->rows_a_metre);
        mari_lanes_store(places->column + first, (rough_angle(z, x) + MARI_PI) * columns_a_radian);
        mari_lanes_store(places->rows_a_metre + first, rows_a_metre);
        mari_lanes_store(places->columns_a_metre + first, columns_a_radian / off_line);
    }
    return any_near;
}
