/* The picture on the page's canvas. */
#include "engine.h"

static mari_viewer *viewer;
static mari_render_stats stats;
static bool has_failed; /* so that a failure is told once, and not at every frame */

static void tell(const mari_error *error)
{
    mari_studio_tell(&engine_studio, MARI_TOPIC_GRAPHICS, error->code, error->message);
}

static void take_back_message(void)
{
    if (engine_studio.message.topic == MARI_TOPIC_GRAPHICS)
        mari_studio_tell(&engine_studio, MARI_TOPIC_GRAPHICS, MARI_OK, NULL);
}

ENGINE_EXPORT void engine_close_picture(void)
{
    mari_viewer_destroy(viewer);
    viewer = NULL;
}

ENGINE_EXPORT bool engine_open_picture(void)
{
    mari_error error;
    engine_close_picture();
    viewer = mari_viewer_create(&error);
    if (viewer) take_back_message();
    if (!viewer) tell(&error);
    return viewer != NULL;
}

ENGINE_EXPORT void engine_advance(float seconds)
{
    mari_studio_advance(&engine_studio, seconds);
}

/* The canvas is as large as the window, where the samples that suit a still would cost too much. */
ENGINE_EXPORT bool engine_draw(int width, int height, float scale, bool draft)
{
    static const float dense_scale = 1.5f;
    mari_viewing viewing = engine_studio.viewing;
    viewing.pixel_scale = scale;
    viewing.samples = scale > dense_scale ? 2 : 4;
    viewing.draft = draft;
    mari_error error;
    bool drawn = mari_viewer_draw(&(mari_pixels){width, height, NULL}, &stats, viewer,
                                  engine_studio.preview, &viewing, &error);
    if (!drawn && !has_failed) tell(&error);
    if (drawn && has_failed) take_back_message();
    has_failed = !drawn;
    return drawn;
}

json_t *engine_figures(void)
{
    return json_pack("{si, si, sI, so}", "visible", stats.visible_instances, "drawCalls",
                     stats.draw_calls, "triangles", (json_int_t)stats.triangles, "device",
                     engine_text(viewer ? mari_viewer_device(viewer) : ""));
}
