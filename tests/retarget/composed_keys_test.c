/* Keys on extra bones and morph targets, in clips that are joined and layered. */
#include "motion_in.h"

#include "base/text.h"
#include <string.h>

enum { rate = 30 };

/* The puppet, a bone of its hair, and the first morph target of its face. */
typedef struct subject {
    const mari_avatar *avatar;
    int bone, morph;
    const mari_mesh *face;
    mari_quat rest;
} subject;

static subject puppet(void)
{
    subject s = {.avatar = avatar_named(NULL)};
    for (s.face = s.avatar->meshes; !s.face->morph_count;) s.face++;
    s.morph = s.face->first_morph;
    s.bone = s.avatar->springs.chains[0].bones[0].joint;
    s.rest = s.avatar->skeleton->rest[s.bone].rotation;
    require(mari_skeleton_is_under(s.avatar->skeleton, s.bone,
                                   s.avatar->humanoid.joints[MARI_BONE_HEAD]));
    return s;
}

/* Two seconds on the puppet's own rig, in which the bone turns steadily by `radians` and the morph
 * rises to `weight`. What stays at 0 has no track. */
static mari_motion *own_motion(const subject *s, float radians, float weight)
{
    static const float times[] = {0, 2};
    mari_quat *turns = scratch(2, sizeof *turns);
    turns[0] = s->rest;
    turns[1] = mari_quat_mul(s->rest, mari_quat_from_axis_angle(MARI_AXIS_Z, radians));
    float *weights = scratch(2 * (size_t)s->face->morph_count, sizeof *weights);
    weights[s->face->morph_count] = weight;
    mari_motion_clip *clip = scratch(1, sizeof *clip);
    *clip = (mari_motion_clip){"own", .duration = 2, .tracks = scratch(2, sizeof(mari_track))};
    mari_curve keys = {MARI_INTERPOLATION_LINEAR, .width = 4, .key_count = 2, .times = times,
                       .values = &turns->x};
    if (radians > 0.0f)
        clip->tracks[clip->track_count++] = (mari_track){MARI_TRACK_ROTATION, s->bone, NULL, keys};
    keys.width = s->face->morph_count;
    keys.values = weights;
    if (weight > 0.0f)
        clip->tracks[clip->track_count++] =
            (mari_track){MARI_TRACK_MORPHS, s->face->joint, NULL, keys};
    mari_motion *motion = scratch(1, sizeof *motion);
    *motion = (mari_motion){.skeleton = s->avatar->skeleton,
                            .humanoid = s->avatar->humanoid,
                            .states_units = true,
                            .metres_per_unit = 1,
                            .model_from_file = mari_quat_identity(),
                            .clip_count = 1,
                            .clips = clip};
    return motion;
}

static mari_retarget_options plain(test_warnings *warnings)
{
    mari_retarget_options options = options_warning(warnings);
    options.raw = true;
    options.hair.enabled = false;
    return options;
}

static float turn_in(const mari_take *take, int frame, const subject *s)
{
    return mari_quat_angle_between(mari_take_locals(take, frame)[s->bone].rotation, s->rest);
}

static float weight_in(const mari_take *take, int frame, const subject *s)
{
    return mari_take_morphs(take, frame)[s->morph];
}

static void each_part_keeps_its_keys_and_they_fade_in_the_transition(void **state)
{
    (void)state;
    subject s = puppet();
    mari_retarget_options own = plain(NULL), whole = plain(NULL);
    mari_clip_part parts[] = {{{own_motion(&s, 1.0f, 0.0f), 0, &own}, .blend = 0.5f},
                              {{own_motion(&s, 0.0f, 0.8f), 0, &own}, .blend = 0.5f}};
    whole.parts = parts;
    whole.part_count = 2;
    const mari_take *take = take_of(s.avatar, parts->source.motion, &whole);
    int last = take->frame_count - 1;
    assert_near(turn_in(take, rate, &s), 0.5, 2e-3);
    assert_near(weight_in(take, rate, &s), 0.0, 1e-6);
    assert_near(turn_in(take, last - rate, &s), 0.0, 2e-3);
    assert_near(weight_in(take, last - rate, &s), 0.4, 1e-4);
    assert_near(weight_in(take, last, &s), 0.8, 1e-4);
    for (int frame = 1; frame <= last; frame++)
        assert_near(turn_in(take, frame, &s), turn_in(take, frame - 1, &s), 0.12);
}

static void keys_follow_the_trim_speed_and_cycles_of_the_whole(void **state)
{
    (void)state;
    subject s = puppet();
    mari_retarget_options own = plain(NULL), whole = plain(NULL);
    mari_clip_part part = {.source = {own_motion(&s, 1.0f, 0.8f), 0, &own}};
    whole.parts = &part;
    whole.part_count = 1;
    whole.start = 1.0f;
    whole.speed = 0.5f;
    whole.loop = MARI_LOOP_ON;
    whole.cycles = 2;
    const mari_take *take = take_of(s.avatar, part.source.motion, &whole);
    assert_int_equal(take->frame_count, 4 * rate + 1);
    for (int frame = rate; frame < take->frame_count; frame += 2 * rate) { /* 1.5 s of the part */
        assert_near(turn_in(take, frame, &s), 0.75, 2e-3);
        assert_near(weight_in(take, frame, &s), 0.6, 1e-4);
    }
}

static void a_layer_brings_the_keys_of_its_part_of_the_body(void **state)
{
    (void)state;
    subject s = puppet();
    static const struct {
        mari_layer_body body;
        float over_radians, weight; /* of the layer */
        double turn, morph;         /* at the end */
    } cases[] = {{MARI_LAYER_HEAD, 1.0f, 1.0f, 1.0, 0.8},
                 {MARI_LAYER_UPPER_BODY, 1.0f, 0.5f, 0.7, 0.4},
                 {MARI_LAYER_HEAD, 0.0f, 1.0f, 0.4, 0.8},
                 {MARI_LAYER_ARMS, 1.0f, 1.0f, 0.4, 0.0}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_retarget_options own = plain(NULL), whole = plain(NULL);
        mari_clip_layer layer = {.source = {own_motion(&s, cases[i].over_radians, 0.8f), 0, &own},
                                 .body = cases[i].body,
                                 .weight = cases[i].weight};
        whole.layers = &layer;
        whole.layer_count = 1;
        const mari_take *take = take_of(s.avatar, own_motion(&s, 0.4f, 0.0f), &whole);
        assert_near(turn_in(take, 2 * rate, &s), cases[i].turn, 2e-3);
        assert_near(weight_in(take, 2 * rate, &s), cases[i].morph, 1e-4);
    }
}

static void what_a_part_loses_is_named(void **state)
{
    (void)state;
    static const char track[] = "{\"expressions\": {}}";
    subject s = puppet();
    test_warnings warnings = {0};
    mari_retarget_options own = plain(NULL), whole = plain(&warnings);
    own.face.track = mari_bytes_of_text(track);
    mari_clip_part part = {.source = {own_motion(&s, 0.0f, 0.8f), 0, &own}};
    whole.parts = &part;
    whole.part_count = 1;
    take_of(bare_adult(), part.source.motion, &whole);
    assert_non_null(strstr(warnings.text, "lacks the morph targets"));
    assert_non_null(strstr(warnings.text, "'face-track'"));

    warnings = (test_warnings){0};
    whole.face.track = own.face.track;
    take_of(s.avatar, part.source.motion, &whole);
    assert_int_equal(warnings.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_keeps_its_keys_and_they_fade_in_the_transition),
        cmocka_unit_test(keys_follow_the_trim_speed_and_cycles_of_the_whole),
        cmocka_unit_test(a_layer_brings_the_keys_of_its_part_of_the_body),
        cmocka_unit_test(what_a_part_loses_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
