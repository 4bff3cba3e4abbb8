#include "stage.h"

#include <marionette/retarget.h>
#include <marionette/sample.h>
#include <stdio.h>
#include <stdlib.h>

void stage_check(const stage *s, bool done)
{
    if (done) return;
    fprintf(stderr, "%s\n", s->error.message);
    exit(1);
}

static mari_take *make_take(stage *s, mari_sample_clip clip)
{
    mari_motion *motion = mari_sample_motion(clip, &s->error);
    stage_check(s, motion);
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    mari_take *take = mari_retarget(NULL, s->avatar, motion, 0, &options, &s->error);
    stage_check(s, take);
    mari_motion_destroy(motion);
    return take;
}

void stage_open(stage *s, int argc, char **argv, const mari_package_options *options)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fprintf(stderr, "Usage: %s [PICTURE.webp]\n", argv[0]);
        exit(2);
    }
    *s = (stage){.picture = argc == 2 ? argv[1] : NULL, .film_options = mari_film_defaults()};
    s->avatar = mari_sample_avatar(&s->error);
    stage_check(s, s->avatar);
    mari_take *takes[MARI_SAMPLE_CLIP_COUNT];
    for (mari_sample_clip i = 0; i < MARI_SAMPLE_CLIP_COUNT; i++) takes[i] = make_take(s, i);

    mari_buffer file = {0};
    stage_check(s, mari_package_to_bytes(&file, s->avatar, (const mari_take *const *)takes,
                                         MARI_SAMPLE_CLIP_COUNT, options, &s->error));
    s->package = mari_package_from_bytes((mari_bytes){file.data, file.size}, NULL, &s->error);
    stage_check(s, s->package);
    s->info = mari_package_describe(s->package);
    mari_buffer_release(&file);
    for (int i = 0; i < MARI_SAMPLE_CLIP_COUNT; i++) mari_take_destroy(takes[i]);
}

void stage_show(stage *s, mari_crowd *crowd, mari_vec3 target, mari_vec3 offset)
{
    if (!s->picture || s->frame++ % (STAGE_RATE / (int)s->film_options.frame_rate)) return;
    if (!s->film) s->film = mari_film_create(s->avatar, crowd, &s->film_options, &s->error);
    stage_check(s, s->film &&
                       mari_film_shoot(s->film, mari_vec3_add(target, offset), target, &s->error));
}

int stage_close(stage *s, mari_crowd *crowd)
{
    if (s->film) stage_check(s, mari_film_save(s->film, s->picture, &s->error));
    mari_film_destroy(s->film);
    mari_crowd_destroy(crowd);
    mari_package_destroy(s->package);
    mari_avatar_destroy(s->avatar);
    return 0;
}

float clip_speed(const mari_clip *clip)
{
    float duration = mari_clip_describe(clip)->duration;
    return mari_vec3_length(mari_clip_travel(clip, 0.0, duration).translation) / duration;
}
