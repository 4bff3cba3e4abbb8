/* Where a figure's palms are. */
#ifndef MARI_RETARGET_FIT_HANDS_H
#define MARI_RETARGET_FIT_HANDS_H

#include "body/surface.h"
#include "retarget/source/performance.h"

typedef struct mari_hand {
    mari_skin_point palm; /* its middle */
    float length;         /* from the wrist to the knuckles */
} mari_hand;

/* With an ordinary person's palm, for a figure that has no skin. */
mari_hand mari_hand_from_joints(const mari_figure *figure, int side);

mari_hand mari_hand_from_skin(const mari_figure *figure, const mari_surface *surface, int side);

mari_vec3 mari_palm_at(const mari_performance *performance, const mari_hand *hand, int frame);

/* From the right palm towards the left when they face each other, shorter the less they do. */
mari_vec3 mari_palms_facing(const mari_figure_pose *pose);

#endif
