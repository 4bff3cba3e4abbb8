#include "rig/point_grid.h"

static uint32_t bucket_of(const mari_point_grid *grid, mari_vec3 place, mari_vec3 shift)
{
    const float most = 1e15f;
    mari_vec3 at = mari_vec3_add_scaled(shift, place, 1.0f / grid->cell);
    uint64_t x = (uint64_t)(int64_t)floorf(mari_clamp(at.x, -most, most));
    uint64_t y = (uint64_t)(int64_t)floorf(mari_clamp(at.y, -most, most));
    uint64_t z = (uint64_t)(int64_t)floorf(mari_clamp(at.z, -most, most));
    uint64_t mixed = x * 0x9E3779B97F4A7C15U + y * 0xC2B2AE3D27D4EB4FU + z * 0x165667B19E3779F9U;
    return (uint32_t)(mixed >> 32) & grid->mask;
}

bool mari_point_grid_begin(mari_point_grid *grid, mari_arena *arena, int point_count, float cell)
{
    uint32_t size = 64;
    while (size / 2 < (uint32_t)point_count && size < 1U << 30) size *= 2;
    *grid = (mari_point_grid){.cell = cell,
                              .mask = size - 1,
                              .heads = MARI_NEW(arena, int, size),
                              .next = MARI_NEW(arena, int, point_count)};
    if (!grid->heads || !grid->next) return false;
    for (uint32_t i = 0; i < size; i++) grid->heads[i] = MARI_NONE;
    return true;
}

void mari_point_grid_add(mari_point_grid *grid, int point, mari_vec3 place)
{
    int *head = &grid->heads[bucket_of(grid, place, MARI_VEC3_ZERO)];
    grid->next[point] = *head;
    *head = point;
}

int mari_point_grid_first(const mari_point_grid *grid, mari_vec3 place, int corner)
{
    mari_vec3 shift = {corner & 1 ? 0.5f : -0.5f, corner & 2 ? 0.5f : -0.5f,
                       corner & 4 ? 0.5f : -0.5f};
    return grid->heads[bucket_of(grid, place, shift)];
}
