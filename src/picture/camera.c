/* A picture's camera, light and floor. */
#include "math/elementary.h"
#include "math/geometry.h"
#include "picture/stage.h"

enum { TURNTABLE_SIDES = 12 };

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

mari_quat mari_camera_rotation(float yaw, float pitch)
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
        mari_quat view_from_world = mari_quat_inverse(mari_camera_rotation(yaw, pitch));
        for (const mari_subject *subject = subjects; subject < subjects + count; subject++) {
            for (int i = 0; i < subject->point_count; i++) {
                mari_vec3 point = subject->points[i];
                fit_point(&fit, mari_quat_rotate(view_from_world, point));
                framing.reach = mari_max(framing.reach, mari_hypotf(point.x, point.z));
            }
        }
    }

    mari_quat rotation = mari_camera_rotation(framing.yaw, pitch);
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
    stand.translation = mari_subject_track_at(subject, clip_share(subject, time));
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
