/* Where a hand grips. */
#ifndef MARI_RETARGET_COMPOSE_PROP_H
#define MARI_RETARGET_COMPOSE_PROP_H

#include "asset/avatar.h"
#include "body/figure.h"

/* The place and axes that mari_prop describes, from the bone's joint in the T-pose. */
mari_transform mari_prop_socket(const mari_figure *figure, mari_bone bone);

/* The avatar without its props' meshes. It borrows all that it holds. */
mari_avatar mari_avatar_bare(const mari_avatar *avatar);

#endif
