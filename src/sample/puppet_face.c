/* The puppet's head. Her features are drawn from the front and laid on it in layers, as a doll's
 * are painted. A morph target is the same drawing with another look. */
#include "sample/puppet.h"

#include "math/elementary.h"

/* All zeros is her look at rest. Lengths are metres. */
typedef struct face_look {
    float shut[2]; /* each eye, 0 to 1 */
    float arch;    /* of shut eyes, above the droop of sleep */
    float brow_lift, brow_slope;
    float mouth_width, mouth_open, mouth_corners;
    float mouth_round; /* 0 keeps the upper lip level; 1 opens upwards as much as down */
} face_look;

enum { BLINK_LEFT, BLINK_RIGHT, JOY, SMILE, AA, IH, OU, EE, OH, SORROW, ANGER, WONDER, MORPHS };

/* clang-format off */
static const struct morph {
    const char *name;
    face_look look;
} morphs[MORPHS] = {
    [BLINK_LEFT] = {"blinkLeft", {.shut = {1, 0}}},
    [BLINK_RIGHT] = {"blinkRight", {.shut = {0, 1}}},
    [JOY] = {"joy", {.shut = {1, 1}, .arch = 0.024f, .brow_lift = 0.002f}},
    [SMILE] = {"smile", {.mouth_width = 0.006f, .mouth_open = 0.017f, .mouth_corners = 0.0005f}},
    [AA] = {"aa", {.mouth_width = 0.002f, .mouth_open = 0.023f, .mouth_corners = -0.002f, .mouth_round = 0.5f}},
    [IH] = {"ih", {.mouth_width = 0.006f, .mouth_open = 0.007f, .mouth_corners = -0.002f, .mouth_round = 0.5f}},
    [OU] = {"ou", {.mouth_width = -0.008f, .mouth_open = 0.010f, .mouth_corners = -0.006f, .mouth_round = 1}},
    [EE] = {"ee", {.mouth_width = 0.004f, .mouth_open = 0.013f, .mouth_corners = -0.003f, .mouth_round = 0.6f}},
    [OH] = {"oh", {.mouth_width = -0.004f, .mouth_open = 0.021f, .mouth_corners = -0.006f, .mouth_round = 1}},
    [SORROW] = {"sorrow", {.shut = {0.15f, 0.15f}, .brow_slope = -0.006f, .mouth_width = -0.003f, .mouth_corners = -0.0105f}},
    [ANGER] = {"anger", {.shut = {0.22f, 0.22f}, .brow_lift = -0.007f, .brow_slope = 0.008f, .mouth_width = -0.005f, .mouth_corners = -0.0095f}},
    [WONDER] = {"wonder", {.brow_lift = 0.006f, .brow_slope = -0.002f}},
};

#define BINDS(...) \
    .morph_binds = (const mari_morph_bind[]){__VA_ARGS__}, \
    .morph_bind_count = sizeof((mari_morph_bind[]){__VA_ARGS__}) / sizeof(mari_morph_bind)
#define MOUTH .group = MARI_EXPRESSION_GROUP_MOUTH
#define BLINK .group = MARI_EXPRESSION_GROUP_BLINK
#define MOOD .group = MARI_EXPRESSION_GROUP_NONE
#define FADES(other) .overrides[MARI_EXPRESSION_GROUP_##other] = MARI_EXPRESSION_OVERRIDE_BLEND

static const mari_expression expressions[] = {
    {"happy", MOOD, FADES(BLINK), FADES(MOUTH), BINDS({JOY, 1}, {SMILE, 1})},
    {"angry", MOOD, FADES(BLINK), BINDS({ANGER, 1})},
    {"sad", MOOD, FADES(BLINK), BINDS({SORROW, 1})},
    {"relaxed", MOOD, FADES(MOUTH), BINDS({SMILE, 1})},
    {"surprised", MOOD, FADES(MOUTH), BINDS({WONDER, 1}, {OH, 0.8f})},
    {"aa", MOUTH, BINDS({AA, 1})},
    {"ih", MOUTH, BINDS({IH, 1})},
    {"ou", MOUTH, BINDS({OU, 1})},
    {"ee", MOUTH, BINDS({EE, 1})},
    {"oh", MOUTH, BINDS({OH, 1})},
    {"blink", BLINK, BINDS({BLINK_LEFT, 1}, {BLINK_RIGHT, 1})},
    {"blinkLeft", BLINK, BINDS({BLINK_LEFT, 1})},
    {"blinkRight", BLINK, BINDS({BLINK_RIGHT, 1})},
};
/* clang-format on */

static const float head_middle = 1.075f, head_half_height = 0.14f;
static const float eye_half_width = 0.031f, eye_above = 0.029f, eye_below = 0.0315f;

/* Between layers: enough to cover the corner that a morph target cuts on its straight way. An iris
 * lies two above its white, so that it stays whole in a coarser level of detail. */
static const float layer_gap = 0.001f;

enum { columns = 13 }; /* of every feature */

/* The head's cross-section: round above, with full cheeks and a small chin below. */
static mari_ring head_ring(float y)
{
    float t = mari_clamp((y - head_middle) / head_half_height, -1.0f, 1.0f);
    float girth = t > 0.0f ? sqrtf(1.0f - t * t) : mari_powf(1.0f - mari_powf(-t, 2.8f), 0.6f);
    float forward = t > 0.0f ? 0.0f : 0.045f * t * t;
    return (mari_ring){{0.0f, y, forward}, 0.132f * girth, 0.124f * girth, HEAD};
}

static void model_head(mari_clay *clay)
{
    enum { rows = 21, sides = 28 };
    for (int row = 0; row < rows; row++) {
        float rise = -mari_cosf(MARI_PI * (float)row / (rows - 1));
        mari_ring ring = head_ring(head_middle + head_half_height * rise);
        if (row == 0 || row == rows - 1) ring.width = ring.depth = 0.0f;
        for (int i = 0; i < sides; i++) {
            float turn = 2.0f * MARI_PI * (float)i / sides;
            mari_vec3 out = {ring.width * mari_sinf(turn), 0.0f, ring.depth * mari_cosf(turn)};
            mari_clay_point(clay, PAINT_FACE, mari_vec3_add(ring.centre, out), HEAD);
        }
    }
    mari_clay_stitch(clay, rows, sides, true);
}

/* A feature, as two edges from her right to her left. */
typedef struct band {
    mari_vec2 low[columns], high[columns];
} band;

static void lay_band(mari_clay *clay, const band *edges, int rows, int material, int layer,
                     int role)
{
    for (int row = 0; row < rows; row++) {
        float t = (float)row / (float)(rows - 1);
        for (int i = 0; i < columns; i++) {
            float x = mari_lerp(edges->low[i].x, edges->high[i].x, t);
            float y = mari_lerp(edges->low[i].y, edges->high[i].y, t);
            mari_ring ring = head_ring(y);
            float across = x / ring.width;
            float z = ring.centre.z + ring.depth * sqrtf(1.0f - across * across);
            mari_clay_point(clay, material, (mari_vec3){x, y, z + layer_gap * (float)layer}, role);
        }
    }
    mari_clay_stitch(clay, rows, columns, false);
}

/* From -1 to 1 over the columns, closer at the ends, where an oval turns fastest. */
static float across_oval(int column)
{
    return -mari_cosf(MARI_PI * (float)column / (columns - 1));
}

/* The height of an oval of radius 1; a power above 2 squares it off. */
static float oval(float across, float power)
{
    return sqrtf(mari_max(1.0f - mari_powf(fabsf(across), power), 0.0f));
}

/* A brush stroke through points. It is thickest at `belly`, from -1 to 1, and ends in tips. */
static void lay_stroke(mari_clay *clay, const mari_vec2 *path, float thickness, float belly,
                       int material)
{
    band edges;
    for (int i = 0; i < columns; i++) {
        mari_vec2 from = path[mari_max_int(i - 1, 0)], to = path[mari_min_int(i + 1, columns - 1)];
        float t = 2.0f * (float)i / (columns - 1) - 1.0f;
        float taper = oval((t - belly) / (t < belly ? 1.0f + belly : 1.0f - belly), 1.6f);
        float scale =
            0.5f * thickness * mari_max(taper, 0.1f) / mari_hypotf(to.x - from.x, to.y - from.y);
        mari_vec2 up = {(from.y - to.y) * scale, (to.x - from.x) * scale};
        edges.low[i] = (mari_vec2){path[i].x - up.x, path[i].y - up.y};
        edges.high[i] = (mari_vec2){path[i].x + up.x, path[i].y + up.y};
    }
    lay_band(clay, &edges, 2, material, 4, HEAD);
}

/* A stroke between two points, bowed upwards by `bow`. */
static void lay_arc(mari_clay *clay, mari_vec2 from, mari_vec2 to, float bow, float thickness,
                    float belly, int material)
{
    mari_vec2 path[columns];
    for (int i = 0; i < columns; i++) {
        float t = (float)i / (columns - 1);
        path[i] = (mari_vec2){mari_lerp(from.x, to.x, t),
                              mari_lerp(from.y, to.y, t) + 4.0f * bow * t * (1.0f - t)};
    }
    lay_stroke(clay, path, thickness, belly, material);
}

/* Where a point of the open eye, measured from its middle, goes as the lids close on a curve. */
static mari_vec2 in_eye(const face_look *look, int side, float x, float y)
{
    float across = x / eye_half_width;
    float closed = -0.007f + (look->arch - 0.009f) * (1.0f - across * across);
    return (mari_vec2){PUPPET_EYE.x + x, PUPPET_EYE.y + mari_lerp(y, closed, look->shut[side])};
}

static void model_eye(mari_clay *clay, const face_look *look)
{
    int side = clay->side;
    band white, iris;
    mari_vec2 lash[columns];
    for (int i = 0; i < columns; i++) {
        float across = across_oval(i), x = eye_half_width * across;
        white.low[i] = in_eye(look, side, x, -eye_below * oval(across, 3.2f));
        white.high[i] = in_eye(look, side, x, eye_above * oval(across, 2.6f));
        float iris_x = PUPPET_IRIS.x * across, iris_y = PUPPET_IRIS.y * oval(across, 2.2f);
        iris.low[i] = in_eye(look, side, iris_x, -iris_y);
        iris.high[i] = in_eye(look, side, iris_x, mari_min(iris_y, eye_above));
        float lid = across * 0.98f + 0.02f;
        lash[i] = in_eye(look, side, 1.03f * eye_half_width * lid, eye_above * oval(lid, 2.6f));
    }
    lay_band(clay, &white, 5, PAINT_EYE_WHITE, 1, HEAD);
    lay_band(clay, &iris, 5, PAINT_IRIS, 3, EYE);
    lay_stroke(clay, lash, 0.0092f - 0.003f * look->shut[side], 0.3f, PAINT_INK);
    mari_vec2 corner = lash[columns - 4], flick = {corner.x + 0.019f, corner.y + 0.002f};
    lay_arc(clay, corner, flick, -0.0025f, 0.0065f, -0.7f, PAINT_INK);

    float brow = PUPPET_EYE.y + 0.047f + look->brow_lift;
    lay_arc(clay, (mari_vec2){0.036f, brow - look->brow_slope},
            (mari_vec2){0.080f, brow - 0.002f + look->brow_slope}, 0.004f, 0.003f, -0.2f,
            PAINT_MOUTH);
}

static void model_mouth(mari_clay *clay, const face_look *look)
{
    const float height = 0.98f, lip = 0.0013f;
    band mouth, tongue;
    for (int i = 0; i < columns; i++) {
        float across = across_oval(i), x = (0.0155f + look->mouth_width) * across;
        float line = height + (0.0062f + look->mouth_corners) * across * across;
        float open = look->mouth_open * oval(across, 2.0f), edge = lip * oval(across * 0.95f, 4.0f);
        float top = line + 0.5f * look->mouth_round * open, bottom = top - open;
        mouth.low[i] = (mari_vec2){x, bottom - edge};
        mouth.high[i] = (mari_vec2){x, top + edge};
        float inside = mari_min(0.62f * look->mouth_open * oval(across * 1.1f, 2.0f), open);
        tongue.low[i] = (mari_vec2){x, bottom};
        tongue.high[i] = (mari_vec2){x, bottom + inside + 0.02f * edge};
    }
    lay_band(clay, &mouth, 4, PAINT_MOUTH, 2, HEAD);
    lay_band(clay, &tongue, 3, PAINT_TONGUE, 3, HEAD);
}

static void model_look(mari_clay *clay, const face_look *look)
{
    model_head(clay);
    model_mouth(clay, look);
    for (clay->side = MARI_LEFT; clay->side <= MARI_RIGHT; clay->side++) model_eye(clay, look);
}

void mari_puppet_model_face(mari_clay *clay)
{
    model_look(clay, &(face_look){0});
}

static mari_morph_target make_morph(mari_arena *arena, const struct morph *morph,
                                    const mari_mesh *mesh, const mari_clay *face,
                                    const int *sources)
{
    mari_clay changed = {.arena = face->arena, .rig = face->rig};
    model_look(&changed, &morph->look);
    mari_morph_target target = {.name = morph->name,
                                .vertices = MARI_NEW(arena, uint32_t, mesh->vertex_count),
                                .position_deltas = MARI_NEW(arena, mari_vec3, mesh->vertex_count)};
    for (int v = 0; !arena->failure && !face->arena->failure && v < mesh->vertex_count; v++) {
        mari_vec3 delta = mari_vec3_sub(changed.vertices[sources[v]].position, mesh->positions[v]);
        if (mari_vec3_length(delta) < 1e-6f) continue;
        target.vertices[target.delta_count] = (uint32_t)v;
        target.position_deltas[target.delta_count++] = delta;
    }
    return target;
}

void mari_puppet_animate_face(mari_avatar *avatar, mari_mesh *mesh, const mari_clay *face,
                              const int *sources)
{
    mari_arena *arena = &avatar->arena;
    mesh->morphs = MARI_NEW(arena, mari_morph_target, MORPHS);
    for (int i = 0; mesh->morphs && i < MORPHS; i++)
        mesh->morphs[mesh->morph_count++] = make_morph(arena, &morphs[i], mesh, face, sources);
    avatar->expression_count = MARI_COUNT_OF(expressions);
    avatar->expressions = MARI_COPY(arena, mari_expression, expressions, avatar->expression_count);

    /* The eye joints lie deep in the head, so a few degrees slide an iris across its white. */
    const float degree = MARI_RADIANS_PER_DEGREE;
    mari_gaze_range sideways = {45.0f * degree, 4.0f * degree};
    mari_gaze_range upright = {45.0f * degree, 1.6f * degree};
    mari_vec3 between_eyes = {0.0f, PUPPET_EYE.y, head_ring(PUPPET_EYE.y).depth};
    avatar->gaze = (mari_gaze_desc){
        MARI_GAZE_BONES, mari_vec3_sub(between_eyes, mari_rig_place(face->rig, HEAD)),
        sideways,        sideways,
        upright,         upright};
}
