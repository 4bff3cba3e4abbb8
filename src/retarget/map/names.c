/* Mapping bones by their names. Names mislead (SMPL's "shoulder" is the upper arm), so one scheme
 * is chosen for the whole skeleton, and checked against the hierarchy. */
#include "retarget/map/mapping.h"

#include "base/text.h"
#include "math/geometry.h"
#include <string.h>

/* A key is a name in lower case, without its side, punctuation, leading zeros or the prefix that
 * the rig's names share. Each string lists keys in the order of the bones below, with "-" for a
 * bone that the scheme lacks and "|" between spellings, the likelier first. */
typedef struct scheme {
    const char *name, *midline, *paired;
} scheme;

static const mari_bone midline_bones[] = {MARI_BONE_HIPS,        MARI_BONE_SPINE, MARI_BONE_CHEST,
                                          MARI_BONE_UPPER_CHEST, MARI_BONE_NECK,  MARI_BONE_HEAD};
static const mari_bone paired_bones[] = {MARI_BONE_LEFT_SHOULDER,  MARI_BONE_LEFT_UPPER_ARM,
                                         MARI_BONE_LEFT_LOWER_ARM, MARI_BONE_LEFT_HAND,
                                         MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_LOWER_LEG,
                                         MARI_BONE_LEFT_FOOT,      MARI_BONE_LEFT_TOES};

/* On a tie the earlier row wins. */
/* clang-format off */
static const scheme schemes[] = {
    {"CMU names", "hips lowerback spine spine1 neck head",
     "shoulder arm forearm hand upleg leg foot toebase"},
    {"Mixamo names", "hips spine spine1 spine2 neck head",
     "shoulder arm forearm hand upleg leg foot toebase|toe"},
    {"VRM names", "hips spine chest upperchest neck head",
     "shoulder upperarm lowerarm hand upperleg lowerleg foot toes|toebase"},
    {"Unreal 5 names", "pelvis spine2 spine4 spine5 neck1 head",
     "clavicle upperarm lowerarm hand thigh calf foot ball"},
    {"Unreal 4 names", "pelvis spine1 spine2 spine3 neck1 head",
     "clavicle upperarm lowerarm hand thigh calf foot ball"},
    {"Daz names", "hip abdomen|abdomenlower chest|chestlower chestupper neck|necklower head",
     "collar shldr|shldrbend forearm|forearmbend hand thigh|thighbend shin foot toe"},
    {"mocopi names", "root torso3 torso5 torso7 neck1 head",
     "shoulder uparm lowarm hand upleg lowleg foot toes"},
    {"Rigify names", "hips|spine spine1 spine2 spine3 neck|spine4 head|spine6",
     "shoulder upperarm forearm hand thigh shin foot toe"},
    {"3ds Max Biped names", "pelvis spine spine1 spine2 neck head",
     "clavicle upperarm forearm hand thigh calf foot toe0"},
    {"Character Creator names", "hip waist spine1 spine2 necktwist1 head",
     "clavicle upperarm forearm hand thigh calf foot toebase"},
    {"SMPL names", "pelvis|hips spine1 spine2 spine3 neck head",
     "collar shoulder elbow wrist hip knee ankle foot|toe"},
    {"common names", "hips|pelvis|hip - - - neck|neck1 head",
     "clavicle|collar|shoulder upperarm|uparm|arm|humerus forearm|lowerarm|lowarm|elbow|radius "
     "hand|wrist upperleg|upleg|thigh|femur|hip lowerleg|lowleg|calf|shin|knee|tibia|leg "
     "foot|ankle toebase|toes|toe|ball"},
};

/* From the thumb outwards. The last of each is Biped's, and must be the whole key. */
static const char *const finger_words[5][3] = {
    {"thumb", "thumb", "finger0"}, {"index", "point", "finger1"}, {"mid", "mid", "finger2"},
    {"ring", "ring", "finger3"}, {"pinky", "little", "finger4"}};
/* clang-format on */

/* A key that ends in one of these shows the prefix. */
static const char *const anchors[] = {"head", "hips", "pelvis", "hip", "spine"};

enum { longest_key = 95, most_prefixes = 8 };

typedef struct joint_key {
    char text[longest_key + 1];
    int side;
} joint_key;

typedef struct named_rig {
    const mari_joint_tree *tree;
    joint_key *keys;
    const char *prefix;
    size_t prefix_length;
} named_rig;

typedef enum letter_kind { OTHER, LOWER, UPPER, DIGIT } letter_kind;

static letter_kind kind_of(char c)
{
    if (c >= 'A' && c <= 'Z') return UPPER;
    if (c >= '0' && c <= '9') return DIGIT;
    return (c >= 'a' && c <= 'z') || (c & 0x80) ? LOWER : OTHER;
}

/* "LHipJoint2" is "L", "Hip", "Joint" and "2". */
static size_t word_length(const char *word)
{
    letter_kind kind = kind_of(word[0]);
    if (kind == UPPER && kind_of(word[1]) == LOWER) kind = LOWER;
    size_t length = 1;
    while (kind_of(word[length]) == kind &&
           !(kind == UPPER && kind_of(word[length + 1]) == LOWER)) {
        length++;
    }
    return length;
}

/* Takes a side off the start of a word, and returns its length. */
static size_t take_side(int *side, const char *word, size_t length)
{
    static const char *const sides[] = {"left", "right"};
    char first = mari_ascii_lower(word[0]);
    for (int i = 0; i < 2; i++) {
        bool letter = length == 1 && first == sides[i][0];
        if (!letter && !mari_text_starts_with(word, sides[i])) continue;
        *side = i;
        return letter ? 1 : strlen(sides[i]);
    }
    return length == 1 && first == 'c'; /* centre */
}

/* Some exporters number every name ("Hips_01"); `numbered` takes that off. */
static joint_key key_of(const char *name, bool numbered)
{
    joint_key key = {.side = MARI_NONE};
    const char *colon = strrchr(name, ':'), *bar = strrchr(name, '_');
    const char *end = name + strlen(name);
    if (numbered && bar && bar[1 + strspn(bar + 1, "0123456789")] == 0) end = bar;
    size_t used = 0;
    for (const char *word = colon ? colon + 1 : name; word < end;) {
        if (kind_of(*word) == OTHER) {
            word++;
            continue;
        }
        const char *after = word + word_length(word);
        word += take_side(&key.side, word, (size_t)(after - word));
        while (*word == '0' && word + 1 < after) word++;
        for (; word < after; word++) {
            if (used < longest_key) key.text[used++] = mari_ascii_lower(*word);
        }
    }
    return key;
}

static const char *bare_key(const named_rig *rig, int joint)
{
    const char *text = rig->keys[joint].text;
    return strncmp(text, rig->prefix, rig->prefix_length) == 0 ? text + rig->prefix_length : NULL;
}

/* The joint for the spellings at the start of `list`, which this moves on to the next bone's. */
static int find_next(const named_rig *rig, const char **list, int side)
{
    int found = MARI_NONE;
    for (bool more = true; more;) {
        size_t length = strcspn(*list, "| ");
        for (int joint = 0; found == MARI_NONE && joint < rig->tree->skeleton->joint_count;
             joint++) {
            const char *key = rig->keys[joint].side == side ? bare_key(rig, joint) : NULL;
            if (key && strncmp(key, *list, length) == 0 && !key[length]) found = joint;
        }
        more = (*list)[length] == '|';
        *list += length + ((*list)[length] != 0);
    }
    return found;
}

/* Two bones of one chain that carry each other's names, as a foot and its toes. */
static void put_in_order(mari_humanoid *map, const mari_skeleton *skeleton)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = map->joints[bone], parent = mari_humanoid_parent(map, bone);
        if (joint == MARI_NONE || parent == MARI_NONE) continue;
        int above = mari_humanoid_parent(map, (mari_bone)parent), lower = map->joints[parent];
        if (above == MARI_NONE || joint == map->joints[above] ||
            !mari_skeleton_is_under(skeleton, lower, joint) ||
            !mari_skeleton_is_under(skeleton, joint, map->joints[above]))
            continue;
        map->joints[parent] = joint;
        map->joints[bone] = lower;
    }
}

/* A bone that is, or lies above, the bone that it should hang from was named misleadingly. One
 * that hangs from elsewhere is fine: deform rigs are often no single tree. */
static int drop_misplaced(mari_humanoid *map, const mari_skeleton *skeleton)
{
    int score = 0;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = map->joints[bone], parent = mari_humanoid_parent(map, bone);
        if (joint == MARI_NONE) continue;
        if (parent != MARI_NONE && mari_skeleton_is_under(skeleton, map->joints[parent], joint)) {
            map->joints[bone] = MARI_NONE;
        } else {
            score += mari_bone_is_required(bone) ? 2 : 1;
        }
    }
    return score;
}

static int try_scheme(mari_humanoid *map, const named_rig *rig, const scheme *names)
{
    *map = mari_humanoid_empty();
    const char *list = names->midline;
    for (int i = 0; i < MARI_COUNT_OF(midline_bones); i++) {
        map->joints[midline_bones[i]] = find_next(rig, &list, MARI_NONE);
    }
    for (int side = 0; side < 2; side++) {
        list = names->paired;
        for (int i = 0; i < MARI_COUNT_OF(paired_bones); i++) {
            map->joints[mari_bone_on_side(paired_bones[i], side)] = find_next(rig, &list, side);
        }
    }
    /* A scheme is scored as it stands, since mending would also make a wrong one fit. */
    const mari_skeleton *skeleton = rig->tree->skeleton;
    mari_humanoid as_named = *map;
    mari_map_uncross(map, skeleton);
    put_in_order(map, skeleton);
    drop_misplaced(map, skeleton);
    return drop_misplaced(&as_named, skeleton);
}

static bool is_tip(const char *key)
{
    return mari_text_ends_with(key, "end") || mari_text_ends_with(key, "nub") ||
           mari_text_ends_with(key, "tip");
}

static int finger_named(const char *key, bool on_hand)
{
    for (int finger = 0; key && finger < MARI_FINGER_COUNT; finger++) {
        const char *const *words = finger_words[finger];
        if (strstr(key, words[0]) || strstr(key, words[1]) ||
            (on_hand && strcmp(key, words[2]) == 0)) {
            return finger;
        }
    }
    return MARI_NONE;
}

/* Joints count by their place along the finger, whatever they are called. */
static void map_finger(mari_humanoid *map, const named_rig *rig, int side, int finger, int base)
{
    int chain[4], count = 0;
    for (int joint = base; joint != MARI_NONE && count < 4; joint = rig->tree->heir[joint]) {
        if (!is_tip(rig->keys[joint].text)) chain[count++] = joint;
    }
    const char *key = rig->keys[base].text;
    bool from_zero = count == 4 && mari_text_ends_with(key, "0") && !strstr(key, "finger0");
    int hand = map->joints[mari_bone_on_side(MARI_BONE_LEFT_HAND, side)];
    bool in_palm = strstr(key, "carpal") || strstr(key, "inhand") || strstr(key, "palm") ||
                   base == hand ||
                   (count >= MARI_FINGER_BONES && mari_is_metacarpal(rig->tree, hand, base));
    int first = from_zero || (finger != MARI_THUMB && in_palm);
    if (map->joints[mari_finger_bone(side, finger, 0)] != MARI_NONE) return;
    if (count - first < 2) return; /* one joint is a marker's stub */
    for (int link = 0; link < MARI_FINGER_BONES && first + link < count; link++)
        map->joints[mari_finger_bone(side, finger, link)] = chain[first + link];
}

/* In a rig with no hand joint the fingers hang from the forearm, and the start of the middle one
 * stands in for the hand. With no fingers either, a joint at the forearm's end does. Returns the
 * joint from which the fingers hang. */
static int find_hand(mari_humanoid *map, const named_rig *rig, int side)
{
    const mari_joint_tree *tree = rig->tree;
    mari_limb_bones arm = mari_arm_bones(side);
    int forearm = map->joints[arm.lower], *hand = &map->joints[arm.end];
    if (*hand != MARI_NONE || forearm == MARI_NONE || tree->heir[forearm] == MARI_NONE)
        return *hand;
    *hand = tree->heir[forearm];
    if (finger_named(bare_key(rig, *hand), true) == MARI_NONE) return *hand;
    for (int child = tree->first_child[forearm]; child != MARI_NONE;
         child = tree->next_sibling[child]) {
        if (finger_named(bare_key(rig, child), true) == MARI_MIDDLE_FINGER) *hand = child;
    }
    return forearm;
}

static void map_fingers(mari_humanoid *map, const named_rig *rig, int side)
{
    const mari_skeleton *skeleton = rig->tree->skeleton;
    int hand = find_hand(map, rig, side);
    for (int joint = hand + 1; hand != MARI_NONE && joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        if (parent != hand && (parent == MARI_NONE || skeleton->parents[parent] != hand ||
                               finger_named(bare_key(rig, parent), true) != MARI_NONE)) {
            continue;
        }
        int finger = finger_named(bare_key(rig, joint), true);
        if (finger != MARI_NONE) map_finger(map, rig, side, finger, joint);
    }
    int index = map->joints[mari_bone_on_side(MARI_BONE_LEFT_INDEX_PROXIMAL, side)];
    int thumb = map->joints[mari_bone_on_side(MARI_BONE_LEFT_THUMB_METACARPAL, side)];
    if (hand != MARI_NONE && index == MARI_NONE && thumb == MARI_NONE) {
        mari_map_fingers_by_structure(map, rig->tree, side);
    }
}

static bool names_toes(const char *key)
{
    return (strstr(key, "toe") || strstr(key, "ball")) && !is_tip(key);
}

/* A rig may take a few names from another scheme. Their place in the hierarchy shows the bones. */
static void fill_limb_gaps(mari_humanoid *map, const named_rig *rig, int side)
{
    const mari_joint_tree *tree = rig->tree;
    int *toes = &map->joints[mari_bone_on_side(MARI_BONE_LEFT_TOES, side)];
    int foot = map->joints[mari_leg_bones(side).end];
    if (*toes == MARI_NONE && foot != MARI_NONE && tree->heir[foot] != MARI_NONE &&
        names_toes(rig->keys[tree->heir[foot]].text))
        *toes = tree->heir[foot];
    int *shoulder = &map->joints[mari_bone_on_side(MARI_BONE_LEFT_SHOULDER, side)];
    int arm = map->joints[mari_arm_bones(side).upper];
    int above = arm == MARI_NONE ? MARI_NONE : tree->skeleton->parents[arm];
    if (*shoulder == MARI_NONE && above != MARI_NONE && rig->keys[above].side == side)
        *shoulder = above;
}

/* Whether the trunk has more joints between the hips and `neck` than the names have found. */
static bool has_spine_gaps(const mari_humanoid *map, const mari_skeleton *skeleton, int neck)
{
    int hips = map->joints[MARI_BONE_HIPS], found = 0;
    if (neck == MARI_NONE || neck == hips || !mari_skeleton_is_under(skeleton, neck, hips))
        return false;
    int count = mari_steps_up(skeleton, skeleton->parents[neck], hips);
    for (int bone = MARI_BONE_SPINE; bone <= MARI_BONE_UPPER_CHEST; bone++)
        found += map->joints[bone] != MARI_NONE;
    return found < mari_min_int(count, MARI_BONE_UPPER_CHEST - MARI_BONE_HIPS);
}

/* Fills in from the hierarchy what the scheme has no name for. */
static void complete(mari_humanoid *map, const named_rig *rig)
{
    const mari_skeleton *skeleton = rig->tree->skeleton;
    int *joints = map->joints;
    int neck = joints[joints[MARI_BONE_NECK] != MARI_NONE ? MARI_BONE_NECK : MARI_BONE_HEAD];
    if (joints[MARI_BONE_HIPS] == MARI_NONE) {
        joints[MARI_BONE_HIPS] =
            mari_common_ancestor(skeleton, joints[MARI_BONE_LEFT_UPPER_LEG], neck);
    }
    int top = joints[MARI_BONE_UPPER_CHEST];
    bool has_more = neck != MARI_NONE && top != MARI_NONE && skeleton->parents[neck] > top;
    if (has_more || (joints[MARI_BONE_NECK] != MARI_NONE && has_spine_gaps(map, skeleton, neck)) ||
        (neck != MARI_NONE && joints[MARI_BONE_SPINE] == MARI_NONE)) {
        mari_map_spine(map, skeleton, skeleton->parents[neck]);
    }
    for (int side = 0; side < 2; side++) {
        const char *eye = "eye";
        joints[mari_bone_on_side(MARI_BONE_LEFT_EYE, side)] = find_next(rig, &eye, side);
        fill_limb_gaps(map, rig, side);
        map_fingers(map, rig, side);
    }
}

typedef struct best_map {
    mari_humanoid map;
    const char *scheme;
    int score;
} best_map;

static void try_prefix(best_map *best, const named_rig *rig)
{
    for (int i = 0; i < MARI_COUNT_OF(schemes); i++) {
        mari_humanoid map;
        int score = try_scheme(&map, rig, &schemes[i]);
        if (score <= best->score) continue;
        complete(&map, rig);
        *best = (best_map){map, schemes[i].name, score};
    }
}

const char *mari_map_by_names(mari_humanoid *humanoid, const mari_joint_tree *tree,
                              mari_arena *arena)
{
    const mari_skeleton *skeleton = tree->skeleton;
    joint_key *keys = MARI_NEW(arena, joint_key, skeleton->joint_count);
    best_map best = {.map = mari_humanoid_empty()};
    for (int numbered = 0; keys && numbered < 2 && !mari_humanoid_is_complete(&best.map);
         numbered++) {
        for (int joint = 0; joint < skeleton->joint_count; joint++) {
            keys[joint] = key_of(skeleton->names[joint], numbered);
        }
        try_prefix(&best, &(named_rig){tree, keys, "", 0});
        for (int joint = 0, tried = 0; joint < skeleton->joint_count && tried < most_prefixes;
             joint++) {
            const char *key = keys[joint].text;
            for (int i = 0; keys[joint].side == MARI_NONE && i < MARI_COUNT_OF(anchors); i++) {
                if (!mari_text_ends_with(key, anchors[i]) || strcmp(key, anchors[i]) == 0) continue;
                try_prefix(&best, &(named_rig){tree, keys, key, strlen(key) - strlen(anchors[i])});
                tried++;
            }
        }
    }
    *humanoid = best.map;
    return best.scheme;
}
