#include "job/bake_job.h"

#include "base/buffer.h"
#include "base/number.h"
#include "formats/bake/folder.h"
#include "io/bake_extras.h"
#include "job/own_take.h"
#include "math/geometry.h"

static const float usual_error = 0.0005f, unlikely_size = 30.0f, megabyte = 1e6f;

typedef struct bake_settings {
    mari_bake_options options;
    mari_bake_save_options save;
    int skinning;
    float texture_megabytes;
} bake_settings;

/* clang-format off */
#define AT(field) offsetof(bake_settings, field)
static const mari_option rows[] = {
    {"mode", MARI_OPTION_CHOICE, AT(options.mode), "bones|vat|geometry",
     .help = "a bone texture, every vertex, or frames in attributes [bones]"},
    {"skinning", MARI_OPTION_CHOICE, AT(skinning), "linear|dual-quaternion",
     .help = "the second keeps the volume of twisted limbs [linear]"},
    {"texture-size", MARI_OPTION_INT, AT(options.texture_size), "PIXELS",
     "longest side of a colour texture [2048]", .low = 1, .high = 65536},
    {"texture-budget", MARI_OPTION_FLOAT, AT(texture_megabytes), "MB",
     "most memory for colour textures with mipmaps; 0 for any [64]", .high = 4000},
    {"levels", MARI_OPTION_INT, AT(options.level_count), "N",
     "levels of detail, the whole mesh included [5]", .low = 1, .high = MARI_BAKE_MAX_LEVELS},
    {"all-morphs", MARI_OPTION_FLAG, AT(options.all_morphs),
     .help = "keep morph targets that no clip or expression uses"},
    {"udim", MARI_OPTION_FLAG, AT(save.udim),
     .help = "also write the base colours as UDIM tiles"},
    {"web", MARI_OPTION_FLAG, AT(save.web),
     .help = "add a page that plays the crowd from any static server"},
    {"three", MARI_OPTION_PATH, AT(save.three_folder), "FOLDER",
     .help = "the npm package three, for --web [found in node_modules]"},
};
/* clang-format on */

const mari_option_table mari_bake_table = MARI_OPTION_TABLE("Baking", rows, bake_settings);

static bool read_settings(bake_settings *settings, mari_job *job, mari_error *error)
{
    *settings = (bake_settings){.options = mari_bake_defaults(), .save = mari_bake_save_defaults()};
    settings->texture_megabytes = (float)settings->options.texture_budget / megabyte;
    settings->options.observer = settings->save.observer = job->observer;
    if (!mari_recipe_fill(settings, &mari_bake_table, job->recipe, NULL, &job->arena, error)) {
        return false;
    }
    settings->options.dual_quaternion = settings->skinning == 1;
    settings->options.texture_budget = (size_t)ceilf(settings->texture_megabytes * megabyte);
    return true;
}

static mari_bake *bake_takes(mari_job *job, const mari_bake_options *options, mari_error *error)
{
    if (job->recipe->input_count == 1) mari_own_take_warn(job->recipe, &job->observer);
    if (job->take_count > 0) {
        return mari_bake_create(job->avatar, job->takes, job->take_count, options, error);
    }
    mari_warn(&job->observer, "%s has no clip of its own, so it stands still; give a motion too",
              job->recipe->inputs[0]);
    mari_clip_settings still = mari_clip_settings_defaults();
    if (!mari_recipe_fill(&still, &mari_placement_table, job->recipe, NULL, &job->arena, error))
        return NULL;
    mari_take *rest = mari_own_take(job->avatar, NULL, MARI_NONE, &still.options, error);
    if (!rest) return NULL;
    mari_bake *bake = mari_bake_create(job->avatar, (const mari_take *[]){rest}, 1, options, error);
    mari_take_destroy(rest);
    return bake;
}

static void warn_of_error(const mari_bake *bake, const mari_observer *observer)
{
    if (bake->position_error <= usual_error) return;
    float size = mari_vec3_distance(bake->bounds.min, bake->bounds.max);
    mari_warn(observer, "vertices are off by up to %s mm, in a bake that measures %s m across%s",
              mari_number_fixed(bake->position_error * 1000.0, 2).text,
              mari_number_fixed(size, 1).text,
              size > unlikely_size
                  ? "; if the model is not in metres, set the option 'scale' or the option 'height'"
                  : "");
}

bool mari_job_bake(mari_buffer *summary, mari_job *job, mari_error *error)
{
    const char *folder = job->settings.output;
    bake_settings settings;
    /* What would stop the saving is said before the work, not after. */
    if (!read_settings(&settings, job, error) || !mari_bake_may_replace(folder, error) ||
        !mari_bake_check_web(settings.options.mode, &settings.save, error) ||
        !mari_job_run(job, error)) {
        return false;
    }
    mari_bake *bake = bake_takes(job, &settings.options, error);
    if (!bake) mari_error_prefix(error, "%s", job->recipe->inputs[0]);
    bool done = bake && mari_bake_save(bake, folder, &settings.save, error);
    if (done) {
        warn_of_error(bake, &job->observer);
        mari_bake_summary(summary, bake, folder);
    }
    mari_bake_destroy(bake);
    return done;
}

mari_bake *mari_job_make_bake(mari_job *job, mari_error *error)
{
    bake_settings settings;
    if (!read_settings(&settings, job, error) || !mari_job_run(job, error)) return NULL;
    settings.options.measure = false;
    return bake_takes(job, &settings.options, error);
}

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

static void begin_row(mari_buffer *text, const char *name, size_t bytes)
{
    mari_buffer_format(text, "  %-10s %8s MB  ", name,
                       mari_number_fixed((double)bytes / megabyte, 2).text);
}

static void describe_animation(mari_buffer *text, const mari_bake *bake, const mari_bake_info *info)
{
    begin_row(text, "animation", info->animation_bytes);
    mari_buffer_format(text, "%d frame%s", bake->frame_count, plural(bake->frame_count));
    if (bake->mode == MARI_BAKE_BONES) {
        mari_buffer_format(text, " of %d bone%s\n", bake->bone_count, plural(bake->bone_count));
        begin_row(text, "morphs", info->morph_bytes);
        mari_buffer_format(text, "%d target%s, %d expression%s\n", bake->morph_count,
                           plural(bake->morph_count), bake->expression_count,
                           plural(bake->expression_count));
        return;
    }
    bool vat = bake->mode == MARI_BAKE_VAT;
    int count = vat ? bake->vertices.pages : bake->span_count;
    mari_buffer_format(text, " in %d %s%s\n", count, vat ? "page" : "span", plural(count));
}

void mari_bake_summary(mari_buffer *text, const mari_bake *bake, const char *folder)
{
    mari_bake_info info = mari_bake_describe(bake);
    mari_buffer_format(text, "%s: %d clip%s in the %s mode\n", folder, info.clip_count,
                       plural(info.clip_count), mari_bake_mode_names[info.mode]);
    begin_row(text, "mesh", info.mesh_bytes);
    mari_buffer_format(text, "%d vertices; triangles by level:", info.vertex_count);
    for (int i = 0; i < info.level_count; i++) {
        mari_buffer_format(text, " %d", mari_bake_surface(&bake->mesh.levels[i]).index_count / 3);
    }
    mari_buffer_text(text, "\n");
    describe_animation(text, bake, &info);
    begin_row(text, "textures", info.texture_bytes);
    mari_buffer_format(text, "%d picture%s in %d layer%s of %d x %d, with mipmaps\n",
                       bake->picture_count, plural(bake->picture_count), bake->layer_count,
                       plural(bake->layer_count), bake->layer_side, bake->layer_side);
    begin_row(text, "total",
              info.mesh_bytes + info.animation_bytes + info.morph_bytes + info.texture_bytes);
    mari_buffer_text(text, "of GPU memory, for a crowd of any size\n");
    if (bake->position_error < 0.0f) return;
    mari_buffer_format(text, "  worst error %s mm; normals are off by %s degrees on average\n",
                       mari_number_fixed(bake->position_error * 1000.0, 3).text,
                       mari_number_fixed(bake->normal_error / MARI_RADIANS_PER_DEGREE, 2).text);
}
