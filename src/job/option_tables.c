#include "job/option_tables.h"

#include "math/geometry.h"
#include <string.h>

/* Room for one more item in an array that only this has made, so its capacity is a power of two. */
static void *with_one_more(mari_arena *arena, const void *items, int count, size_t size)
{
    int capacity = count ? 8 : 0;
    while (capacity < count) capacity *= 2;
    return mari_arena_grow(arena, (void *)items, count, &capacity, size);
}

static bool parse_megabytes(void *field, const char *text, mari_arena *arena, mari_error *error)
{
    (void)arena;
    float megabytes = 0.0f;
    if (!mari_option_numbers(&megabytes, 1, 0, text) || megabytes < 1.0f ||
        megabytes >= (float)(SIZE_MAX >> 21)) {
        return mari_fail(error, MARI_ERROR_INVALID, "give a number of megabytes, at least 1");
    }
    *(size_t *)field = (size_t)megabytes << 20;
    return true;
}

static bool parse_clip(void *field, const char *text, mari_arena *arena, mari_error *error)
{
    mari_job_settings *job = field;
    job->clips = with_one_more(arena, job->clips, job->clip_count, sizeof *job->clips);
    if (!job->clips) return mari_arena_fail(arena, error);
    job->clips[job->clip_count++] = text;
    return true;
}

bool mari_parse_expression(void *field, const char *text, mari_arena *arena, mari_error *error)
{
    mari_face_options *face = field;
    const char *equals = strrchr(text, '=');
    size_t length = equals ? (size_t)(equals - text) : strlen(text);
    float weight = 1.0f;
    if (!length || (equals && !mari_option_numbers(&weight, 1, 0, equals + 1)) || weight < 0.0f ||
        weight > 1.0f) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "give a name and a weight from 0 to 1: happy=0.7");
    }
    mari_expression_weight *list =
        with_one_more(arena, face->expressions, face->expression_count, sizeof *list);
    const char *name = mari_arena_text(arena, text, length);
    if (!list || !name) return mari_arena_fail(arena, error);
    list[face->expression_count++] = (mari_expression_weight){name, weight};
    face->expressions = list;
    return true;
}

/* clang-format off */
#define LOAD(field) offsetof(mari_load_options, field)
#define JOB(field) offsetof(mari_job_settings, field)
#define CLIP(field) offsetof(mari_clip_settings, field)
#define OPTION(field) CLIP(options.field)
#define MILLIMETRES 0.001f

static const mari_option load_rows[] = {
    {"allow-outside-files", MARI_OPTION_FLAG, LOAD(allow_outside_files),
     .help = "let a .gltf use files outside its own folder"},
    {"encoding", MARI_OPTION_TEXT, LOAD(encoding), "NAME",
     .help = "the encoding of names in the inputs, such as shift_jis or cp949 [as declared, else UTF-8]"},
    {"limit-file", MARI_OPTION_CUSTOM, LOAD(limits.file_bytes), "MB",
     "largest input file [1024]", .parse = parse_megabytes},
    {"limit-memory", MARI_OPTION_CUSTOM, LOAD(limits.memory_bytes), "MB",
     "most memory for one avatar, motion or take [2047]", .parse = parse_megabytes},
    {"limit-joints", MARI_OPTION_INT, LOAD(limits.joints), "N",
     "most nodes in a file [32768]", .low = 1, .high = 1e7f},
    {"limit-vertices", MARI_OPTION_INT, LOAD(limits.vertices), "N",
     "most vertices in an avatar [10000000]", .low = 1, .high = 1e8f},
    {"limit-depth", MARI_OPTION_INT, LOAD(limits.depth), "N",
     "deepest nesting [1024]", .low = 1, .high = 8192},
    {"limit-image", MARI_OPTION_INT, LOAD(limits.image_side), "PIXELS",
     "longest side of a texture [16384]", .low = 1, .high = 65536},
    {"limit-frames", MARI_OPTION_INT, LOAD(limits.frames), "N",
     "most frames in a source clip [500000]", .low = 1, .high = 1e8f},
};

static const mari_option job_rows[] = {
    {"output", MARI_OPTION_PATH, JOB(output), "PATH", .help = "where to write; also -o"},
    {"clip", MARI_OPTION_CUSTOM, 0, "NAME", "take only this clip; may repeat [all that move]",
     .repeats = true, .parse = parse_clip},
    {"recipe", MARI_OPTION_PATH, JOB(recipe_path), "FILE.json",
     .help = "read inputs and options from a recipe; the command line wins"},
    {"report", MARI_OPTION_PATH, JOB(report_path), "FILE.json",
     .help = "write the before and after, stride speed and footsteps"},
};

static const mari_option timing_rows[] = {
    {"fps", MARI_OPTION_FLOAT, OPTION(frame_rate), "N", "frames a second [30]", .low = 1, .high = 240},
    {"loop", MARI_OPTION_CHOICE, OPTION(loop), "auto|on|off",
     .help = "make body and hair end where they begin [auto]"},
    {"root-motion", MARI_OPTION_CHOICE, OPTION(root_motion), "keep|in-place|extract",
     .help = "what becomes of travel [keep; in-place for a bake]"},
    {"start", MARI_OPTION_FLOAT, OPTION(start), "SECONDS", "cut what comes before", .high = 1e6f},
    {"end", MARI_OPTION_FLOAT, OPTION(end), "SECONDS", "cut what comes after", .high = 1e6f},
    {"speed", MARI_OPTION_FLOAT, OPTION(speed), "FACTOR", "play faster or slower [1]", .low = 0.01f, .high = 100},
    {"mirror", MARI_OPTION_FLAG, OPTION(mirror), .help = "swap left and right"},
    {"name", MARI_OPTION_TEXT, CLIP(name), "NAME", .help = "call the result this [the clip's name]"},
};

static const mari_option source_rows[] = {
    {"bone-map", MARI_OPTION_PATH, CLIP(bone_map_path), "FILE.json",
     .help = "use this map, as 'inspect --write-bone-map' writes it"},
    {"units", MARI_OPTION_FLOAT, OPTION(source.metres_per_unit), "METRES",
     "length of the file's unit [inferred]", .low = 1e-6f, .high = 1e3f},
    {"up", MARI_OPTION_CHOICE, OPTION(source.up), "auto|x|y|z|-x|-y|-z", .help = "the file's up axis [auto]"},
    {"rest", MARI_OPTION_CHOICE, OPTION(source.rest), "auto|static|bind|frame",
     .help = "the pose to work the T-pose out from [auto]"},
    {"rest-time", MARI_OPTION_FLOAT, OPTION(source.rest_time), "SECONDS",
     "the moment for --rest frame [0]", .high = 1e6f},
    {"rest-file", MARI_OPTION_PATH, CLIP(rest_path), "FILE",
     .help = "take the rest pose from another file of the same rig"},
    {"interpolation", MARI_OPTION_CHOICE, OPTION(source.interpolation), "file|step|linear|nlerp|spline",
     .help = "the curve through sparse keys [file]"},
    {"tension", MARI_OPTION_FLOAT, OPTION(source.key_shape.tension), "N",
     "of a spline: 1 stops at each key [0]", .low = -1, .high = 1},
    {"continuity", MARI_OPTION_FLOAT, OPTION(source.key_shape.continuity), "N",
     "of a spline: -1 makes corners [0]", .low = -1, .high = 1},
    {"bias", MARI_OPTION_FLOAT, OPTION(source.key_shape.bias), "N",
     "of a spline: 1 overshoots, -1 anticipates [0]", .low = -1, .high = 1},
};

#define LIMB_SCALE(name, limb) \
    {name "-scale", MARI_OPTION_FLOAT, OPTION(fit.limb_scale[limb]), "FACTOR", \
     "enlarge or calm that limb's movement [1]", .high = 2}

static const mari_option fit_rows[] = {
    {"raw", MARI_OPTION_FLAG, OPTION(raw), .help = "copy rotations and fit nothing, for comparison"},
    {"ground", MARI_OPTION_SWITCH, OPTION(fit.ground), .help = "rest the body's skin on the floor [on]"},
    {"pin", MARI_OPTION_SWITCH, OPTION(fit.pin), .help = "hold planted feet, palms and knees still [on]"},
    {"clearance", MARI_OPTION_SWITCH, OPTION(fit.clearance), .help = "keep arms out of the body [on]"},
    {"touch", MARI_OPTION_SWITCH, OPTION(fit.touch), .help = "keep claps, and hands on the body [on]"},
    {"twist", MARI_OPTION_SWITCH, OPTION(fit.twist), .help = "spread wrist roll over twist bones [on]"},
    {"arm-spread", MARI_OPTION_FLOAT, OPTION(fit.arm_spread), "DEGREES",
     "lift the arms from the sides [0]", .low = -90, .high = 90, .unit = MARI_RADIANS_PER_DEGREE},
    {"floor-offset", MARI_OPTION_FLOAT, OPTION(fit.floor_offset), "MM",
     "stand this far above the floor [0]", .low = -1000, .high = 1000, .unit = MILLIMETRES},
    LIMB_SCALE("left-arm", MARI_LIMB_LEFT_ARM),
    LIMB_SCALE("right-arm", MARI_LIMB_RIGHT_ARM),
    LIMB_SCALE("left-leg", MARI_LIMB_LEFT_LEG),
    LIMB_SCALE("right-leg", MARI_LIMB_RIGHT_LEG),
};

static const mari_option secondary_rows[] = {
    {"expression", MARI_OPTION_CUSTOM, OPTION(face), "NAME=WEIGHT", "hold an expression; may repeat",
     .repeats = true, .parse = mari_parse_expression},
    {"face-track", MARI_OPTION_PATH, CLIP(face_track_path), "FILE.json", .help = "timed expressions and gaze"},
    {"blink", MARI_OPTION_FLAG, OPTION(face.blink), .help = "blink now and then"},
    {"seed", MARI_OPTION_INT, OPTION(face.seed), "N", "picks the moments of the blinks", .high = 1e7f},
    {"blink-interval", MARI_OPTION_FLOAT, OPTION(face.blink_interval), "SECONDS",
     "mean time between blinks [3.5]", .low = 0.3f, .high = 100},
    {"hair", MARI_OPTION_SWITCH, OPTION(hair.enabled), "on|off", .help = "swing hair, skirts and tails [on]"},
    {"hair-stiffness", MARI_OPTION_FLOAT, OPTION(hair.stiffness), "FACTOR", "lower swings further [1]", .high = 20},
    {"hair-drag", MARI_OPTION_FLOAT, OPTION(hair.drag), "FACTOR", "lower swings for longer [1]", .high = 20},
    {"hair-radius", MARI_OPTION_FLOAT, OPTION(hair.radius), "FACTOR", "higher keeps further from the body [1]", .high = 20},
    {"hair-gravity", MARI_OPTION_FLOAT, OPTION(hair.gravity), "AMOUNT",
     "added to the avatar's, in VRM's units [0]", .low = -10, .high = 10},
    {"hair-trail", MARI_OPTION_FLOAT, OPTION(hair.trail_speed), "SPEED",
     "m/s of travel that it feels; 0 for all [1.5]", .high = 100},
    {"hair-colliders", MARI_OPTION_CHOICE, OPTION(hair.colliders), "auto|own|body|none",
     .help = "the avatar's own, or its body's as well [auto]"},
    {"hair-floor", MARI_OPTION_SWITCH, OPTION(hair.floor), "on|off", .help = "keep hair and cloth above the floor [on]"},
    {"wind", MARI_OPTION_VECTOR, OPTION(hair.wind), "X,Y,Z", "on hair and cloth, in m/s", .low = -50, .high = 50},
    {"gusts", MARI_OPTION_FLOAT, OPTION(hair.gusts), "SHARE", "how far the wind varies [0.5]", .high = 1},
    {"ragdoll", MARI_OPTION_FLOAT, OPTION(ragdoll.start), "SECONDS", "go limp then, and fall until still", .high = 1e4f},
    {"ragdoll-push", MARI_OPTION_VECTOR, OPTION(ragdoll.push), "X,Y,Z", "a blow to the chest, in m/s", .low = -30, .high = 30},
    {"ragdoll-seconds", MARI_OPTION_FLOAT, OPTION(ragdoll.most_seconds), "SECONDS",
     "the longest that a fall lasts [6]", .low = 0.1f, .high = 60},
    {"ragdoll-friction", MARI_OPTION_FLOAT, OPTION(ragdoll.friction), "AMOUNT", "0 is ice [0.7]", .high = 5},
    {"ragdoll-damping", MARI_OPTION_FLOAT, OPTION(ragdoll.damping), "RATE", "higher flails less [20]", .high = 500},
    {"ragdoll-flexibility", MARI_OPTION_FLOAT, OPTION(ragdoll.flexibility), "FACTOR", "of the joint limits [1]", .high = 2},
    {"cloth", MARI_OPTION_TEXT, OPTION(cloth.materials), "MATERIAL,...",
     .help = "simulate these materials as cloth"},
    {"cloth-pinned", MARI_OPTION_FLOAT, OPTION(cloth.fabric.pinned_share), "SHARE",
     "of each piece's height, from the top [0.1]", .high = 1},
    {"cloth-stretch", MARI_OPTION_FLOAT, OPTION(cloth.fabric.stretch), "SHARE", "the most that it stretches [0.05]", .high = 1},
    {"cloth-stiffness", MARI_OPTION_FLOAT, OPTION(cloth.fabric.bend_length), "MM",
     "bending length: silk 20, leather 100 [50]", .high = 500, .unit = MILLIMETRES},
    {"cloth-shape", MARI_OPTION_FLOAT, OPTION(cloth.fabric.shape_hertz), "HERTZ",
     "pull to the modelled shape [0.6]", .high = 20},
    {"cloth-drag", MARI_OPTION_FLOAT, OPTION(cloth.fabric.air_drag), "RATE", "higher billows more [3]", .high = 100},
    {"cloth-thickness", MARI_OPTION_FLOAT, OPTION(cloth.fabric.thickness), "MM",
     "kept from the body [16]", .high = 200, .unit = MILLIMETRES},
};

static const mari_option placement_rows[] = {
    {"scale", MARI_OPTION_FLOAT, OPTION(scale), "FACTOR", "resize the result [1]", .low = 1e-3f, .high = 1e3f},
    {"height", MARI_OPTION_FLOAT, OPTION(height), "METRES", "resize it to this height", .low = 1e-3f, .high = 1e3f},
    {"heading", MARI_OPTION_FLOAT, OPTION(heading), "DEGREES", "turn it to its left [0]",
     .low = -360, .high = 360, .unit = MARI_RADIANS_PER_DEGREE},
    {"offset", MARI_OPTION_VECTOR, OPTION(offset), "X,Y,Z", "move it, in metres", .low = -1e4f, .high = 1e4f},
};

static const mari_option quality_rows[] = {
    {"max-sole-depth", MARI_OPTION_FLOAT, CLIP(limits[MARI_FAULT_SOLE_DEPTH]), "MM",
     "a foot under the floor", .high = 1e4f, .unit = MILLIMETRES},
    {"max-body-depth", MARI_OPTION_FLOAT, CLIP(limits[MARI_FAULT_BODY_DEPTH]), "MM",
     "any part under the floor", .high = 1e4f, .unit = MILLIMETRES},
    {"max-hover", MARI_OPTION_FLOAT, CLIP(limits[MARI_FAULT_HOVER]), "MM",
     "a planted foot above the floor", .high = 1e4f, .unit = MILLIMETRES},
    {"max-skate", MARI_OPTION_FLOAT, CLIP(limits[MARI_FAULT_SKATE]), "CM/S",
     "a planted foot sliding", .high = 1e4f, .unit = 0.01f},
    {"max-penetration", MARI_OPTION_FLOAT, CLIP(limits[MARI_FAULT_PENETRATION]), "MM",
     "a hand or forearm inside the body", .high = 1e4f, .unit = MILLIMETRES},
    {"max-seam", MARI_OPTION_FLOAT, CLIP(limits[MARI_FAULT_SEAM]), "DEGREES",
     "a loop's last pose from its first", .high = 180, .unit = MARI_RADIANS_PER_DEGREE},
};

const mari_option_table
    mari_load_table = MARI_OPTION_TABLE("Limits on input", load_rows, mari_load_options),
    mari_job_table = MARI_OPTION_TABLE("Files", job_rows, mari_job_settings),
    mari_timing_table = MARI_OPTION_TABLE("The clip", timing_rows, mari_clip_settings),
    mari_source_table = MARI_OPTION_TABLE("The source rig", source_rows, mari_clip_settings),
    mari_fit_table = MARI_OPTION_TABLE("Fitting to the body", fit_rows, mari_clip_settings),
    mari_secondary_table = MARI_OPTION_TABLE("Face and physics", secondary_rows, mari_clip_settings),
    mari_placement_table = MARI_OPTION_TABLE("Size and place", placement_rows, mari_clip_settings),
    mari_quality_table =
        MARI_OPTION_TABLE("Exit with status 3 when the worst frame passes", quality_rows, mari_clip_settings);
/* clang-format on */

mari_clip_settings mari_clip_settings_defaults(void)
{
    mari_clip_settings settings = {.options = mari_retarget_defaults()};
    for (int fault = 0; fault < MARI_FAULT_COUNT; fault++) settings.limits[fault] = INFINITY;
    return settings;
}

const mari_option_table *mari_clip_table_with(const char *name)
{
    static const mari_option_table *const tables[] = {MARI_CLIP_TABLES, NULL};
    return mari_option_table_with(tables, name);
}
