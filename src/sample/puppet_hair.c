/* The puppet's hair: a cap, strands combed over it, side locks, twin tails and a cowlick. */
#include "sample/puppet.h"

#include "math/elementary.h"

/* clang-format off */
static const mari_sweep cap = {PAINT_HAIR, 16, 2, {1, 0, 0}, {0, 1, 0}, {
    {{0, 0.937f, -0.024f}, 0, 0, HEAD},
    {{0, 0.956f, -0.028f}, 0.080f, 0.066f, HEAD},
    {{0, 1.012f, -0.028f}, 0.124f, 0.106f, HEAD},
    {{0, 1.088f, -0.024f}, 0.143f, 0.132f, HEAD},
    {{0, 1.160f, -0.016f}, 0.122f, 0.124f, HEAD},
    {{0, 1.214f, -0.012f}, 0.072f, 0.076f, HEAD},
    {{0, 1.234f, -0.012f}, 0, 0, HEAD}}};

/* Each ring of these is also a joint of the chain that swings it. */
static const mari_sweep tail = {PAINT_HAIR, 10, 4, {0, 0, 1}, {0, 0, 0}, {
    {{0.100f, 1.160f, -0.040f}, 0.016f, 0.016f, HEAD},
    {{0.168f, 1.186f, -0.056f}, 0.027f, 0.024f, TAIL},
    {{0.226f, 1.118f, -0.078f}, 0.047f, 0.042f, TAIL + 1},
    {{0.238f, 1.010f, -0.098f}, 0.052f, 0.046f, TAIL + 2},
    {{0.216f, 0.905f, -0.115f}, 0.040f, 0.036f, TAIL + 3},
    {{0.208f, 0.818f, -0.126f}, 0.023f, 0.020f, TAIL + 4},
    {{0.246f, 0.745f, -0.130f}, 0, 0, TAIL + 4}}};

static const mari_sweep lock = {PAINT_HAIR, 6, 4, {0.55f, 0, -0.83f}, {0, 0, 0}, {
    {{0.075f, 1.195f, 0.040f}, 0.012f, 0.006f, HEAD},
    {{0.124f, 1.110f, 0.067f}, 0.026f, 0.012f, LOCK},
    {{0.127f, 1.015f, 0.069f}, 0.020f, 0.011f, LOCK + 1},
    {{0.094f, 0.932f, 0.068f}, 0, 0, LOCK + 1}}};

static const mari_sweep cowlick = {PAINT_HAIR, 6, 4, {0.6f, 0, 0.8f}, {0, 0, 0}, {
    {{0.006f, 1.225f, 0.000f}, 0.004f, 0.003f, HEAD},
    {{0, 1.260f, 0.006f}, 0.006f, 0.005f, COWLICK},
    {{-0.028f, 1.286f, 0.026f}, 0.008f, 0.007f, COWLICK + 1},
    {{-0.066f, 1.272f, 0.054f}, 0, 0, COWLICK + 1}}};

/* The tie round each tail, and the two loops of its bow. */
static const mari_sweep bow[] = {
    {PAINT_DRESS, 10, 1, {0, 0, 1}, {1, 0.45f, -0.2f}, {
        {{0.122f, 1.174f, -0.045f}, 0.020f, 0.020f, HEAD},
        {{0.127f, 1.176f, -0.046f}, 0.028f, 0.027f, HEAD},
        {{0.139f, 1.182f, -0.049f}, 0.029f, 0.027f, HEAD},
        {{0.144f, 1.184f, -0.050f}, 0.018f, 0.018f, HEAD}}},
    {PAINT_DRESS, 8, 2, {1, -0.2f, 0}, {0, 0, 0}, {
        {{0.136f, 1.192f, -0.020f}, 0.006f, 0.005f, HEAD},
        {{0.128f, 1.222f, -0.022f}, 0.020f, 0.013f, HEAD},
        {{0.121f, 1.248f, -0.028f}, 0.025f, 0.014f, HEAD},
        {{0.118f, 1.259f, -0.031f}, 0, 0, HEAD}}},
    {PAINT_DRESS, 8, 2, {1, 1, 0}, {0, 0, 0}, {
        {{0.136f, 1.190f, -0.020f}, 0.006f, 0.005f, HEAD},
        {{0.160f, 1.170f, -0.012f}, 0.020f, 0.013f, HEAD},
        {{0.181f, 1.154f, -0.010f}, 0.025f, 0.014f, HEAD},
        {{0.190f, 1.147f, -0.010f}, 0, 0, HEAD}}},
};
static const mari_ellipsoid knot = {PAINT_BRASS, 8, {0.137f, 1.190f, -0.014f}, {0.012f, 0.012f, 0.012f}, HEAD};

/* A strand lies on the head from the crown down. Angles are degrees: round from the front to her
 * left, and down from the crown. */
static const struct strand {
    float round, tip_round, tip_down;
    float width;
} strands[] = {
    /* the fringe */
    {3, -6, 99, 0.024f}, {17, 13, 92, 0.019f}, {-14, -20, 90, 0.022f}, {30, 33, 91, 0.022f},
    {-30, -36, 92, 0.020f}, {46, 50, 102, 0.022f}, {-45, -51, 103, 0.022f},
    /* the sides and back */
    {84, 76, 136, 0.038f}, {-84, -76, 136, 0.038f}, {110, 94, 152, 0.044f},
    {-110, -94, 152, 0.044f}, {140, 134, 150, 0.042f}, {-140, -134, 150, 0.042f},
    {167, 166, 148, 0.042f}, {-167, -166, 148, 0.042f},
};

/* Thinner strands that part from each tail: how far out from its middle, and how much shorter. */
static const struct wisp {
    mari_vec3 offset;
    float shorter;
} wisps[] = {
    {{0.034f, 0, 0.012f}, 0.085f}, {{-0.012f, 0, 0.036f}, 0.045f}, {{0.004f, 0, -0.038f}, 0.06f},
};
/* clang-format on */

static void rig_chain(mari_rig *rig, const char *name, const mari_sweep *sweep, int joint_count)
{
    int first = sweep->rings[1].role;
    for (int i = 0; i < joint_count; i++) {
        const char *numbered = mari_arena_format(rig->arena, "%s%d", name, i + 1);
        mari_rig_add(rig, first + i, numbered ? numbered : "", i ? first + i - 1 : HEAD,
                     sweep->rings[i + 1].centre);
    }
}

void mari_puppet_rig_hair(mari_rig *rig)
{
    rig_chain(rig, "HairTail", &tail, TAIL_JOINTS);
    rig_chain(rig, "HairLock", &lock, LOCK_JOINTS);
    rig_chain(rig, "hairCowlick", &cowlick, COWLICK_JOINTS);
}

static mari_vec3 on_head(float round_degrees, float down_degrees)
{
    const mari_vec3 centre = {0.0f, 1.085f, -0.011f}, radii = {0.144f, 0.152f, 0.149f};
    float round = round_degrees * MARI_RADIANS_PER_DEGREE;
    float down = down_degrees * MARI_RADIANS_PER_DEGREE;
    /* Below the ears hair hangs more than it follows the skull. */
    float out = down > 0.5f * MARI_PI ? mari_powf(mari_sinf(down), 0.65f) : mari_sinf(down);
    mari_vec3 unit = {out * mari_sinf(round), mari_cosf(down), out * mari_cosf(round)};
    return mari_vec3_add(centre, mari_vec3_mul(unit, radii));
}

static void model_strand(mari_clay *clay, const struct strand *strand)
{
    static const float girths[] = {0.0f, 0.62f, 1.0f, 1.05f, 0.72f, 0.0f};
    static const float downs[] = {0.0f, 0.22f, 0.44f, 0.65f, 0.84f, 1.0f};
    const float thickness = 0.0095f;
    float round = strand->round * MARI_RADIANS_PER_DEGREE;
    mari_sweep sweep = {.material = PAINT_HAIR,
                        .sides = 6,
                        .steps = 2,
                        .across = {mari_cosf(round), 0, -mari_sinf(round)}};
    for (int i = 0; i < MARI_COUNT_OF(girths); i++) {
        float t = downs[i];
        mari_vec3 centre =
            on_head(mari_lerp(strand->round, strand->tip_round, t * t), strand->tip_down * t);
        sweep.rings[i] =
            (mari_ring){centre, strand->width * girths[i], thickness * girths[i], HEAD};
    }
    mari_clay_sweep(clay, &sweep);
}

static void model_wisp(mari_clay *clay, const struct wisp *wisp)
{
    static const float partings[TAIL_JOINTS] = {0.0f, 0.1f, 0.75f, 1.0f, 1.15f, 1.5f};
    mari_sweep sweep = {.material = PAINT_HAIR, .sides = 6, .steps = 3, .across = tail.across};
    for (int i = 0; i < TAIL_JOINTS; i++) {
        mari_ring ring = tail.rings[i];
        float girth = i + 1 < TAIL_JOINTS ? 0.5f : 0.0f;
        ring.centre = mari_vec3_add_scaled(ring.centre, wisp->offset, partings[i]);
        if (i + 1 == TAIL_JOINTS) ring.centre.y += wisp->shorter - 0.06f;
        sweep.rings[i] =
            (mari_ring){ring.centre, ring.width * girth, ring.depth * girth, ring.role};
    }
    mari_clay_sweep(clay, &sweep);
}

void mari_puppet_model_hair(mari_clay *clay)
{
    mari_clay_sweep(clay, &cap);
    mari_clay_sweep(clay, &cowlick);
    for (int i = 0; i < MARI_COUNT_OF(strands); i++) model_strand(clay, &strands[i]);
    for (clay->side = MARI_LEFT; clay->side <= MARI_RIGHT; clay->side++) {
        mari_clay_sweep(clay, &lock);
        mari_clay_sweep(clay, &tail);
        for (int i = 0; i < MARI_COUNT_OF(wisps); i++) model_wisp(clay, &wisps[i]);
        for (int i = 0; i < MARI_COUNT_OF(bow); i++) mari_clay_sweep(clay, &bow[i]);
        mari_clay_ellipsoid(clay, &knot);
    }
}
