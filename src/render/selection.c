/* Frustum culling and the choice of detail: a counting sort of the instances into batches. */
#define MARI_LANE_COUNT                                                                            \
    4 /* which every processor has; the copy that follows costs more than this */

#include "math/geometry.h"
#include "math/lanes.h"
#include "render/model.h"

_Static_assert(MARI_LANE_COUNT == MARI_SPHERES_A_BLOCK, "a block fills the lanes");

static mari_lanes plane_distances(mari_vec4 plane, const mari_sphere_block *block)
{
    return plane.x * mari_lanes_load(block->x) + plane.y * mari_lanes_load(block->y) +
           plane.z * mari_lanes_load(block->z) + plane.w;
}

mari_selection_view mari_selection_view_of(const mari_scene *scene, const mari_scene_block *block,
                                           bool with_shadows)
{
    float pixels_per_metre = 0.5f * block->viewport.y * fabsf(scene->view.clip_from_view[1][1]);
    mari_selection_view view = {.floor_height = block->floor_disc.y,
                                .depth = block->clip_from_world[3],
                                .error_per_depth = scene->detail_pixels / pixels_per_metre,
                                .time = scene->time,
                                .eye = block->eye,
                                .has_outlines = scene->outlines};
    if (with_shadows)
        view.to_light = mari_vec4_make(mari_vec3_negate(mari_vec4_xyz(block->shadow_cast)), 0.0f);
    for (int i = 0; i < 6; i++) { /* -w <= x, y, z <= w */
        mari_vec4 row = block->clip_from_world[i / 2];
        float sign = i % 2 ? -1.0f : 1.0f;
        mari_vec3 normal =
            mari_vec3_add_scaled(mari_vec4_xyz(view.depth), mari_vec4_xyz(row), sign);
        float scale = 1.0f / mari_max(mari_vec3_length(normal), 1e-20f);
        normal = mari_vec3_scale(normal, scale);
        view.planes[i] = mari_vec4_make(normal, (view.depth.w + sign * row.w) * scale);
        float reach = mari_vec3_dot(normal, mari_vec4_xyz(block->shadow_cast));
        view.shadow_reach[i] = with_shadows ? mari_max(reach, 0.0f) : 0.0f;
    }
    return view;
}

/* Gives each instance its level, or `hidden`. No branch depends on the instance. */
static void choose_levels(mari_selection *selection, const mari_render_model *model,
                          const mari_selection_view *view, int hidden)
{
    const mari_bake_mesh *mesh = &model->bake->mesh;
    for (int i = 0; i < model->instance_count; i += MARI_SPHERES_A_BLOCK) {
        const mari_sphere_block *block = &model->spheres[i / MARI_SPHERES_A_BLOCK];
        mari_lanes radius = mari_lanes_load(block->radius);
        mari_lanes height = radius + mari_lanes_max(mari_lanes_load(block->y) - view->floor_height,
                                                    mari_lanes_splat(0.0f));
        mari_int_lanes seen = ~(mari_int_lanes){0}, level = {0};
        for (int p = 0; p < 6; p++)
            seen &=
                plane_distances(view->planes[p], block) + view->shadow_reach[p] * height >= -radius;

        mari_lanes allowed = plane_distances(view->depth, block) * view->error_per_depth *
                             mari_lanes_load(block->coarseness);
        for (int l = 1; l < mesh->level_count; l++) level -= mesh->levels[l].error < allowed;
        level = (seen & level) | (~seen & hidden);
        memcpy(selection->keys + i, &level, sizeof level);
        mari_lanes_store(selection->allowed_errors + i, allowed);
    }
}

static void add_spans(mari_selection *selection, const mari_render_model *model, int hidden)
{
    const mari_bake *bake = model->bake;
    for (int i = 0; i < model->instance_count; i++) {
        if (selection->keys[i] == hidden) continue;
        const mari_gpu_instance *instance = &model->instances[i];
        mari_bake_clip clip = bake->clips[(int)instance->clock.clip];
        clip.loops = instance->clip.w > 0.0f;
        float time = instance->clock.phase + instance->clock.speed * selection->view.time;
        selection->moments[i] = mari_bake_seek(&clip, time);
        selection->keys[i] = selection->keys[i] * bake->span_count +
                             mari_bake_live_span(&clip, selection->moments[i]);
    }
}

static void list_batches(mari_selection *selection, const mari_render_model *model)
{
    int group_count = mari_model_group_count(model);
    int span_count = group_count / model->bake->mesh.level_count;
    memset(selection->starts, 0, (size_t)(group_count + 1) * sizeof *selection->starts);
    for (int i = 0; i < model->instance_count; i++) selection->starts[selection->keys[i]]++;
    for (int group = 0; group < group_count; group++) {
        int count = selection->starts[group];
        selection->starts[group] = selection->mesh_count;
        if (count == 0) continue;
        selection->batches[selection->batch_count++] =
            (mari_batch){group / span_count, group % span_count, selection->mesh_count, count};
        selection->mesh_count += count;
    }
}

bool mari_model_select(mari_render_model *model, const mari_selection_view *view)
{
    mari_selection *selection = &model->selection;
    bool by_span = model->bake->mode == MARI_BAKE_GEOMETRY;
    mari_selection_view wanted = *view;
    if (!by_span) wanted.time = model->fades ? mari_min(view->time, model->last_fade_end) : 0.0f;
    /* NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): equal bits are what counts */
    if (selection->valid && memcmp(&wanted, &selection->view, sizeof wanted) == 0) return false;

    selection->view = wanted;
    selection->valid = true;
    selection->mesh_count = selection->batch_count = 0;
    model->impostors.count = model->impostors.whole_count = 0;
    if (model->instance_count == 0) return false;
    choose_levels(selection, model, &wanted, mari_model_group_count(model));
    mari_model_choose_impostors(model, &wanted, mari_model_group_count(model));
    if (by_span) add_spans(selection, model, mari_model_group_count(model));
    list_batches(selection, model);
    return mari_model_visible_count(model) > 0;
}

/* Were the GPU to round its way into the next span, the character would vanish for a frame. So it
 * gets the very moment that chose the span, as a clip of one interval that stands still. */
static void hold_at_moment(mari_gpu_instance *instance, mari_bake_cursor moment)
{
    instance->clip =
        (mari_vec4){(float)moment.frame, (float)(moment.next - moment.frame), 1.0f, 0.0f};
    instance->clock.phase = moment.blend;
    instance->clock.speed = 0.0f;
}

void mari_model_gather(mari_gpu_instance *out, mari_render_model *model)
{
    const mari_selection *selection = &model->selection;
    const mari_bake *bake = model->bake;
    int hidden = mari_model_group_count(model);
    for (int i = 0; i < model->instance_count; i++) {
        int key = selection->keys[i];
        if (key == hidden) continue;
        mari_gpu_instance *to = &out[selection->starts[key]++];
        *to = model->instances[i];
        if (bake->mode == MARI_BAKE_GEOMETRY) hold_at_moment(to, selection->moments[i]);
        if (model->impostors.count > 0) to->tint.w = model->impostors.choices[i].share;
    }
}

static void *map_buffer(GLuint buffer, int count, size_t size)
{
    GLsizeiptr bytes = (GLsizeiptr)size * count;
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, bytes, NULL, GL_STREAM_DRAW); /* so as not to wait for the GPU */
    return glMapBufferRange(GL_ARRAY_BUFFER, 0, bytes,
                            GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
}

static bool upload_selection(mari_render_model *model)
{
    const mari_impostors *impostors = &model->impostors;
    if (model->selection.mesh_count > 0) {
        mari_gpu_instance *meshes = map_buffer(model->buffers[MARI_BUFFER_INSTANCES],
                                               model->selection.mesh_count, sizeof *meshes);
        if (meshes) mari_model_gather(meshes, model);
        if (!meshes || !glUnmapBuffer(GL_ARRAY_BUFFER)) return false;
    }
    if (impostors->count == 0) return true;
    mari_impostor_instance *cards = map_buffer(impostors->buffer, impostors->count, sizeof *cards);
    if (cards) mari_model_gather_impostors(cards, model);
    return cards && glUnmapBuffer(GL_ARRAY_BUFFER);
}

bool mari_model_prepare(mari_render_stats *stats, mari_render_model *model,
                        const mari_selection_view *view, mari_error *error)
{
    if (!mari_model_select(model, view)) return true;
    model->selection.valid = false;
    if (model->impostors.count > 0) {
        if (!mari_model_draw_cells(stats, model, error)) return false;
        if (model->impostors.texel == 0.0f) mari_model_select(model, view); /* now as meshes */
    }
    model->selection.valid = upload_selection(model);
    return model->selection.valid ||
           mari_fail(error, MARI_ERROR_MEMORY, "no graphics memory is left for the instances");
}
