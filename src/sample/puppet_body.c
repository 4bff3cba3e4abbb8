/* The puppet from the neck down: ball-jointed limbs, a dress, boots and a wind-up key. */
#include "sample/puppet.h"

#include "math/elementary.h"

/* clang-format off */
#define X {1, 0, 0}
#define Y {0, 1, 0}
#define Z {0, 0, 1}
#define TUBE {0, 0, 0}
#define ARM(x) {x, 0.858f, 0}
#define LEG(y, z) {0.056f, y, z}

static const mari_sweep trunk[] = {
    /* neck */
    {PAINT_NECK, 12, 1, X, Y, {
        {{0, 0.885f, 0}, 0.030f, 0.028f, UPPER_CHEST},
        {{0, 0.920f, 0}, 0.024f, 0.024f, NECK},
        {{0, 0.975f, 0}, 0.026f, 0.026f, HEAD}}},
    /* bodice */
    {PAINT_DRESS, 24, 2, X, Y, {
        {{0, 0.680f, 0}, 0.068f, 0.055f, HIPS},
        {{0, 0.725f, 0.002f}, 0.067f, 0.055f, SPINE},
        {{0, 0.785f, 0.005f}, 0.077f, 0.064f, CHEST},
        {{0, 0.845f, 0.002f}, 0.080f, 0.057f, UPPER_CHEST},
        {{0, 0.878f, 0}, 0.066f, 0.042f, UPPER_CHEST},
        {{0, 0.898f, 0}, 0.026f, 0.024f, UPPER_CHEST}}},
    /* collar */
    {PAINT_LINEN, 24, 1, X, Y, {
        {{0, 0.874f, 0}, 0.050f, 0.040f, UPPER_CHEST},
        {{0, 0.869f, 0.001f}, 0.077f, 0.061f, UPPER_CHEST},
        {{0, 0.888f, 0.001f}, 0.070f, 0.052f, UPPER_CHEST},
        {{0, 0.904f, 0}, 0.044f, 0.037f, UPPER_CHEST},
        {{0, 0.911f, 0}, 0.022f, 0.022f, UPPER_CHEST}}},
    /* sash */
    {PAINT_RIBBON, 24, 1, X, Y, {
        {{0, 0.686f, 0}, 0.070f, 0.058f, HIPS},
        {{0, 0.692f, 0}, 0.079f, 0.067f, HIPS},
        {{0, 0.716f, 0.001f}, 0.074f, 0.062f, SPINE},
        {{0, 0.722f, 0.002f}, 0.064f, 0.052f, SPINE}}},
    /* the seat of the bloomers */
    {PAINT_LINEN, 12, 1, X, Y, {
        {{0, 0.545f, 0}, 0, 0, HIPS},
        {{0, 0.565f, 0}, 0.070f, 0.050f, HIPS},
        {{0, 0.615f, 0}, 0.088f, 0.058f, HIPS},
        {{0, 0.685f, 0}, 0.058f, 0.046f, HIPS}}},
    /* the stem of the key */
    {PAINT_BRASS, 8, 1, X, {0, 0, -1}, {
        {{0, 0.79f, -0.050f}, 0.018f, 0.018f, CHEST},
        {{0, 0.79f, -0.066f}, 0.016f, 0.016f, CHEST},
        {{0, 0.79f, -0.069f}, 0.008f, 0.008f, CHEST},
        {{0, 0.79f, -0.118f}, 0.008f, 0.008f, CHEST},
        {{0, 0.79f, -0.134f}, 0.012f, 0.012f, CHEST},
        {{0, 0.79f, -0.146f}, 0, 0, CHEST}}},
};

static const mari_ellipsoid trunk_beads[] = {
    {PAINT_BRASS, 10, {0, 0.866f, 0.068f}, {0.011f, 0.012f, 0.009f}, UPPER_CHEST},
    {PAINT_BRASS, 8, {0, 0.790f, 0.069f}, {0.007f, 0.007f, 0.004f}, CHEST},
    {PAINT_BRASS, 8, {0, 0.752f, 0.063f}, {0.007f, 0.007f, 0.004f}, CHEST},
};

static const mari_sweep limbs[] = {
    /* puffed sleeve */
    {PAINT_LINEN, 16, 2, Z, X, {
        {ARM(0.062f), 0, 0, SLEEVE},
        {ARM(0.074f), 0.024f, 0.022f, SLEEVE},
        {ARM(0.098f), 0.037f, 0.034f, SLEEVE},
        {ARM(0.130f), 0.043f, 0.041f, SLEEVE},
        {ARM(0.153f), 0.037f, 0.036f, SLEEVE},
        {ARM(0.162f), 0.023f, 0.023f, SLEEVE}}},
    /* its band */
    {PAINT_DRESS, 14, 1, Z, X, {
        {ARM(0.156f), 0.0275f, 0.0275f, SLEEVE},
        {ARM(0.171f), 0.0275f, 0.0275f, SLEEVE},
        {ARM(0.174f), 0.019f, 0.019f, SLEEVE}}},
    /* arm */
    {PAINT_SKIN, 12, 1, Z, X, {
        {ARM(0.140f), 0.023f, 0.023f, UPPER_ARM},
        {ARM(0.200f), 0.0225f, 0.0225f, UPPER_ARM},
        {ARM(0.222f), 0.021f, 0.021f, UPPER_ARM},
        {ARM(0.228f), 0.016f, 0.016f, UPPER_ARM},
        {ARM(0.235f), 0.012f, 0.012f, ELBOW_BALL},
        {ARM(0.242f), 0.016f, 0.016f, FOREARM},
        {ARM(0.248f), 0.021f, 0.021f, FOREARM},
        {ARM(0.275f), 0.0225f, 0.022f, FOREARM},
        {ARM(0.320f), 0.0195f, 0.0185f, FOREARM_TWIST},
        {ARM(0.359f), 0.0155f, 0.0145f, FOREARM_TWIST},
        {ARM(0.364f), 0, 0, FOREARM_TWIST}}},
    /* palm */
    {PAINT_SKIN, 12, 1, Z, X, {
        {ARM(0.371f), 0, 0, HAND},
        {ARM(0.374f), 0.015f, 0.012f, HAND},
        {ARM(0.388f), 0.0225f, 0.0135f, HAND},
        {ARM(0.408f), 0.026f, 0.012f, HAND},
        {ARM(0.420f), 0.024f, 0.009f, HAND},
        {ARM(0.426f), 0, 0, HAND}}},
    /* a leg of the bloomers */
    {PAINT_LINEN, 12, 1, X, Y, {
        {LEG(0.500f, 0), 0.038f, 0.038f, THIGH},
        {LEG(0.512f, 0), 0.050f, 0.052f, THIGH},
        {LEG(0.560f, 0), 0.050f, 0.055f, THIGH},
        {{0.045f, 0.620f, 0}, 0.038f, 0.045f, HIPS}}},
    /* thigh */
    {PAINT_SKIN, 14, 1, X, Y, {
        {LEG(0.340f, 0), 0.018f, 0.018f, KNEE_BALL},
        {LEG(0.349f, 0), 0.025f, 0.025f, THIGH},
        {LEG(0.356f, 0), 0.0325f, 0.033f, THIGH},
        {LEG(0.400f, 0), 0.037f, 0.038f, THIGH},
        {LEG(0.460f, 0), 0.042f, 0.043f, THIGH},
        {LEG(0.520f, 0), 0.043f, 0.045f, THIGH}}},
    /* sock */
    {PAINT_SOCK, 14, 1, X, Y, {
        {LEG(0.100f, 0), 0.023f, 0.024f, SHIN},
        {LEG(0.160f, -0.001f), 0.026f, 0.027f, SHIN},
        {LEG(0.210f, -0.003f), 0.032f, 0.034f, SHIN},
        {LEG(0.255f, -0.004f), 0.035f, 0.037f, SHIN},
        {LEG(0.295f, -0.002f), 0.034f, 0.035f, SHIN},
        {LEG(0.324f, 0), 0.032f, 0.033f, SHIN},
        {LEG(0.331f, 0), 0.025f, 0.025f, SHIN},
        {LEG(0.340f, 0), 0.018f, 0.018f, KNEE_BALL}}},
    /* the cuff of the boot */
    {PAINT_LEATHER, 16, 1, X, Y, {
        {LEG(0.112f, 0), 0.026f, 0.028f, SHIN},
        {LEG(0.114f, 0), 0.035f, 0.037f, SHIN},
        {LEG(0.136f, 0), 0.032f, 0.034f, SHIN},
        {LEG(0.140f, 0), 0.023f, 0.024f, SHIN}}},
    /* a loop and an end of the bow at the collar */
    {PAINT_RIBBON, 8, 2, Y, TUBE, {
        {{0.003f, 0.866f, 0.066f}, 0.005f, 0.004f, UPPER_CHEST},
        {{0.024f, 0.867f, 0.067f}, 0.016f, 0.008f, UPPER_CHEST},
        {{0.042f, 0.868f, 0.063f}, 0.021f, 0.008f, UPPER_CHEST},
        {{0.050f, 0.868f, 0.061f}, 0, 0, UPPER_CHEST}}},
    {PAINT_RIBBON, 6, 1, X, TUBE, {
        {{0.002f, 0.862f, 0.065f}, 0.004f, 0.003f, UPPER_CHEST},
        {{0.015f, 0.840f, 0.068f}, 0.009f, 0.003f, UPPER_CHEST},
        {{0.025f, 0.818f, 0.069f}, 0.011f, 0.003f, UPPER_CHEST},
        {{0.031f, 0.808f, 0.069f}, 0, 0, UPPER_CHEST}}},
    /* a loop of the key */
    {PAINT_BRASS, 6, 2, Z, TUBE, {
        {{0.002f, 0.793f, -0.130f}, 0.006f, 0.006f, CHEST},
        {{0.030f, 0.816f, -0.130f}, 0.006f, 0.008f, CHEST},
        {{0.058f, 0.817f, -0.130f}, 0.006f, 0.008f, CHEST},
        {{0.072f, 0.790f, -0.130f}, 0.006f, 0.008f, CHEST},
        {{0.058f, 0.763f, -0.130f}, 0.006f, 0.008f, CHEST},
        {{0.030f, 0.764f, -0.130f}, 0.006f, 0.008f, CHEST},
        {{0.002f, 0.787f, -0.130f}, 0.006f, 0.006f, CHEST}}},
};

static const mari_ellipsoid limb_beads[] = {
    {PAINT_WOOD, 10, ARM(0.235f), {0.0205f, 0.0205f, 0.0205f}, ELBOW_BALL},
    {PAINT_WOOD, 8, ARM(0.367f), {0.014f, 0.014f, 0.0145f}, HAND},
    {PAINT_WOOD, 12, LEG(0.340f, 0), {0.0295f, 0.031f, 0.031f}, KNEE_BALL},
    {PAINT_BRASS, 6, {0.090f, 0.125f, 0}, {0.004f, 0.007f, 0.007f}, SHIN},
};

/* These bend with the toes. */
static const mari_sweep boot[] = {
    {PAINT_LEATHER, 18, 2, X, Y, {
        {LEG(0.012f, 0.032f), 0.036f, 0.070f, FOOT},
        {LEG(0.032f, 0.032f), 0.037f, 0.071f, FOOT},
        {LEG(0.051f, 0.024f), 0.032f, 0.060f, FOOT},
        {LEG(0.068f, 0.005f), 0.028f, 0.036f, FOOT},
        {LEG(0.088f, 0), 0.027f, 0.029f, FOOT},
        {LEG(0.118f, 0), 0.028f, 0.030f, SHIN}}},
    {PAINT_WOOD, 18, 1, X, Y, {
        {LEG(0, 0.032f), 0, 0, FOOT},
        {LEG(0, 0.032f), 0.026f, 0.040f, FOOT},
        {LEG(0, 0.032f), 0.038f, 0.072f, FOOT},
        {LEG(0.012f, 0.032f), 0.039f, 0.074f, FOOT},
        {LEG(0.015f, 0.032f), 0.033f, 0.067f, FOOT}}},
};
/* clang-format on */

static void model_finger(mari_clay *clay, int finger)
{
    mari_vec3 root = mari_rig_place(clay->rig, (int)mari_finger_bone(MARI_LEFT, finger, 0));
    mari_vec3 tip = clay->rig->fingertips[finger];
    float radius = finger == MARI_THUMB ? 0.0076f : 0.0064f;
    /* How far along the finger, the share of its radius there, and which of its bones. */
    static const struct {
        float along, girth;
        int bone;
    } shape[] = {{-0.18f, 1.1f, MARI_NONE}, {0.12f, 1.05f, 0}, {0.33f, 1.0f, 0}, {0.52f, 1.0f, 1},
                 {0.80f, 0.94f, 2},         {0.94f, 0.72f, 2}, {1.0f, 0.0f, 2}};
    mari_sweep sweep = {.material = PAINT_SKIN, .sides = 7, .steps = 1, .across = MARI_AXIS_Y};
    for (int i = 0; i < MARI_COUNT_OF(shape); i++) {
        float girth = radius * shape[i].girth;
        int link = shape[i].bone;
        int role = link == MARI_NONE ? HAND : (int)mari_finger_bone(MARI_LEFT, finger, link);
        sweep.rings[i] = (mari_ring){mari_vec3_lerp(root, tip, shape[i].along), girth, girth, role};
    }
    mari_clay_sweep(clay, &sweep);
}

/* The skirt's bell. `turn` runs from the front to her left, and `fall` from waist to hem,
 * 0 to 1. */
static mari_vec3 on_skirt(float turn, float fall, float ripple)
{
    float flare = mari_lerp(fall, 1.0f - (1.0f - fall) * (1.0f - fall), 0.7f);
    return (mari_vec3){(mari_lerp(0.070f, 0.172f, flare) + ripple) * mari_sinf(turn),
                       mari_lerp(PUPPET_WAIST, PUPPET_HEM, fall),
                       (mari_lerp(0.058f, 0.165f, flare) + ripple) * mari_cosf(turn)};
}

/* How far down each joint of a gore, one swinging panel of the skirt, lies. */
static const float gore_falls[GORE_JOINTS] = {0.12f, 0.56f, 1.0f};

/* The front gores hang from a joint that follows the thigh: colliders alone would let a raised knee
 * slip between two of them. */
void mari_puppet_rig_skirt(mari_rig *rig)
{
    mari_rig_add(rig, LAP, "SkirtLap", HIPS, (mari_vec3){0.04f, 0.665f, 0.06f});
    for (int gore = 0; gore < GORES_A_SIDE; gore++) {
        float turn = MARI_PI * ((float)gore + 0.5f) / GORES_A_SIDE;
        int parent = gore < 2 ? LAP : HIPS;
        for (int i = 0; i < GORE_JOINTS; i++) {
            int role = GORE + gore * GORE_JOINTS + i;
            const char *name = mari_arena_format(rig->arena, "Skirt%c%d", 'A' + gore, i + 1);
            mari_rig_add(rig, role, name ? name : "", i ? role - 1 : parent,
                         on_skirt(turn, gore_falls[i], 0.0f));
        }
    }
}

/* Hands a share of the last vertex to a joint of a gore, counted all the way round. */
static void share_with_gore(mari_clay *clay, int gore, int joint, float share)
{
    const int gores = 2 * GORES_A_SIDE;
    gore = (gore + gores) % gores;
    clay->side = gore < GORES_A_SIDE ? MARI_LEFT : MARI_RIGHT;
    if (clay->side == MARI_RIGHT) gore = gores - 1 - gore;
    mari_clay_share(clay, GORE + gore * GORE_JOINTS + joint, share);
    clay->side = MARI_LEFT;
}

/* Between the two nearest gores, and down each from the hips to its last bone. */
static void weigh_skirt_vertex(mari_clay *clay, float turn, float fall)
{
    float place = turn / MARI_PI * GORES_A_SIDE - 0.5f, next = place - floorf(place);
    float upper = mari_smoothstep(0.0f, 0.3f, fall), lower = mari_smoothstep(0.4f, 0.75f, fall);
    float total = 1.0f - upper;
    for (int i = 0; i < 4; i++) {
        float weight = upper * (i / 2 ? lower : 1.0f - lower) * (i % 2 ? next : 1.0f - next);
        total += weight;
        if (weight > 0.0f) share_with_gore(clay, (int)floorf(place) + i % 2, i / 2, weight / total);
    }
}

/* One sheet with no seam, as cloth wants it. */
static void model_skirt(mari_clay *clay)
{
    enum { folds = 14, columns = 5 * folds, rows = 11 };
    for (int row = 0; row < rows; row++) {
        float fall = 1.0f - (float)row / (rows - 1);
        for (int column = 0; column < columns; column++) {
            float turn = 2.0f * MARI_PI * (float)column / columns;
            float ripple = 0.0095f * sqrtf(fall) * fall * mari_cosf(folds * turn);
            mari_clay_point(clay, PAINT_SKIRT, on_skirt(turn, fall, ripple), HIPS);
            weigh_skirt_vertex(clay, turn, fall);
        }
    }
    mari_clay_stitch(clay, rows, columns, true);
}

static void model_side(mari_clay *clay)
{
    for (int i = 0; i < MARI_COUNT_OF(limbs); i++) mari_clay_sweep(clay, &limbs[i]);
    for (int i = 0; i < MARI_COUNT_OF(limb_beads); i++) mari_clay_ellipsoid(clay, &limb_beads[i]);
    for (int finger = 0; finger < MARI_FINGER_COUNT; finger++) model_finger(clay, finger);
    int first = clay->vertex_count;
    float ball = mari_rig_place(clay->rig, TOES).z;
    for (int i = 0; i < MARI_COUNT_OF(boot); i++) mari_clay_sweep(clay, &boot[i]);
    mari_clay_share_forward(clay, first, TOES, ball - 0.025f, ball + 0.015f);
}

void mari_puppet_model_body(mari_clay *clay)
{
    for (int i = 0; i < MARI_COUNT_OF(trunk); i++) mari_clay_sweep(clay, &trunk[i]);
    for (int i = 0; i < MARI_COUNT_OF(trunk_beads); i++) mari_clay_ellipsoid(clay, &trunk_beads[i]);
    model_skirt(clay);
    for (clay->side = MARI_LEFT; clay->side <= MARI_RIGHT; clay->side++) model_side(clay);
}
