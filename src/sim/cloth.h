/* The inside of cloth: particles of equal mass, solved by positions in many small steps (Macklin
 * and others, "Small Steps in Physics Simulation", 2019), in the character's model space. */
#ifndef MARI_SIM_CLOTH_H
#define MARI_SIM_CLOTH_H

#include "sim/collider.h"
#include <marionette/cloth.h>

typedef struct mari_cloth_particle {
    int vertex; /* one of those that it stands for */
    float freedom;
    /* It is never farther from its nearest pin than the cloth between them is long (Kim and
     * others, "Long Range Attachments", 2012). MARI_NONE in a piece that has no pin. */
    int pin;
    float pin_distance;
} mari_cloth_particle;

typedef struct mari_cloth_edge {
    int ends[2];
    float length;
} mari_cloth_edge;

/* Two triangles: the ends of the edge that they share, then their tips. Laid flat, the line between
 * the tips crosses that edge; folded, it passes `height` above it. */
typedef struct mari_cloth_hinge {
    int corners[4];
    float along_edge, along_tips; /* where the two cross, 0 to 1 */
    float height;
    float rate_sq;   /* of its spring, in (radians a second)^2 */
    float least_gap; /* between the tips, at the bend limit */
} mari_cloth_hinge;

/* A point that collides: a particle, or a place on an edge so long that a limb
 * could slip through. */
typedef struct mari_cloth_probe {
    int ends[2];
    float along;
} mari_cloth_probe;

typedef struct mari_cloth_triangle {
    int corners[3];
} mari_cloth_triangle;

/* The cloth's surface with its seams sewn. Pinned particles come first, and the others follow in
 * order of their distance from a pin. Triangles deep in a pinned part are left out. */
typedef struct mari_cloth_sheet {
    int particle_count, pin_count;
    mari_cloth_particle *particles;
    int triangle_count;
    mari_cloth_triangle *triangles;
    int edge_count;
    mari_cloth_edge *edges;
    int hinge_count;
    mari_cloth_hinge *hinges;
    int moved_count; /* vertices of the mesh that are not pinned */
    int *moved_vertices, *moved_particles;
} mari_cloth_sheet;

struct mari_cloth {
    mari_arena arena;
    int joint_count, vertex_count; /* of the skeleton and the mesh that it was made on */
    mari_fabric fabric;
    mari_cloth_sheet sheet;
    int collider_count;
    mari_collider *colliders;
    int probe_count;
    mari_cloth_probe *probes; /* those on edges, then one for each particle that is not pinned */
    /* For each probe and collider, the probe's radius: the thickness, or less if
     * it rests nearer. */
    float *probe_radii;
};

/* Of the hinges it fills only the corners. */
bool mari_cloth_sew(mari_cloth_sheet *sheet, mari_arena *arena, const mari_cloth_desc *desc,
                    mari_error *error);

/* The place nearest to `position` that the colliders allow a particle which is not pinned. */
mari_vec3 mari_cloth_clear_colliders(mari_vec3 position, const mari_cloth *cloth, int particle,
                                     const mari_placed_collider *placed);

/* How far the tips' line passes above the edge, and in which direction. False for a hinge that is
 * folded flat, and has no such direction. */
static inline bool mari_hinge_height(float *height, mari_vec3 *normal, mari_vec3 a, mari_vec3 b,
                                     mari_vec3 c, mari_vec3 d)
{
    mari_vec3 across = mari_vec3_cross(mari_vec3_sub(b, a), mari_vec3_sub(d, c));
    float across_sq = mari_vec3_dot(across, across);
    if (!(across_sq > 1e-24f)) return false;
    *normal = mari_vec3_scale(across, 1.0f / sqrtf(across_sq));
    *height = mari_vec3_dot(mari_vec3_sub(c, a), *normal);
    return true;
}

#endif
