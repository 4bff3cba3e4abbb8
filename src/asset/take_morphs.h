/* What takes do to the face. */
#ifndef MARI_ASSET_TAKE_MORPHS_H
#define MARI_ASSET_TAKE_MORPHS_H

#include "asset/take.h"

/* Whether the weight of the mesh's target `index` leaves its default on any frame. */
bool mari_takes_move_morph(const mari_take *const *takes, int take_count, const mari_mesh *mesh,
                           int index);

/* Whether that of any of its targets does. */
bool mari_takes_morph_mesh(const mari_take *const *takes, int take_count, const mari_mesh *mesh);

/* Whether the expression has a weight on any frame. */
bool mari_takes_show_expression(const mari_take *const *takes, int take_count, int expression);

bool mari_takes_have_gaze(const mari_take *const *takes, int take_count);

#endif
