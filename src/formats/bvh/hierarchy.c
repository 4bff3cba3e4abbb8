/* The HIERARCHY half of a BVH file. */
#include "formats/bvh/reader.h"

/* A name runs to the end of its line, or to the brace that opens its joint. */
static const char *read_name(bvh_reader *reader)
{
    const char *first = reader->at;
    while (first < reader->end && bvh_is_blank(*first)) first++;
    const char *last = first;
    for (; last < reader->end && !mari_is_line_end(*last); last++) {
        if (*last == '{' &&
            (last + 1 == reader->end || bvh_is_blank(last[1]) || bvh_is_blank(last[-1])))
            break;
    }
    reader->at = last;
    while (last > first && bvh_is_blank(last[-1])) last--;
    return mari_arena_text(reader->arena, first, (size_t)(last - first));
}

static bool open_joint(bvh_reader *reader, int parent, bool is_end, int depth)
{
    const mari_limits *limits = &reader->options->limits;
    if (reader->joint_count >= limits->joints || depth >= limits->depth) {
        return mari_fail(
            reader->error, MARI_ERROR_LIMIT,
            "the skeleton exceeds the limit of %d joints or %d levels of nesting; if you trust the "
            "file, raise the option 'limit-joints' or the option 'limit-depth'",
            limits->joints, limits->depth);
    }
    const char *name = read_name(reader);
    if (is_end) name = mari_arena_format(reader->arena, "%s_End", reader->joints[parent].name);
    bvh_joint *joints = mari_arena_grow(reader->arena, reader->joints, reader->joint_count,
                                        &reader->joint_capacity, sizeof *joints);
    if (!name || !joints) return mari_arena_fail(reader->arena, reader->error);
    reader->joints = joints;
    joints[reader->joint_count++] = (bvh_joint){.name = name, .parent = parent};
    return mari_bvh_accept(reader, "{") || mari_bvh_expected(reader, "{");
}

static bool read_offset(bvh_joint *joint, bvh_reader *reader)
{
    double offset[3];
    for (int i = 0; i < 3; i++) {
        if (!mari_bvh_number(&offset[i], reader)) return mari_bvh_expected(reader, "a number");
    }
    joint->offset = (mari_vec3){(float)offset[0], (float)offset[1], (float)offset[2]};
    return true;
}

static bool read_channels(bvh_reader *reader, int index)
{
    static const char *const names[BVH_MOST_CHANNELS] = {"xposition", "yposition", "zposition",
                                                         "xrotation", "yrotation", "zrotation",
                                                         "xscale",    "yscale",    "zscale"};
    bvh_joint *joint = &reader->joints[index];
    double count;
    const char *place = mari_bvh_skip(reader) ? reader->at : reader->end;
    if (!mari_bvh_number(&count, reader) || count < 0 || count > BVH_MOST_CHANNELS) {
        reader->at = place;
        return mari_bvh_expected(reader, "a count of 0 to 9 channels");
    }
    while (joint->channel_count < count) {
        uint8_t channel = 0;
        while (!mari_bvh_accept(reader, names[channel])) {
            if (++channel == BVH_MOST_CHANNELS)
                return mari_bvh_expected(reader, "a channel such as Xrotation");
        }
        joint->channels[joint->channel_count++] = channel;
    }
    if (!joint->channel_count) return true;
    reader->columns = mari_arena_grow(reader->arena, reader->columns, reader->column_count,
                                      &reader->column_capacity, sizeof *reader->columns);
    if (!reader->columns) return mari_arena_fail(reader->arena, reader->error);
    reader->columns[reader->column_count++] = index;
    return true;
}

/* Reads one statement inside the joint `open`, and moves `open` down or up the tree. */
static bool read_statement(bvh_reader *reader, int *open, int *depth)
{
    bvh_joint *joint = &reader->joints[*open];
    if (mari_bvh_accept(reader, "offset")) return read_offset(joint, reader);
    if (!joint->channel_count && mari_bvh_accept(reader, "channels"))
        return read_channels(reader, *open);
    if (mari_bvh_accept(reader, "}")) {
        *open = joint->parent;
        --*depth;
        return true;
    }
    bool is_end = mari_bvh_accept(reader, "end");
    if (!is_end && !mari_bvh_accept(reader, "joint")) {
        return mari_bvh_expected(reader, "OFFSET, CHANNELS, JOINT, End Site or }");
    }
    int parent = *open;
    *open = reader->joint_count;
    return open_joint(reader, parent, is_end, (*depth)++);
}

static bool make_skeleton(mari_motion *motion, bvh_reader *reader)
{
    int count = reader->joint_count;
    int *parents = MARI_NEW(reader->arena, int, count);
    mari_transform *rest = MARI_NEW(reader->arena, mari_transform, count);
    const char **names = MARI_NEW(reader->arena, const char *, count);
    if (!mari_arena_check(reader->arena, reader->error)) return false;
    for (int joint = 0; joint < count; joint++) {
        parents[joint] = reader->joints[joint].parent;
        names[joint] = reader->joints[joint].name;
        rest[joint] = mari_transform_identity();
        rest[joint].translation = reader->joints[joint].offset;
    }
    mari_skeleton_desc desc = {count, parents, rest, names};
    motion->skeleton = mari_skeleton_create(&desc, &reader->options->allocator, reader->error);
    return motion->skeleton;
}

bool mari_bvh_read_hierarchy(mari_motion *motion, bvh_reader *reader)
{
    if (!mari_bvh_accept(reader, "hierarchy")) return mari_bvh_expected(reader, "HIERARCHY");
    while (mari_bvh_accept(reader, "root")) {
        int open = reader->joint_count, depth = 1;
        if (!open_joint(reader, MARI_NONE, false, 0)) return false;
        while (open != MARI_NONE) {
            if (!read_statement(reader, &open, &depth)) return false;
        }
    }
    if (!reader->joint_count) return mari_bvh_expected(reader, "ROOT");
    if (mari_bvh_skip(reader) && !mari_bvh_accept(reader, "motion"))
        return mari_bvh_expected(reader, "MOTION");
    return make_skeleton(motion, reader);
}
