/* Drawing previews into pixels or onto a page, in an OpenGL context of the viewer's own. */
#ifndef MARI_STUDIO_VIEWER_H
#define MARI_STUDIO_VIEWER_H

#include "picture/orbit.h"
#include "studio/preview.h"
#include "support/image.h"

typedef struct mari_viewing {
    bool compare; /* every pane side by side, where the clip is retargeted; else the result */
    float time;
    int laps; /* whole turns of a loop before `time`, each of which carries it on */
    mari_orbit orbit;
    float pixel_scale; /* pixels in one of the screen's units, for the width of lines */
    int samples;       /* of a pixel, as for mari_canvas_create */
    bool draft;        /* no antialiasing without a graphics card, to keep a motion smooth */

    bool bones, colliders, contacts, weights;
    int weight_joint; /* or MARI_NONE for all */
    mari_effect effect;
    float effect_progress;
    int crowd_count;

    /* These are an editor's, and otherwise NULL. The camera frames this preview in place of the one
     * shown, and these local transforms stand in for the result's at one moment. */
    mari_preview *framed;
    const mari_transform *posed;
    float posed_time;

    /* These are the rigging tools'. A mesh that came bare stands as it was modelled, and the
     * weights that are shown are those of `painted`, unless it is NULL. */
    bool as_bound;
    const mari_avatar *painted;
} mari_viewing;

static inline bool mari_viewing_is_bound(const mari_viewing *viewing, const mari_preview *preview)
{
    return viewing->as_bound && preview->take && preview->files->avatar->was_bare;
}

static inline bool mari_viewing_is_posed(const mari_viewing *viewing)
{
    return viewing->posed && viewing->posed_time == viewing->time;
}

/* The frame of the take that is nearest to the moment shown. */
static inline int mari_viewing_frame(const mari_viewing *viewing, const mari_take *take)
{
    return mari_min_int((int)lroundf(viewing->time * take->frame_rate), take->frame_count - 1);
}

mari_viewing mari_viewing_defaults(void);

/* How many panes share the picture. */
int mari_viewing_panes(const mari_viewing *viewing, const mari_preview *preview);

/* The camera on the result of a clip, as it stands in the first lap. */
mari_view mari_viewing_camera(const mari_viewing *viewing, const mari_preview *preview,
                              float aspect);

/* Only the thread that made it may use it. */
typedef struct mari_viewer mari_viewer;

mari_viewer *mari_viewer_create(mari_error *error);
void mari_viewer_destroy(mari_viewer *viewer);

const char *mari_viewer_device(const mari_viewer *viewer);

/* Fills `pixels`, whose width is a multiple of the number of panes. The viewer holds `preview`
 * until it draws another. `stats` is of the last pane. Pixels with no `rgba` stand for a page's
 * canvas of that size, which is drawn to with nothing read back. */
bool mari_viewer_draw(mari_pixels *pixels, mari_render_stats *stats, mari_viewer *viewer,
                      mari_preview *preview, const mari_viewing *viewing, mari_error *error);

#endif
