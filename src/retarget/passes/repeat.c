#include "retarget/passes/repeat.h"

#include "anim/humanoid.h"
#include "base/text.h"
#include "math/geometry.h"

/* What an author's name for a clip says. The first word of this list that it holds decides, so
 * "Jump_Loop" repeats and "Running Jump" does not. */
static const struct {
    const char *word;
    bool repeats;
} name_words[] = {
    {"loop", true},   {"cycle", true},  {"idle", true},   {"jump", false},  {"attack", false},
    {"punch", false}, {"kick", false},  {"slash", false}, {"shoot", false}, {"reload", false},
    {"throw", false}, {"death", false}, {"dodge", false}, {"walk", true},   {"run", true},
    {"jog", true},    {"sprint", true}, {"strafe", true}, {"crawl", true},  {"swim", true},
    {"danc", true},
};

/* Speeds are the mean over the bones that every humanoid has. An idle is never faster than this. */
static const float idle_speed = 25.0f * MARI_RADIANS_PER_DEGREE;

/* A gait or a dance passes through its seam at this share of its mean speed or more, and has no
 * burst beyond this multiple of it. An action starts from rest, peaks, and comes to rest again. */
static const float least_seam_speed = 0.5f, most_burst = 2.5f;

static bool is_upper(char c)
{
    return mari_ascii_lower(c) != c;
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool has_word_that_starts(const char *name, const char *word)
{
    for (const char *at = name; *at; at++) {
        bool starts = at == name || (!is_upper(at[-1]) && (!is_lower(at[-1]) || is_upper(*at)));
        if (starts && mari_text_starts_with(at, word)) return true;
    }
    return false;
}

/* Radians a second, in the step that ends at `frame`. */
static float speed_at(const mari_take *take, int frame)
{
    const mari_transform *from = mari_take_locals(take, frame - 1),
                         *to = mari_take_locals(take, frame);
    float sum = 0.0f;
    int count = 0;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = take->avatar->humanoid.joints[bone];
        if (!mari_bone_is_required(bone)) continue;
        sum += mari_quat_angle_between(from[joint].rotation, to[joint].rotation);
        count++;
    }
    return sum * take->frame_rate / (float)count;
}

static bool moves_like_a_cycle(const mari_take *take)
{
    int last = take->frame_count - 1;
    float mean = 0.0f, peak = 0.0f;
    for (int frame = 1; frame <= last; frame++) {
        float speed = speed_at(take, frame);
        mean += speed / (float)last;
        peak = mari_max(peak, speed);
    }
    float seam = 0.5f * (speed_at(take, 1) + speed_at(take, last));
    return peak <= idle_speed || (seam >= least_seam_speed * mean && peak <= most_burst * mean);
}

static bool game_would_repeat(const mari_take *take)
{
    for (int i = 0; i < MARI_COUNT_OF(name_words); i++) {
        if (has_word_that_starts(take->name, name_words[i].word)) return name_words[i].repeats;
    }
    return !mari_humanoid_is_complete(&take->avatar->humanoid) || moves_like_a_cycle(take);
}

void mari_take_mark_repeat(mari_take *take, const mari_retarget_options *options)
{
    if (options->repeat != MARI_LOOP_AUTO) {
        take->loops = options->repeat == MARI_LOOP_ON && take->frame_count > 1;
    } else if (take->loops && options->loop == MARI_LOOP_AUTO) {
        take->loops = game_would_repeat(take);
    }
}
