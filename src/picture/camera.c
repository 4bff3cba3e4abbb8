/* A picture's camera, light and floor. They come from the decoded vertices alone, and steady
 * travel has no part in the framing, so a GLB and a bake of one clip are framed alike. */
#include "asset/bake_decode.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include "picture/camera_track.h"
#include "picture/stage.h"
#include "support/threads.h"

enum { MOST_SAMPLES = 48, POINTS_A_SAMPLE = 1500, TURNTABLE_SIDES = 12 };

/* Some of a clip's vertices, at moments spread evenly over it. */
typedef struct sampling {
    mari_subject *subject;
    const mari_bake_clip *clip;
    int stride, points_each;
    mari_vec3 *scratch; /* positions and normals, for each worker */
} sampling;

/* Only on baked frames do all modes give the same vertices. */
static int sample_frame(const sampling *s, int sample)
{
    return (int)((int64_t)sample * (s->clip->frame_count - 1) /
                 mari_max_int(s->subject->track_count - 1, 1));
}

static float sample_share(const sampling *s, int sample)
{
    return (float)sample_frame(s, sample) / (float)mari_max_int(s->clip->frame_count - 1, 1);
}

static void take_sample(void *context, int sample, int worker)
{
    const sampling *s = context;
    mari_subject *subject = s->subject;
    int vertex_count = subject->bake->mesh.vertex_count;
    mari_vec3 *positions = s->scratch + 2 * (size_t)worker * (size_t)vertex_count;
    mari_bake_clip by_frames = *s->clip;
    by_frames.frame_rate = 1.0f;
    by_frames.loops = false;
    mari_bake_playback playback = {.now =
                                       mari_bake_seek(&by_frames, (float)sample_frame(s, sample))};
    mari_bake_decode(positions, positions + vertex_count, subject->bake, &playback);

    mari_vec3 *points = subject->points + sample * s->points_each, sum = MARI_VEC3_ZERO;
    for (int i = 0; i < s->points_each; i++) {
        points[i] = positions[i * s->stride];
        sum = mari_vec3_add(sum, points[i]);
    }
    subject->track[sample] = mari_vec3_scale(sum, 1.0f / (float)s->points_each);
    subject->track[sample].y = subject->floor_height;
}

/* Replaces the sampled places in the subject's track by what the camera follows. */
static void steady_track(const sampling *s, mari_picture_camera camera)
{
    const mari_subject *subject = s->subject;
    mari_vec3 places[MOST_SAMPLES];
    float shares[MOST_SAMPLES];
    for (int i = 0; i < subject->track_count; i++) {
        places[i] = subject->track[i];
        shares[i] = sample_share(s, i);
    }
    mari_character_path path = {subject->track_count, places, shares, subject->duration,
                                subject->height};
    mari_camera_track(subject->track, &path, camera == MARI_CAMERA_FOLLOW);
}

static mari_vec3 track_at(const mari_subject *subject, float share)
{
    float at = share * (float)(subject->track_count - 1);
    int before = mari_min_int((int)at, subject->track_count - 2);
    return mari_vec3_lerp(subject->track[before], subject->track[before + 1], at - (float)before);
}

static bool measure_character(mari_subject *subject, mari_arena *arena,
                              const mari_picture_options *options, mari_error *error)
{
    const mari_bake *bake = subject->bake;
    mari_workers workers = mari_workers_begin(options->threads);
    int vertex_count = bake->mesh.vertex_count, worker_count = mari_min_int(workers.count, 8);
    sampling s = {subject, &bake->clips[subject->instances->clip.index],
                  .stride = vertex_count / POINTS_A_SAMPLE + 1};
    s.points_each = (vertex_count - 1) / s.stride + 1;
    s.scratch =
        mari_arena_alloc(arena, 2 * (size_t)worker_count * (size_t)vertex_count, sizeof(mari_vec3));
    subject->track_count = (int)mari_clamp(subject->duration * 6.0f, 12.0f, MOST_SAMPLES);
    if (s.clip->frame_count == 1) subject->track_count = 2;
    subject->track = MARI_NEW(arena, mari_vec3, subject->track_count);
    subject->point_count = subject->track_count * s.points_each + 2;
    subject->points = MARI_NEW(arena, mari_vec3, subject->point_count);
    if (!mari_arena_check(arena, error)) return false;

    mari_workers_for_at_most(&workers, worker_count, subject->track_count, take_sample, &s);
    mari_workers_end(&workers);
    steady_track(&s, options->camera);
    for (int i = 0; i < subject->point_count - 2; i++)
        subject->points[i] = mari_vec3_sub(subject->points[i],
                                           track_at(subject, sample_share(&s, i / s.points_each)));
    /* The last two are the floor, and the top of a jump that the samples may have missed. */
    subject->points[subject->point_count - 1].y = subject->height;
    return true;
}

/* Frames the first `count` instances. */
static bool measure_crowd(mari_subject *subject, mari_arena *arena, int count, mari_error *error)
{
    subject->track_count = 2;
    subject->track = MARI_NEW(arena, mari_vec3, 2);
    subject->points = mari_arena_alloc(arena, 4 * (size_t)count, sizeof(mari_vec3));
    if (!mari_arena_check(arena, error)) return false;

    float depth = subject->instances[0].position.z + subject->instances[count - 1].position.z;
    subject->track[0] = subject->track[1] = (mari_vec3){0.0f, subject->floor_height, 0.5f * depth};
    for (int i = 0; i < count; i++) {
        const mari_instance *instance = &subject->instances[i];
        mari_bake_box box = subject->bake->clips[instance->clip.index].bounds;
        const mari_vec3 corners[4] = {{box.min.x, box.max.y, 0.0f},
                                      {box.max.x, box.max.y, 0.0f},
                                      {0.0f, subject->floor_height, 0.7f * box.min.z},
                                      {0.0f, subject->floor_height, 0.7f * box.max.z}};
        mari_vec3 place = mari_vec3_sub(instance->position, subject->track[0]);
        for (int k = 0; k < 4; k++)
            subject->points[subject->point_count++] =
                mari_vec3_add_scaled(place, corners[k], instance->scale);
    }
    return true;
}

bool mari_subject_measure(mari_subject *subject, mari_arena *arena,
                          const mari_picture_options *options, mari_error *error)
{
    if (subject->instance_count == 1) return measure_character(subject, arena, options, error);
    static const float headroom = 1.14f; /* above a hero, for the crowd to show in */
    if (!measure_crowd(subject, arena, options->hero ? 1 : subject->instance_count, error))
        return false;
    if (options->hero) subject->points[0].y *= headroom;
    return true;
}

/* The four sides of a view, each pushed in until it touches a point: right, left, top, bottom. */
typedef struct view_fit {
    float slopes[2]; /* the tangents of half the field of view, across and up */
    float sides[4];
} view_fit;

static void fit_point(view_fit *fit, mari_vec3 in_view)
{
    for (int side = 0; side < 4; side++) {
        float out = (side < 2 ? in_view.x : in_view.y) * (side % 2 ? -1.0f : 1.0f);
        fit->sides[side] = mari_max(fit->sides[side], out + fit->slopes[side / 2] * in_view.z);
    }
}

static mari_vec3 fitted_eye(const view_fit *fit)
{
    const float *sides = fit->sides;
    return (mari_vec3){0.5f * (sides[0] - sides[1]), 0.5f * (sides[2] - sides[3]),
                       mari_max(0.5f * (sides[0] + sides[1]) / fit->slopes[0],
                                0.5f * (sides[2] + sides[3]) / fit->slopes[1])};
}

static mari_quat camera_rotation(float yaw, float pitch)
{
    return mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_Y, yaw),
                         mari_quat_from_axis_angle(MARI_AXIS_X, -pitch));
}

static float or_degrees(float radians, float degrees)
{
    return isnan(radians) ? degrees * MARI_RADIANS_PER_DEGREE : radians;
}

mari_framing mari_frame_subjects(const mari_subject *subjects, int count, float aspect,
                                 const mari_picture_options *options)
{
    bool crowd = options->count > 1;
    float pitch = or_degrees(options->pitch, options->hero ? 15.0f : crowd ? 23.0f : 9.0f);
    float slope = mari_tanf(0.5f * (crowd ? 30.0f : 24.0f) * MARI_RADIANS_PER_DEGREE);
    bool scatters =
        options->effect == MARI_EFFECT_DISSOLVE || options->effect == MARI_EFFECT_SHATTER;
    float filled = scatters ? 0.75f : crowd && !options->hero ? 0.97f : 0.86f; /* of the picture */
    mari_framing framing = {.yaw = or_degrees(options->yaw, crowd ? 0.0f : 22.0f),
                            .fov = 2.0f * mari_atanf(slope / options->zoom),
                            .aspect = aspect};
    view_fit fit = {{slope * filled * aspect, slope * filled},
                    {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    for (int side = 0; side < (options->turntable ? TURNTABLE_SIDES : 1); side++) {
        float yaw = framing.yaw + 2.0f * MARI_PI * (float)side / TURNTABLE_SIDES;
        mari_quat view_from_world = mari_quat_inverse(camera_rotation(yaw, pitch));
        for (const mari_subject *subject = subjects; subject < subjects + count; subject++) {
            for (int i = 0; i < subject->point_count; i++) {
                mari_vec3 point = subject->points[i];
                fit_point(&fit, mari_quat_rotate(view_from_world, point));
                framing.reach = mari_max(framing.reach, mari_hypotf(point.x, point.z));
            }
        }
    }

    mari_quat rotation = camera_rotation(framing.yaw, pitch);
    mari_vec3 eye = fitted_eye(&fit);
    float focus = isnan(options->focus) ? 0.5f : options->focus;
    mari_vec3 target = mari_quat_rotate(mari_quat_inverse(rotation),
                                        (mari_vec3){0.0f, focus * subjects->height, 0.0f});
    if (isnan(options->focus)) target.x = eye.x, target.y = eye.y;
    framing.target = mari_quat_rotate(rotation, target);
    framing.eye = mari_quat_rotate(rotation, (mari_vec3){target.x, target.y, eye.z});
    return framing;
}

static float clip_share(const mari_subject *subject, float time)
{
    float share = subject->duration > 0.0f ? time / subject->duration : 0.0f;
    return mari_clamp(subject->loops ? share - floorf(share) : share, 0.0f, 1.0f);
}

/* A round number of metres, about a quarter of the subject's height. */
static float grid_spacing(float height)
{
    float decade = mari_powf(10.0f, floorf(mari_log10f(height / 0.8f)));
    return height / decade < 3.0f ? 0.25f * decade : decade;
}

/* Warmer and brighter than the background; on a dark one, only a little. */
static mari_vec3 pool_of_light(mari_vec3 background)
{
    static const mari_vec3 cream = {0.95f, 0.89f, 0.81f}, luma = {0.2126f, 0.7152f, 0.0722f};
    return mari_vec3_lerp(
        background, cream,
        mari_clamp(2.3f * mari_powf(mari_vec3_dot(background, luma), 2.0f), 0.025f, 0.87f));
}

mari_scene mari_subject_scene(const mari_subject *subject, const mari_framing *framing, float time,
                              float turn, const mari_picture_options *options)
{
    mari_scene scene = mari_scene_defaults();
    mari_transform stand = mari_transform_identity();
    stand.translation = track_at(subject, clip_share(subject, time));
    stand.rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, turn);
    scene.view = mari_view_look_at(mari_transform_point(stand, framing->eye),
                                   mari_transform_point(stand, framing->target), framing->fov,
                                   framing->aspect);
    /* The light goes round with the camera, so that every side is seen lit. */
    scene.light.direction = mari_quat_rotate(
        mari_quat_from_axis_angle(MARI_AXIS_Y, framing->yaw + turn), scene.light.direction);

    float reach = framing->reach;
    if (options->hero) {
        const mari_instance *hero = &subject->instances[subject->instance_count - 1];
        reach = mari_max(reach, mari_vec3_distance(hero->position, stand.translation));
    }
    scene.floor.centre = stand.translation;
    scene.floor.radius = options->floor ? 1.8f * subject->height + 1.5f * reach : 0.0f;
    scene.floor.softness = 0.03f * subject->height;
    scene.floor.grid_spacing = options->grid ? grid_spacing(subject->height) : 0.0f;
    scene.floor.color =
        mari_vec4_make(pool_of_light(options->background), options->transparent ? 0.0f : 1.0f);
    mari_vec3 shadow = mari_vec3_mul(options->background, (mari_vec3){0.2f, 0.2f, 0.27f});
    scene.floor.shadow_color =
        options->transparent ? (mari_vec4){.w = 0.4f} : mari_vec4_make(shadow, 0.68f);
    if (options->hero && !options->transparent) { /* sets the hero off from the crowd */
        scene.haze =
            (mari_haze){mari_vec3_lerp(options->background, mari_vec4_xyz(scene.floor.color), 0.4f),
                        mari_vec3_length(framing->eye), 0.08f / subject->height};
    }
    scene.time = time;
    scene.detail_pixels = isnan(options->detail_pixels) ? (float)(subject->instance_count > 1)
                                                        : options->detail_pixels;
    scene.outlines = options->outlines;
    return scene;
}

mari_vec3 mari_effect_glow(mari_effect effect)
{
    static const mari_vec3 glows[] = {
        [MARI_EFFECT_DISSOLVE] = {1.0f, 0.36f, 0.06f},
        [MARI_EFFECT_SHATTER] = {1.0f, 1.0f, 1.0f},
        [MARI_EFFECT_HOLOGRAM] = {0.0f, 0.42f, 0.9f},
    };
    return glows[effect];
}
