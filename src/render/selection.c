/* Frustum culling and the choice of detail: a counting sort of the instances into batches. */
#include "asset/bake_decode.h"
#include "math/geometry.h"
#include "render/model.h"
#include <string.h>

static float plane_distance(mari_vec4 plane, mari_vec3 point)
{
    return mari_vec3_dot(mari_vec4_xyz(plane), point) + plane.w;
}

mari_selection_view mari_selection_view_of(const mari_scene *scene, const mari_scene_block *block,
                                           bool with_shadows)
{
    float pixels_per_metre = 0.5f * block->viewport.y * fabsf(scene->view.clip_from_view[1][1]);
    mari_selection_view view = {.floor_height = block->floor_disc.y,
                                .depth = block->clip_from_world[3],
                                .error_per_depth = scene->detail_pixels / pixels_per_metre,
                                .time = scene->time};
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
static void choose_levels(int *keys, const mari_render_model *model,
                          const mari_selection_view *view, int hidden)
{
    const mari_bake_mesh *mesh = &model->bake->mesh;
    float errors[MARI_BAKE_MAX_LEVELS];
    for (int level = 0; level < MARI_BAKE_MAX_LEVELS; level++)
        errors[level] =
            level > 0 && level < mesh->level_count ? mesh->levels[level].error : INFINITY;

    for (int i = 0; i < model->instance_count; i++) {
        mari_instance_sphere sphere = model->spheres[i];
        float height = mari_max(sphere.centre.y - view->floor_height, 0.0f) + sphere.radius;
        float inside = INFINITY;
        for (int p = 0; p < 6; p++) {
            inside = mari_min(inside, plane_distance(view->planes[p], sphere.centre) +
                                          view->shadow_reach[p] * height);
        }
        float allowed =
            plane_distance(view->depth, sphere.centre) * view->error_per_depth * sphere.coarseness;
        int level = 0;
        for (int l = 0; l < MARI_BAKE_MAX_LEVELS; l++) level += errors[l] < allowed;
        keys[i] = inside >= -sphere.radius ? level : hidden;
    }
}

static mari_bake_cursor seek_instance(const mari_bake *bake, const mari_gpu_instance *instance,
                                      float time)
{
    mari_bake_clip clip = bake->clips[(int)instance->clock.clip];
    clip.loops = instance->clip.w > 0.0f;
    return mari_bake_seek(&clip, instance->clock.phase + instance->clock.speed * time);
}

static void add_spans(int *keys, const mari_render_model *model, float time, int hidden)
{
    const mari_bake *bake = model->bake;
    for (int i = 0; i < model->instance_count; i++) {
        if (keys[i] == hidden) continue;
        const mari_gpu_instance *instance = &model->instances[i];
        int span = mari_bake_live_span(&bake->clips[(int)instance->clock.clip],
                                       seek_instance(bake, instance, time));
        keys[i] = keys[i] * bake->span_count + span;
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
        selection->starts[group] = selection->visible_count;
        if (count == 0) continue;
        selection->batches[selection->batch_count++] =
            (mari_batch){group / span_count, group % span_count, selection->visible_count, count};
        selection->visible_count += count;
    }
}

bool mari_model_select(mari_render_model *model, const mari_selection_view *view)
{
    mari_selection *selection = &model->selection;
    bool by_span = model->bake->mode == MARI_BAKE_GEOMETRY;
    mari_selection_view wanted = *view;
    if (!by_span) wanted.time = 0.0f;
    /* NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): equal bits are what counts */
    if (selection->valid && memcmp(&wanted, &selection->view, sizeof wanted) == 0) return false;

    selection->view = wanted;
    selection->valid = true;
    selection->visible_count = selection->batch_count = 0;
    if (model->instance_count == 0) return false;
    choose_levels(selection->keys, model, &wanted, mari_model_group_count(model));
    if (by_span) add_spans(selection->keys, model, wanted.time, mari_model_group_count(model));
    list_batches(selection, model);
    return selection->visible_count > 0;
}

/* Were the GPU to round its way into the next span, the character would vanish for a frame. So it
 * gets the very moment that chose the span, as a clip of one interval that stands still. */
static mari_gpu_instance hold_at_moment(const mari_bake *bake, mari_gpu_instance instance,
                                        float time)
{
    mari_bake_cursor cursor = seek_instance(bake, &instance, time);
    instance.clip =
        (mari_vec4){(float)cursor.frame, (float)(cursor.next - cursor.frame), 1.0f, 0.0f};
    instance.clock.phase = cursor.blend;
    instance.clock.speed = 0.0f;
    return instance;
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
        if (bake->mode == MARI_BAKE_GEOMETRY)
            *to = hold_at_moment(bake, model->instances[i], selection->view.time);
        else
            *to = model->instances[i];
    }
}

bool mari_model_prepare(mari_render_model *model, const mari_selection_view *view,
                        mari_error *error)
{
    if (!mari_model_select(model, view)) return true;
    GLsizeiptr size = (GLsizeiptr)sizeof(mari_gpu_instance) * model->selection.visible_count;
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[MARI_BUFFER_INSTANCES]);
    glBufferData(GL_ARRAY_BUFFER, size, NULL, GL_STREAM_DRAW); /* so as not to wait for the GPU */
    mari_gpu_instance *mapped =
        glMapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (mapped) mari_model_gather(mapped, model);
    model->selection.valid = mapped && glUnmapBuffer(GL_ARRAY_BUFFER);
    return model->selection.valid ||
           mari_fail(error, MARI_ERROR_MEMORY, "no graphics memory is left for the instances");
}
