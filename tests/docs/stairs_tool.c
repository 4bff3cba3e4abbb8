/* docs_stairs AVATAR PACKAGE PICTURE.webp: two characters play the clip `idle`, each with a step
 * under one foot. Only the one on the right has IK: its feet find the step, and its head follows a
 * point that circles in front of it. */
#include <marionette/film.h>
#include <marionette/package.h>
#include <marionette/storage.h>
#include <stdio.h>

enum { PAIR = 2, UPDATES_A_FRAME = 6 };

static const float apart = 1.0f; /* metres */
static const mari_film_box steps[PAIR] = {{{-0.49f, 0.0f, -0.25f}, {-0.15f, 0.16f, 0.2f}},
                                          {{0.51f, 0.0f, -0.25f}, {0.85f, 0.16f, 0.2f}}};

static bool cast_down(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    const mari_film_box *step = &steps[1];
    bool is_over = from.x >= step->min.x && from.x <= step->max.x;
    *hit = (mari_ground_hit){is_over ? step->max.y : 0.0f, {0.0f, 1.0f, 0.0f}};
    return hit->height <= from.y && hit->height >= from.y - distance;
}

static bool shoot(mari_film *film, mari_crowd *crowd, const mari_clip *clip, float frame_rate,
                  mari_error *error)
{
    mari_layer layer = {.clip = clip, .weight = 1.0f};
    mari_character *pair = mari_crowd_characters(crowd);
    for (int i = 0; i < PAIR; i++) {
        pair[i].layers = &layer;
        pair[i].layer_count = 1;
        pair[i].surroundings.world_from_model.translation.x = apart * ((float)i - 0.5f);
        pair[i].grounded = pair[i].head_weight = pair[i].eye_weight = (float)i;
    }
    /* The first lap is not shown: it lets the hair settle, so that the picture loops. */
    float duration = mari_clip_describe(clip)->duration;
    int lap = (int)roundf(duration * frame_rate) * UPDATES_A_FRAME;
    for (int update = 0; update < 2 * lap; update++) {
        float share = (float)(update % lap) / (float)lap, angle = 2.0f * MARI_PI * share;
        layer.time = share * duration;
        pair[1].look_target = (mari_vec3){0.5f + sinf(angle), 1.0f + 0.4f * cosf(angle), 1.2f};
        mari_crowd_update(crowd, duration / (float)lap);
        if (update < lap || update % UPDATES_A_FRAME) continue;
        mari_vec3 eye = {-0.6f, 1.2f, 2.8f}, target = {0.0f, 0.62f, 0.0f};
        if (!mari_film_shoot(film, eye, target, error)) return false;
    }
    return true;
}

static bool draw(const mari_avatar *avatar, const mari_package *package, const char *path,
                 mari_error *error)
{
    mari_crowd_options options = mari_crowd_defaults();
    options.ground.cast = cast_down;
    options.root_motion = false;
    mari_film_options look = mari_film_defaults();
    look.width = 520;
    look.height = 330;
    look.frame_rate = 10.0f;
    look.quality = 50.0f;
    look.box_count = PAIR;
    look.boxes = steps;

    mari_crowd *crowd =
        mari_crowd_create(&mari_package_describe(package)->character, PAIR, &options, error);
    mari_film *film = crowd ? mari_film_create(avatar, crowd, &look, error) : NULL;
    bool done =
        film &&
        shoot(film, crowd, mari_package_find_clip(package, "idle"), look.frame_rate, error) &&
        mari_film_save(film, path, error);
    mari_film_destroy(film);
    mari_crowd_destroy(crowd);
    return done;
}

int main(int count, char **words)
{
    if (count != 4) return 2;
    mari_error error;
    mari_buffer file = {0};
    mari_avatar *avatar = mari_avatar_load(words[1], NULL, &error);
    mari_package *package = NULL;
    if (avatar && mari_storage_read(&file, mari_file_storage(), words[2], SIZE_MAX, &error)) {
        package = mari_package_from_bytes((mari_bytes){file.data, file.size}, NULL, &error);
    }
    bool done = package && draw(avatar, package, words[3], &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    mari_package_destroy(package);
    mari_buffer_release(&file);
    mari_avatar_destroy(avatar);
    return done ? 0 : 1;
}
