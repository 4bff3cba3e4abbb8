#include "mmd/files.h"

#include "harness/motion_reader.h"
#include <stdio.h>
#include <string.h>

#define PUT(out, type, ...)                                                                        \
    mari_buffer_append(out, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

static void put_zeros(mari_buffer *out, size_t count)
{
    while (count--) PUT(out, uint8_t, 0);
}

static void put_text(mari_buffer *out, const char *text)
{
    mari_bytes wide = test_encode(text, "UTF-16LE");
    PUT(out, int32_t, (int32_t)wide.size);
    mari_buffer_append(out, wide.data, wide.size);
}

static void put_names(mari_buffer *out, const char *name)
{
    put_text(out, name);
    PUT(out, int32_t, 0);
}

/* The bones of a side are numbered from its first. */
enum { CENTRE, LOWER, UPPER, HEAD, HAIR, HAIR_END, LEFT };
enum { ARM, ELBOW, TWIST, WRIST, HELPER, THIGH, KNEE, ANKLE, GOAL, COPY, SIDE_COUNT };

static void put_bone(mari_buffer *out, const char *name, mari_vec3 at, int parent, uint16_t flags)
{
    put_names(out, name);
    PUT(out, float, at.x, at.y, at.z);
    PUT(out, int8_t, (int8_t)parent);
    PUT(out, int32_t, 0);
    PUT(out, uint16_t, flags);
    PUT(out, float, 0, -1, 0);
}

static void put_side(mari_buffer *out, const char *side, float x, int first)
{
    const struct {
        const char *name;
        float x, y;
        int parent;
    } rows[] = {{"腕", 1, 15, UPPER},
                {"ひじ", 3, 13.5f, first + ARM},
                {"手捩", 4, 12.75f, first + ELBOW},
                {"手首", 5, 12, first + TWIST},
                {"手捩1", 3.5f, 13.125f, first + ELBOW},
                {"足", 1, 9, LOWER},
                {"ひざ", 1, 5, first + THIGH},
                {"足首", 1, 1, first + KNEE},
                {"足ＩＫ", 1, 1, -1},
                {"足D", 1, 9, LOWER}};
    for (int i = 0; i < SIDE_COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s%s", side, rows[i].name);
        bool appends = i == HELPER || i == COPY;
        put_bone(out, name, (mari_vec3){x * rows[i].x, rows[i].y, 0}, rows[i].parent,
                 (uint16_t)((appends ? 0x100 : 0) | (i == GOAL ? 0x20 : 0)));
        if (appends) {
            PUT(out, int8_t, (int8_t)(first + (i == COPY ? THIGH : TWIST)));
            PUT(out, float, i == COPY ? 1.0f : 0.25f);
        }
        if (i != GOAL) continue;
        PUT(out, int8_t, (int8_t)(first + ANKLE));
        PUT(out, int32_t, 200);
        PUT(out, float, 2);
        PUT(out, int32_t, 2);
        PUT(out, int8_t, (int8_t)(first + KNEE), 1);
        PUT(out, float, -3.14f, 0, 0, -0.01f, 0, 0);
        PUT(out, int8_t, (int8_t)(first + THIGH), 0);
    }
}

static void put_surface(mari_buffer *out)
{
    static const float corners[4][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
    PUT(out, int32_t, 4);
    for (int i = 0; i < 4; i++) {
        PUT(out, float, corners[i][0], corners[i][1], -1, 0, 0, -1, corners[i][0], corners[i][1]);
        PUT(out, int8_t, 1, HAIR_END, LEFT + COPY);
        PUT(out, float, 0.25f, 1);
    }
    PUT(out, int32_t, 6);
    PUT(out, uint8_t, 0, 1, 2, 2, 1, 3);
    PUT(out, int32_t, 1);
    put_text(out, "Tex\\Skin.TGA");
    PUT(out, int32_t, 2);
    for (int i = 0; i < 2; i++) {
        put_names(out, i ? "顔" : "服");
        PUT(out, float, 0.5f, 0.5f, 0.5f, 1, 0, 0, 0, 5, 0.2f, 0.2f, 0.2f);
        PUT(out, uint8_t, i ? 0x1 : 0x10);
        PUT(out, float, 0, 0, 0, 1, 1);
        PUT(out, int8_t, (int8_t)(i - 1), -1, 0, 1, 0);
        PUT(out, int32_t, 0, 3);
    }
}

static void put_morph(mari_buffer *out, const char *name, uint8_t kind, int8_t subject)
{
    put_names(out, name);
    PUT(out, uint8_t, 4, kind);
    PUT(out, int32_t, 1);
    PUT(out, int8_t, subject);
}

static void put_body(mari_buffer *out, int8_t bone, mari_vec3 at, float radius, uint8_t mode)
{
    put_names(out, "body");
    PUT(out, int8_t, bone, 0, -1, -1, 0);
    PUT(out, float, radius, 0, 0, at.x, at.y, at.z, 0, 0, 0, 1, 0.5f, 0.5f, 0, 0);
    PUT(out, uint8_t, mode);
}

mari_buffer test_pmx(void)
{
    mari_buffer file = {0}, *out = &file;
    mari_buffer_append(out, "PMX ", 4);
    PUT(out, float, 2);
    PUT(out, uint8_t, 8, 0, 0, 1, 1, 1, 1, 1, 1);
    put_names(out, "人形");
    put_names(out, "再配布禁止\r\n\r\nNo\tresale");
    put_surface(out);

    PUT(out, int32_t, LEFT + 2 * SIDE_COUNT);
    put_bone(out, "センター", (mari_vec3){0, 7, 0}, -1, 0);
    put_bone(out, "下半身", (mari_vec3){0, 12, 0}, CENTRE, 0);
    put_bone(out, "上半身", (mari_vec3){0, 12, 0}, CENTRE, 0);
    put_bone(out, "頭", (mari_vec3){0, 17, 0}, UPPER, 0);
    put_bone(out, "髪1", (mari_vec3){0, 18, 2}, HEAD, 0);
    put_bone(out, "髪2", (mari_vec3){0, 16, 2}, HAIR, 0);
    put_side(out, "左", 1, LEFT);
    put_side(out, "右", -1, LEFT + SIDE_COUNT);

    PUT(out, int32_t, 3);
    put_morph(out, "あ", 1, 3);
    PUT(out, float, 0, 0, 1);
    put_morph(out, "半分", 0, 0);
    PUT(out, float, 0.5f);
    put_morph(out, "消す", 8, 0);
    put_zeros(out, 1 + 28 * sizeof(float));

    PUT(out, int32_t, 0, 3);
    put_body(out, HEAD, (mari_vec3){0, 18, 0}, 1.5f, 0);
    put_body(out, HAIR, (mari_vec3){0, 17, 2}, 0.25f, 1);
    put_body(out, HAIR_END, (mari_vec3){0, 15.5f, 2}, 0.25f, 2);
    PUT(out, int32_t, 1);
    put_names(out, "joint");
    PUT(out, int8_t, 0, 0, 1);
    put_zeros(out, 24 * sizeof(float));
    return file;
}

mari_buffer test_tga(void)
{
    mari_buffer file = {0};
    PUT(&file, uint8_t, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, 8);
    PUT(&file, uint8_t, 0, 0, 255, 255, 0, 255, 0, 0);
    return file;
}

static void put_field(mari_buffer *out, const char *text, size_t size)
{
    mari_bytes name = test_encode(text, "CP932");
    size_t used = name.size < size ? name.size : size;
    mari_buffer_append(out, name.data, used);
    put_zeros(out, size - used);
}

static void put_count(mari_buffer *out, const test_key *keys)
{
    int count = 0;
    while (keys && keys[count].name) count++;
    PUT(out, int32_t, count);
}

mari_buffer test_vmd(const test_key *bones, const test_key *morphs, const test_key *switches)
{
    mari_buffer file = {0}, *out = &file;
    put_field(out, "Vocaloid Motion Data 0002", 30);
    put_field(out, "人形", 20);
    put_count(out, bones);
    for (; bones && bones->name; bones++) {
        put_field(out, bones->name, 15);
        PUT(out, int32_t, bones->frame);
        mari_buffer_append(out, bones->values, sizeof bones->values);
        for (int i = 0; i < 16; i++) PUT(out, uint8_t, bones->curve[i % 4], 0, 0, 0);
    }
    put_count(out, morphs);
    for (; morphs && morphs->name; morphs++) {
        put_field(out, morphs->name, 15);
        PUT(out, int32_t, morphs->frame);
        PUT(out, float, morphs->values[0]);
    }
    PUT(out, int32_t, 0, 0, 0);
    put_count(out, switches);
    for (; switches && switches->name; switches++) {
        PUT(out, int32_t, switches->frame);
        PUT(out, uint8_t, 1);
        PUT(out, int32_t, 1);
        put_field(out, switches->name, 20);
        PUT(out, uint8_t, (uint8_t)switches->values[0]);
    }
    return file;
}
