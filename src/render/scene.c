#include "render/scene.h"

#include "math/elementary.h"
#include "math/geometry.h"

mari_view mari_view_look_at(mari_vec3 eye, mari_vec3 target, float fov, float aspect)
{
    mari_vec3 back = mari_vec3_normalize(mari_vec3_sub(eye, target), MARI_AXIS_Z);
    mari_vec3 right = mari_vec3_normalize(mari_vec3_cross(MARI_AXIS_Y, back), MARI_AXIS_X);
    const mari_vec3 axes[3] = {right, mari_vec3_cross(back, right), back};
    mari_view view = {0};
    for (int i = 0; i < 3; i++) {
        float *row = view.view_from_world.m[i];
        row[0] = axes[i].x, row[1] = axes[i].y, row[2] = axes[i].z;
        row[3] = -mari_vec3_dot(axes[i], eye);
    }

    float distance = mari_max(mari_vec3_distance(eye, target), 1e-6f);
    float nearest = distance / 50.0f, farthest = distance * 50.0f;
    view.clip_from_view[1][1] = 1.0f / mari_tanf(0.5f * fov);
    view.clip_from_view[0][0] = view.clip_from_view[1][1] / aspect;
    view.clip_from_view[2][2] = (nearest + farthest) / (nearest - farthest);
    view.clip_from_view[2][3] = 2.0f * nearest * farthest / (nearest - farthest);
    view.clip_from_view[3][2] = -1.0f;
    return view;
}

mari_scene mari_scene_defaults(void)
{
    /* The light and the mean of sky and ground add up to 1, so a lit toon surface shows the colour
     * that its artist painted. */
    return (mari_scene){.view = mari_view_look_at((mari_vec3){0.0f, 1.3f, 4.0f},
                                                  (mari_vec3){0.0f, 0.85f, 0.0f},
                                                  30.0f * MARI_RADIANS_PER_DEGREE, 1.0f),
                        .light = {.direction = {-0.36f, 0.80f, 0.48f},
                                  .color = {0.78f, 0.76f, 0.73f},
                                  .sky = {0.27f, 0.30f, 0.35f},
                                  .ground = {0.17f, 0.17f, 0.18f}},
                        .floor = {.radius = 5.0f,
                                  .color = {0.90f, 0.88f, 0.86f, 1.0f},
                                  .shadow_color = {0.10f, 0.11f, 0.20f, 0.62f},
                                  .softness = 0.05f},
                        .detail_pixels = 1.0f,
                        .outlines = true};
}

static mari_vec4 clip_row(const mari_view *view, int row)
{
    const float *projection = view->clip_from_view[row];
    float sums[4] = {0.0f, 0.0f, 0.0f, projection[3]};
    for (int column = 0; column < 4; column++) {
        for (int k = 0; k < 3; k++)
            sums[column] += projection[k] * view->view_from_world.m[k][column];
    }
    return (mari_vec4){sums[0], sums[1], sums[2], sums[3]};
}

mari_scene_block mari_scene_pack(const mari_scene *scene, int width, int height)
{
    static const float lowest_sun = 0.2f; /* or shadows would run to the horizon */
    mari_mat34 camera = mari_mat34_inverse(scene->view.view_from_world);
    bool orthographic = scene->view.clip_from_view[3][2] == 0.0f;
    mari_vec3 light = mari_vec3_normalize(scene->light.direction, MARI_AXIS_Y);
    float rise = mari_max(light.y, lowest_sun);
    mari_scene_block block = {
        .eye = mari_vec4_make(mari_mat34_column(camera, orthographic ? 2 : 3), !orthographic),
        .camera_right = mari_vec4_make(mari_mat34_column(camera, 0), 0.0f),
        .camera_up = mari_vec4_make(mari_mat34_column(camera, 1), 0.0f),
        .light_direction = mari_vec4_make(light, 0.0f),
        .light_color = mari_vec4_make(scene->light.color, 0.0f),
        .sky = mari_vec4_make(scene->light.sky, 0.0f),
        .ground = mari_vec4_make(scene->light.ground, 0.0f),
        .floor_disc = mari_vec4_make(scene->floor.centre, scene->floor.radius),
        .shadow_cast = {-light.x / rise, -1.0f, -light.z / rise,
                        mari_max(scene->floor.softness, 1e-5f)},
        .haze = mari_vec4_make(scene->haze.color, orthographic ? 0.0f : scene->haze.density),
        .haze_start = scene->haze.start,
        .viewport = {(float)width, (float)height},
        .time = scene->time,
        .encode_srgb = scene->encode_srgb};
    for (int row = 0; row < 4; row++) block.clip_from_world[row] = clip_row(&scene->view, row);
    return block;
}
