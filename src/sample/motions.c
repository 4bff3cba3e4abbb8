/* The sample's motions, as poses by phase: 0 to 1 over a loop. Feet follow paths on the floor and
 * the legs are solved to them, so a planted foot cannot slide. */
#include "math/elementary.h"
#include "sample/performer.h"
#include "sample/sample.h"
#include <marionette/curve.h>
#include <string.h>

static const float frame_rate = 30.0f;

/* 1 at `peak` and at each whole phase after it, and -1 half way between. */
static float cycle(float phase, float peak)
{
    return mari_cosf(2.0f * MARI_PI * (phase - peak));
}

/* Eases from 0 to 1 between the first two phases, and back between the last two. */
static float episode(float phase, float begin, float full, float fade, float end)
{
    return mari_smoothstep(begin, full, phase) * mari_smoothstep(end, fade, phase);
}

/* Fingers at ease close further towards the little one. */
static void curl_fingers(mari_arm_pose *arm, float degrees)
{
    static const float shares[MARI_FINGER_COUNT] = {0.5f, 0.8f, 0.95f, 1.08f, 1.2f};
    for (int i = 0; i < MARI_FINGER_COUNT; i++) arm->curls[i] = degrees * shares[i];
}

/* A value that swings either way about its middle. */
typedef struct swing {
    float middle, range;
} swing;

enum { pitch_keys = 8 };

/* Metres and degrees. Phase 0 is the landing of the left foot. */
typedef struct gait {
    float stride;          /* covered in a loop of two steps */
    float stance;          /* the phase at which the foot leaves the floor */
    float lead;            /* how far ahead of the hips it lands */
    float track, splay;    /* from the midline; of the toes */
    float lift, lift_skew; /* of the swinging foot; a skew above 0 brings the top earlier */
    float pitch_phases[pitch_keys], pitches[pitch_keys];
    swing sink;   /* of the hips */
    float lowest; /* the phase at which they are */
    float sway;   /* towards the standing leg */
    float hips_yaw, hips_roll, chest_yaw, lean;
    swing arm, elbow;
    float arm_lift, arm_roll, curl;
} gait;

/* clang-format off */
static const gait walk = {
    .stride = 1.26f, .stance = 0.575f, .lead = 0.285f, .track = 0.082f, .splay = 5,
    .lift = 0.04f, .lift_skew = 1,
    .pitch_phases = {0, 0.11f, 0.3f, 0.485f, 0.575f, 0.63f, 0.86f, 1},
    .pitches = {-19, 0, 0, 13, 46, 64, -1, -19},
    .sink = {0.0225f, 0.0125f}, .lowest = 0.02f, .sway = 0.019f,
    .hips_yaw = 6, .hips_roll = 3, .chest_yaw = 5.5f, .lean = 2,
    .arm = {-4, 22}, .elbow = {22, 11}, .arm_lift = 25, .arm_roll = 8, .curl = 20};

static const gait run = {
    .stride = 2.1f, .stance = 0.345f, .lead = 0.22f, .track = 0.075f, .splay = 3,
    .lift = 0.2f, .lift_skew = 0.7f,
    .pitch_phases = {0, 0.06f, 0.15f, 0.27f, 0.345f, 0.5f, 0.8f, 1},
    .pitches = {-11, 0, 0, 17, 50, 89, 11, -11},
    .sink = {0.062f, 0.022f}, .lowest = 0.15f, .sway = 0.01f,
    .hips_yaw = 7, .hips_roll = 3, .chest_yaw = 11, .lean = 9,
    .arm = {-8, 34}, .elbow = {86, 15}, .arm_lift = 23, .arm_roll = -6, .curl = 58};
/* clang-format on */

/* A spline that stops at the two keys between which the foot is flat. */
static float foot_pitch(const gait *g, float phase)
{
    static const mari_key_shape shapes[pitch_keys] = {[1].tension = 1.0f, [2].tension = 1.0f};
    mari_curve curve = {.interpolation = MARI_INTERPOLATION_SPLINE,
                        .width = 1,
                        .key_count = pitch_keys,
                        .times = g->pitch_phases,
                        .values = g->pitches,
                        .shapes = shapes,
                        .closed = true};
    float pitch;
    mari_curve_sample(&pitch, &curve, phase);
    return pitch;
}

/* Phases from 1 on are on the next footprint. */
static mari_foot_pose planted_foot(const gait *g, float phase)
{
    float print = floorf(phase);
    return mari_foot_on_floor(g->track, g->lead + print * g->stride, foot_pitch(g, phase - print),
                              g->splay);
}

/* The ankle leaves and lands with the velocity that the rocking foot gives it. */
static mari_vec3 swinging_ankle(const gait *g, float t)
{
    const float moment = 0.005f;
    float scale = (1.0f - g->stance) / moment;
    mari_vec3 leave = planted_foot(g, g->stance).ankle, land = planted_foot(g, 1.0f).ankle;
    mari_vec3 leaving = mari_vec3_sub(leave, planted_foot(g, g->stance - moment).ankle);
    mari_vec3 landing = mari_vec3_sub(planted_foot(g, 1.0f + moment).ankle, land);
    mari_vec3 ankle = mari_vec3_lerp(leave, land, mari_smoothstep(0.0f, 1.0f, t));
    ankle = mari_vec3_add_scaled(ankle, leaving, scale * t * (1.0f - t) * (1.0f - t));
    ankle = mari_vec3_add_scaled(ankle, landing, -scale * t * t * (1.0f - t));
    float arc = mari_sinf(MARI_PI * (t + g->lift_skew * t * (1.0f - t)));
    ankle.y += g->lift * arc * arc;
    return ankle;
}

static mari_foot_pose stepping_foot(const gait *g, float phase)
{
    float print = floorf(phase), within = phase - print;
    mari_foot_pose foot = planted_foot(g, within);
    if (within > g->stance) {
        float t = (within - g->stance) / (1.0f - g->stance);
        foot.ankle = swinging_ankle(g, t);
        foot.toe_bend *= mari_smoothstep(0.45f, 0.0f, t);
    }
    foot.ankle.z += print * g->stride;
    return foot;
}

/* Opposes the leg of its side. Elbow, wrist and fingers each trail the joint above. */
static mari_arm_pose swinging_arm(const gait *g, float phase)
{
    float forward = cycle(phase, 0.5f);
    mari_arm_pose arm = {.shrug = -3.0f,
                         .reach = 3.0f * forward,
                         .swing = g->arm.middle + g->arm.range * forward,
                         .lift = g->arm_lift - 1.5f * forward,
                         .roll = g->arm_roll - 5.0f * forward,
                         .elbow = g->elbow.middle + g->elbow.range * cycle(phase, 0.57f),
                         .twist = -12.0f,
                         .bend = -9.0f,
                         .wag = 7.0f * cycle(phase, 0.68f),
                         .spread = 3.0f};
    curl_fingers(&arm, g->curl + 4.0f * cycle(phase, 0.75f));
    return arm;
}

static mari_body_pose stride(const gait *g, float phase)
{
    float on_left = cycle(phase, 0.5f * g->stance), left_ahead = cycle(phase, 0.97f);
    float low = cycle(2.0f * phase, 2.0f * g->lowest);
    float nod = cycle(2.0f * phase, 2.0f * g->lowest + 0.2f);
    mari_body_pose pose = {
        .shift = {g->sway * on_left, -g->sink.middle - g->sink.range * low, g->stride * phase},
        .hips_turn = {0.7f * g->lean, -g->hips_yaw * left_ahead,
                      g->hips_roll * cycle(phase, 0.16f)},
        .chest_turn = {g->lean + 0.8f * nod, g->chest_yaw * cycle(phase, 0.0f), -1.2f * on_left},
        .head_turn = {0.3f * g->lean - 1.5f + nod, 1.5f * cycle(phase, 0.05f),
                      -1.6f * cycle(phase, 0.4f)}};
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        float half = 0.5f * (float)side;
        pose.arms[side] = swinging_arm(g, phase + half);
        pose.feet[side] = stepping_foot(g, phase + half);
        pose.feet[side].ankle.z -= half * g->stride;
    }
    return pose;
}

static mari_body_pose walking(float phase)
{
    return stride(&walk, phase);
}

static mari_body_pose running(float phase)
{
    return stride(&run, phase);
}

/* One breath, and one shift of weight from foot to foot. */
static mari_body_pose standing(float phase)
{
    float on_left = cycle(phase, 0.25f), breath = cycle(phase, 0.45f);
    mari_body_pose pose = {
        .shift = {0.014f * on_left, -0.0045f, 0.012f},
        .hips_turn = {0.0f, 1.5f * on_left, 1.2f * on_left},
        .chest_turn = {-0.9f * breath, -1.5f * cycle(phase, 0.33f), -1.0f * cycle(phase, 0.3f)},
        .head_turn = {-1.0f - 0.8f * cycle(phase, 0.6f), 3.0f * cycle(phase, 0.2f),
                      -2.0f * cycle(phase, 0.4f)}};
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        pose.feet[side] = mari_foot_on_floor(0.095f, 0.0f, 0.0f, 7.0f);
        pose.arms[side] = (mari_arm_pose){.shrug = -3.0f + 1.2f * breath,
                                          .swing = -1.0f + 1.5f * cycle(phase, 0.5f * (float)side),
                                          .lift = 24.0f + 0.8f * cycle(phase, 0.55f),
                                          .roll = 6.0f,
                                          .elbow = 15.0f + 1.5f * cycle(phase, 0.6f),
                                          .twist = -12.0f,
                                          .bend = -12.0f,
                                          .spread = 3.0f};
        curl_fingers(&pose.arms[side], 18.0f + 3.0f * cycle(phase, 0.7f));
    }
    return pose;
}

static void ease(float *value, float target, float share)
{
    *value = mari_lerp(*value, target, share);
}

/* The elbow leads on the way up and trails on the way down, so the hand stays near the body. */
static void wave_arm(mari_arm_pose *arm, float phase, float raised)
{
    const float waves = 6.0f; /* in a loop, of which the middle ones are seen */
    float bent = episode(phase, 0.0f, 0.15f, 0.82f, 0.99f);
    float waving = episode(phase, 0.12f, 0.24f, 0.7f, 0.82f), beat = waves * phase;
    ease(&arm->shrug, 7.0f, raised);
    ease(&arm->reach, 8.0f, raised);
    ease(&arm->swing, 30.0f, raised);
    ease(&arm->lift, 66.0f + 4.0f * waving * cycle(beat, 0.92f), raised);
    ease(&arm->roll, 60.0f, raised);
    ease(&arm->elbow, 80.0f + 17.0f * waving * cycle(beat, 0.0f), bent);
    ease(&arm->twist, -14.0f, raised);
    ease(&arm->bend, -10.0f, raised);
    ease(&arm->wag, -6.0f + 20.0f * waving * cycle(beat, 0.14f), raised);
    ease(&arm->spread, 11.0f, raised);
    for (int i = 0; i < MARI_FINGER_COUNT; i++) {
        float flutter = 7.0f * waving * cycle(beat, 0.2f + 0.09f * (float)i);
        ease(&arm->curls[i], 4.0f + flutter,
             episode(phase - 0.012f * (float)i, 0.05f, 0.18f, 0.74f, 0.9f));
    }
}

/* From standing, with the right hand. The body leans away from it and the head tilts. */
static mari_body_pose waving(float phase)
{
    mari_body_pose pose = standing(phase);
    float raised = episode(phase, 0.02f, 0.2f, 0.78f, 0.97f);
    float tilted = episode(phase, 0.07f, 0.28f, 0.76f, 1.0f);
    wave_arm(&pose.arms[MARI_RIGHT], phase, raised);
    pose.arms[MARI_LEFT].lift += 5.0f * tilted;
    pose.arms[MARI_LEFT].bend -= 16.0f * tilted;
    ease(&pose.chest_turn.z, -4.5f + 0.7f * cycle(6.0f * phase, 0.1f), raised);
    ease(&pose.head_turn.y, 0.0f, tilted);
    ease(&pose.head_turn.z, -9.0f + 1.0f * cycle(6.0f * phase, 0.25f), tilted);
    pose.face[MARI_FACE_HAPPY] = episode(phase, 0.5f, 0.54f, 0.7f, 0.74f);
    pose.face[MARI_FACE_RELAXED] =
        episode(phase, 0.08f, 0.16f, 0.82f, 0.92f) - pose.face[MARI_FACE_HAPPY];
    pose.face[MARI_FACE_BLINK] = episode(phase, 0.02f, 0.04f, 0.05f, 0.08f);
    return pose;
}

/* The jump's moments, in seconds. */
static const float jump_seconds = 1.8f, crouched_at = 0.5f, leaves_at = 0.7333f, lands_at = 1.2333f;

/* Of the hips above rest, in metres: a crouch, a push of constant force, free flight, and a landing
 * that is as firm. */
static float jump_height(float time)
{
    const float gravity = 9.81f, on_tiptoe = 0.045f, standing_at = -0.0045f, stopping = 0.19f;
    float speed = 0.5f * gravity * (lands_at - leaves_at), pushing = leaves_at - crouched_at;
    float crouch = on_tiptoe - 0.5f * speed * pushing, dip = on_tiptoe - 0.5f * speed * stopping;
    float pushed = time - crouched_at, flown = time - leaves_at, left = lands_at + stopping - time;
    if (pushed < 0.0f)
        return mari_lerp(standing_at, crouch, mari_smoothstep(0.12f, crouched_at, time));
    if (flown < 0.0f) return crouch + 0.5f * speed / pushing * pushed * pushed;
    if (time < lands_at) return on_tiptoe + speed * flown - 0.5f * gravity * flown * flown;
    if (left > 0.0f) return dip + 0.5f * speed / stopping * left * left;
    return mari_lerp(dip, standing_at, mari_smoothstep(lands_at + stopping, jump_seconds, time));
}

/* The arms swing back in the crouch and throw the body up, and the knees tuck at the top. */
static mari_body_pose jumping(float phase)
{
    float time = phase * jump_seconds, height = jump_height(time);
    float bend = mari_smoothstep(0.0f, -0.3f, height);
    float back = episode(time, 0.08f, 0.45f, 0.48f, 0.75f);
    float thrown = episode(time, 0.5f, 0.9f, 1.0f, 1.7f);
    float tuck = episode(time, leaves_at, 1.0f, 1.0f, lands_at);
    float tiptoe =
        episode(time, leaves_at - 0.12f, leaves_at + 0.02f, lands_at - 0.03f, lands_at + 0.11f);
    mari_body_pose pose = standing(0.0f);
    pose.shift.y = height;
    pose.shift.z -= 0.09f * bend;
    pose.hips_turn.x += 24.0f * bend;
    pose.chest_turn.x += 34.0f * bend - 5.0f * tuck;
    pose.head_turn.x += 10.0f * bend - 9.0f * tuck;
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        mari_foot_pose *foot = &pose.feet[side];
        *foot = mari_foot_on_floor(0.095f, 0.0f, 36.0f * tiptoe, 7.0f);
        float aloft = time > leaves_at && time < lands_at ? height - jump_height(leaves_at) : 0.0f;
        foot->ankle.y += aloft + 0.17f * tuck;
        foot->ankle.z -= (side == MARI_LEFT ? 0.1f : 0.17f) * tuck;
        foot->toe_bend *= 1.0f - mari_smoothstep(0.0f, 0.15f, aloft);
        mari_arm_pose *arm = &pose.arms[side];
        arm->swing += 42.0f * thrown - 38.0f * back;
        arm->lift += 36.0f * thrown;
        arm->roll += 30.0f * thrown;
        arm->shrug += 7.0f * thrown;
        arm->elbow += 40.0f * thrown + 10.0f * back;
        curl_fingers(arm, 17.0f + 30.0f * back - 10.0f * thrown);
    }
    return pose;
}

/* From guard, a slow turn to the left and a quick sweep to the front, which lands at phase 0.5. */
static mari_body_pose striking(float phase)
{
    float wound = episode(phase, 0.04f, 0.33f, 0.36f, 0.5f);
    float struck = episode(phase, 0.37f, 0.52f, 0.62f, 0.97f);
    float yaw = 42.0f * wound - 42.0f * struck;
    mari_body_pose pose = standing(0.0f);
    pose.shift =
        (mari_vec3){0.02f * wound, -0.05f - 0.05f * struck, 0.09f * struck - 0.05f * wound};
    pose.hips_turn = (mari_vec3){3.0f + 4.0f * struck, -12.0f + 0.4f * yaw, 0.0f};
    pose.chest_turn = (mari_vec3){3.0f + 9.0f * struck - 5.0f * wound, -10.0f + yaw, 0.0f};
    pose.head_turn = (mari_vec3){3.0f * struck, 0.2f * yaw, 0.0f};
    pose.feet[MARI_LEFT] = mari_foot_on_floor(0.15f, 0.17f, 0.0f, 2.0f);
    pose.feet[MARI_RIGHT] = mari_foot_on_floor(0.16f, -0.15f, 16.0f * struck, 26.0f);
    mari_vec3 way = {0.78f, 0.55f + 0.35f * wound - 0.45f * struck,
                     0.3f - 0.15f * wound + 0.3f * struck};
    pose.staff = (mari_staff_pose){
        .held = true,
        .grip = {-0.15f + 0.02f * struck, -0.2f + 0.06f * wound + 0.09f * struck, 0.29f},
        .way = mari_vec3_normalize(way, MARI_AXIS_Y),
        .spread = 0.3f};
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        pose.arms[side].reach = 8.0f;
        pose.arms[side].elbow = 80.0f;
        curl_fingers(&pose.arms[side], 58.0f);
    }
    return pose;
}

static const struct motion {
    const char *name;
    int frames; /* in a loop */
    mari_body_pose (*pose)(float phase);
} motions[MARI_SAMPLE_ALL_CLIP_COUNT] = {
    [MARI_SAMPLE_IDLE] = {"idle", 96, standing}, [MARI_SAMPLE_WALK] = {"walk", 32, walking},
    [MARI_SAMPLE_RUN] = {"run", 22, running},    [MARI_SAMPLE_WAVE] = {"wave", 96, waving},
    [MARI_SAMPLE_JUMP] = {"jump", 54, jumping},  [MARI_SAMPLE_STRIKE] = {"strike", 48, striking},
};

mari_take *mari_performer_take(const mari_avatar *performer, mari_sample_clip clip,
                               mari_error *error)
{
    const struct motion *motion = &motions[clip];
    mari_take *take =
        mari_take_create(performer, motion->name, motion->frames + 1, frame_rate, error);
    if (!take) return NULL;
    take->loops = clip < MARI_SAMPLE_CLIP_COUNT;
    for (int frame = 0; frame <= motion->frames; frame++) {
        mari_body_pose pose = motion->pose((float)frame / (float)motion->frames);
        mari_performer_pose(mari_take_locals(take, frame), performer, &pose);
        memcpy(mari_take_expressions(take, frame), pose.face, sizeof pose.face);
    }
    return take;
}
