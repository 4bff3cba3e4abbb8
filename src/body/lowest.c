#include "body/lowest.h"

#include "body/blocks.h"

typedef struct patch_range {
    int first, end;
} patch_range;

static bool may_reach(const mari_surface *surface, mari_bone bone, const mari_skin_pose *skin,
                      float below)
{
    if (surface->first_patch[bone] == surface->first_patch[bone + 1]) return false;
    const float *row = skin->of[bone].m[1];
    mari_vec4 sphere = surface->bone_spheres[bone];
    return row[0] * sphere.x + row[1] * sphere.y + row[2] * sphere.z + row[3] - sphere.w < below;
}

/* The patches from the first bone that may reach under a height to the last. */
static patch_range patches_near(const mari_surface *surface, mari_bone_range bones,
                                const mari_skin_pose *skin, float below)
{
    int first = (int)bones.first, last = (int)bones.last;
    while (first <= last && !may_reach(surface, (mari_bone)first, skin, below)) first++;
    while (last > first && !may_reach(surface, (mari_bone)last, skin, below)) last--;
    return (patch_range){surface->first_patch[first], surface->first_patch[last + 1]};
}

/* Sets the heights of the centres in the block of `patches.first`, and returns the end of the range
 * within that block. */
static int pose_centres(float *heights, const mari_surface *surface, patch_range patches,
                        const mari_skin_pose *skin)
{
    int block = patches.first / MARI_BLOCK_POINTS;
    surface->kernels->heights(heights, &surface->centres[block], skin);
    return mari_min_int(patches.end, (block + 1) * MARI_BLOCK_POINTS);
}

static mari_low_point lowest_in(const mari_surface *surface, const mari_patch *patch,
                                const mari_skin_pose *skin, float below)
{
    mari_lowest found =
        surface->kernels->lowest(patch->blocks, mari_block_count(patch->point_count), skin, below);
    return (mari_low_point){
        found.point == MARI_NONE ? NULL : &surface->points[patch->first_point + found.point],
        found.y};
}

mari_low_point mari_surface_lowest(const mari_surface *surface, mari_bone_range bones,
                                   const mari_skin_pose *skin, float below)
{
    mari_low_point lowest = {NULL, below};
    for (patch_range left = patches_near(surface, bones, skin, below); left.first < left.end;) {
        float heights[MARI_BLOCK_POINTS];
        int end = pose_centres(heights, surface, left, skin);
        /* A centre is a point too, and the lowest rules out most patches. */
        for (int i = left.first; i < end; i++) {
            if (heights[i % MARI_BLOCK_POINTS] < lowest.y)
                lowest = (mari_low_point){&surface->points[surface->patches[i].first_point],
                                          heights[i % MARI_BLOCK_POINTS]};
        }
        for (; left.first < end; left.first++) {
            const mari_patch *patch = &surface->patches[left.first];
            if (heights[left.first % MARI_BLOCK_POINTS] - patch->radius >= lowest.y) continue;
            mari_low_point low = lowest_in(surface, patch, skin, lowest.y);
            if (low.point) lowest = low;
        }
    }
    return lowest;
}

void mari_surface_visit_low(const mari_surface *surface, mari_bone_range bones,
                            const mari_skin_pose *skin, float below,
                            void (*visit)(void *context, mari_low_point low), void *context)
{
    for (patch_range left = patches_near(surface, bones, skin, below); left.first < left.end;) {
        float heights[MARI_BLOCK_POINTS];
        for (int end = pose_centres(heights, surface, left, skin); left.first < end; left.first++) {
            const mari_patch *patch = &surface->patches[left.first];
            if (heights[left.first % MARI_BLOCK_POINTS] - patch->radius >= below) continue;
            mari_low_point low = lowest_in(surface, patch, skin, below);
            if (low.point) visit(context, low);
        }
    }
}
