#include "picture/picture.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"
#include "io/stored_files.h"
#include "math/geometry.h"
#include "picture/stage.h"
#include "render/canvas.h"
#include "render/headless.h"
#include "support/file.h"
#include <string.h>

/* Every frame is held until the file is encoded. */
static const double most_pixel_bytes = 2048.0 * 1024 * 1024;
static const int longest_side = 16383; /* of a WebP */

typedef struct shoot {
    mari_arena arena;
    const mari_picture_options *options;
    mari_error *error;
    int subject_count;
    mari_subject *subjects;
    mari_framing framing;

    mari_picture_size cell;
    int frame_count;
    float seconds_a_frame;
    int columns;     /* of cells in an image */
    int image_count; /* one, or one a frame */
    mari_pixels *images;

    mari_renderer *renderer;
    mari_canvas *canvas;
} shoot;

static bool is_webp(const mari_picture_options *options)
{
    return mari_text_ends_with(options->output, ".webp");
}

static bool is_animated(const mari_picture_options *options)
{
    return is_webp(options) && options->sheet == 0;
}

bool mari_picture_check(const mari_picture_options *options, mari_error *error)
{
    if (!is_webp(options) && !mari_text_ends_with(options->output, ".png")) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s: a picture's name must end in .png or .webp", options->output);
    }
    if (options->end_time < options->time)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the option 'end' must not come before the option 'time'");
    if (options->hero && options->count < 2)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the option 'hero' needs a crowd; set the option 'count'");
    if (options->vary && options->count < 2)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the option 'vary' needs a crowd; set the option 'count'");
    bool has_frames = is_webp(options) || options->sheet > 0;
    if (!has_frames && (options->turntable || !isnan(options->end_time))) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the option 'end' and the option 'turntable' need several frames; write a "
                         ".webp, or set the option 'sheet'");
    }
    return true;
}

static bool cast_subjects(shoot *s, const mari_bake *const *bakes)
{
    s->subjects = MARI_NEW(&s->arena, mari_subject, s->subject_count);
    if (!s->subjects) return mari_arena_fail(&s->arena, s->error);
    for (int i = 0; i < s->subject_count; i++) {
        if (!mari_subject_cast(&s->subjects[i], &s->arena, bakes[i], s->options, s->error) ||
            !mari_subject_measure(&s->subjects[i], &s->arena, s->options, s->error))
            return false;
    }
    return true;
}

/* With no end given: the rest of the clip, or whole turns of a loop. */
static float natural_length(const shoot *s)
{
    static const float shortest_turn = 4.0f, shortest_effect = 2.0f, longest_animation = 10.0f;
    const mari_picture_options *options = s->options;
    const mari_subject *subject = s->subjects;
    float length =
        subject->loops ? subject->duration : mari_max(subject->duration - options->time, 0.0f);
    if (!is_animated(options)) return length;

    float least = options->turntable ? shortest_turn : options->effect ? shortest_effect : 0.0f;
    if (length < least)
        length = subject->loops && length > 0.0f ? length * ceilf(least / length) : least;
    if (length <= longest_animation) return length;
    mari_warn(
        &options->observer,
        "the picture shows only %d of the clip's %s seconds; to show more, set the option 'end'",
        (int)longest_animation, mari_number_fixed(subject->duration, 1).text);
    return longest_animation;
}

static void plan_frames(shoot *s)
{
    const mari_picture_options *options = s->options;
    bool has_end = !isnan(options->end_time);
    float length = has_end ? options->end_time - options->time : natural_length(s);
    int intervals;
    if (is_animated(options)) {
        intervals = s->frame_count =
            (int)mari_clamp(roundf(length * options->frame_rate), 1.0f, 1e6f);
    } else {
        s->frame_count = mari_max_int(options->sheet, 1);
        /* A loop's end would repeat its start. */
        intervals = s->subjects->loops && !has_end ? s->frame_count : s->frame_count - 1;
    }
    s->seconds_a_frame = length / (float)mari_max_int(intervals, 1);
}

static mari_picture_size natural_size(const mari_picture_options *options)
{
    if (options->count > 1)
        return options->sheet || is_webp(options) ? (mari_picture_size){960, 540}
                                                  : (mari_picture_size){1280, 720};
    if (options->sheet) return (mari_picture_size){300, 400};
    return is_webp(options) ? (mari_picture_size){480, 600} : (mari_picture_size){720, 900};
}

/* A sheet of several inputs is made of bands, with a row for each input. */
static void cell_place(int *column, int *row, const shoot *s, int subject, int frame)
{
    bool sheet = s->options->sheet > 0;
    *column = sheet ? frame % s->columns : subject;
    *row = sheet ? frame / s->columns * s->subject_count + subject : 0;
}

static int sheet_columns(const shoot *s)
{
    if (s->options->columns > 0) return mari_min_int(s->options->columns, s->frame_count);
    float cells = (float)s->frame_count * (float)s->subject_count;
    float wanted = sqrtf(2.0f * cells * (float)s->cell.height / (float)s->cell.width);
    float bands = mari_max(roundf((float)s->frame_count / wanted), 1.0f);
    return (int)ceilf((float)s->frame_count / bands);
}

static bool plan_images(shoot *s)
{
    const mari_picture_options *options = s->options;
    s->cell = options->size.width > 0 ? options->size : natural_size(options);
    s->columns = options->sheet ? sheet_columns(s) : s->subject_count;
    s->image_count = options->sheet ? 1 : s->frame_count;
    int last_column, last_row;
    cell_place(&last_column, &last_row, s, s->subject_count - 1, s->frame_count - 1);
    double width = (double)s->columns * s->cell.width, height = (last_row + 1.0) * s->cell.height;
    if (width > longest_side || height > longest_side ||
        4.0 * width * height * s->image_count > most_pixel_bytes) {
        return mari_fail(s->error, MARI_ERROR_LIMIT,
                         "%s: %d frames of %dx%d would exceed %d pixels on one side, or 2 GiB in "
                         "total; lower the option 'size', or ask for fewer frames",
                         options->output, s->frame_count, s->cell.width, s->cell.height,
                         longest_side);
    }
    s->images = MARI_NEW(&s->arena, mari_pixels, s->image_count);
    for (int i = 0; s->images && i < s->image_count; i++) {
        s->images[i] = (mari_pixels){(int)width, (int)height,
                                     mari_arena_alloc(&s->arena, (size_t)(width * height), 4)};
    }
    s->framing = mari_frame_subjects(s->subjects, s->subject_count,
                                     (float)s->cell.width / (float)s->cell.height, options);
    mari_orbit_apply(&s->framing, &options->orbit);
    return mari_arena_check(&s->arena, s->error);
}

static float frame_time(const shoot *s, int frame)
{
    return s->options->time + (float)frame * s->seconds_a_frame;
}

/* Without an effect the instances are set once, and the time alone plays them. */
static bool update_instances(const shoot *s, mari_render_model *model, mari_subject *subject,
                             int frame)
{
    const mari_picture_options *options = s->options;
    if (frame > 0 && options->effect == MARI_EFFECT_NONE) return true;
    float swept = s->frame_count > 1 ? (float)frame / (float)(s->frame_count - 1) : 0.5f;
    for (int i = 0; options->effect && i < subject->instance_count; i++)
        subject->instances[i].effect_progress =
            isnan(options->progress) ? swept : options->progress;
    return mari_render_model_set_instances(model, subject->instances, subject->instance_count,
                                           s->error);
}

static bool draw_frame(shoot *s, mari_render_model *model, int index, int frame)
{
    const mari_picture_options *options = s->options;
    mari_subject *subject = &s->subjects[index];
    float done =
        (float)(index * s->frame_count + frame) / (float)(s->subject_count * s->frame_count);
    if (!mari_progress(&options->observer, "drawing", done, s->error) ||
        !update_instances(s, model, subject, frame))
        return false;

    float turn = options->turntable ? -2.0f * MARI_PI * (float)frame / (float)s->frame_count : 0.0f;
    mari_scene scene =
        mari_subject_scene(subject, &s->framing, frame_time(s, frame), turn, options);
    scene.detail_pixels *= (float)mari_canvas_scale(s->canvas);
    mari_canvas_clear(s->canvas, mari_vec4_make(options->background, !options->transparent));
    if (!mari_renderer_draw(NULL, s->renderer, &scene, &model, 1, s->error)) return false;
    int column, row;
    cell_place(&column, &row, s, index, frame);
    mari_canvas_read(&s->images[options->sheet ? 0 : frame], column * s->cell.width,
                     row * s->cell.height, s->canvas);
    return true;
}

static bool draw_subject(shoot *s, int index)
{
    mari_effect effect = s->options->effect;
    mari_render_model *model = mari_render_model_create(s->subjects[index].bake, s->error);
    bool drawn =
        model && mari_render_model_set_effect(model, effect, mari_effect_glow(effect), s->error);
    for (int frame = 0; drawn && frame < s->frame_count; frame++)
        drawn = draw_frame(s, model, index, frame);
    mari_render_model_destroy(model);
    return drawn;
}

static bool draw_subjects(shoot *s)
{
    mari_headless *headless = mari_headless_create(MARI_GL_ANY, s->error);
    if (headless) s->renderer = mari_renderer_create(s->error);
    if (s->renderer)
        s->canvas =
            mari_canvas_create(s->cell.width, s->cell.height, s->options->samples, s->error);
    bool drawn = s->canvas != NULL;
    for (int i = 0; drawn && i < s->subject_count; i++) drawn = draw_subject(s, i);
    mari_canvas_destroy(s->canvas);
    mari_renderer_destroy(s->renderer);
    mari_headless_destroy(headless);
    return drawn;
}

static bool save_images(const shoot *s)
{
    const mari_picture_options *options = s->options;
    mari_buffer file = {0};
    float rate = s->seconds_a_frame > 0.0f ? 1.0f / s->seconds_a_frame : options->frame_rate;
    bool saved =
        (is_webp(options) ? mari_image_encode_webp(&file, s->images, s->image_count, rate,
                                                   options->quality, s->error)
                          : mari_image_encode_png(&file, s->images, s->error)) &&
        mari_storage_write(options->storage, options->output, mari_buffer_bytes(&file), s->error);
    mari_buffer_release(&file);
    return saved;
}

static json_t *sprite_json(shoot *s, int index, int frame)
{
    const mari_subject *subject = &s->subjects[index];
    const char *clip = subject->bake->clips[subject->instances->clip.index].name;
    const char *name = s->subject_count > 1
                           ? mari_arena_format(&s->arena, "%d/%s %d", index + 1, clip, frame)
                           : mari_arena_format(&s->arena, "%s %d", clip, frame);
    int column, row, width = s->cell.width, height = s->cell.height;
    cell_place(&column, &row, s, index, frame);
    return json_pack("{s:s?, s:{sisisisi}, sb, sb, s:{sisisisi}, s:{sisi}, si, sf}", "filename",
                     name, "frame", "x", column * width, "y", row * height, "w", width, "h", height,
                     "rotated", false, "trimmed", false, "spriteSourceSize", "x", 0, "y", 0, "w",
                     width, "h", height, "sourceSize", "w", width, "h", height, "duration",
                     (int)lroundf(1000.0f * s->seconds_a_frame), "time",
                     (double)frame_time(s, frame));
}

/* In the "JSON array" layout of TexturePacker and Aseprite, which 2D engines read. */
static bool save_sheet_layout(shoot *s)
{
    const char *output = s->options->output;
    int stem = (int)(mari_path_extension(output) - output);
    const char *path = mari_arena_format(&s->arena, "%.*s.sheet.json", stem, output);
    if (!path) return mari_arena_fail(&s->arena, s->error);
    static const mari_stored_format format = {"sheet", .version = 1};
    json_t *layout = mari_stored_begin(&format), *frames = json_array();
    for (int index = 0; index < s->subject_count; index++) {
        for (int frame = 0; frame < s->frame_count; frame++)
            json_array_append_new(frames, sprite_json(s, index, frame));
    }
    json_object_set_new(layout, "frames", frames);
    json_object_set_new(layout, "meta",
                        json_pack("{ss, ss, s:{sisi}, ss}", "image", mari_path_name(output),
                                  "format", "RGBA8888", "size", "w", s->images->width, "h",
                                  s->images->height, "scale", "1"));
    return mari_stored_file_save(s->options->storage, path, layout, s->error);
}

bool mari_picture_from_bakes(const mari_bake *const *bakes, int bake_count,
                             const mari_picture_options *options, mari_error *error)
{
    shoot s = {mari_arena_begin(NULL, SIZE_MAX), options, error, .subject_count = bake_count};
    bool done = mari_picture_check(options, error) && cast_subjects(&s, bakes);
    if (done) plan_frames(&s);
    done = done && plan_images(&s) && draw_subjects(&s) && save_images(&s) &&
           (options->sheet == 0 || save_sheet_layout(&s));
    mari_arena_release(&s.arena);
    return done;
}
