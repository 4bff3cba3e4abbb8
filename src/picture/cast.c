/* Who stands where in a picture: one character, or a crowd. */
#include "base/buffer.h"
#include "base/random.h"
#include "base/text.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include "picture/stage.h"
#include <string.h>

static bool choose_clip(int *clip, const mari_bake *bake, const char *name, mari_error *error)
{
    if (bake->clip_count == 0)
        return mari_fail(error, MARI_ERROR_INVALID, "the bake has no clips to show");
    *clip = name ? mari_bake_find_clip(bake, name) : 0;
    return *clip != MARI_NONE ||
           mari_fail(
               error, MARI_ERROR_INVALID,
               "there is no clip '%s'; 'marionette inspect' or a bake's manifest.json lists them",
               name);
}

static bool choose_expressions(const float **chosen, mari_arena *arena, const mari_bake *bake,
                               const mari_picture_options *options, mari_error *error)
{
    if (options->face.expression_count == 0) return true;
    float *weights = MARI_NEW(arena, float, bake->expression_count);
    if (!weights) return mari_arena_fail(arena, error);
    for (int i = 0; i < options->face.expression_count; i++) {
        const mari_expression_weight *e = &options->face.expressions[i];
        int found = mari_bake_find_expression(bake, e->name);
        if (found == MARI_NONE) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "there is no expression '%s'; only a VRM or a bake in the bones mode "
                             "has expressions, and 'marionette inspect' lists those of a VRM",
                             e->name);
        }
        weights[found] = e->weight;
    }
    *chosen = weights;
    return true;
}

/* The speed nearest to 1 at which a clip fits into the period a whole number of times. */
static float fitted_speed(float duration, float period)
{
    return duration > 0.0f ? mari_max(roundf(period / duration), 1.0f) * duration / period : 1.0f;
}

/* A time after which the whole crowd repeats, so that its animation loops without a jump. It is
 * a whole number of turns of `longest`. */
static float crowd_period(const mari_bake *bake, int first_clip, int clip_count, float longest)
{
    static const float longest_wanted = 5.0f;

    float best = longest, least_change = INFINITY;
    for (int turns = 1; turns <= 8 && (turns == 1 || longest * (float)turns <= longest_wanted);
         turns++) {
        float period = longest * (float)turns, change = 0.0f;
        for (int i = 0; i < clip_count; i++) {
            float speed = fitted_speed(mari_bake_clip_duration(bake, first_clip + i), period);
            change = mari_max(change, fabsf(speed - 1.0f));
        }
        if (change < least_change - 0.05f) best = period, least_change = change;
    }
    return best;
}

/* As bright as white, so that a tinted crowd is no duller than a plain one. */
static mari_vec3 pastel(float hue, float strength)
{
    float angle = 2.0f * MARI_PI * hue, third = 2.0f * MARI_PI / 3.0f;
    mari_vec3 shift = {mari_cosf(angle), mari_cosf(angle - third), mari_cosf(angle + third)};
    return mari_vec3_add_scaled((mari_vec3){1.0f, 1.0f, 1.0f}, shift, strength);
}

/* Of any hue, from grey to strong and from dark to bright, as clothes and hair are. */
static mari_vec4 random_dye(mari_random *random)
{
    float hue = mari_random_between(random, 0.0f, 1.0f);
    float strength = mari_random_between(random, 0.2f, 0.95f);
    float brightness = mari_random_between(random, 0.4f, 1.0f);
    mari_vec3 color = pastel(hue, strength);
    return mari_vec4_make(
        mari_vec3_scale(color, brightness * brightness / (1.0f + 0.5f * strength)), 1.0f);
}

static bool fail_for_material(const mari_bake *bake, const char *word, mari_error *error)
{
    mari_buffer names = {0};
    for (int i = 0; i < bake->material_count; i++)
        mari_buffer_format(&names, "%s%s", i ? ", " : "", mari_bake_material_name(bake, i));
    if (mari_buffer_check(&names, error))
        mari_fail(error, MARI_ERROR_INVALID,
                  "no material's name contains '%s', which was given in the option 'vary'; the "
                  "materials are %s",
                  word, (const char *)names.data);
    mari_buffer_release(&names);
    return false;
}

/* The materials of one word get the same colour. A hero keeps the avatar's own. */
static bool vary_materials(mari_subject *subject, mari_arena *arena, int first, const char *list,
                           mari_error *error)
{
    const mari_bake *bake = subject->bake;
    size_t stride = (size_t)bake->material_count, count = (size_t)subject->instance_count;
    mari_vec4 *colors = mari_arena_alloc(arena, count, stride * sizeof *colors);
    char *words = MARI_COPY(arena, char, list, strlen(list) + 1);
    if (!colors || !words) return mari_arena_fail(arena, error);
    for (size_t i = 0; i < count * stride; i++) colors[i] = (mari_vec4){1.0f, 1.0f, 1.0f, 0.0f};
    for (size_t i = (size_t)first; i < count; i++)
        subject->instances[i].material_colors = colors + i * stride;

    uint64_t seed = 3;
    for (char *word = words, *end; *(word += strspn(word, ", ")); word = end, seed++) {
        end = word + strcspn(word, ",");
        if (*end) *end++ = '\0';
        bool found = false;
        for (int material = 0; material < bake->material_count; material++) {
            if (!mari_text_contains(mari_bake_material_name(bake, material), word)) continue;
            found = true;
            mari_random random = {seed};
            for (size_t i = 0; i < count; i++)
                colors[i * stride + (size_t)material] = random_dye(&random);
        }
        if (!found) return fail_for_material(bake, word, error);
    }
    return true;
}

/* Rows that widen away from the camera, as its view does, so that the crowd fills the picture
 * and those in front are large. */
static void place_crowd(mari_instance *instances, int count, int front, float spacing, float tint)
{
    mari_random random = {1};
    for (int row = 0, placed = 0; placed < count; row++) {
        int length = mari_min_int(front + row, count - placed);
        for (int i = 0; i < length; i++) {
            mari_instance *instance = &instances[placed++];
            float across = (float)i - 0.5f * (float)(length - 1);
            instance->position.x = spacing * (across + mari_random_between(&random, -0.12f, 0.12f));
            instance->position.z =
                spacing * (mari_random_between(&random, -0.15f, 0.15f) - 1.15f * (float)row);
            instance->rotation =
                mari_quat_from_axis_angle(MARI_AXIS_Y, mari_random_between(&random, -0.3f, 0.3f));
            instance->scale = mari_random_between(&random, 0.95f, 1.05f);
            instance->tint = pastel(mari_random_between(&random, 0.0f, 1.0f), tint);
        }
    }
}

/* `hero` is the clip of one who stands out in front, or MARI_NONE. */
static void cast_crowd(mari_subject *subject, int hero, const mari_picture_options *options)
{
    static const float hero_lead = 2.2f; /* rows */
    const mari_bake *bake = subject->bake;
    int first_clip = subject->instances->clip.index,
        clip_count = options->clip ? 1 : bake->clip_count;
    float longest = 0.0f;
    for (int i = 0; i < clip_count; i++)
        longest = mari_max(longest, mari_bake_clip_duration(bake, first_clip + i));
    if (hero != MARI_NONE && bake->clips[hero].frame_count > 1)
        longest = mari_bake_clip_duration(bake, hero);
    subject->duration = crowd_period(bake, first_clip, clip_count, longest);
    subject->loops = true;

    mari_vec3 size = mari_vec3_sub(bake->bounds.high, bake->bounds.low);
    float spacing = mari_clamp(mari_max(size.x, 0.8f * size.z), 0.72f * size.y, 1.6f * size.y);
    int first = hero != MARI_NONE;
    int front = first ? 6 : (int)ceilf(0.42f * sqrtf((float)subject->instance_count) + 1.0f);
    place_crowd(subject->instances + first, subject->instance_count - first, front, spacing,
                options->tint);
    mari_random random = {2};
    for (int i = first; i < subject->instance_count; i++) {
        int clip = first_clip + (int)(mari_random_bits(&random) % (uint64_t)clip_count);
        float duration = mari_bake_clip_duration(bake, clip);
        subject->instances[i].clip =
            (mari_instance_clip){clip, mari_random_between(&random, 0.0f, duration),
                                 fitted_speed(duration, subject->duration), true};
    }
    if (hero == MARI_NONE) return;
    subject->instances->full_detail = true;
    subject->instances->position.z = hero_lead * spacing;
    subject->instances->clip = (mari_instance_clip){hero, 0.0f, 1.0f, true};
}

bool mari_subject_cast(mari_subject *subject, mari_arena *arena, const mari_bake *bake,
                       const mari_picture_options *options, mari_error *error)
{
    mari_instance instance = mari_instance_defaults();
    int hero = MARI_NONE;
    if (!choose_clip(&instance.clip.index, bake, options->clip, error) ||
        (options->hero && !choose_clip(&hero, bake, options->hero, error)) ||
        !choose_expressions(&instance.expressions, arena, bake, options, error))
        return false;
    const mari_bake_clip *clip = &bake->clips[instance.clip.index];
    int count = mari_max_int(options->count, 1);
    *subject = (mari_subject){.bake = bake,
                              .instance_count = count,
                              .instances = MARI_NEW(arena, mari_instance, count),
                              .duration = mari_bake_clip_duration(bake, instance.clip.index),
                              .loops = clip->loops};
    if (!subject->instances) return mari_arena_fail(arena, error);
    for (int i = 0; i < count; i++) subject->instances[i] = instance;
    if (count > 1) cast_crowd(subject, hero, options);
    if (options->vary && !vary_materials(subject, arena, hero != MARI_NONE, options->vary, error))
        return false;

    /* The floor is at 0, to show feet that sink or float, unless the model is built around 0. */
    mari_box box = count > 1 ? bake->bounds : clip->bounds;
    subject->floor_height = box.low.y < -0.5f * box.high.y ? box.low.y : 0.0f;
    subject->height = mari_max(box.high.y - subject->floor_height, 1e-3f);
    return true;
}
