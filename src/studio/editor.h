/* Editing a clip's pose in a studio: its keys, the handles on the avatar, and dragging them.
 *
 * A place in the picture is measured from its top left corner, in shares of its height. */
#ifndef MARI_STUDIO_EDITOR_H
#define MARI_STUDIO_EDITOR_H

#include "retarget/edit/trace.h"
#include "studio/viewer.h"

struct mari_studio;

/* A handle is a bone, or the point of the selected look. */
enum { MARI_HANDLE_POINT = MARI_BONE_COUNT, MARI_HANDLE_COUNT };

/* What the pointer is over. */
typedef struct mari_pick {
    int handle; /* or MARI_NONE */
    int ring;   /* the axis of the selected bone's ring, or MARI_NONE for the handle itself */
    int step;   /* the point of that ring */
} mari_pick;

/* One frame as the editor knows it, in the world of the edits. */
typedef struct mari_stance {
    int frame; /* of the trace */
    mari_figure_pose pose;
    mari_trace_frame traced;
    mari_vec3 point; /* of the selected look */
    bool has_point;
    mari_transform in_take; /* takes it to the space of the take's poses */
} mari_stance;

typedef struct mari_editor {
    bool is_on;
    int bone, key; /* the selected ones, or MARI_NONE */
    float aspect;  /* of the picture, which a front end keeps up to date */

    /* The rest is the model's own. A change is posed at once, and stands in until it is fitted. */
    mari_stance start, posed;
    mari_transform *locals;
    struct mari_drag {
        mari_pick pick; /* its handle is MARI_NONE between drags */
        mari_vec2 from, along_ring;
        bool has_moved, turns;
        mari_vec3 shift;
        mari_quat turn; /* about the bone's own axes */
    } drag;
} mari_editor;

/* ---- keys.c: the edits of the selected clip, those for all clips included. Each change can be
 * undone, and is false when it is refused. ---- */

/* Returns their count. The array has room for one more, and is NULL when the arena refuses. */
int mari_studio_keys(mari_edit **keys, const struct mari_studio *studio, mari_arena *arena);

/* False for a key that the clip lacks. */
bool mari_studio_read_key(mari_edit *edit, const struct mari_studio *studio, int key,
                          mari_arena *arena);

/* Adds it at the moment shown, held for as long as it says, and selects it. A key of the same thing
 * that starts there is replaced. */
bool mari_studio_add_key(struct mari_studio *studio, mari_edit edit);

/* A look from the moment shown: at the camera, or else at a point before the face. */
bool mari_studio_add_look(struct mari_studio *studio, bool at_camera);

/* `edit` may be NULL, which deletes the key. Changes to one key in quick succession are undone
 * together if `goes_on` is set. */
bool mari_studio_set_key(struct mari_studio *studio, int key, const mari_edit *edit, bool goes_on);

/* To the moment shown; or, mirrored, to the other side of the body at its own time. */
bool mari_studio_copy_key(struct mari_studio *studio, int key, bool to_other_side);

bool mari_studio_mirror_key(struct mari_studio *studio, int key);

/* Either may be MARI_NONE. A key brings its own bone with it. */
void mari_studio_select(struct mari_studio *studio, int bone, int key);

/* ---- handles.c ---- */

/* While it is on, the picture is paused at first, and the camera does not follow changes. */
void mari_studio_set_editing(struct mari_studio *studio, bool is_on);

enum { MARI_RING_POINTS = 48 };

typedef struct mari_handles {
    struct mari_handle {
        bool is_shown, moves; /* a drag moves it, rather than turns it */
        int parent;           /* a handle that is shown, or MARI_NONE */
        mari_vec2 at;
    } of[MARI_HANDLE_COUNT];
    int selected; /* the bone that has the rings */
    bool has_rings;
    mari_vec3 rings[3][MARI_RING_POINTS]; /* Z is above 0 on the side of the camera */
} mari_handles;

/* False when nothing can be dragged: while editing is off, a clip plays or is not yet fitted. */
bool mari_studio_handles(mari_handles *handles, const struct mari_studio *studio);

/* The nearest handle or ring within `reach`. */
mari_pick mari_handles_pick(const mari_handles *handles, mari_vec2 at, float reach);

/* ---- dragging.c ---- */

/* Selects what is there, and starts to drag it. False when there is nothing. */
bool mari_studio_grab(struct mari_studio *studio, mari_vec2 at, float reach);
void mari_studio_drag(struct mari_studio *studio, mari_vec2 at);

/* With `keep`, a drag becomes a key at the moment shown, or changes the key that holds there. */
void mari_studio_let_go(struct mari_studio *studio, bool keep);

/* A small drag of the selected bone, to the right, upwards and towards the camera, in steps of a
 * hundredth of a leg's length. With `turns`, or for a bone that cannot move, a step is 3°. */
void mari_studio_nudge(struct mari_studio *studio, mari_vec3 steps, bool turns);

/* ---- What those files and the model share ---- */

void mari_editor_begin(mari_editor *editor);
void mari_editor_release(struct mari_studio *studio);

/* Called when the studio has another preview. */
void mari_editor_follow_preview(struct mari_studio *studio);

/* Of the moment shown. False when the clip has none that can be edited. */
bool mari_editor_stance(mari_stance *stance, const struct mari_studio *studio);

typedef struct mari_editor_camera {
    mari_transform eye; /* it looks down -Z */
    float focal_length; /* in heights of the picture */
    float aspect;
} mari_editor_camera;

mari_editor_camera mari_editor_world_camera(const struct mari_studio *studio);

/* The same in the world of the edits, and with no scale. */
mari_editor_camera mari_editor_camera_of(const struct mari_studio *studio,
                                         const mari_stance *stance);

/* The place in the picture, and in Z the distance before the camera. */
mari_vec3 mari_editor_project(const mari_editor_camera *camera, mari_vec3 point);

/* The far half of a ring is hidden from this Z on, so that one which faces the camera is whole. */
#define MARI_RING_FARTHEST (-0.2f)

/* A ring's radius in the picture. */
#define MARI_RING_RADIUS 0.075f

/* Seconds: a third of one, in whole frames. */
static inline float mari_editor_usual_ease(const mari_performance *edited)
{
    return roundf(edited->frame_rate / 3.0f) / edited->frame_rate;
}

/* Whether a key holds at a frame of the trace. */
bool mari_editor_holds(const mari_edit *key, const mari_performance *edited, int frame);

/* Writes a key, which is a new one for MARI_NONE, and selects it. */
bool mari_editor_put_key(struct mari_studio *studio, int key, const mari_edit *edit, bool goes_on);

#endif
