/* What a picture's camera follows and keeps in view. It comes from the decoded vertices alone, and
 * steady travel has no part in it, so a GLB and a bake of one clip are framed alike. */
#include "asset/bake_decode.h"
#include "math/geometry.h"
#include "picture/camera_track.h"
#include "picture/stage.h"
#include "support/threads.h"

enum { MOST_SAMPLES = 48, POINTS_A_SAMPLE = 1500 };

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

mari_vec3 mari_subject_track_at(const mari_subject *subject, float share)
{
    float at = share * (float)(subject->track_count - 1);
    int before = mari_min_int((int)at, subject->track_count - 2);
    return mari_vec3_lerp(subject->track[before], subject->track[before + 1], at - (float)before);
}

/* The far levels add vertices after these, which must not move the camera. */
static int full_mesh_vertex_count(const mari_bake_mesh *mesh)
{
    mari_bake_range range = mari_bake_surface(&mesh->levels[0]);
    int last = 0;
    for (int i = 0; i < range.index_count; i++)
        last = mari_max_int(last, (int)mari_bake_index(mesh, range.first_index + i));
    return last + 1;
}

static bool measure_character(mari_subject *subject, mari_arena *arena,
                              const mari_picture_options *options, mari_error *error)
{
    const mari_bake *bake = subject->bake;
    mari_workers workers = mari_workers_begin(options->threads);
    int vertex_count = bake->mesh.vertex_count, worker_count = mari_min_int(workers.count, 8);
    int sampled_count = full_mesh_vertex_count(&bake->mesh);
    sampling s = {subject, &bake->clips[subject->instances->clip.index],
                  .stride = sampled_count / POINTS_A_SAMPLE + 1};
    s.points_each = (sampled_count - 1) / s.stride + 1;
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
        subject->points[i] =
            mari_vec3_sub(subject->points[i],
                          mari_subject_track_at(subject, sample_share(&s, i / s.points_each)));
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
        mari_box box = subject->bake->clips[instance->clip.index].bounds;
        const mari_vec3 corners[4] = {{box.low.x, box.high.y, 0.0f},
                                      {box.high.x, box.high.y, 0.0f},
                                      {0.0f, subject->floor_height, 0.7f * box.low.z},
                                      {0.0f, subject->floor_height, 0.7f * box.high.z}};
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
