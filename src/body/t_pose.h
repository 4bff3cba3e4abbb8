/* Working out a rig's T-pose from whatever it rests in. */
#ifndef MARI_BODY_T_POSE_H
#define MARI_BODY_T_POSE_H

#include "asset/avatar.h"
#include "body/figure.h"

/* The turn, by right angles, that stands a designed rest pose along +Y facing +Z. False for a pose
 * that is not a straight, symmetrical figure, and so says nothing of the axes. */
bool mari_figure_find_stance(mari_quat *turn, const mari_figure *figure);

/* For a source, already stood up. `joints` holds frames as mari_figure_read_joints gives them:
 * they show the hinges' axes and the soles' plane. `model` is the rest pose of the skeleton, for
 * the joints beyond the last bones. `collar` is the left collarbone's direction in the T-pose, or
 * zero if that is not known. */
void mari_calibrate_source(mari_figure *figure, const mari_skeleton *skeleton,
                           const mari_mat34 *model, const mari_figure_pose *joints, int frame_count,
                           mari_vec3 collar);

/* The figure of a humanoid avatar. Its mesh was made to look right at rest, so its trunk, palms and
 * soles are trusted, and its legs and fingers keep some of their splay. Under a mirroring
 * scale its left bones are on its right, and the figure names them by where they are. */
mari_figure mari_avatar_figure(const mari_avatar *avatar);

/* `local` receives the avatar's T-pose, facing +Z. `model` is scratch for one matrix a joint. */
void mari_avatar_t_pose(mari_transform *local, mari_mat34 *model, const mari_avatar *avatar);

#endif
