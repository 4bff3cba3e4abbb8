/* Which clip is shown, how, and at what moment. */
#include "studio/model.h"

#include "studio/timeline.h"

mari_view_mode mari_studio_mode(const mari_studio *studio)
{
    if (studio->shows_crowd) return MARI_MODE_CROWD;
    return studio->viewing.compare ? MARI_MODE_COMPARE : MARI_MODE_RESULT;
}

void mari_studio_show(mari_studio *studio, mari_view_mode mode)
{
    studio->viewing.compare = mode == MARI_MODE_COMPARE;
    if ((mode == MARI_MODE_CROWD) != studio->shows_crowd) {
        studio->shows_crowd = !studio->shows_crowd;
        mari_studio_update_preview(studio);
    }
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

void mari_studio_select_clip(mari_studio *studio, int clip)
{
    if (!studio->files || clip == studio->clip || clip < 0 || clip >= studio->files->clip_count)
        return;
    studio->clip = clip;
    studio->editor.key = MARI_NONE;
    mari_studio_end_step(studio);
    if (!studio->shows_crowd) {
        studio->viewing.time = 0.0f;
        studio->viewing.laps = 0;
        mari_studio_update_preview(studio);
    }
    mari_studio_notify(studio, MARI_CHANGED_RECIPE | MARI_CHANGED_VIEW);
}

const mari_take *mari_studio_take(const mari_studio *studio)
{
    return studio->preview ? studio->preview->take : NULL;
}

void mari_studio_seek(mari_studio *studio, float time)
{
    const mari_take *take = mari_studio_take(studio);
    if (!take || isnan(time)) return;
    studio->playing = false;
    studio->viewing.time = mari_clamp(roundf(time * take->frame_rate) / take->frame_rate, 0.0f,
                                      mari_take_duration(take));
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

void mari_studio_step(mari_studio *studio, int frames)
{
    const mari_take *take = mari_studio_take(studio);
    if (take) mari_studio_seek(studio, studio->viewing.time + (float)frames / take->frame_rate);
}

/* To where the fault is now; where it is gone, or beside the raw copy, to where it was. */
void mari_studio_go_to_worst(mari_studio *studio, mari_fault fault)
{
    const mari_preview *preview = studio->preview;
    if (!preview || !mari_timeline_measures(preview, fault)) return;
    int before = mari_timeline_worst(preview, fault, false).frame;
    int after = mari_timeline_worst(preview, fault, true).frame;
    int frame =
        after == MARI_NONE || (studio->viewing.compare && before != MARI_NONE) ? before : after;
    if (frame != MARI_NONE) mari_studio_seek(studio, (float)frame / preview->take->frame_rate);
}

void mari_studio_play(mari_studio *studio, bool playing)
{
    const mari_take *take = mari_studio_take(studio);
    if (!playing) mari_studio_step(studio, 0);
    if (playing && take && studio->viewing.time >= mari_take_duration(take))
        studio->viewing.time = 0.0f;
    studio->playing = playing;
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

void mari_studio_advance(mari_studio *studio, float seconds)
{
    /* Both start again long before a float grows coarse. */
    static const int most_laps = 200;
    static const float longest_crowd_seconds = 3600.0f;
    const mari_take *take = mari_studio_take(studio);
    float duration = take ? mari_take_duration(take) : longest_crowd_seconds;
    if (!studio->preview || duration <= 0.0f) return;
    mari_viewing *viewing = &studio->viewing;
    viewing->time += seconds * studio->speed;
    if (viewing->time >= duration && take && !studio->repeats) {
        mari_studio_seek(studio, duration);
        return;
    }
    viewing->laps = (viewing->laps + (int)(viewing->time / duration)) % most_laps;
    viewing->time = fmodf(viewing->time, duration);
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}
