/* Posing the moment shown as a drag asks, without the fit. */
#include "studio/drag.h"

#include <stdlib.h>

/* An ankle goes no lower than it stands, unless it is lower already. */
static void move_handle(mari_figure_pose *pose, const mari_studio *studio, mari_bone bone)
{
    const mari_figure *figure = &mari_drag_edited(studio)->figure;
    mari_edit move = mari_edit_defaults(MARI_EDIT_MOVE, bone);
    mari_vec3 shift = studio->editor.drag.shift;
    if (mari_bone_on_left(bone) == MARI_BONE_LEFT_FOOT)
        shift.y = mari_max(shift.y, mari_min(figure->t_at[bone].y - pose->at[bone].y, 0.0f));
    mari_pose_edit(pose, figure,
                   &(mari_edit_value){&move, 1.0f,
                                      mari_vec3_scale(shift, 1.0f / mari_edit_unit(&move, figure)),
                                      mari_quat_identity()});
}

static void move_point(mari_stance *posed, const mari_studio *studio)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit look;
    posed->point = mari_vec3_add(posed->point, studio->editor.drag.shift);
    if (mari_studio_read_key(&look, studio, studio->editor.key, &arena)) {
        const mari_figure *figure = &mari_drag_edited(studio)->figure;
        mari_edit_set_point(&look, &posed->pose, figure, posed->point);
        mari_pose_edit(&posed->pose, figure,
                       &(mari_edit_value){&look, 1.0f, look.vector, mari_quat_identity()});
    }
    mari_arena_release(&arena);
}

/* What the drag carried along has moved before its own moves, too. */
static void carry_unmoved(mari_stance *posed, const mari_stance *start, int moved)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int mover = mari_mover_of(bone);
        if (mover == MARI_NONE || (int)bone == moved) continue;
        posed->traced.unmoved[mover] =
            mari_vec3_add(start->traced.unmoved[mover],
                          mari_vec3_sub(posed->pose.at[bone], start->pose.at[bone]));
    }
}

/* Hair and the other joints that are no bones stay as the take has them. */
void mari_drag_show_posed(mari_studio *studio)
{
    mari_editor *editor = &studio->editor;
    const mari_take *take = studio->preview->take;
    const mari_avatar *avatar = take->avatar;
    const mari_figure *figure = &mari_drag_edited(studio)->figure;
    size_t count = (size_t)avatar->skeleton->joint_count;
    free(editor->locals);
    editor->locals = malloc(count * sizeof *editor->locals);
    mari_mat34 *model = malloc(count * sizeof *model);
    studio->viewing.posed = model ? editor->locals : NULL;
    studio->viewing.posed_time = studio->viewing.time;
    if (studio->viewing.posed) {
        mari_figure_pose pose = editor->posed.pose;
        mari_figure_move(&pose, figure, editor->posed.in_take);
        mari_take_sample(editor->locals, take, studio->viewing.time);
        mari_figure_to_local(editor->locals, model, figure, avatar->skeleton, &pose);
        mari_constraints_apply(editor->locals, avatar->skeleton, avatar->constraints,
                               avatar->constraint_count, 1);
    }
    free(model);
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

void mari_drag_pose(mari_studio *studio)
{
    mari_editor *editor = &studio->editor;
    const struct mari_drag *drag = &editor->drag;
    const mari_figure *figure = &mari_drag_edited(studio)->figure;
    mari_stance *posed = &editor->posed;
    *posed = editor->start;
    if (drag->pick.handle == MARI_HANDLE_POINT) {
        move_point(posed, studio);
    } else {
        mari_bone bone = (mari_bone)drag->pick.handle;
        mari_edit turn = mari_edit_defaults(MARI_EDIT_TURN, bone);
        if (drag->turns) {
            mari_pose_edit(&posed->pose, figure,
                           &(mari_edit_value){&turn, 1.0f, .turn = drag->turn});
        } else {
            move_handle(&posed->pose, studio, bone);
        }
        if (mari_limb_of(bone) == MARI_NONE)
            mari_pose_hold_ends(&posed->pose, figure, &editor->start.pose, posed->traced.holds);
        carry_unmoved(posed, &editor->start, drag->turns ? MARI_NONE : (int)bone);
    }
    mari_drag_show_posed(studio);
}
