#include "job/option_tables.h"

#include "formats/json/edits.h"
#include "math/geometry.h"
#include <string.h>

static bool parse_clip(void *field, const char *text, mari_arena *arena, mari_error *error)
{
    mari_job_settings *job = field;
    job->clips = mari_option_grow(arena, job->clips, job->clip_count, sizeof *job->clips);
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
                         "give a name and a weight from 0 to 1, such as happy=0.7");
    }
    mari_expression_weight *list =
        mari_option_grow(arena, face->expressions, face->expression_count, sizeof *list);
    const char *name = mari_arena_text(arena, text, length);
    if (!list || !name) return mari_arena_fail(arena, error);
    list[face->expression_count++] = (mari_expression_weight){name, weight};
    face->expressions = list;
    return true;
}

static bool read_edit(void *field, const json_t *object, mari_arena *arena, mari_error *error)
{
    mari_retarget_options *options = field;
    mari_edit *edits = mari_option_grow(arena, options->edits, options->edit_count, sizeof *edits);
    if (!edits) return mari_arena_fail(arena, error);
    options->edits = edits;
    return mari_edit_from_json(&edits[options->edit_count++], object, arena, error);
}

static void load_defaults(void *target, mari_output output)
{
    (void)output;
    *(mari_load_options *)target = mari_load_defaults();
}

mari_clip_settings mari_clip_settings_defaults(mari_output output)
{
    mari_clip_settings settings = {.options = mari_retarget_defaults()};
    if (output != MARI_OUTPUT_FILE) settings.options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) settings.limits[fault] = INFINITY;
    return settings;
}

static void clip_defaults(void *target, mari_output output)
{
    *(mari_clip_settings *)target = mari_clip_settings_defaults(output);
}

/* clang-format off */
#define LOAD(field) offsetof(mari_load_options, field)
#define JOB(field) offsetof(mari_job_settings, field)
#define CLIP(field) offsetof(mari_clip_settings, field)
#define OPTION(field) CLIP(options.field)
#define SLIDER(low, high) .slider_low = (low), .slider_high = (high)

static const mari_option load_rows[] = {
    {"encoding", "Text encoding", MARI_OPTION_TEXT, LOAD(encoding),
     "The text encoding of the input files, such as shift_jis (Japanese) or cp949 (Korean).",
     "NAME", .unset = "what the file declares, or UTF-8, or a guess"},
    {"allow-outside-files", "Allow outside files", MARI_OPTION_FLAG, LOAD(allow_outside_files),
     .help = "Let a model use files, such as textures, that are outside its own folder."},
    {"limit-file", "Largest file", MARI_OPTION_MEGABYTES, LOAD(limits.file_bytes),
     "Refuse an input file that is larger than this.", .unit = MARI_UNIT_MEGABYTES, .low = 1, .high = 1e13f},
    {"limit-memory", "Most memory", MARI_OPTION_MEGABYTES, LOAD(limits.memory_bytes),
     "Refuse an avatar, a motion or a result that needs more memory than this.",
     .unit = MARI_UNIT_MEGABYTES, .low = 1, .high = 1e13f},
    {"limit-joints", "Most joints", MARI_OPTION_INT, LOAD(limits.joints),
     "Refuse a file that has more nodes than this.", .low = 1, .high = 1e7f},
    {"limit-vertices", "Most vertices", MARI_OPTION_INT, LOAD(limits.vertices),
     "Refuse an avatar that has more vertices than this.", .low = 1, .high = 1e8f},
    {"limit-depth", "Deepest nesting", MARI_OPTION_INT, LOAD(limits.depth),
     "Refuse a file whose contents are nested more deeply than this.", .low = 1, .high = 8192},
    {"limit-image", "Largest texture", MARI_OPTION_INT, LOAD(limits.image_side),
     "Refuse a texture whose width or height is larger than this.",
     .unit = MARI_UNIT_PIXELS, .low = 1, .high = 65536},
    {"limit-frames", "Most frames", MARI_OPTION_INT, LOAD(limits.frames),
     "Refuse a clip that has more frames than this.", .low = 1, .high = 1e8f},
};

static const mari_option job_rows[] = {
    {"output", "Output", MARI_OPTION_PATH, JOB(output),
     "The file to write, or the folder for a bake. The extension of a file chooses its format.", "PATH",
     .path_use = MARI_PATH_WRITES},
    {"clip", "Clips", MARI_OPTION_CUSTOM, 0, "Use only the clip with this name.", "NAME",
     .unset = "every clip that has movement", .repeats = true, .parse = parse_clip},
    {"report", "Report", MARI_OPTION_PATH, JOB(report_path),
     "Write a JSON report with the faults before and after fitting, the speed of travel and the footsteps.",
     "FILE.json",
     .path_use = MARI_PATH_WRITES},
};

static const mari_option timing_rows[] = {
    {"fps", "Frames a second", MARI_OPTION_FLOAT, OPTION(frame_rate),
     "The frame rate of the result, in frames per second.", .low = 1, .high = 240},
    {"loop", "Loop", MARI_OPTION_CHOICE, OPTION(loop),
     "Make the body and hair end as they begin. With auto, this is done when the clip already ends near its "
     "first pose.", .value = "auto|on|off"},
    {"repeat", "Repeat", MARI_OPTION_CHOICE, OPTION(repeat),
     "Mark the clip so that players repeat it. With auto, a walk is marked and a jump is not.",
     .value = "auto|on|off"},
    {"cycles", "Times played", MARI_OPTION_INT, OPTION(cycles),
     "Make the clip a loop, and play it this many times in one result.", .low = 1, .high = 10000,
     .unset = "once, or as often as the speech needs"},
    {"root-motion", "Travel", MARI_OPTION_CHOICE, OPTION(root_motion),
     "Keep the travel across the floor in the hips (keep), remove it (in-place), or move it to a root bone "
     "(extract).", .value = "keep|in-place|extract"},
    {"start", "Start", MARI_OPTION_FLOAT, OPTION(start),
     "Remove the part of the motion before this time.",
     .unit = MARI_UNIT_SECONDS, .high = 1e6f, .unset = "the clip's start"},
    {"end", "End", MARI_OPTION_FLOAT, OPTION(end),
     "Remove the part of the motion after this time.",
     .unit = MARI_UNIT_SECONDS, .high = 1e6f, .unset = "the clip's end"},
    {"speed", "Speed", MARI_OPTION_FLOAT, OPTION(speed),
     "Multiply the speed of the clip by this factor. At 2, it plays twice as fast.",
     .unit = MARI_UNIT_FACTOR, .low = 0.01f, .high = 100, SLIDER(0.25f, 3)},
    {"mirror", "Mirror", MARI_OPTION_FLAG, OPTION(mirror), .help = "Swap left and right."},
    {"name", "Rename this clip", MARI_OPTION_TEXT, CLIP(name), "The name that the clip has in the result.", "NAME",
     .unset = "the clip's name"},
    {"source", "Made from", MARI_OPTION_TEXT, CLIP(source),
     "Make a new clip from the clip with this name, so that one motion can be used with different options.",
     "CLIP", .needs_clip = true},
};

static const mari_option source_rows[] = {
    {"bone-map", "Bone map file", MARI_OPTION_PATH, CLIP(bone_map_path),
     "A file that says which joint of the motion drives each humanoid bone.", .value = "FILE.json"},
    {"units", "Length of a unit", MARI_OPTION_FLOAT, OPTION(source.metres_per_unit),
     "The length of one unit of the motion file, in metres. For centimetres, give 0.01.",
     .unit = MARI_UNIT_METRES, .low = 1e-6f, .high = 1e3f,
     .unset = "found automatically"},
    {"up", "Up axis", MARI_OPTION_CHOICE, OPTION(source.up),
     "The axis that points up in the motion file.", .value = "auto|x|y|z|-x|-y|-z"},
    {"rest", "Rest pose", MARI_OPTION_CHOICE, OPTION(source.rest),
     "Where the motion's T-pose comes from: the joints with no clip playing (static), the skin's bind pose "
     "(bind), or one frame (frame).", .value = "auto|static|bind|frame"},
    {"rest-time", "Rest time", MARI_OPTION_FLOAT, OPTION(source.rest_time),
     "The time of the frame to use when the rest pose comes from a frame.", .unit = MARI_UNIT_SECONDS, .high = 1e6f},
    {"rest-file", "Rest file", MARI_OPTION_PATH, CLIP(rest_path),
     "Take the rest pose from another file with the same skeleton. For a VMD motion, give the PMX model that "
     "it was made for.", .value = "FILE"},
    {"level-floor", "Level the floor", MARI_OPTION_FLAG, OPTION(source.level_floor),
     .help = "If the floor in the motion slopes, or its height drifts, make it level."},
    {"interpolation", "Interpolation", MARI_OPTION_CHOICE, OPTION(source.interpolation),
     "The kind of curve between the motion's keys, which matters when they are far apart. With file, the "
     "motion's own curves are kept.",
     .value = "file|step|linear|nlerp|spline"},
    {"tension", "Tension", MARI_OPTION_FLOAT, OPTION(source.key_shape.tension),
     "The tension of spline interpolation. At 1, the movement stops at each key.", .low = -1, .high = 1},
    {"continuity", "Continuity", MARI_OPTION_FLOAT, OPTION(source.key_shape.continuity),
     "The continuity of spline interpolation. At -1, the movement has a corner at each key.", .low = -1, .high = 1},
    {"bias", "Bias", MARI_OPTION_FLOAT, OPTION(source.key_shape.bias),
     "The bias of spline interpolation. At 1, the movement overshoots each key. At -1, it anticipates each "
     "key.", .low = -1, .high = 1},
};

#define LIMB_SCALE(name, label, limb) \
    {name "-scale", label, MARI_OPTION_FLOAT, OPTION(fit.limb_scale[limb]), \
     "Multiply the size of this limb's movement by this factor.", .unit = MARI_UNIT_FACTOR, .high = 2}

static const mari_option fit_rows[] = {
    {"raw", "Raw copy, with no correction", MARI_OPTION_FLAG, OPTION(raw),
     .help = "Only copy the rotations, with no fitting to the avatar's body. Use this to compare."},
    {"ground", "Stand on the floor", MARI_OPTION_SWITCH, OPTION(fit.ground),
     .help = "Put the body on the floor, so that it neither sinks nor floats."},
    {"pin", "Pin planted feet and hands", MARI_OPTION_SWITCH, OPTION(fit.pin),
     .help = "Stop feet, palms and knees from sliding while they are on the floor."},
    {"clearance", "Keep arms out of the body", MARI_OPTION_SWITCH, OPTION(fit.clearance),
     .help = "Keep the arms out of the body, and the limbs out of each other."},
    {"touch", "Keep claps and touches", MARI_OPTION_SWITCH, OPTION(fit.touch),
     .help = "Make the hands touch each other or the body wherever they do in the source motion."},
    {"twist", "Spread the wrists' twist", MARI_OPTION_SWITCH, OPTION(fit.twist),
     .help = "Spread the twist of each wrist along the forearm, and bend elbows and knees as hinges."},
    {"arm-spread", "Arm spread", MARI_OPTION_FLOAT, OPTION(fit.arm_spread),
     "Lift the arms away from the sides of the body by this angle.",
     .unit = MARI_UNIT_DEGREES, .low = -90, .high = 90, SLIDER(-30, 45)},
    {"floor-offset", "Lift", MARI_OPTION_FLOAT, OPTION(fit.floor_offset),
     "Raise the avatar this far above the floor.",
     .unit = MARI_UNIT_MILLIMETRES, .low = -1000, .high = 1000, SLIDER(-50, 50)},
    LIMB_SCALE("left-arm", "Left arm", MARI_LIMB_LEFT_ARM),
    LIMB_SCALE("right-arm", "Right arm", MARI_LIMB_RIGHT_ARM),
    LIMB_SCALE("left-leg", "Left leg", MARI_LIMB_LEFT_LEG),
    LIMB_SCALE("right-leg", "Right leg", MARI_LIMB_RIGHT_LEG),
};

static const mari_option edit_rows[] = {
    {"edit", "Edits", MARI_OPTION_OBJECT, CLIP(options),
     "Add a key that changes the motion, such as {\"move\": \"leftHand\", \"by\": [0, 0.3, 0], \"time\": 1}.",
     .repeats = true, .read = read_edit},
};

static const mari_option face_rows[] = {
    {"expression", "Held expressions", MARI_OPTION_CUSTOM, OPTION(face),
     "Hold an expression for the whole clip, with a weight from 0 to 1, such as happy=0.7.",
     "NAME=WEIGHT", .repeats = true, .parse = mari_parse_expression},
    {"face-track", "Face track", MARI_OPTION_PATH, CLIP(face_track_path),
     "A file that sets expressions and gaze over time.", .value = "FILE.json"},
    {"speech", "Spoken line", MARI_OPTION_PATH, CLIP(speech_path),
     "Move the mouth to the voice in this WAV file.", .value = "FILE.wav"},
    {"speech-start", "Line starts at", MARI_OPTION_FLOAT, OPTION(face.speech_start),
     "The time in the clip at which the speech begins.", .unit = MARI_UNIT_SECONDS, .high = 1e4f},
    {"blink", "Blink", MARI_OPTION_FLAG, OPTION(face.blink), .help = "Make the avatar blink at uneven intervals."},
    {"seed", "Blink pattern", MARI_OPTION_INT, OPTION(face.seed),
     "The random seed for blinking. Each number gives different blink times.", .high = 1e7f},
    {"blink-interval", "Blink every", MARI_OPTION_FLOAT, OPTION(face.blink_interval),
     "The average time between blinks. A short loop still blinks once in every cycle.",
     .unit = MARI_UNIT_SECONDS, .low = 0.3f, .high = 100, SLIDER(1, 10)},
};

static const mari_option hair_rows[] = {
    {"hair", "Swing", MARI_OPTION_SWITCH, OPTION(hair.enabled),
     .help = "Simulate the spring bones, which make hair, skirts and tails swing."},
    {"hair-stiffness", "Stiffness", MARI_OPTION_FLOAT, OPTION(hair.stiffness),
     "Multiply the avatar's own stiffness by this factor. With less stiffness, hair swings further.",
     .unit = MARI_UNIT_FACTOR, .high = 20, SLIDER(0, 4)},
    {"hair-drag", "Drag", MARI_OPTION_FLOAT, OPTION(hair.drag),
     "Multiply the avatar's own drag by this factor. With less drag, hair swings for longer.",
     .unit = MARI_UNIT_FACTOR, .high = 20, SLIDER(0, 4)},
    {"hair-radius", "Radius", MARI_OPTION_FLOAT, OPTION(hair.radius),
     "Multiply the hair's collision radius by this factor. With a larger radius, hair stays further from the "
     "body.", .unit = MARI_UNIT_FACTOR, .high = 20, SLIDER(0, 4)},
    {"hair-gravity", "Gravity", MARI_OPTION_FLOAT, OPTION(hair.gravity),
     "Add this to the hair's own gravity, in VRM's units. Try 0.1 to 0.5 when the avatar lies down or hangs.",
     .low = -10, .high = 10, SLIDER(-1, 2)},
    {"hair-trail", "Trail", MARI_OPTION_FLOAT, OPTION(hair.trail_speed),
     "Hair trails behind a moving avatar as if it moved at this speed at most. 0 sets no limit.",
     .unit = MARI_UNIT_METRES_A_SECOND,
     .high = 100, SLIDER(0, 6)},
    {"hair-colliders", "Colliders", MARI_OPTION_CHOICE, OPTION(hair.colliders),
     "What hair collides with: the avatar's colliders and its body (auto, body), its colliders only (own), or "
     "nothing (none).", .value = "auto|own|body|none"},
    {"hair-floor", "Stay above the floor", MARI_OPTION_SWITCH, OPTION(hair.floor),
     .help = "Keep hair and cloth above the floor."},
    {"wind", "Wind", MARI_OPTION_VECTOR, OPTION(hair.wind),
     "The velocity of the wind that blows on hair and cloth.",
     .unit = MARI_UNIT_METRES_A_SECOND, .low = -50, .high = 50},
    {"gusts", "Gusts", MARI_OPTION_FLOAT, OPTION(hair.gusts),
     "How much the strength of the wind varies. At 0, the wind is steady.", .unit = MARI_UNIT_SHARE, .high = 1},
};

static const mari_option cloth_rows[] = {
    {"cloth", "Materials", MARI_OPTION_TEXT, OPTION(cloth.materials),
     "Simulate the meshes that have these materials as cloth. Put commas between the names.",
     .value = "MATERIAL,..."},
    {"cloth-pinned", "Pinned", MARI_OPTION_FLOAT, OPTION(cloth.fabric.pinned_share),
     "The top part of each piece of cloth that stays fixed to the body, as a fraction of the piece's height.",
     .unit = MARI_UNIT_SHARE, .high = 1},
    {"cloth-stretch", "Stretch", MARI_OPTION_FLOAT, OPTION(cloth.fabric.stretch),
     "How far cloth can stretch, as a fraction of its length.", .unit = MARI_UNIT_SHARE, .high = 1},
    {"cloth-stiffness", "Stiffness", MARI_OPTION_FLOAT, OPTION(cloth.fabric.bend_length),
     "How stiff the cloth is, as a bending length. Silk is about 20 mm, and leather is about 100 mm.",
     .unit = MARI_UNIT_MILLIMETRES, .high = 500, SLIDER(0, 200)},
    {"cloth-shape", "Shape", MARI_OPTION_FLOAT, OPTION(cloth.fabric.shape_hertz),
     "How strongly cloth returns to its modelled shape. Raise it to keep a flared skirt wide.",
     .unit = MARI_UNIT_HERTZ, .high = 20, SLIDER(0, 4)},
    {"cloth-drag", "Drag", MARI_OPTION_FLOAT, OPTION(cloth.fabric.air_drag),
     "The air resistance of cloth. With more drag, the air lifts the cloth more.",
     .unit = MARI_UNIT_PER_SECOND, .high = 100, SLIDER(0, 12)},
    {"cloth-thickness", "Thickness", MARI_OPTION_FLOAT, OPTION(cloth.fabric.thickness),
     "The gap between cloth and the body. Raise it if skin shows through the cloth.",
     .unit = MARI_UNIT_MILLIMETRES, .high = 200, SLIDER(0, 50)},
};

static const mari_option ragdoll_rows[] = {
    {"ragdoll", "Go limp at", MARI_OPTION_FLOAT, OPTION(ragdoll.start),
     "The time at which the body goes limp. It then falls until it lies still.",
     .unit = MARI_UNIT_SECONDS, .high = 1e4f, .unset = "never"},
    {"ragdoll-push", "Push", MARI_OPTION_VECTOR, OPTION(ragdoll.push),
     "The velocity of a push to the chest when the body goes limp.",
     .unit = MARI_UNIT_METRES_A_SECOND, .low = -30, .high = 30},
    {"ragdoll-seconds", "Longest fall", MARI_OPTION_FLOAT, OPTION(ragdoll.most_seconds),
     "The longest time that a fall can last.", .unit = MARI_UNIT_SECONDS, .low = 0.1f, .high = 60},
    {"ragdoll-friction", "Friction", MARI_OPTION_FLOAT, OPTION(ragdoll.friction),
     "The friction of the floor. At 0, the floor is as slippery as ice.", .high = 5},
    {"ragdoll-damping", "Damping", MARI_OPTION_FLOAT, OPTION(ragdoll.damping),
     "The damping of the joints. With more damping, the limbs swing less.",
     .unit = MARI_UNIT_PER_SECOND, .high = 500, SLIDER(0, 80)},
    {"ragdoll-flexibility", "Flexibility", MARI_OPTION_FLOAT, OPTION(ragdoll.flexibility),
     "Multiply the range of movement of each joint by this factor.", .unit = MARI_UNIT_FACTOR, .high = 2},
};

static const mari_option placement_rows[] = {
    {"scale", "Scale", MARI_OPTION_FLOAT, OPTION(scale),
     "Multiply the size of the result by this factor.", .unit = MARI_UNIT_FACTOR, .low = 1e-3f, .high = 1e3f},
    {"height", "Height", MARI_OPTION_FLOAT, OPTION(height),
     "Resize the result so that the avatar has this height.", .unit = MARI_UNIT_METRES, .low = 1e-3f, .high = 1e3f,
     .unset = "the avatar's own height"},
    {"heading", "Heading", MARI_OPTION_FLOAT, OPTION(heading),
     "Turn the result to the avatar's left by this angle.",
     .unit = MARI_UNIT_DEGREES, .low = -360, .high = 360, SLIDER(-180, 180)},
    {"offset", "Offset", MARI_OPTION_VECTOR, OPTION(offset),
     "Move the result by this distance along each axis. Y is up.",
     .unit = MARI_UNIT_METRES, .low = -1e4f, .high = 1e4f},
};

#define LIMIT(name, label, fault, in, most, help) \
    {name, label, MARI_OPTION_FLOAT, CLIP(limits[fault]), help, .unit = (in), .high = (most), .unset = "no limit"}

static const mari_option quality_rows[] = {
    LIMIT("max-sole-depth", "Sole depth", MARI_FAULT_SOLE_DEPTH, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a foot goes under the floor."),
    LIMIT("max-body-depth", "Body depth", MARI_FAULT_BODY_DEPTH, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far any part of the body goes under the floor."),
    LIMIT("max-hover", "Hover", MARI_FAULT_HOVER, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a planted foot is above the floor."),
    LIMIT("max-floating", "Body floats", MARI_FAULT_FLOATING, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far the body is above the floor when it is not jumping."),
    LIMIT("max-skate", "Skate", MARI_FAULT_SKATE, MARI_UNIT_CENTIMETRES_A_SECOND, 1e4f,
          "The limit on how fast a planted foot slides."),
    LIMIT("max-penetration", "Penetration", MARI_FAULT_PENETRATION, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a hand or forearm goes into the body."),
    LIMIT("max-seam", "Loop seam", MARI_FAULT_SEAM, MARI_UNIT_DEGREES, 180,
          "The limit on the difference between the last pose of a loop and its first pose."),
    LIMIT("max-arm-in-arm", "Arm in arm", MARI_FAULT_ARM_IN_ARM, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a hand or forearm goes into the other arm."),
    LIMIT("max-leg-in-leg", "Leg in leg", MARI_FAULT_LEG_IN_LEG, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a leg or foot goes into the other leg."),
    LIMIT("max-arm-in-head", "Arm in head", MARI_FAULT_ARM_IN_HEAD, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far an upper arm goes into the head."),
    LIMIT("max-lost-touch", "Lost touch", MARI_FAULT_LOST_TOUCH, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a hand is from what it touches in the source motion."),
    LIMIT("max-slide", "Palms slide", MARI_FAULT_SLIDE, MARI_UNIT_CENTIMETRES_A_SECOND, 1e4f,
          "The limit on how fast a planted palm or knee slides."),
    LIMIT("max-wrist-twist", "Wrist twist", MARI_FAULT_WRIST_TWIST, MARI_UNIT_DEGREES, 180,
          "The limit on how far the skin of a wrist is twisted."),
    LIMIT("max-turn", "Turned away", MARI_FAULT_TURN, MARI_UNIT_DEGREES, 180,
          "The limit on how far a hand, a foot or the head turns away from its direction in the source motion."),
    LIMIT("max-pop", "Sudden move", MARI_FAULT_POP, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a joint jumps in one frame, beyond its movement in the source motion."),
    LIMIT("max-hair-in-body", "Hair in body", MARI_FAULT_HAIR_IN_BODY, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far hair goes into the head, torso or arms."),
    LIMIT("max-leg-in-cloth", "Legs through cloth", MARI_FAULT_LEG_IN_CLOTH, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a leg comes through a skirt or coat."),
    LIMIT("max-hand-in-cloth", "Hands in cloth", MARI_FAULT_HAND_IN_CLOTH, MARI_UNIT_MILLIMETRES, 1e4f,
          "The limit on how far a hand or forearm goes into a skirt or coat."),
};

#define CLIP_TABLE(title, rows) MARI_OPTION_TABLE(title, rows, mari_clip_settings, clip_defaults)

const mari_option_table
    mari_load_table = MARI_OPTION_TABLE("Reading the inputs", load_rows, mari_load_options, load_defaults),
    mari_job_table = MARI_OPTION_TABLE("Files", job_rows, mari_job_settings, NULL),
    mari_timing_table = CLIP_TABLE("The clip", timing_rows),
    mari_source_table = CLIP_TABLE("The source rig", source_rows),
    mari_fit_table = CLIP_TABLE("Fitting to the body", fit_rows),
    mari_edit_table = CLIP_TABLE("Editing", edit_rows),
    mari_face_table = CLIP_TABLE("Face", face_rows),
    mari_hair_table = CLIP_TABLE("Hair, skirts and tails", hair_rows),
    mari_cloth_table = CLIP_TABLE("Cloth", cloth_rows),
    mari_ragdoll_table = CLIP_TABLE("Ragdoll", ragdoll_rows),
    mari_placement_table = CLIP_TABLE("Size and place", placement_rows),
    mari_quality_table = CLIP_TABLE("Quality limits on the worst frame", quality_rows);
/* clang-format on */

const mari_option_table *const mari_clip_tables[] = {MARI_CLIP_TABLES, NULL};

const mari_option_table *mari_clip_table_with(const char *name)
{
    return mari_option_table_with(mari_clip_tables, name);
}
