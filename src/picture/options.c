#include "job/option_tables.h"
#include "math/geometry.h"
#include "picture/picture.h"

mari_picture_options mari_picture_defaults(void)
{
    return (mari_picture_options){.count = 1,
                                  .end_time = NAN,
                                  .frame_rate = 30.0f,
                                  .quality = 85.0f,
                                  .yaw = NAN,
                                  .pitch = NAN,
                                  .zoom = 1.0f,
                                  .focus = NAN,
                                  .background = {0.56f, 0.63f, 0.73f},
                                  .floor = true,
                                  .outlines = true,
                                  .tint = 0.04f,
                                  .detail_pixels = NAN,
                                  .progress = NAN};
}

static bool parse_size(void *field, const char *text, mari_arena *arena, mari_error *error)
{
    (void)arena;
    float sides[2];
    bool valid = mari_option_numbers(sides, 2, 'x', text);
    for (int i = 0; valid && i < 2; i++)
        valid = sides[i] >= 1.0f && sides[i] <= 8192.0f && sides[i] == floorf(sides[i]);
    if (!valid)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "expected a size such as 800x600, up to 8192 a side");
    *(mari_picture_size *)field = (mari_picture_size){(int)sides[0], (int)sides[1]};
    return true;
}

static void defaults(void *target, mari_output output)
{
    (void)output;
    *(mari_picture_options *)target = mari_picture_defaults();
}

/* clang-format off */
#define AT(field) offsetof(mari_picture_options, field)
#define DEGREES(limit) .unit = MARI_UNIT_DEGREES, .low = -(limit), .high = (limit)

static const mari_option rows[] = {
    {"output", "Output", MARI_OPTION_PATH, AT(output), "Where to write a .png, or an animated .webp.", "FILE",
     .path_use = MARI_PATH_WRITES},
    {"size", "Size", MARI_OPTION_CUSTOM, AT(size), "The size of one frame of one input, in pixels.", "WxH",
     .parse = parse_size},
    {"clip", "Clip", MARI_OPTION_TEXT, AT(clip), "The clip to play.", "NAME",
     .unset = "the first; in a crowd, all"},
    {"count", "Characters", MARI_OPTION_INT, AT(count), "Draw a crowd of this many, each at its own phase.",
     .low = 1, .high = 1e6f},
    {"hero", "Hero's clip", MARI_OPTION_TEXT, AT(hero),
     "A character who plays this clip stands before the crowd.", .value = "CLIP"},
    {"tint", "Tint", MARI_OPTION_FLOAT, AT(tint), "How much a crowd's colours vary.",
     .unit = MARI_UNIT_SHARE, .high = 1},
    {"vary", "Varied materials", MARI_OPTION_TEXT, AT(vary),
     "Give each of a crowd its own colours for the materials whose names contain these words.", .value = "WORD,WORD"},
    {"time", "Time", MARI_OPTION_FLOAT, AT(time), "The moment shown, or the first of several.",
     .unit = MARI_UNIT_SECONDS, .high = 1e5f},
    {"end", "End", MARI_OPTION_FLOAT, AT(end_time), "The last moment of a sheet or a WebP.",
     .unit = MARI_UNIT_SECONDS, .high = 1e5f, .unset = "the clip's end"},
    {"sheet", "Frames in a sheet", MARI_OPTION_INT, AT(sheet),
     "Put this many frames in one picture, and write NAME.sheet.json.", .low = 1, .high = 4096, .unset = "no sheet"},
    {"columns", "Columns", MARI_OPTION_INT, AT(columns), "The frames in each row of a sheet.",
     .low = 1, .high = 4096, .unset = "automatic"},
    {"fps", "Frames a second", MARI_OPTION_FLOAT, AT(frame_rate), "The frames a second of a WebP.",
     .low = 1, .high = 100},
    {"quality", "Quality", MARI_OPTION_FLOAT, AT(quality), "WebP quality, from 0 to 100; 100 is lossless.",
     .high = 100, .slider_high = 100},
    {"camera", "Camera", MARI_OPTION_CHOICE, AT(camera),
     "Whether the camera travels with the character.", .value = "follow|fixed"},
    {"yaw", "Yaw", MARI_OPTION_FLOAT, AT(yaw), "At 0 the camera sees the front, and at 90 the left side.",
     DEGREES(360), .unset = "automatic"},
    {"pitch", "Pitch", MARI_OPTION_FLOAT, AT(pitch), "How steeply the camera looks down.",
     DEGREES(89), .unset = "automatic"},
    {"zoom", "Zoom", MARI_OPTION_FLOAT, AT(zoom), "At 1 the whole clip stays in view.",
     .unit = MARI_UNIT_FACTOR, .low = 0.05f, .high = 100},
    {"focus", "Focus", MARI_OPTION_FLOAT, AT(focus), "The height to look at: 0 is the feet, and 0.9 the face.",
     .unit = MARI_UNIT_SHARE, .low = -1, .high = 2, .unset = "automatic"},
    {"turntable", "Turntable", MARI_OPTION_FLAG, AT(turntable), .help = "Go once round the subject."},
    {"background", "Background", MARI_OPTION_COLOR, AT(background), .help = "The colour of the background."},
    {"transparent", "Transparent", MARI_OPTION_FLAG, AT(transparent),
     .help = "Leave the background out, but keep the shadow."},
    {"floor", "Floor", MARI_OPTION_SWITCH, AT(floor), .help = "Draw the floor and the shadow on it."},
    {"grid", "Grid", MARI_OPTION_FLAG, AT(grid), .help = "Draw lines on the floor, to judge the feet by."},
    {"outlines", "Outlines", MARI_OPTION_SWITCH, AT(outlines), .help = "Draw the outlines of MToon materials."},
    {"samples", "Samples", MARI_OPTION_INT, AT(samples), "The samples in each pixel; 1 is fastest.",
     .low = 1, .high = 64, .unset = "16; without a GPU, 4"},
    {"detail", "Detail", MARI_OPTION_FLOAT, AT(detail_pixels), "How far a coarse mesh may stray from the whole one.",
     .unit = MARI_UNIT_PIXELS, .high = 100, .unset = "1 in a crowd; otherwise 0"},
    {"effect", "Effect", MARI_OPTION_CHOICE, AT(effect), "An effect that the geometry shader draws.",
     .value = "none|dissolve|shatter|hologram"},
    {"effect-progress", "Progress of the effect", MARI_OPTION_FLOAT, AT(progress), "Hold the effect at this stage.",
     .unit = MARI_UNIT_SHARE, .high = 1, .unset = "from 0 to 1; in a still, 0.5"},
    {"expression", "Expressions", MARI_OPTION_CUSTOM, AT(face), "Add an expression to a VRM or a bones bake.",
     "NAME=WEIGHT", .repeats = true, .parse = mari_parse_expression},
};
/* clang-format on */

const mari_option_table mari_picture_table =
    MARI_OPTION_TABLE("Picture", rows, mari_picture_options, defaults);
