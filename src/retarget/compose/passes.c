/* A composed clip among the passes, and the marks of any clip: its events, edits and holds. */
#include "retarget/compose/passes.h"

#include "base/number.h"
#include "retarget/choices.h"
#include "retarget/edit/passes.h"
#include <string.h>

/* Seconds over which what lasted throughout a part comes and goes in the whole. */
static const float part_ease = 0.3f;

bool mari_time_check(float time, float seconds, float frame_rate, mari_error *error)
{
    return (time >= 0.0f && time <= mari_latest_mark(seconds, frame_rate)) ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "its time, %s s, is outside the clip, which ends at %s s; move it",
                     mari_number_shortest(time).text, mari_number_fixed(seconds, 2).text);
}

static bool check_events(const mari_retarget_options *options, float seconds, mari_error *error)
{
    for (int i = 0; i < options->event_count; i++) {
        const mari_event *event = &options->events[i];
        if (!event->name || !*event->name)
            return mari_fail(error, MARI_ERROR_INVALID, "event %d has no name", i + 1);
        if (mari_time_check(event->time, seconds, options->frame_rate, error)) continue;
        mari_error_prefix(error, "the event '%s'", event->name);
        return false;
    }
    return true;
}

bool mari_marks_check(const mari_avatar *avatar, const mari_retarget_options *options,
                      float seconds, mari_error *error)
{
    return check_events(options, seconds, error) &&
           mari_holds_check(avatar, options, seconds, error) &&
           mari_edits_check(avatar, options, seconds, error);
}

bool mari_composed_seconds(float *seconds, const mari_avatar *avatar, mari_source_clip clip,
                           mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    mari_retarget_options quiet = *clip.options;
    quiet.observer.warn = NULL; /* the work itself gives them */
    clip.options = &quiet;
    mari_reel reel;
    mari_source read;
    bool done = mari_compose(&reel, &read, avatar, clip, &arena, error);
    if (done) *seconds = mari_reel_seconds(&reel);
    mari_arena_release(&arena);
    return done;
}

static mari_edit edit_at(const mari_mark *mark)
{
    mari_edit edit = mark->mirrored ? mari_edit_mirror(*mark->edit) : *mark->edit;
    edit.ease_in = edit.timed ? edit.ease_in / mark->pace : part_ease;
    edit.ease_out = edit.timed ? edit.ease_out / mark->pace : part_ease;
    edit.timed = !mark->whole;
    edit.start = mark->start;
    edit.end = mark->end;
    return edit;
}

static mari_hold hold_at(const mari_mark *mark)
{
    mari_hold hold = *mark->hold;
    hold.ease = hold.timed ? hold.ease / mark->pace : part_ease;
    hold.timed = !mark->whole;
    hold.start = mark->start;
    hold.end = mark->end;
    return hold;
}

mari_retarget_options *mari_pass_extend_options(mari_pass_state *state, int more)
{
    mari_arena *lasting = &state->garment_arena;
    const mari_retarget_options *given = state->options;
    mari_retarget_options *options = MARI_COPY(lasting, mari_retarget_options, given, 1);
    mari_edit *edits = MARI_NEW(lasting, mari_edit, given->edit_count + more);
    mari_hold *holds = MARI_NEW(lasting, mari_hold, given->hold_count + more);
    mari_event *events = MARI_NEW(lasting, mari_event, given->event_count + more);
    if (!options || !edits || !holds || !events) return NULL;
    for (int i = 0; i < given->edit_count; i++) edits[i] = given->edits[i];
    for (int i = 0; i < given->hold_count; i++) holds[i] = given->holds[i];
    for (int i = 0; i < given->event_count; i++) events[i] = given->events[i];
    options->edits = edits;
    options->holds = holds;
    options->events = events;
    state->options = options;
    return options;
}

bool mari_pass_compose(mari_pass_state *state, mari_error *error)
{
    mari_reel *reel = state->reel = MARI_NEW(&state->arena, mari_reel, 1);
    mari_source_clip clip = {state->motion, state->clip, state->options};
    if (!reel) return mari_arena_fail(&state->arena, error);
    if (!mari_compose(reel, &state->source, state->avatar, clip, &state->arena, error))
        return false;
    state->contacts = reel->contacts;
    mari_retarget_options *options = mari_pass_extend_options(state, reel->mark_count);
    state->own_keys = mari_keys_keep(&reel->keys, &state->garment_arena);
    if (!options || !state->own_keys) return mari_arena_fail(&state->garment_arena, error);
    if (options->layer_count) options->cycles = mari_min_int(options->cycles, 1); /* played out */
    for (int i = 0; i < reel->mark_count; i++) {
        const mari_mark *mark = &reel->marks[i];
        if (mark->edit) ((mari_edit *)options->edits)[options->edit_count++] = edit_at(mark);
        if (mark->hold) ((mari_hold *)options->holds)[options->hold_count++] = hold_at(mark);
        if (mark->event) {
            ((mari_event *)options->events)[options->event_count++] =
                (mari_event){mark->event, mark->start};
        }
    }
    return true;
}

bool mari_carry_events(mari_take *take, const mari_retarget_options *options, mari_error *error)
{
    if (!options->event_count) return true;
    int had = take->event_count, count = had + options->event_count;
    mari_event *all = MARI_NEW(&take->arena, mari_event, count);
    if (!all) return mari_arena_fail(&take->arena, error);
    if (!check_events(options, mari_take_duration(take), error)) return false;
    for (int i = 0; i < count; i++) {
        all[i] = i < had ? take->events[i] : options->events[i - had];
        all[i].time = mari_min(all[i].time, mari_take_duration(take));
    }
    return mari_take_set_events(take, all, count, error);
}

bool mari_carry_reel_face(mari_take *take, const mari_reel *reel, mari_error *error)
{
    int count = take->avatar->expression_count;
    if (reel->has_gaze) take->gaze = MARI_NEW(&take->arena, mari_gaze_angles, take->frame_count);
    if (!mari_arena_check(&take->arena, error)) return false;
    for (int frame = 0; frame < take->frame_count; frame++) {
        const float *face = mari_reel_face(reel, frame);
        memcpy(mari_take_expressions(take, frame), face, (size_t)count * sizeof(float));
        if (take->gaze) take->gaze[frame] = (mari_gaze_angles){face[count], face[count + 1]};
    }
    return true;
}
