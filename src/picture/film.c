#include "asset/avatar.h"
#include "asset/bake.h"
#include "base/buffer.h"
#include "base/text.h"
#include "character/crowd.h"
#include "math/geometry.h"
#include "picture/film_scenery.h"
#include "picture/picture.h"
#include "render/canvas.h"
#include "render/headless.h"
#include "support/file.h"

static const size_t most_bytes = (size_t)2047 << 20;
enum { longest_side = 8192 };

struct mari_film {
    mari_arena arena;
    mari_film_options options;
    const mari_avatar *avatar;
    mari_crowd *crowd;
    mari_bake *cast, *scenery;
    mari_headless *headless;
    mari_renderer *renderer;
    mari_canvas *canvas;
    /* One for the crowd or, with cloth, for each character. The scenery's comes last. */
    int model_count;
    mari_render_model **models;
    mari_instance *instances;
    mari_mat34 *palettes;
    mari_vertices vertices; /* for cloth */
    int frame_count, frame_capacity;
    mari_pixels *frames;
};

mari_film_options mari_film_defaults(void)
{
    return (mari_film_options){.width = 480,
                               .height = 360,
                               .frame_rate = 30.0f,
                               .quality = 85.0f,
                               .fov = 30.0f * MARI_RADIANS_PER_DEGREE};
}

static bool check(const mari_avatar *avatar, const mari_crowd *crowd,
                  const mari_film_options *options, mari_error *error)
{
    const mari_character_desc *desc = &crowd->desc;
    if (crowd->joint_count != avatar->skeleton->joint_count ||
        (desc->cloth && mari_skin_vertex_count(desc->skin) != avatar->vertex_count)) {
        return mari_fail(error, MARI_ERROR_INVALID, "the crowd was not made from this avatar");
    }
    return (mari_min_int(options->width, options->height) > 0 &&
            mari_max_int(options->width, options->height) <= longest_side &&
            options->frame_rate > 0.0f && options->fov > 0.0f && options->box_count >= 0) ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "a film needs a width and a height of 1 to %d pixels, a frame rate and a "
                     "field of view",
                     longest_side);
}

static mari_bake *bake_live(const mari_avatar *avatar, mari_threads threads, mari_error *error)
{
    mari_bake_options options = mari_bake_defaults();
    options.all_morphs = true;
    options.measure = false;
    options.threads = threads;
    return mari_bake_create(avatar, NULL, 0, &options, error);
}

static mari_render_model *add_model(mari_film *film, const mari_bake *bake, mari_error *error)
{
    mari_render_model *model = mari_render_model_create(bake, error);
    if (model) film->models[film->model_count++] = model;
    return model;
}

static bool add_scenery(mari_film *film, mari_error *error)
{
    if (film->options.box_count == 0) return true;
    mari_avatar *boxes = mari_scenery_create(film->options.boxes, film->options.box_count, error);
    film->scenery = boxes ? bake_live(boxes, film->options.threads, error) : NULL;
    mari_avatar_destroy(boxes);
    mari_render_model *model = film->scenery ? add_model(film, film->scenery, error) : NULL;
    mari_mat34 in_place = mari_mat34_identity();
    mari_instance instance = mari_instance_defaults();
    instance.palette = &in_place;
    return model && mari_render_model_set_instances(model, &instance, 1, error);
}

static bool set_up(mari_film *film, mari_error *error)
{
    const mari_avatar *avatar = film->avatar;
    int count = film->crowd->count, vertices = film->crowd->desc.cloth ? avatar->vertex_count : 0;
    int cast_models = film->crowd->desc.cloth ? count : 1;
    mari_arena *arena = &film->arena;
    film->models = MARI_NEW(arena, mari_render_model *, (size_t)cast_models + 1);
    film->instances = MARI_NEW(arena, mari_instance, count);
    film->palettes = MARI_NEW(arena, mari_mat34, (size_t)count * (size_t)avatar->bind_count);
    film->vertices = (mari_vertices){MARI_NEW(arena, mari_vec3, vertices),
                                     MARI_NEW(arena, mari_vec3, vertices), NULL};
    if (mari_arena_check(arena, error))
        film->cast = bake_live(avatar, film->options.threads, error);
    if (film->cast) film->headless = mari_headless_create(MARI_GL_ANY, error);
    if (film->headless) film->renderer = mari_renderer_create(error);
    if (!film->renderer) return false;
    film->canvas = mari_canvas_create(film->options.width, film->options.height, 0, error);
    bool done = film->canvas != NULL;
    for (int i = 0; done && i < cast_models; i++) done = add_model(film, film->cast, error);
    return done && add_scenery(film, error);
}

mari_film *mari_film_create(const mari_avatar *avatar, mari_crowd *crowd,
                            const mari_film_options *options, mari_error *error)
{
    mari_film_options settings = options ? *options : mari_film_defaults();
    if (!check(avatar, crowd, &settings, error)) return NULL;
    mari_arena arena = mari_arena_begin(NULL, most_bytes);
    mari_film *film = MARI_NEW(&arena, mari_film, 1);
    if (!film) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *film = (mari_film){arena, settings, avatar, .crowd = crowd};
    if (set_up(film, error)) return film;
    mari_film_destroy(film);
    return NULL;
}

void mari_film_destroy(mari_film *film)
{
    if (!film) return;
    for (int i = 0; i < film->model_count; i++) mari_render_model_destroy(film->models[i]);
    mari_canvas_destroy(film->canvas);
    mari_renderer_destroy(film->renderer);
    mari_headless_destroy(film->headless);
    mari_bake_destroy(film->cast);
    mari_bake_destroy(film->scenery);
    mari_arena_release(&film->arena);
}

static void place_instance(const mari_film *film, int index)
{
    const mari_avatar *avatar = film->avatar;
    const mari_character_desc *desc = &film->crowd->desc;
    const mari_character *character = &film->crowd->characters[index];
    mari_transform place = character->surroundings.world_from_model;
    mari_mat34 *palette = film->palettes + (ptrdiff_t)index * avatar->bind_count;
    mari_instance *instance = &film->instances[index];
    *instance = mari_instance_defaults();
    instance->position = place.translation;
    instance->rotation = place.rotation;
    instance->scale = place.scale.y;
    instance->palette = palette;
    if (desc->cloth) {
        for (int i = 0; i < avatar->bind_count; i++) palette[i] = mari_mat34_identity();
        return;
    }
    mari_avatar_palette(palette, avatar, character->model);
    if (desc->morph_count == avatar->morph_count) instance->morphs = character->morphs;
    if (desc->expression_count == film->cast->expression_count) {
        instance->expressions = character->expressions;
    }
}

static bool place_cast(mari_film *film, mari_error *error)
{
    mari_crowd *crowd = film->crowd;
    for (int i = 0; i < crowd->count; i++) place_instance(film, i);
    if (!crowd->desc.cloth) {
        return mari_render_model_set_instances(film->models[0], film->instances, crowd->count,
                                               error);
    }
    for (int i = 0; i < crowd->count; i++) {
        mari_crowd_skin(film->vertices, crowd, i, 0);
        if (!mari_render_model_set_vertices(film->models[i], film->vertices.positions,
                                            film->vertices.normals, error) ||
            !mari_render_model_set_instances(film->models[i], &film->instances[i], 1, error)) {
            return false;
        }
    }
    return true;
}

bool mari_film_shoot(mari_film *film, mari_vec3 eye, mari_vec3 target, mari_error *error)
{
    const mari_film_options *options = &film->options;
    mari_pixels *frames = mari_arena_grow(&film->arena, film->frames, film->frame_count,
                                          &film->frame_capacity, sizeof *frames);
    mari_pixels frame = {
        options->width, options->height,
        mari_arena_alloc(&film->arena, (size_t)options->width * 4, (size_t)options->height)};
    if (!frames || !frame.rgba) return mari_arena_fail(&film->arena, error);
    film->frames = frames;
    if (!place_cast(film, error)) return false;

    mari_scene scene = mari_scene_defaults();
    scene.view =
        mari_view_look_at(eye, target, options->fov, (float)frame.width / (float)frame.height);
    scene.floor.centre = (mari_vec3){target.x, 0.0f, target.z};
    scene.floor.radius = 1.5f * mari_vec3_distance(eye, target);
    scene.floor.grid_spacing = 0.5f;
    scene.time = (float)film->frame_count / options->frame_rate;
    scene.detail_pixels *= (float)mari_canvas_scale(film->canvas);
    mari_canvas_clear(film->canvas, mari_vec4_make(mari_picture_defaults().background, 1.0f));
    if (!mari_renderer_draw(NULL, film->renderer, &scene, film->models, film->model_count, error)) {
        return false;
    }
    mari_canvas_read(&frame, 0, 0, film->canvas);
    frames[film->frame_count++] = frame;
    return true;
}

bool mari_film_save(const mari_film *film, const char *path, mari_error *error)
{
    if (!mari_text_ends_with(path, ".webp") || film->frame_count == 0) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s: a film needs at least one frame, and a name that ends in .webp",
                         path);
    }
    mari_buffer file = {0};
    bool saved = mari_image_encode_webp(&file, film->frames, film->frame_count,
                                        film->options.frame_rate, film->options.quality, error) &&
                 mari_file_write(path, mari_buffer_bytes(&file), error);
    mari_buffer_release(&file);
    return saved;
}
