#include "job/bake_job.h"

#include "base/buffer.h"
#include "base/number.h"
#include "formats/bake/folder.h"
#include "io/bake_extras.h"
#include "job/own_take.h"
#include "job/shrink_options.h"
#include "math/geometry.h"

static const float usual_error = 0.0005f, unlikely_size = 30.0f, megabyte = 1e6f;

typedef struct bake_settings {
    mari_bake_options options;
    mari_bake_save_options save;
    int skinning;
    float texture_megabytes;
} bake_settings;

static void defaults(void *target, mari_output output)
{
    (void)output;
    mari_bake_options options = mari_bake_defaults();
    *(bake_settings *)target =
        (bake_settings){options, mari_bake_save_defaults(), options.dual_quaternion,
                        (float)options.texture_budget / megabyte};
}

/* clang-format off */
#define AT(field) offsetof(bake_settings, field)
static const mari_option rows[] = {
    {"mode", "Mode", MARI_OPTION_CHOICE, AT(options.mode),
     "How the animation is stored: the bones in a texture (bones), every vertex in a texture (vat), or the "
     "frames in vertex attributes (geometry).", .value = "bones|vat|geometry"},
    {"skinning", "Skinning", MARI_OPTION_CHOICE, AT(skinning),
     "The skinning method. Dual quaternions keep the volume of twisted limbs.", .value = "linear|dual-quaternion"},
    MARI_TEXTURE_SIZE_ROW(AT(options.texture_size), NULL),
    MARI_COMPRESS_ROW(AT(save.compress)),
    {"texture-budget", "Texture budget", MARI_OPTION_FLOAT, AT(texture_megabytes),
     "The limit on the memory for colour textures, including their mipmaps. 0 sets no limit.",
     .unit = MARI_UNIT_MEGABYTES, .high = 4000},
    {"block-textures", "Block textures", MARI_OPTION_FLAG, AT(options.block_textures),
     .help = "Compress the colour textures for the GPU, to a quarter of the memory or less."},
    {"levels", "Levels of detail", MARI_OPTION_INT, AT(options.level_count),
     "The number of levels of detail, including the full mesh.", .low = 1, .high = MARI_BAKE_MAX_LEVELS},
    MARI_ALL_MORPHS_ROW(AT(options.all_morphs)),
    {"udim", "UDIM tiles", MARI_OPTION_FLAG, AT(save.udim),
     .help = "Also write the base colour of each material as UDIM tiles, such as NAME.1001.png."},
    {"web", "Web page", MARI_OPTION_FLAG, AT(save.web),
     .help = "Add a web page that plays the crowd. It works on any static web server."},
    {"three", "three.js folder", MARI_OPTION_PATH, AT(save.three_folder),
     "The folder of the npm package three, which the web page needs.", "FOLDER", .unset = "found in node_modules",
     .path_use = MARI_PATH_READS_FOLDER},
};
/* clang-format on */

const mari_option_table mari_bake_table =
    MARI_OPTION_TABLE("Baking", rows, bake_settings, defaults);

static bool read_settings(bake_settings *settings, mari_job *job, mari_error *error)
{
    if (!mari_job_read_table(settings, job, &mari_bake_table, error)) return false;
    settings->options.observer = settings->save.observer = job->observer;
    settings->options.threads = settings->save.threads = job->threads;
    settings->save.storage = job->load.storage;
    settings->options.dual_quaternion = settings->skinning == 1;
    settings->options.texture_budget = (size_t)ceilf(settings->texture_megabytes * megabyte);
    return true;
}

static mari_bake *bake_takes(mari_job *job, const mari_bake_options *options, mari_error *error)
{
    if (job->inputs->own_clips) mari_own_take_warn(job->recipe, &job->observer);
    if (job->take_count > 0) {
        return mari_bake_create(job->inputs->avatar, job->takes, job->take_count, options, error);
    }
    mari_warn(&job->observer, "%s has no clip of its own, so it stands still; give a motion too",
              job->recipe->inputs[0]);
    mari_clip_settings still = mari_clip_settings_defaults(MARI_OUTPUT_FILE);
    if (!mari_recipe_fill(&still, &mari_placement_table, job->recipe, NULL, &job->arena, error))
        return NULL;
    mari_take *rest = mari_own_take(job->inputs->avatar, NULL, MARI_NONE, &still.options, error);
    if (!rest) return NULL;
    mari_bake *bake =
        mari_bake_create(job->inputs->avatar, (const mari_take *[]){rest}, 1, options, error);
    mari_take_destroy(rest);
    return bake;
}

static void warn_of_error(const mari_bake *bake, const mari_observer *observer)
{
    if (bake->position_error <= usual_error) return;
    float size = mari_vec3_distance(bake->bounds.low, bake->bounds.high);
    mari_warn(
        observer,
        "the baked vertices have an error of up to %s mm, in a bake that measures %s m across%s",
        mari_number_fixed(bake->position_error * 1000.0, 2).text, mari_number_fixed(size, 1).text,
        size > unlikely_size
            ? "; if the model is not in metres, set the option 'scale' or the option 'height'"
            : "");
}

static bool check_bake(const mari_job *job, const mari_bake_options *options, mari_error *error)
{
    if (job->plans_cloth && options->mode == MARI_BAKE_BONES) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "the bones mode cannot store simulated cloth; set the option 'mode' to "
                         "vat, or leave out the option 'cloth'");
    }
    if (mari_avatar_check_decoding(job->inputs->avatar, error)) return true;
    mari_error_prefix(error, "%s", job->inputs->avatar_path);
    return false;
}

bool mari_job_bake(mari_job *job, mari_error *error)
{
    const char *folder = job->settings.output;
    bake_settings settings;
    /* What would stop the saving is said before the work, not after. */
    if (!read_settings(&settings, job, error) ||
        !mari_bake_may_replace(job->load.storage, folder, error) ||
        !mari_bake_check_saving(settings.options.mode, &settings.save, error) ||
        !mari_job_load(job, error) || !check_bake(job, &settings.options, error) ||
        !mari_job_make_takes(job, error)) {
        return false;
    }
    mari_bake *bake = bake_takes(job, &settings.options, error);
    if (!bake) mari_error_prefix(error, "%s", job->recipe->inputs[0]);
    settings.save.report = &job->compression;
    bool done = bake && mari_bake_save(bake, folder, &settings.save, error);
    if (done) {
        warn_of_error(bake, &job->observer);
        mari_bake_summary(&job->written, bake, folder);
        if (settings.save.compress) {
            mari_shrink_summary(&job->written, &job->compression, "the error above");
            mari_buffer_text(&job->written,
                             "  the Unity player needs a bake that is not compressed\n");
        }
    }
    mari_bake_destroy(bake);
    return done;
}

mari_bake *mari_job_make_bake(mari_job *job, mari_error *error)
{
    bake_settings settings;
    if (!read_settings(&settings, job, error) || !mari_job_make_takes(job, error)) return NULL;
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
    if (bake->block_textures) {
        double plain = (double)mari_bake_layer_bytes(bake->layer_count, bake->layer_side);
        mari_buffer_format(text, "%26sas BC3 or ETC2; %s MB on a device that has neither\n", "",
                           mari_number_fixed(plain / megabyte, 2).text);
    }
    begin_row(text, "total",
              info.mesh_bytes + info.animation_bytes + info.morph_bytes + info.texture_bytes);
    mari_buffer_text(text, "of GPU memory; a large crowd adds poses and impostors\n");
    if (bake->position_error < 0.0f) return;
    mari_buffer_format(text, "  worst error %s mm; normals are off by %s degrees on average\n",
                       mari_number_fixed(bake->position_error * 1000.0, 3).text,
                       mari_number_fixed(bake->normal_error / MARI_RADIANS_PER_DEGREE, 2).text);
}
