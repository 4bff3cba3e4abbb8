#include "render/renderer.h"

#include "base/hash.h"
#include "math/geometry.h"
#include "render/model.h"
#include <stdlib.h>

/* One call's work. */
typedef struct frame {
    mari_renderer *renderer;
    const mari_scene *scene;
    mari_render_model *const *models;
    int model_count;
    mari_error *error;
    mari_scene_block block;
    mari_gl_state callers_state;
    mari_render_stats stats;
} frame;

mari_renderer *mari_renderer_create(mari_error *error)
{
    if (!mari_gl_load(error)) return NULL;
    mari_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        mari_error_set(error, MARI_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    glGenBuffers(1, &renderer->scene_buffer);
    glGenBuffers(1, &renderer->overlay_buffer);
    glGenVertexArrays(1, &renderer->empty_array);
    glGenVertexArrays(1, &renderer->overlay_array);
    return renderer;
}

void mari_renderer_destroy(mari_renderer *renderer)
{
    if (!renderer) return;
    mari_floor_release(&renderer->floor);
    glDeleteProgram(renderer->overlay_program);
    glDeleteBuffers(1, &renderer->scene_buffer);
    glDeleteBuffers(1, &renderer->overlay_buffer);
    glDeleteVertexArrays(1, &renderer->empty_array);
    glDeleteVertexArrays(1, &renderer->overlay_array);
    free(renderer);
}

/* A view in a mirror reverses it, as does one that draws upside down into a texture. */
static void choose_front_face(const mari_view *view)
{
    float hand = mari_mat34_determinant(view->view_from_world) * view->clip_from_view[0][0] *
                 view->clip_from_view[1][1];
    glFrontFace(hand < 0.0f ? GL_CW : GL_CCW);
}

mari_gl_state mari_renderer_begin(mari_scene_block *block, mari_renderer *renderer,
                                  const mari_scene *scene)
{
    mari_gl_state state = renderer->is_alone ? mari_gl_save_bindings() : mari_gl_save();
    *block = mari_scene_pack(scene, state.viewport[2], state.viewport[3]);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->scene_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *block, block, GL_STREAM_DRAW);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL); /* VRoid lays eyes and brows on the very surface of the face */
    glDepthMask(GL_TRUE);
    choose_front_face(&scene->view);
    return state;
}

/* Poses and impostors' cells are drawn into textures, which a caller's wireframe would spoil. */
static bool fills_polygons(void)
{
    GLint modes[2] = {GL_FILL};
    if (mari_gl_is_desktop()) glGetIntegerv(GL_POLYGON_MODE, modes);
    return modes[0] == GL_FILL;
}

static uint32_t view_hash(const frame *f)
{
    return mari_hash_bytes(MARI_EMPTY_HASH, f->block.clip_from_world,
                           sizeof f->block.clip_from_world);
}

/* After a depth pre-pass from this camera, the meshes would hide parts of their own impostors. */
static bool follows_depth_pass(const frame *f, mari_render_model *model)
{
    bool follows = false;
    for (unsigned i = 0; i < model->depth_view_count && i < MARI_COUNT_OF(model->depth_views); i++)
        follows |= model->depth_views[i] == view_hash(f);
    model->depth_view_count = 0;
    return follows;
}

static bool prepare_models(frame *f, bool with_shadows, bool with_impostors)
{
    bool fills = fills_polygons();
    mari_selection_view view = mari_selection_view_of(f->scene, &f->block, with_shadows);
    for (int i = 0; i < f->model_count; i++) {
        view.has_impostors = with_impostors && !follows_depth_pass(f, f->models[i]) && fills;
        f->models[i]->poses.count = 0;
        if (!mari_model_prepare(&f->stats, f->models[i], &view, f->error) ||
            (fills && !mari_model_pose(f->models[i], &f->callers_state, f->error)))
            return false;
        f->stats.visible_instances += mari_model_visible_count(f->models[i]);
    }
    mari_gl_restore_target(&f->callers_state);
    choose_front_face(&f->scene->view);
    return true;
}

static bool draw_impostors(frame *f, mari_card_program kind)
{
    for (int i = 0; i < f->model_count; i++) {
        if (!mari_model_draw_impostors(&f->stats, f->models[i], kind, f->error)) return false;
    }
    return true;
}

/* While some of a model's meshes are giving way to impostors, all take programs that can. */
static mari_model_pass pass_for(const mari_render_model *model, mari_model_pass pass)
{
    if (model->impostors.count == model->impostors.whole_count) return pass;
    if (pass.program == MARI_PROGRAM_SURFACE) pass.program = MARI_PROGRAM_FADING;
    if (pass.program == MARI_PROGRAM_OUTLINE) pass.program = MARI_PROGRAM_FADING_OUTLINE;
    return pass;
}

static bool draw_models(frame *f, mari_model_pass pass)
{
    bool blended = pass.first == MARI_PASS_BLEND_DEPTH || pass.first == MARI_PASS_BLEND;
    glDepthMask(pass.first != MARI_PASS_BLEND);
    for (int i = 0; i < f->model_count; i++) {
        bool hologram = mari_model_effect(f->models[i]) == MARI_EFFECT_HOLOGRAM;
        if (pass.program == MARI_PROGRAM_SURFACE && (blended || hologram))
            mari_gl_blend_over();
        else
            glDisable(GL_BLEND);
        mari_model_pass own = pass_for(f->models[i], pass);
        if (!mari_model_draw(&f->stats, f->models[i], &own, f->error)) return false;
    }
    return true;
}

static mari_model_pass every_triangle(mari_program_kind program)
{
    return (mari_model_pass){program, MARI_PASS_OPAQUE, .last = MARI_PASS_BLEND};
}

/* The mask is blurred, and its texels are larger than the picture's pixels. */
static bool draw_shadows(frame *f)
{
    static const float unseen_blur = 0.4f; /* of the blur's width */
    mari_floor_painter *floor = &f->renderer->floor;
    mari_floor_begin_shadows(floor, &f->block);
    mari_model_pass pass = every_triangle(MARI_PROGRAM_SHADOW);
    if (f->scene->detail_pixels > 0.0f) {
        pass.allowed_error = unseen_blur * f->scene->floor.softness;
        pass.coarseness = 3.0f;
    }
    return draw_models(f, pass) && draw_impostors(f, MARI_CARD_SHADOW);
}

static bool draw_floor(frame *f)
{
    mari_floor_painter *floor = &f->renderer->floor;
    bool shadows = mari_scene_has_shadows(f->scene);
    if (shadows && !draw_shadows(f)) return false;
    glBindVertexArray(f->renderer->empty_array);
    glDisable(GL_CULL_FACE);
    if (shadows && !mari_floor_blur_shadows(floor, &f->block, f->error)) return false;
    mari_gl_restore_target(&f->callers_state);
    return mari_floor_draw(floor, f->scene, f->error);
}

/* In a browser the question waits for the GPU, so it is asked only when the answer matters. */
static bool is_multisampled(const frame *f)
{
    for (int i = 0; i < f->model_count; i++)
        if (f->models[i]->impostors.count > 0) return mari_gl_integer(GL_SAMPLES) > 1;
    return false;
}

/* In MToon's order. The outlines and the impostors come early, for translucent surfaces to blend
 * over them. */
static bool draw_materials(frame *f)
{
    static const mari_bake_pass order[] = {MARI_PASS_OPAQUE, MARI_PASS_OUTLINE,
                                           MARI_PASS_BLEND_DEPTH, MARI_PASS_BLEND};
    for (int i = 0; i < MARI_COUNT_OF(order); i++) {
        bool outline = order[i] == MARI_PASS_OUTLINE;
        mari_model_pass pass = {outline ? MARI_PROGRAM_OUTLINE : MARI_PROGRAM_SURFACE, order[i],
                                .last = order[i]};
        if ((!outline || f->scene->outlines) && !draw_models(f, pass)) return false;
        if (outline &&
            !draw_impostors(f, is_multisampled(f) ? MARI_CARD_MULTISAMPLED : MARI_CARD_SURFACE))
            return false;
    }
    return true;
}

static bool draw_scene(frame *f)
{
    if (!prepare_models(f, mari_scene_has_shadows(f->scene), !f->scene->show_normals)) return false;
    if (f->scene->floor.radius > 0.0f && !draw_floor(f)) return false;
    if (f->scene->show_normals) return draw_models(f, every_triangle(MARI_PROGRAM_NORMALS));
    return draw_materials(f);
}

static bool draw_depth(frame *f)
{
    if (!prepare_models(f, false, false)) return false;
    for (int i = 0; i < f->model_count; i++) {
        mari_render_model *model = f->models[i];
        model->depth_views[model->depth_view_count++ % MARI_COUNT_OF(model->depth_views)] =
            view_hash(f);
    }
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    return draw_models(f, every_triangle(MARI_PROGRAM_DEPTH));
}

static bool run_frame(frame *f, bool (*draw)(frame *))
{
    f->callers_state = mari_renderer_begin(&f->block, f->renderer, f->scene);
    bool drawn = f->block.viewport.x < 1.0f || f->block.viewport.y < 1.0f || draw(f);
    mari_gl_restore(&f->callers_state);
    return drawn;
}

bool mari_renderer_draw(mari_render_stats *stats, mari_renderer *renderer, const mari_scene *scene,
                        mari_render_model *const *models, int model_count, mari_error *error)
{
    frame f = {renderer, scene, models, model_count, .error = error};
    bool drawn = run_frame(&f, draw_scene);
    if (stats) *stats = f.stats;
    return drawn;
}

bool mari_renderer_draw_depth(mari_renderer *renderer, const mari_scene *scene,
                              mari_render_model *const *models, int model_count, mari_error *error)
{
    frame f = {renderer, scene, models, model_count, .error = error};
    return run_frame(&f, draw_depth);
}
