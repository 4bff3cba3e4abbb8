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
                         "give a size such as 800x600, with each side from 1 to 8192");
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
    {"output", "Output", MARI_OPTION_PATH, AT(output),
     "The picture to write: a .png file, or a .webp file for an animation.", "FILE",
     .path_use = MARI_PATH_WRITES},
    {"size", "Size", MARI_OPTION_CUSTOM, AT(size),
     "The width and height of one frame of each input, in pixels.", "WxH",
     .unset = "720x900 (still), 480x600 (WebP), 300x400 (sheet), 1280x720 (crowd) or 960x540 (moving crowd)",
     .parse = parse_size},
    {"clip", "Clip", MARI_OPTION_TEXT, AT(clip), "The name of the clip to play.", "NAME",
     .unset = "the first clip, or in a crowd all of a bake's clips or a model's first 16"},
    {"count", "Characters", MARI_OPTION_INT, AT(count),
     "Draw a crowd of this many characters, each at a different point in its clip.",
     .low = 1, .high = 1e6f},
    {"hero", "Hero's clip", MARI_OPTION_TEXT, AT(hero),
     "Add one character in front of the crowd, who plays this clip.", .value = "CLIP"},
    {"tint", "Tint", MARI_OPTION_FLOAT, AT(tint), "How much the colours vary between the characters of a crowd.",
     .unit = MARI_UNIT_SHARE, .high = 1},
    {"vary", "Varied materials", MARI_OPTION_TEXT, AT(vary),
     "Give each character in a crowd its own colours for the materials whose names contain these words, such "
     "as hair,skirt.", .value = "WORD,WORD"},
    {"time", "Time", MARI_OPTION_FLOAT, AT(time),
     "The time in the clip to show. A sprite sheet or a WebP starts at this time.",
     .unit = MARI_UNIT_SECONDS, .high = 1e5f},
    {"end", "End", MARI_OPTION_FLOAT, AT(end_time), "The time at which a sprite sheet or a WebP ends.",
     .unit = MARI_UNIT_SECONDS, .high = 1e5f, .unset = "the clip's end"},
    {"sheet", "Frames in a sheet", MARI_OPTION_INT, AT(sheet),
     "Make a sprite sheet of this many frames. Their positions go into NAME.sheet.json, in TexturePacker's "
     "JSON array layout.", .low = 1, .high = 4096, .unset = "no sheet"},
    {"columns", "Columns", MARI_OPTION_INT, AT(columns), "The number of frames in each row of a sprite sheet.",
     .low = 1, .high = 4096, .unset = "automatic"},
    {"fps", "Frames a second", MARI_OPTION_FLOAT, AT(frame_rate), "The frame rate of a WebP, in frames per second.",
     .low = 1, .high = 100},
    {"quality", "Quality", MARI_OPTION_FLOAT, AT(quality), "The image quality of a WebP. At 100, it is lossless.",
     .high = 100, .slider_high = 100},
    {"camera", "Camera", MARI_OPTION_CHOICE, AT(camera),
     "Whether the camera follows the character, or stays fixed and shows all of its travel.",
     .value = "follow|fixed"},
    {"yaw", "Yaw", MARI_OPTION_FLOAT, AT(yaw),
     "The angle of the camera around the character. At 0 it sees the front, and at 90 the character's left "
     "side.",
     DEGREES(360), .unset = "automatic"},
    {"pitch", "Pitch", MARI_OPTION_FLOAT, AT(pitch), "The angle at which the camera looks down.",
     DEGREES(89), .unset = "automatic"},
    {"zoom", "Zoom", MARI_OPTION_FLOAT, AT(zoom),
     "The magnification. At 1, the character stays in view for the whole clip.",
     .unit = MARI_UNIT_FACTOR, .low = 0.05f, .high = 100},
    {"focus", "Focus", MARI_OPTION_FLOAT, AT(focus),
     "The height that the camera looks at, as a fraction of the character's height. 0 is the feet, and 0.9 is "
     "the face.",
     .unit = MARI_UNIT_SHARE, .low = -1, .high = 2, .unset = "automatic"},
    {"turntable", "Turntable", MARI_OPTION_FLAG, AT(turntable),
     .help = "Move the camera once around the character during a sprite sheet or a WebP."},
    {"background", "Background", MARI_OPTION_COLOR, AT(background), .help = "The colour of the background."},
    {"transparent", "Transparent", MARI_OPTION_FLAG, AT(transparent),
     .help = "Make the background transparent. The shadow stays, unless the floor is off."},
    {"floor", "Floor", MARI_OPTION_SWITCH, AT(floor), .help = "Draw the floor and the shadow on it."},
    {"grid", "Grid", MARI_OPTION_FLAG, AT(grid),
     .help = "Draw a grid on the floor, which shows whether the feet slide or sink."},
    {"outlines", "Outlines", MARI_OPTION_SWITCH, AT(outlines), .help = "Draw the outlines of MToon materials."},
    {"samples", "Samples", MARI_OPTION_INT, AT(samples),
     "The number of anti-aliasing samples in each pixel. 1 is the fastest.",
     .low = 1, .high = 64, .unset = "16, or 4 without a GPU"},
    {"detail", "Detail", MARI_OPTION_FLOAT, AT(detail_pixels),
     "How far a simpler level of detail may differ from the full mesh on the screen.",
     .unit = MARI_UNIT_PIXELS, .high = 100, .unset = "0, or 1 in a crowd"},
    {"effect", "Effect", MARI_OPTION_CHOICE, AT(effect),
     "A visual effect to draw on the character. It needs geometry shaders.",
     .value = "none|dissolve|shatter|hologram"},
    {"effect-progress", "Progress of the effect", MARI_OPTION_FLOAT, AT(progress),
     "Hold the effect at this stage, where 0 is its start and 1 is its end.",
     .unit = MARI_UNIT_SHARE, .high = 1, .unset = "from 0 to 1 over the frames, or 0.5 in a still picture"},
    {"expression", "Expressions", MARI_OPTION_CUSTOM, AT(face),
     "Add an expression with a weight from 0 to 1, such as happy=0.7. This works on a VRM, and on a bake in "
     "the mode bones.",
     "NAME=WEIGHT", .repeats = true, .parse = mari_parse_expression},
};
/* clang-format on */

const mari_option_table mari_picture_table =
    MARI_OPTION_TABLE("Picture", rows, mari_picture_options, defaults);
