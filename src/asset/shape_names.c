#include "asset/shape_names.h"

#include "base/text.h"
#include "math/geometry.h"
#include <string.h>

/* Each preset lists ways to make it, the best first, with "|" between them. A way is one shape, or
 * several joined by "+" that must all exist. "*N" after a name takes N tenths of that shape. */
typedef struct preset {
    const char *name;
    mari_expression_group group;
    const char *ways;
} preset;

#define EMOTION MARI_EXPRESSION_GROUP_NONE
#define MOUTH MARI_EXPRESSION_GROUP_MOUTH
#define BLINK MARI_EXPRESSION_GROUP_BLINK
#define GAZE MARI_EXPRESSION_GROUP_GAZE

static const preset presets[] = {
    {"happy", EMOTION,
     "happy|Fcl_ALL_Joy|joy|笑い|mouthSmileLeft+mouthSmileRight+cheekSquintLeft*5+"
     "cheekSquintRight*5|mouthSmileLeft+mouthSmileRight|mouthSmile|smile"},
    {"angry", EMOTION,
     "angry|Fcl_ALL_Angry|怒り|browDownLeft+browDownRight+mouthFrownLeft*5+mouthFrownRight*5|"
     "browDownLeft+browDownRight"},
    {"sad", EMOTION,
     "sad|Fcl_ALL_Sorrow|sorrow|困る|browInnerUp+mouthFrownLeft+mouthFrownRight|悲しい"},
    {"relaxed", EMOTION,
     "relaxed|Fcl_ALL_Fun|fun|にこり+にやり|にこり+にっこり|なごみ|にこり|にやり|"
     "mouthSmileLeft*5+mouthSmileRight*5"},
    {"surprised", EMOTION,
     "surprised|Fcl_ALL_Surprised|びっくり|eyeWideLeft+eyeWideRight+browInnerUp+jawOpen*3"},
    {"aa", MOUTH, "Fcl_MTH_A|あ|viseme_aa|v_aa|aa|a|jawOpen*7|mouthOpen"},
    {"ih", MOUTH,
     "Fcl_MTH_I|い|viseme_I|viseme_ih|v_ih|ih|i|jawOpen*2+mouthStretchLeft*6+mouthStretchRight*6"},
    {"ou", MOUTH, "Fcl_MTH_U|う|viseme_U|viseme_ou|v_ou|ou|u|jawOpen*1+mouthPucker*8"},
    {"ee", MOUTH,
     "Fcl_MTH_E|え|viseme_E|v_ee|v_e|ee|e|あ*4+い*6|"
     "jawOpen*4+mouthStretchLeft*4+mouthStretchRight*4"},
    {"oh", MOUTH, "Fcl_MTH_O|お|viseme_O|viseme_oh|v_oh|oh|o|jawOpen*4+mouthFunnel*7"},
    {"blink", BLINK,
     "Fcl_EYE_Close|まばたき|blink|eyeBlinkLeft+eyeBlinkRight|eyesClosed|blinkLeft+blinkRight"},
    {"blinkLeft", BLINK, "Fcl_EYE_Close_L|ウィンク２|ウィンク2|ウィンク|eyeBlinkLeft|blinkLeft"},
    {"blinkRight", BLINK,
     "Fcl_EYE_Close_R|ｳｨﾝｸ２右|ウィンク２右|ウィンク2右|ウィンク右|eyeBlinkRight|blinkRight"},
    {"lookUp", GAZE, "lookUp|eyeLookUpLeft+eyeLookUpRight|eyesLookUp"},
    {"lookDown", GAZE, "lookDown|eyeLookDownLeft+eyeLookDownRight|eyesLookDown"},
    {"lookLeft", GAZE, "lookLeft|eyeLookOutLeft+eyeLookInRight"},
    {"lookRight", GAZE, "lookRight|eyeLookInLeft+eyeLookOutRight"},
};

const char *mari_shape_bare_name(const char *name)
{
    const char *bare = name;
    for (const char *dot = name; (dot = strchr(dot, '.'));) {
        size_t length = strcspn(++dot, ".");
        bool is_side = length == 1 && strchr("LlRr", *dot);
        if (!is_side && strspn(dot, "0123456789") < length) bare = dot;
    }
    return bare;
}

enum { most_shapes_a_way = 4, longest_name = 64 };

typedef struct spelling {
    char text[longest_name];
} spelling;

/* A name without what exporters vary: a prefix such as "blendShape1." or VRoid's material, letter
 * case, spaces and underscores, and "_L" for "Left". Empty for one that is too long to be known. */
static spelling plain_spelling(const char *name, size_t length)
{
    for (size_t at = length; at-- > 0;) {
        bool is_side = at + 2 == length && strchr("LlRr", name[at + 1]);
        bool ends_prefix = (name[at] == '.' && !is_side) || name[at] == ':';
        if (!ends_prefix && (length - at < 4 || strncmp(name + at, "Fcl_", 4) != 0)) continue;
        name += at + ends_prefix;
        length -= at + ends_prefix;
        break;
    }
    spelling plain = {""};
    if (length + sizeof "right" > sizeof plain.text) return plain;
    size_t used = 0;
    for (size_t at = 0; at < length; at++) {
        if (!strchr(" _-.", name[at])) plain.text[used++] = mari_ascii_lower(name[at]);
    }
    if (length > 2 && strchr(" _-.", name[length - 2]) && strchr("LlRr", name[length - 1])) {
        const char *rest = plain.text[used - 1] == 'l' ? "eft" : "ight";
        memcpy(plain.text + used, rest, strlen(rest) + 1);
    }
    return plain;
}

typedef struct shape {
    spelling name;
    float weight;
} shape;

/* Reads one way into `shapes`, and moves `text` on to the next. Returns how many it has. */
static int read_way(shape *shapes, const char **text)
{
    int count = 0;
    for (bool more = true; more && count < most_shapes_a_way; count++) {
        size_t length = strcspn(*text, "*+|");
        shapes[count] = (shape){plain_spelling(*text, length), 1.0f};
        *text += length;
        if (**text == '*') {
            shapes[count].weight = (float)((*text)[1] - '0') / 10.0f;
            *text += 2;
        }
        more = **text == '+';
        *text += **text != '\0';
    }
    return count;
}

/* Binds the shapes in every mesh that has them. Returns how many binds that makes, or 0 when a
 * shape is in no mesh. `binds` may be NULL. */
static int bind_way(mari_morph_bind *binds, const shape *shapes, int shape_count,
                    const spelling *morphs, int morph_count)
{
    int count = 0;
    for (int i = 0; i < shape_count; i++) {
        int before = count;
        for (int morph = 0; morph < morph_count; morph++) {
            if (strcmp(morphs[morph].text, shapes[i].name.text) != 0) continue;
            if (binds) binds[count] = (mari_morph_bind){morph, shapes[i].weight};
            count++;
        }
        if (count == before) return 0;
    }
    return count;
}

static void add_preset(mari_avatar *avatar, const preset *wanted, const spelling *morphs)
{
    for (const char *ways = wanted->ways; *ways;) {
        shape shapes[most_shapes_a_way];
        int shape_count = read_way(shapes, &ways);
        int count = bind_way(NULL, shapes, shape_count, morphs, avatar->morph_count);
        if (count == 0) continue;
        mari_morph_bind *binds = MARI_NEW(&avatar->arena, mari_morph_bind, count);
        bind_way(binds, shapes, shape_count, morphs, avatar->morph_count);
        mari_expression *made = &avatar->expressions[avatar->expression_count++];
        *made = (mari_expression){.name = mari_arena_string(&avatar->arena, wanted->name),
                                  .group = wanted->group,
                                  .morph_bind_count = count,
                                  .morph_binds = binds};
        /* These smiles shut the eyes, and a blink on top would push the lids through the cheeks. */
        const char *first = shapes[0].name.text;
        if (!strcmp(first, "笑い") || !strcmp(first, "なごみ") || !strcmp(first, "fclalljoy"))
            made->overrides[MARI_EXPRESSION_GROUP_BLINK] = MARI_EXPRESSION_OVERRIDE_BLEND;
        return;
    }
}

bool mari_avatar_guess_expressions(mari_avatar *avatar, mari_error *error)
{
    if (avatar->expression_count > 0 || avatar->morph_count == 0) return true;
    mari_arena scratch = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    spelling *morphs = MARI_NEW(&scratch, spelling, avatar->morph_count);
    avatar->expressions = MARI_NEW(&avatar->arena, mari_expression, MARI_COUNT_OF(presets));
    for (int m = 0; morphs && m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        for (int i = 0; i < mesh->morph_count; i++) {
            const mari_morph_target *morph = &mesh->morphs[i];
            /* One that is on at rest is part of the face, and an expression would turn it off. */
            if (morph->default_weight == 0.0f)
                morphs[mesh->first_morph + i] = plain_spelling(morph->name, strlen(morph->name));
        }
    }
    for (int i = 0; morphs && avatar->expressions && i < MARI_COUNT_OF(presets); i++)
        add_preset(avatar, &presets[i], morphs);
    bool done = mari_arena_check(&scratch, error) && mari_arena_check(&avatar->arena, error);
    mari_arena_release(&scratch);
    return done;
}

void mari_avatar_guess_gaze(mari_avatar *avatar)
{
    static const float quarter_turn = 0.5f * MARI_PI;
    static const float eye_turn = MARI_PI / 18.0f; /* VRM's default, 10 degrees */
    const int *joints = avatar->humanoid.joints;
    int left = joints[MARI_BONE_LEFT_EYE], right = joints[MARI_BONE_RIGHT_EYE];
    bool has_eyes = left != MARI_NONE && right != MARI_NONE;
    if (avatar->gaze.kind != MARI_GAZE_NONE || joints[MARI_BONE_HEAD] == MARI_NONE ||
        (!has_eyes && mari_avatar_find_expression(avatar, "lookLeft") == MARI_NONE))
        return;
    mari_gaze_range range = {quarter_turn, has_eyes ? eye_turn : 1.0f};
    avatar->gaze = (mari_gaze_desc){has_eyes ? MARI_GAZE_BONES : MARI_GAZE_EXPRESSIONS,
                                    MARI_VEC3_ZERO,
                                    range,
                                    range,
                                    range,
                                    range};
    if (!has_eyes) return;
    const mari_mat34 *rest = avatar->skeleton->rest_model;
    mari_vec3 between = mari_vec3_lerp(mari_mat34_translation(rest[left]),
                                       mari_mat34_translation(rest[right]), 0.5f);
    avatar->gaze.origin_in_head =
        mari_mat34_point(mari_mat34_inverse(rest[joints[MARI_BONE_HEAD]]), between);
}
