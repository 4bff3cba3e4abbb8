#include "job/option_tables.h"
#include "math/color.h"
#include "math/geometry.h"
#include "picture/picture.h"
#include <stdlib.h>
#include <string.h>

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

static bool parse_color(void *field, const char *text, mari_arena *arena, mari_error *error)
{
    (void)arena;
    text += *text == '#';
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "expected six hexadecimal digits, such as 20242c");
    unsigned long bytes = strtoul(text, NULL, 16);
    *(mari_vec3 *)field = (mari_vec3){mari_srgb_to_linear((float)(bytes >> 16) / 255.0f),
                                      mari_srgb_to_linear((float)(bytes >> 8 & 255) / 255.0f),
                                      mari_srgb_to_linear((float)(bytes & 255) / 255.0f)};
    return true;
}

/* clang-format off */
#define AT(field) offsetof(mari_picture_options, field)
#define DEGREES(limit) .low = -(limit), .high = (limit), .unit = MARI_RADIANS_PER_DEGREE

static const mari_option rows[] = {
    {"output", MARI_OPTION_PATH, AT(output), "FILE", .help = "(-o) a .png, or an animated .webp"},
    {"size", MARI_OPTION_CUSTOM, AT(size), "WxH", "of one frame of one input", .parse = parse_size},
    {"clip", MARI_OPTION_TEXT, AT(clip), "NAME", .help = "what to play [the first; in a crowd, all]"},
    {"count", MARI_OPTION_INT, AT(count), "N", "draw a crowd, each at its own phase [1]",
     .low = 1, .high = 1e6f},
    {"hero", MARI_OPTION_TEXT, AT(hero), "CLIP", .help = "one who plays it stands before the crowd"},
    {"tint", MARI_OPTION_FLOAT, AT(tint), "SHARE", "how much a crowd's colours vary [0.04]", .high = 1},
    {"time", MARI_OPTION_FLOAT, AT(time), "SECONDS", "the moment shown, or the first [0]", .high = 1e5f},
    {"end", MARI_OPTION_FLOAT, AT(end_time), "SECONDS", "the end of a sheet or WebP", .high = 1e5f},
    {"sheet", MARI_OPTION_INT, AT(sheet), "N", "N frames in one picture, and NAME.sheet.json",
     .low = 1, .high = 4096},
    {"columns", MARI_OPTION_INT, AT(columns), "N", "frames in a row of the sheet", .low = 1, .high = 4096},
    {"fps", MARI_OPTION_FLOAT, AT(frame_rate), "N", "frames a second of a WebP [30]", .low = 1, .high = 100},
    {"quality", MARI_OPTION_FLOAT, AT(quality), "N", "of a WebP; 100 is lossless [85]", .high = 100},
    {"camera", MARI_OPTION_CHOICE, AT(camera), "follow|fixed",
     .help = "whether it travels with the character [follow]"},
    {"yaw", MARI_OPTION_FLOAT, AT(yaw), "DEGREES", "0 sees the front, 90 the left side [22]", DEGREES(360)},
    {"pitch", MARI_OPTION_FLOAT, AT(pitch), "DEGREES", "how steeply it looks down [9]", DEGREES(89)},
    {"zoom", MARI_OPTION_FLOAT, AT(zoom), "FACTOR", "1 shows the whole clip [1]", .low = 0.05f, .high = 100},
    {"focus", MARI_OPTION_FLOAT, AT(focus), "HEIGHT", "where to look: 0 the feet, 0.9 the face",
     .low = -1, .high = 2},
    {"turntable", MARI_OPTION_FLAG, AT(turntable), .help = "go once round the subject"},
    {"background", MARI_OPTION_CUSTOM, AT(background), "RRGGBB", "its colour [c5d0de]", .parse = parse_color},
    {"transparent", MARI_OPTION_FLAG, AT(transparent), .help = "no background; the shadow stays"},
    {"floor", MARI_OPTION_SWITCH, AT(floor), .help = "the floor and its shadow [on]"},
    {"grid", MARI_OPTION_FLAG, AT(grid), .help = "lines on the floor, to judge the feet by"},
    {"outlines", MARI_OPTION_SWITCH, AT(outlines), .help = "those of MToon materials [on]"},
    {"samples", MARI_OPTION_INT, AT(samples), "N", "a pixel; 1 is fastest [16; without a GPU, 4]",
     .low = 1, .high = 64},
    {"detail", MARI_OPTION_FLOAT, AT(detail_pixels), "PIXELS", "how far coarse meshes may stray [crowds 1; else 0]",
     .high = 100},
    {"effect", MARI_OPTION_CHOICE, AT(effect), "none|dissolve|shatter|hologram",
     .help = "of the geometry shader [none]"},
    {"effect-progress", MARI_OPTION_FLOAT, AT(progress), "SHARE", "of the effect [0 to 1; in a still 0.5]", .high = 1},
    {"expression", MARI_OPTION_CUSTOM, AT(face), "NAME=WEIGHT", "added to a VRM or a bones bake",
     .repeats = true, .parse = mari_parse_expression},
};
/* clang-format on */

const mari_option_table mari_picture_table =
    MARI_OPTION_TABLE("Picture", rows, mari_picture_options);
