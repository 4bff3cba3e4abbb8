/* The far levels of detail, which are made to look like pictures of a fine level. Each is collapsed
 * from the one before, across seams and loose parts. Its points are then moved onto the outlines in
 * the pictures, and its faces take the colours and normals that they stand in front of.
 *
 * Lengths here are in pixels of those pictures, and colours are roughly sRGB, from 0 to 1. */
#ifndef MARI_BAKE_FAR_FAR_H
#define MARI_BAKE_FAR_FAR_H

#include "bake/baker.h"

enum {
    MARI_FAR_POSES = 8,
    MARI_FAR_VIEWS = 16,
    MARI_FAR_PIXELS = 128 /* along the model's longest side */
};

/* Surfaces that are farther apart than this along a line of sight are different parts. */
#define MARI_FAR_GAP (0.05f * MARI_FAR_PIXELS)

/* Two materials count as this squared difference of colour, since an instance may dye them. */
#define MARI_FAR_MATERIAL_CONTRAST 0.08f

/* A place on the body, which the vertices on both sides of a seam share. */
typedef struct mari_far_point {
    const mari_mesh *mesh;
    int source; /* the avatar's vertex, whose animation it follows */
    mari_vec3 places[MARI_FAR_POSES];
    mari_vec3 offset;  /* in the space of the mesh, times `scale` */
    float scale;       /* pixels for a unit of the mesh */
    mari_mat34 *turns; /* its skinning matrix in each pose, at a scale of 1; NULL until fitted */
} mari_far_point;

/* What colours a corner of a face. */
typedef struct mari_far_look {
    int material;
    mari_vec4 uvs, color;
    mari_vec2 base_uv; /* in the base colour's picture */
} mari_far_look;

typedef struct mari_far_face {
    int points[3], looks[3];
    bool double_sided;
    bool holed;   /* its alpha is tested */
    bool patched; /* its holes were in the wrong places, so it needs a solid colour */
} mari_far_face;

typedef struct mari_far_mesh {
    int face_count, point_count;
    mari_far_face *faces;
    const int *points; /* those that its faces use */
} mari_far_mesh;

/* The nearest face at a pixel. */
typedef struct mari_far_hit {
    float depth; /* INFINITY where there is none */
    int face;
    float shares[2]; /* of its second and third corners */
} mari_far_hit;

typedef struct mari_far_sample {
    mari_vec3 color, normal;
} mari_far_sample;

/* A parallel projection of one pose, with a margin of empty pixels. */
typedef struct mari_far_view {
    int pose;
    mari_vec3 right, up, away;
    mari_vec2 origin;
    int width, height;
    mari_far_hit *goal, *drawn; /* of the fine level, and of the one being made */
    mari_far_sample *samples;   /* of the fine level */
} mari_far_view;

/* A picture of colours, as small as it is seen from afar. */
typedef struct mari_far_swatch {
    int width, height, wrap_u, wrap_v;
    uint8_t *rgba;
} mari_far_swatch;

/* A texel whose colour a whole face can take. */
typedef struct mari_far_ink {
    mari_vec3 color;
    int number; /* among the looks once it is used, and MARI_NONE before */
    mari_far_look look;
} mari_far_ink;

typedef struct mari_far_inks {
    int count, capacity;
    mari_far_ink *items;
    uint8_t *known; /* a bit for each step of colour */
} mari_far_inks;

typedef struct mari_far {
    mari_baker *baker;
    float pixel; /* in metres; 0 if the model has no size, or no finite one */
    mari_far_mesh fine;
    int point_count, look_count;
    mari_far_point *points;
    mari_far_look *looks; /* one for each of the avatar's vertices, then those of solid colours */
    mari_vec3 *solid_colors;   /* of the latter */
    mari_far_inks *inks;       /* for each material */
    mari_far_swatch *swatches; /* for each picture */
    mari_mat34 *palettes[MARI_FAR_POSES];
    mari_far_view views[MARI_FAR_VIEWS];

    /* For each point: its places with the offset, and scratch memory for fitting and drawing. */
    mari_vec3 (*moved)[MARI_FAR_POSES];
    mari_mat34 *pulls;
    mari_vec3 *projected;
} mari_far;

static inline mari_vec3 mari_far_project(const mari_far_view *view, mari_vec3 place)
{
    return (mari_vec3){mari_vec3_dot(view->right, place) + view->origin.x,
                       mari_vec3_dot(view->up, place) + view->origin.y,
                       mari_vec3_dot(view->away, place)};
}

static inline float mari_far_share(const mari_far_hit *hit, int corner)
{
    return corner ? hit->shares[corner - 1] : 1.0f - hit->shares[0] - hit->shares[1];
}

/* From the pose back to the mesh, by the transpose of the point's matrix. */
static inline mari_vec3 mari_far_unturn(const mari_far *far, int point, int pose, mari_vec3 v)
{
    return mari_mat34_vector_transposed(far->points[point].turns[pose], v);
}

static inline int mari_far_material(const mari_far *far, const mari_far_face *face)
{
    return far->looks[face->looks[0]].material;
}

static inline const mari_material *mari_far_surface(const mari_far *far, const mari_far_face *face)
{
    return &far->baker->bake->materials[mari_far_material(far, face)].surface;
}

/* Twice the face's area, along its normal. */
static inline mari_vec3 mari_far_span(const mari_far *far, const mari_far_face *face, int pose)
{
    mari_vec3 a = far->moved[face->points[0]][pose];
    return mari_vec3_cross(mari_vec3_sub(far->moved[face->points[1]][pose], a),
                           mari_vec3_sub(far->moved[face->points[2]][pose], a));
}

static inline bool mari_far_is_back(const mari_far *far, const mari_far_view *view,
                                    const mari_far_face *face)
{
    return mari_vec3_dot(mari_far_span(far, face, view->pose), view->away) > 0.0f;
}

/* ---- study.c ---- */

/* Poses and draws the fine level, whose `indices` count the avatar's vertices. */
bool mari_far_study(mari_far *far, const uint32_t *indices, int index_count, int spare_looks);

/* ---- draw.c ---- */

bool mari_far_add_swatches(mari_far *far);
mari_far_look mari_far_look_at(const mari_far *far, const mari_far_face *face,
                               const mari_far_hit *hit);

/* With its alpha. The first is blurred by distance, and the second is that of one texel. */
mari_vec4 mari_far_color(const mari_far *far, const mari_far_face *face, const mari_far_hit *hit);
mari_vec4 mari_far_texel(const mari_far *far, const mari_far_look *look);

/* Moves the look to the middle of that texel, where a GPU mixes no neighbour into it. */
void mari_far_centre_on_texel(mari_far_look *look, const mari_far *far);

/* Pixels of one face that its alpha cuts out: where the fine level has a hole too, and where it has
 * a surface. */
typedef struct mari_far_holes {
    int right, wrong;
} mari_far_holes;

/* Draws the faces with their `moved` points. `holes` may be NULL. Otherwise it is added to for each
 * face, and wrong holes are filled. */
void mari_far_draw(mari_far_hit *hits, mari_far_holes *holes, const mari_far *far,
                   const mari_far_view *view, const mari_far_mesh *mesh);

/* ---- collapse.c ---- */

typedef struct mari_far_collapser mari_far_collapser;

/* In the scratch arena, and NULL on failure. */
mari_far_collapser *mari_far_collapser_begin(mari_far *far);

/* Goes on from the last call, to at most `face_count` faces. The result lasts until the next. */
mari_far_mesh mari_far_collapse(mari_far_collapser *collapser, int face_count);

/* ---- fit.c ---- */

/* Sets the offsets of the mesh's points, and leaves it drawn in every view. */
bool mari_far_fit(mari_far *far, mari_far_mesh *mesh);

/* ---- paint.c ---- */

/* Lists the colours that each material shows. `most_used` is the faces of all levels. */
bool mari_far_find_inks(mari_far *far, int most_used);

/* Gives a solid colour to each face that looks better so, and adds at most a look for each.
 * `normals` receives one of any length for each corner, in the space of its mesh. `shown` receives
 * whether each face is worth drawing. */
bool mari_far_paint(mari_vec3 (*normals)[3], bool *shown, mari_far *far, mari_far_mesh *mesh);

#endif
