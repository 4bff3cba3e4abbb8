#include "asset/take_morphs.h"

bool mari_takes_move_morph(const mari_take *const *takes, int take_count, const mari_mesh *mesh,
                           int index)
{
    for (int i = 0; i < take_count; i++) {
        for (int frame = 0; frame < takes[i]->frame_count; frame++) {
            float weight = mari_take_morphs(takes[i], frame)[mesh->first_morph + index];
            if (weight != mesh->morphs[index].default_weight) return true;
        }
    }
    return false;
}

bool mari_takes_morph_mesh(const mari_take *const *takes, int take_count, const mari_mesh *mesh)
{
    for (int i = 0; i < mesh->morph_count; i++) {
        if (mari_takes_move_morph(takes, take_count, mesh, i)) return true;
    }
    return false;
}

bool mari_takes_show_expression(const mari_take *const *takes, int take_count, int expression)
{
    for (int i = 0; i < take_count; i++) {
        for (int frame = 0; frame < takes[i]->frame_count; frame++)
            if (mari_take_expressions(takes[i], frame)[expression] > 0.0f) return true;
    }
    return false;
}

bool mari_takes_have_gaze(const mari_take *const *takes, int take_count)
{
    bool looks = false;
    for (int i = 0; i < take_count; i++) looks |= takes[i]->gaze != NULL;
    return looks;
}
