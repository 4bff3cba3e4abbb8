/* What an edit does to one pose of a figure. Every function leaves the places up to date. */
#ifndef MARI_RETARGET_EDIT_POSING_H
#define MARI_RETARGET_EDIT_POSING_H

#include "asset/edit.h"
#include "body/figure.h"
#include "retarget/limb.h"
#include <marionette/retarget.h>

/* An edit at one moment. */
typedef struct mari_edit_value {
    const mari_edit *edit; /* only what its keys share counts: the kind, the bones, the anchor */
    float weight;          /* of the ease */
    /* The edit's own, but a move is in the world's axes; or its `weight`, in X. */
    mari_vec3 vector;
    mari_quat turn;
} mari_edit_value;

/* The metres that 1 stands for in the edit's vector. */
float mari_edit_unit(const mari_edit *edit, const mari_figure *figure);

/* What takes a place or a point of the edit, in metres, to the world. */
mari_transform mari_edit_anchor_in(const mari_edit *edit, const mari_figure_pose *pose);

/* The share `weight` of a turn, the short way. */
mari_quat mari_eased_turn(mari_quat turn, float weight);

/* The point that a pin or a look gives, in the world. */
mari_vec3 mari_edit_point(const mari_edit_value *value, const mari_figure_pose *pose,
                          const mari_figure *figure);

/* The way back: sets the edit's vector. */
void mari_edit_set_point(mari_edit *edit, const mari_figure_pose *pose, const mari_figure *figure,
                         mari_vec3 point);

/* Sets a pin's place and turn to those that its hand or foot has in the pose. */
void mari_edit_pin_here(mari_edit *pin, const mari_figure_pose *pose, const mari_figure *figure);

/* The point between the eyes, or else the head's joint. */
mari_vec3 mari_pose_eyes(const mari_figure_pose *pose, const mari_figure *figure);

/* The yaw and pitch, from the head, at which the eyes see a point. */
mari_gaze_angles mari_pose_sees(const mari_figure_pose *pose, const mari_figure *figure,
                                mari_vec3 point);

/* Does nothing for a contact, nor for what changes only the face. */
void mari_pose_edit(mari_figure_pose *pose, const mari_figure *figure,
                    const mari_edit_value *value);

/* Bends and swings a limb so that its end comes as near to `goal` as it can. A foot keeps its
 * direction, and a hand turns with its forearm. */
void mari_pose_reach(mari_figure_pose *pose, const mari_figure *figure, mari_limb limb,
                     mari_vec3 goal);

/* After the trunk has changed, brings each limb's end back to where it is in `before`, by its share
 * in `holds`. The hips give way where a held end would be out of reach. */
void mari_pose_hold_ends(mari_figure_pose *pose, const mari_figure *figure,
                         const mari_figure_pose *before, const float holds[MARI_LIMB_COUNT]);

/* In hand_shapes.c. */
void mari_pose_shape_hand(mari_figure_pose *pose, const mari_figure *figure, int side,
                          mari_hand_shape shape, float weight);

#endif
