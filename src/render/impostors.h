/* Far instances as cards, with pictures that the renderer draws when it first needs them.
 *
 * A cell is the picture of one moment from one direction. A strip is all the cells of one clip from
 * one direction, so the GPU plays it by the time alone. A strip fills whole pages, which are the
 * layers of one texture. shaders/decode_impostor.glsl has the layouts.
 *
 * impostor_cards.c measures the cells, impostor_choice.c decides who is an impostor,
 * impostor_pages.c decides which strips have pages, and impostor_passes.c draws. */
#ifndef MARI_RENDER_IMPOSTORS_H
#define MARI_RENDER_IMPOSTORS_H

#include "asset/bake_decode.h"
#include "render/gl.h"

enum {
    MARI_PAGE_COLUMNS = 8,
    MARI_PAGE_ROWS = 4,
    MARI_CELLS_A_PAGE = MARI_PAGE_COLUMNS * MARI_PAGE_ROWS,
    MARI_MOST_PAGES = 112, /* about 66 MB */

    /* The directions are the whole points of an octahedron of this radius, 11 to 18 degrees apart.
     * A view's number is made of its point's X and Z, and of whether it is from below. */
    MARI_VIEW_RADIUS = 6,
    MARI_VIEW_SIDE = 2 * MARI_VIEW_RADIUS + 1,
    MARI_VIEW_COUNT = 2 * MARI_VIEW_SIDE * MARI_VIEW_SIDE
};

/* An impostor as the vertex shader takes it. `strip` is its first cell, the intervals between its
 * cells, their rate, and 1 for a loop. */
typedef struct mari_impostor_instance {
    mari_vec4 place;
    mari_quat rotation;
    mari_vec4 tint; /* w: its share of the pixels; the mesh draws the others */
    mari_vec4 strip;
    float phase, speed, face, first_shadow_cell;
} mari_impostor_instance;

/* A cell's rectangle in the instance's own space, and the rotation of the cell's axes. */
typedef struct mari_card {
    mari_vec4 corner, across, up;
    mari_quat rotation;
} mari_card;

/* How a clip is divided into cells. */
typedef struct mari_strip_timing {
    int page_count; /* 0 until it is measured */
    int intervals;
    float rate;
} mari_strip_timing;

/* Strip `clip * MARI_VIEW_COUNT + view`. */
typedef struct mari_strip {
    int users;      /* in the selection that is being made; otherwise 0 */
    int first_page; /* or MARI_NONE */
} mari_strip;

typedef struct mari_strip_demand {
    int strip;
    float worth;
} mari_strip_demand;

/* What an instance would need to be an impostor. */
typedef struct mari_impostor_choice {
    float share; /* of its pixels; 0 for a mesh */
    int strip, shadow_strip;
} mari_impostor_choice;

typedef enum mari_card_program {
    MARI_CARD_SHADOW,
    MARI_CARD_SURFACE,
    MARI_CARD_MULTISAMPLED,
    MARI_CARD_PROGRAM_COUNT
} mari_card_program;

typedef struct mari_impostors {
    float texel; /* the usual side of one, in metres; 0 for a model that has no impostors */
    int cell_width, cell_height;
    int level; /* from which cells are drawn */
    int vertex_count;
    uint32_t *vertices; /* of that level */
    mari_vec3 *points;  /* room for their positions */
    mari_strip_timing *timings;

    mari_strip *strips;
    int demand_count;
    mari_strip_demand *demands; /* the strips that have users */
    int page_count;
    int owners[MARI_MOST_PAGES]; /* a strip, or MARI_NONE */
    bool drawn[MARI_MOST_PAGES];
    bool with_outlines; /* as the pages are drawn */

    int count;                     /* of the selection's impostors */
    int whole_count;               /* of those with no mesh beside them */
    mari_impostor_choice *choices; /* for each instance */

    int pages_on_gpu;
    GLuint cells, cards, depth, framebuffer, buffer, vertex_array;
    GLuint programs[MARI_CARD_PROGRAM_COUNT][2]; /* the second index is `has_faces` */
} mari_impostors;

/* A texel covers at most this share of the allowed error where an instance begins to be an
 * impostor. At the second share it is nothing else. */
#define MARI_FIRST_TEXEL_SHARE 0.9f
#define MARI_WHOLE_TEXEL_SHARE 0.8f

/* Chooses the size of the cells. It leaves `texel` at 0 where the bake can have no impostors. */
bool mari_impostors_begin(mari_impostors *impostors, mari_arena *arena, const mari_bake *bake,
                          mari_error *error);

/* Measures the clip when it is first asked for. */
const mari_strip_timing *mari_impostors_timing(mari_impostors *impostors, const mari_bake *bake,
                                               int clip);

mari_bake_cursor mari_impostors_moment(const mari_impostors *impostors, const mari_bake *bake,
                                       int clip, int cell);

/* Puts the level's vertices at a moment into `points`, for mari_impostors_card. */
void mari_impostors_pose(mari_impostors *impostors, const mari_bake *bake, mari_bake_cursor moment);

/* The least card that holds `points` and a margin of `outline` metres, seen from `view`. */
mari_card mari_impostors_card(const mari_impostors *impostors, int view, float outline);

static inline void mari_impostors_demand(mari_impostors *impostors, int strip)
{
    if (impostors->strips[strip].users++ == 0)
        impostors->demands[impostors->demand_count++].strip = strip;
}

/* Gives pages to the demanded strips that are worth them, and then forgets the demands. */
void mari_impostors_assign_pages(mari_impostors *impostors, const mari_bake *bake);

/* Frees what is on the GPU. */
void mari_impostors_release(mari_impostors *impostors);

#endif
