/* Which of the selected instances are impostors, and which strips they show. */
#define MARI_LANE_COUNT 4

#include "math/lanes.h"
#include "render/model.h"

typedef struct vector_lanes {
    mari_lanes x, y, z;
} vector_lanes;

static vector_lanes cross(vector_lanes a, vector_lanes b)
{
    return (vector_lanes){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static mari_lanes magnitude(mari_lanes value)
{
    return mari_lanes_max(value, -value);
}

/* The strips of the four instances' clips for a viewer at `from`: a place, or with w = 0 a
 * direction. */
static mari_int_lanes strips_seen_from(mari_vec4 from, const mari_sphere_block *block)
{
    vector_lanes v = {from.x - from.w * mari_lanes_load(block->x),
                      from.y - from.w * mari_lanes_load(block->y),
                      from.z - from.w * mari_lanes_load(block->z)};
    vector_lanes axis = {mari_lanes_load(block->rotation[0]), mari_lanes_load(block->rotation[1]),
                         mari_lanes_load(block->rotation[2])};
    mari_lanes w = mari_lanes_load(block->rotation[3]);
    vector_lanes once = cross(axis, v), twice = cross(axis, once); /* by the inverse rotation */
    v = (vector_lanes){v.x + 2.0f * (twice.x - w * once.x), v.y + 2.0f * (twice.y - w * once.y),
                       v.z + 2.0f * (twice.z - w * once.z)};

    mari_lanes scale = (float)MARI_VIEW_RADIUS / (magnitude(v.x) + magnitude(v.y) + magnitude(v.z));
    mari_lanes last = mari_lanes_splat(MARI_VIEW_SIDE - 1), none = mari_lanes_splat(0.0f);
    mari_lanes steps[2] = {v.x * scale, v.z * scale};
    mari_int_lanes whole[2], clips;
    for (int i = 0; i < 2; i++) { /* what is not a number becomes 0 */
        steps[i] += MARI_VIEW_RADIUS + 0.5f;
        steps[i] = mari_lanes_min(mari_lanes_select(steps[i] > none, steps[i], none), last);
        whole[i] = __builtin_convertvector(steps[i], mari_int_lanes);
    }
    /* A level direction has one view, and not one from above and one from below. */
    mari_lanes reach = magnitude(__builtin_convertvector(whole[0] - MARI_VIEW_RADIUS, mari_lanes)) +
                       magnitude(__builtin_convertvector(whole[1] - MARI_VIEW_RADIUS, mari_lanes));
    mari_int_lanes below = (v.y < none) & (reach != (float)MARI_VIEW_RADIUS);
    memcpy(&clips, block->clip, sizeof clips);
    return clips * MARI_VIEW_COUNT + (below & (MARI_VIEW_COUNT / 2)) + whole[1] * MARI_VIEW_SIDE +
           whole[0];
}

/* True if any instance is small enough. */
static bool demand_strips(mari_render_model *model, const mari_selection_view *view, int hidden)
{
    mari_impostors *impostors = &model->impostors;
    float first = impostors->texel / MARI_FIRST_TEXEL_SHARE;
    float rise = 1.0f / (impostors->texel / MARI_WHOLE_TEXEL_SHARE - first);
    for (int i = 0; i < model->instance_count; i += MARI_SPHERES_A_BLOCK) {
        const mari_sphere_block *block = &model->spheres[i / MARI_SPHERES_A_BLOCK];
        mari_lanes shares = (mari_lanes_load(model->selection.allowed_errors + i) - first) * rise;
        mari_int_lanes keys, strips = {0}, shadow_strips = {0};
        memcpy(&keys, model->selection.keys + i, sizeof keys);
        mari_int_lanes small =
            (shares > 0.0f) & (keys != hidden) & (mari_lanes_load(block->mesh_until) <= view->time);
        shares = mari_lanes_select(small, mari_lanes_min(shares, mari_lanes_splat(1.0f)),
                                   mari_lanes_splat(0.0f));
        if (mari_lanes_any(small)) {
            strips = strips_seen_from(view->eye, block);
            shadow_strips =
                view->to_light.y > 0.0f ? strips_seen_from(view->to_light, block) : strips;
        }
        for (int lane = 0; lane < MARI_SPHERES_A_BLOCK && i + lane < model->instance_count;
             lane++) {
            impostors->choices[i + lane] =
                (mari_impostor_choice){shares[lane], strips[lane], shadow_strips[lane]};
            if (!small[lane]) continue;
            mari_impostors_demand(impostors, strips[lane]);
            if (shadow_strips[lane] != strips[lane])
                mari_impostors_demand(impostors, shadow_strips[lane]);
        }
    }
    return impostors->demand_count > 0;
}

void mari_model_choose_impostors(mari_render_model *model, const mari_selection_view *view,
                                 int hidden)
{
    mari_impostors *impostors = &model->impostors;
    /* An outline of a width on the screen would shrink with the card, and effects need triangles.
     */
    if (impostors->texel == 0.0f || !view->has_impostors ||
        (view->has_outlines && isinf(model->materials.widest_outline)) ||
        mari_model_effect(model) != MARI_EFFECT_NONE || !demand_strips(model, view, hidden))
        return;

    mari_impostors_assign_pages(impostors, model->bake);
    for (int i = 0; i < model->instance_count; i++) {
        mari_impostor_choice *choice = &impostors->choices[i];
        if (choice->share == 0.0f) continue;
        if (impostors->strips[choice->strip].first_page == MARI_NONE ||
            impostors->strips[choice->shadow_strip].first_page == MARI_NONE) {
            choice->share = 0.0f;
            continue;
        }
        impostors->count++;
        if (choice->share < 1.0f) continue;
        impostors->whole_count++;
        model->selection.keys[i] = hidden;
    }
}

static float first_cell(const mari_impostors *impostors, int strip)
{
    return (float)(impostors->strips[strip].first_page * MARI_CELLS_A_PAGE);
}

void mari_model_gather_impostors(mari_impostor_instance *out, const mari_render_model *model)
{
    const mari_impostors *impostors = &model->impostors;
    for (int i = 0; impostors->count > 0 && i < model->instance_count; i++) {
        mari_impostor_choice choice = impostors->choices[i];
        if (choice.share == 0.0f) continue;
        const mari_gpu_instance *from = &model->instances[i];
        const mari_strip_timing *timing = &impostors->timings[(int)from->clock.clip];
        *out++ = (mari_impostor_instance){from->place,
                                          from->rotation,
                                          {from->tint.x, from->tint.y, from->tint.z, choice.share},
                                          {first_cell(impostors, choice.strip),
                                           (float)timing->intervals, timing->rate, from->clip.w},
                                          from->clock.phase,
                                          from->clock.speed,
                                          from->clock.face,
                                          first_cell(impostors, choice.shadow_strip)};
    }
}
