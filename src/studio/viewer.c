#include "studio/viewer.h"

#include "base/buffer.h"
#include "render/canvas.h"
#include "render/headless.h"
#include "render/renderer.h"
#include "studio/overlay.h"

/* A canvas and the size that it was made for. */
typedef struct easel {
    mari_canvas *canvas;
    int width, height;
} easel;

struct mari_viewer {
    mari_arena arena;
    mari_headless *headless;
    mari_renderer *renderer;
    bool is_software;
    easel easels[2]; /* fine, and draft */
    mari_sketch sketch;

    mari_preview *preview;
    const mari_bake *bake; /* the model's, which the preview holds */
    mari_render_model *model;
    mari_arena stage; /* holds what follows, for this preview */
    mari_preview_pose pose;
    mari_subject crowd;
    bool crowd_is_set; /* the model has its instances, with no effect under way */
};

/* One picture, as it is being drawn. */
typedef struct shot {
    const mari_viewing *viewing;
    mari_canvas *canvas;
    mari_scene scene;
    mari_vec3 shift; /* by earlier laps */
    mari_render_stats *stats;
    mari_error *error;
} shot;

mari_viewing mari_viewing_defaults(void)
{
    return (mari_viewing){.pixel_scale = 1.0f,
                          .contacts = true,
                          .weight_joint = MARI_NONE,
                          .effect_progress = 0.3f,
                          .crowd_count = 100};
}

int mari_viewing_panes(const mari_viewing *viewing, const mari_preview *preview)
{
    return viewing->compare && preview->raw ? MARI_PANE_COUNT : 1;
}

mari_viewer *mari_viewer_create(mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_viewer *viewer = MARI_NEW(&arena, mari_viewer, 1);
    if (!viewer) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *viewer = (mari_viewer){.arena = arena,
                            .stage = mari_arena_begin(NULL, SIZE_MAX),
                            .headless = mari_headless_create(MARI_GL_ANY, error)};
    if (viewer->headless) viewer->renderer = mari_renderer_create(error);
    if (viewer->renderer) {
        viewer->renderer->is_alone = true;
        viewer->is_software = mari_gl_is_software();
        return viewer;
    }
    mari_viewer_destroy(viewer);
    return NULL;
}

void mari_viewer_destroy(mari_viewer *viewer)
{
    if (!viewer) return;
    mari_render_model_destroy(viewer->model);
    for (int i = 0; i < MARI_COUNT_OF(viewer->easels); i++)
        mari_canvas_destroy(viewer->easels[i].canvas);
    mari_renderer_destroy(viewer->renderer);
    mari_headless_destroy(viewer->headless);
    mari_preview_release(viewer->preview);
    mari_sketch_release(&viewer->sketch);
    mari_arena_release(&viewer->stage);
    mari_arena_release(&viewer->arena);
}

const char *mari_viewer_device(const mari_viewer *viewer)
{
    return mari_headless_device(viewer->headless);
}

/* Baked cloth cannot follow a drag, so the avatar is then drawn without it. */
static const mari_bake *bake_of(const mari_preview *preview, const mari_viewing *viewing)
{
    bool is_live = mari_viewing_is_posed(viewing) || mari_viewing_is_bound(viewing, preview);
    return preview->bake && !is_live ? preview->bake : preview->files->bake;
}

static void clear_stage(mari_viewer *viewer)
{
    mari_arena_release(&viewer->stage);
    viewer->stage = mari_arena_begin(NULL, SIZE_MAX);
    viewer->pose = (mari_preview_pose){0};
    viewer->crowd = (mari_subject){0};
    viewer->crowd_is_set = false;
}

/* Previews of the same files share a model, so a changed setting uploads nothing. */
static bool take_preview(mari_viewer *viewer, mari_preview *preview, const mari_viewing *viewing,
                         mari_error *error)
{
    const mari_bake *bake = bake_of(preview, viewing);
    if (bake != viewer->bake) {
        mari_render_model_destroy(viewer->model);
        viewer->model = NULL;
        viewer->bake = bake;
    }
    if (preview != viewer->preview) {
        mari_preview_release(viewer->preview);
        viewer->preview = mari_preview_hold(preview);
        clear_stage(viewer);
    }
    if (!viewer->model) viewer->model = mari_render_model_create(bake, error);
    return viewer->model != NULL;
}

static mari_canvas *find_canvas(mari_viewer *viewer, int width, int height,
                                const mari_viewing *viewing, mari_error *error)
{
    bool draft = viewing->draft && viewer->is_software;
    easel *e = &viewer->easels[draft];
    if (e->canvas && e->width == width && e->height == height) return e->canvas;
    mari_canvas_destroy(e->canvas);
    *e = (easel){mari_canvas_create(width, height, draft ? 1 : viewing->samples, error), width,
                 height};
    return e->canvas;
}

static mari_picture_options look_of(const mari_viewing *viewing, const mari_preview *preview)
{
    mari_picture_options options = mari_picture_defaults();
    options.count = preview->take ? 1 : viewing->crowd_count;
    options.grid = preview->take != NULL;
    return options;
}

static const mari_subject *subject_of(const mari_viewing *viewing, const mari_preview *preview)
{
    return &(viewing->framed ? viewing->framed : preview)->subject;
}

static mari_scene scene_of(const mari_viewing *viewing, const mari_subject *subject,
                           const mari_picture_options *look, float aspect, mari_vec3 shift)
{
    mari_framing framing = mari_frame_subjects(subject, 1, aspect, look);
    mari_orbit_apply(&framing, &viewing->orbit);
    framing.target = mari_vec3_add(framing.target, shift);
    framing.eye = mari_vec3_add(framing.eye, shift);
    mari_scene scene = mari_subject_scene(subject, &framing, viewing->time, 0.0f, look);
    scene.floor.centre = mari_vec3_add(scene.floor.centre, shift);
    return scene;
}

mari_view mari_viewing_camera(const mari_viewing *viewing, const mari_preview *preview,
                              float aspect)
{
    mari_picture_options look = look_of(viewing, preview);
    return scene_of(viewing, subject_of(viewing, preview), &look, aspect, MARI_VEC3_ZERO).view;
}

static float effect_progress(const mari_viewing *viewing)
{
    return viewing->effect == MARI_EFFECT_NONE ? 0.0f : viewing->effect_progress;
}

/* Draws what has been sketched, with lines of that width on the screen, and clears it. */
static bool draw_sketch(mari_viewer *viewer, const shot *s, float width, float hidden_alpha)
{
    mari_overlay overlay = mari_sketch_overlay(&viewer->sketch);
    overlay.line_width = width * s->viewing->pixel_scale * (float)mari_canvas_scale(s->canvas);
    overlay.point_size = 2.6f * overlay.line_width;
    overlay.hidden_alpha = hidden_alpha;
    mari_sketch_clear(&viewer->sketch);
    return mari_buffer_check(&viewer->sketch.lines, s->error) &&
           (overlay.line_count + overlay.point_count == 0 ||
            mari_renderer_draw_overlay(viewer->renderer, &s->scene, &overlay, s->error));
}

static bool draw_overlays(mari_viewer *viewer, const shot *s)
{
    const mari_viewing *viewing = s->viewing;
    const mari_preview *preview = viewer->preview;
    const mari_avatar *avatar = preview->files->avatar;
    mari_sketch *sketch = &viewer->sketch;
    if (viewing->weights)
        mari_sketch_weights(sketch, avatar, viewing->painted ? viewing->painted : avatar,
                            &viewer->pose, viewing->weight_joint);
    if (!draw_sketch(viewer, s, 1.6f, 0.0f)) return false;
    if (viewing->colliders) mari_sketch_colliders(sketch, preview, &viewer->pose);
    if (!draw_sketch(viewer, s, 1.2f, 0.45f)) return false;
    if (viewing->contacts && !mari_viewing_is_bound(viewing, preview))
        mari_sketch_contacts(sketch, preview, &viewer->pose);
    if (!draw_sketch(viewer, s, 2.2f, 0.0f)) return false;
    if (viewing->bones) mari_sketch_bones(sketch, preview, &viewer->pose);
    return draw_sketch(viewer, s, 2.2f, 0.9f);
}

static bool draw_pane(mari_viewer *viewer, const shot *s, mari_pane pane)
{
    const mari_preview *preview = viewer->preview;
    const mari_viewing *viewing = s->viewing;
    mari_preview_pose *pose = &viewer->pose;
    mari_preview_pose_set(pose, pane == MARI_PANE_RESULT ? preview->take : preview->raw,
                          viewing->time, s->shift);
    bool is_posed = pane == MARI_PANE_RESULT && mari_viewing_is_posed(viewing);
    if (is_posed) mari_preview_pose_replace(pose, preview->files->avatar, viewing->posed);
    if (pane == MARI_PANE_RESULT && mari_viewing_is_bound(viewing, preview))
        mari_preview_pose_bind(pose, preview->files->avatar);
    mari_instance instance = mari_instance_defaults();
    instance.effect_progress = effect_progress(viewing);
    if (bake_of(preview, viewing) != preview->files->bake) {
        instance.position = s->shift;
        instance.clip.index = pane != MARI_PANE_RESULT;
    } else {
        instance.palette = pose->palette;
        instance.morphs = pose->morphs;
        instance.expressions = pose->expressions;
    }
    if (viewing->weights) instance.tint = (mari_vec3){0.1f, 0.1f, 0.1f};
    int count = pane != MARI_PANE_SOURCE;
    if (!mari_render_model_set_instances(viewer->model, &instance, count, s->error) ||
        !mari_renderer_draw(s->stats, viewer->renderer, &s->scene, &viewer->model, count, s->error))
        return false;
    if (pane != MARI_PANE_SOURCE) return draw_overlays(viewer, s);
    mari_sketch_source(&viewer->sketch, preview, pose, viewing->time, viewing->contacts);
    return draw_sketch(viewer, s, 2.8f, 0.4f);
}

/* A crowd's instances are set once, and the time alone plays them. */
static bool draw_crowd(mari_viewer *viewer, const shot *s)
{
    mari_subject *crowd = &viewer->crowd;
    float progress = effect_progress(s->viewing);
    if (!viewer->crowd_is_set || crowd->instances->effect_progress != progress) {
        for (int i = 0; i < crowd->instance_count; i++)
            crowd->instances[i].effect_progress = progress;
        viewer->crowd_is_set = mari_render_model_set_instances(viewer->model, crowd->instances,
                                                               crowd->instance_count, s->error);
    }
    return viewer->crowd_is_set &&
           mari_renderer_draw(s->stats, viewer->renderer, &s->scene, &viewer->model, 1, s->error);
}

static bool prepare_stage(mari_viewer *viewer, const mari_picture_options *look, mari_error *error)
{
    const mari_preview *preview = viewer->preview;
    if (preview->take ? viewer->pose.local != NULL : viewer->crowd.instance_count == look->count)
        return true;
    clear_stage(viewer);
    mari_arena *stage = &viewer->stage;
    bool done = preview->take
                    ? mari_preview_pose_begin(&viewer->pose, preview->files->avatar, stage, error)
                    : mari_subject_cast(&viewer->crowd, stage, preview->bake, look, error) &&
                          mari_subject_measure(&viewer->crowd, stage, look, error);
    if (!done) clear_stage(viewer);
    return done;
}

static mari_vec3 lap_shift(const mari_preview *preview, int laps)
{
    if (!preview->take || !preview->take->loops) return MARI_VEC3_ZERO;
    const mari_subject *subject = &preview->subject;
    return mari_vec3_scale(
        mari_vec3_sub(subject->track[subject->track_count - 1], subject->track[0]), (float)laps);
}

bool mari_viewer_draw(mari_pixels *pixels, mari_render_stats *stats, mari_viewer *viewer,
                      mari_preview *preview, const mari_viewing *viewing, mari_error *error)
{
    int panes = mari_viewing_panes(viewing, preview), width = pixels->width / panes;
    mari_picture_options look = look_of(viewing, preview);
    shot s = {viewing, find_canvas(viewer, width, pixels->height, viewing, error),
              .shift = lap_shift(preview, viewing->laps), .stats = stats, .error = error};
    if (!s.canvas || !take_preview(viewer, preview, viewing, error) ||
        !prepare_stage(viewer, &look, error) ||
        !mari_render_model_set_effect(viewer->model, viewing->effect,
                                      mari_effect_glow(viewing->effect), error))
        return false;

    mari_subject subject = preview->take ? *subject_of(viewing, preview) : viewer->crowd;
    if (panes > 1) subject.point_count += preview->source_point_count;
    s.scene = scene_of(viewing, &subject, &look, (float)width / (float)pixels->height, s.shift);
    s.scene.detail_pixels *= (float)mari_canvas_scale(s.canvas);
    for (int i = 0; i < panes; i++) {
        mari_canvas_clear(s.canvas, mari_vec4_make(look.background, 1.0f));
        mari_pane pane = panes > 1 ? (mari_pane)i : MARI_PANE_RESULT;
        if (!(preview->take ? draw_pane(viewer, &s, pane) : draw_crowd(viewer, &s))) return false;
        if (pixels->rgba) {
            mari_canvas_read(pixels, i * width, 0, s.canvas);
        } else if (!mari_canvas_present(s.canvas, 0, i * width, width, pixels->height, error)) {
            return false;
        }
    }
    return true;
}
