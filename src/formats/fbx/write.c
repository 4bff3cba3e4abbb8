/* The sections of a written file, around its objects. */
#include "asset/names.h"
#include "formats/fbx/scene.h"
#include "formats/fbx/writer.h"

/* The name of each kind's record, and its class. */
static const char *const kinds[FBX_KIND_COUNT][2] = {{"Model", "Model"},
                                                     {"NodeAttribute", "NodeAttribute"},
                                                     {"Geometry", "Geometry"},
                                                     {"Deformer", "Deformer"},
                                                     {"Deformer", "SubDeformer"},
                                                     {"Pose", "Pose"},
                                                     {"Material", "Material"},
                                                     {"Texture", "Texture"},
                                                     {"Video", "Video"},
                                                     {"AnimationStack", "AnimStack"},
                                                     {"AnimationLayer", "AnimLayer"},
                                                     {"AnimationCurveNode", "AnimCurveNode"},
                                                     {"AnimationCurve", "AnimCurve"}};

static const char creator[] = "Marionette " MARI_VERSION;
static const int64_t document_id = 1000000;

int64_t mari_fbx_open_object(fbx_writer *writer, fbx_kind kind, const char *name, const char *type)
{
    writer->counts[kind == FBX_KIND_SUBDEFORMER ? FBX_KIND_DEFORMER : kind]++;
    mari_fbx_open(&writer->encoder, kinds[kind][0], "LNS", ++writer->last_id, name, kinds[kind][1],
                  type);
    return writer->last_id;
}

void mari_fbx_connect(fbx_writer *writer, int64_t source, int64_t target, const char *property)
{
    fbx_connection *connections =
        mari_arena_grow(&writer->arena, writer->connections, writer->connection_count,
                        &writer->connection_capacity, sizeof *connections);
    if (!connections) return;
    writer->connections = connections;
    connections[writer->connection_count++] = (fbx_connection){source, target, property};
}

static void write_scene_info(fbx_writer *writer, const char *notes)
{
    fbx_encoder *e = &writer->encoder;
    const mari_licence *licence = &writer->avatar->licence;
    const char *credit = mari_licence_credit(&writer->arena, licence);
    mari_fbx_open(e, "SceneInfo", "NS", "GlobalInfo", "SceneInfo", "UserData");
    mari_fbx_put(e, "Type", "S", "UserData");
    mari_fbx_put(e, "Version", "I", 100);
    mari_fbx_open(e, "MetaData", "");
    mari_fbx_put(e, "Version", "I", 100);
    mari_fbx_put(e, "Title", "S", licence->name ? licence->name : "");
    mari_fbx_put(e, "Author", "S", licence->author_count ? licence->authors[0] : "");
    mari_fbx_put(e, "Comment", "S", credit ? credit : "");
    mari_fbx_close(e);
    mari_fbx_open(e, "Properties70", "");
    mari_fbx_put_property(e, "Marionette", "KString", "U", "S", notes);
    mari_fbx_close(e);
    mari_fbx_close(e);
}

static void write_header(fbx_writer *writer, const char *notes)
{
    static const struct {
        const char *name;
        int value;
    } stamp[] = {{"Version", 1000}, {"Year", 1970}, {"Month", 1},  {"Day", 1},
                 {"Hour", 10},      {"Minute", 0},  {"Second", 0}, {"Millisecond", 0}};
    fbx_encoder *e = &writer->encoder;
    mari_fbx_open(e, "FBXHeaderExtension", "");
    mari_fbx_put(e, "FBXHeaderVersion", "I", 1003);
    mari_fbx_put(e, "FBXVersion", "I", FBX_WRITTEN_VERSION);
    mari_fbx_put(e, "EncryptionType", "I", 0);
    mari_fbx_open(e, "CreationTimeStamp", "");
    for (int i = 0; i < MARI_COUNT_OF(stamp); i++)
        mari_fbx_put(e, stamp[i].name, "I", stamp[i].value);
    mari_fbx_close(e);
    mari_fbx_put(e, "Creator", "S", creator);
    write_scene_info(writer, notes);
    mari_fbx_close(e);
    mari_fbx_put_file_identity(e);
    mari_fbx_put(e, "Creator", "S", creator);
}

static void write_settings(fbx_writer *writer)
{
    static const char *const axes[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    fbx_encoder *e = &writer->encoder;
    const mari_take *first = writer->take_count ? writer->takes[0] : NULL;
    float rate = first ? first->frame_rate : 30.0f;
    mari_fbx_open(e, "GlobalSettings", "");
    mari_fbx_put(e, "Version", "I", 1000);
    mari_fbx_open(e, "Properties70", "");
    for (int axis = 0; axis < 3; axis++) {
        mari_fbx_put_property(e, axes[axis][0], "int", "", "I", axis);
        mari_fbx_put_property(e, axes[axis][1], "int", "", "I", 1);
    }
    mari_fbx_put_property(e, "UnitScaleFactor", "double", "", "D", 1.0);
    mari_fbx_put_property(e, "OriginalUnitScaleFactor", "double", "", "D", 1.0);
    mari_fbx_put_property(e, "TimeMode", "enum", "", "I", mari_fbx_time_mode(rate));
    mari_fbx_put_property(e, "TimeSpanStart", "KTime", "", "L", (int64_t)0);
    mari_fbx_put_property(e, "TimeSpanStop", "KTime", "", "L",
                          first ? mari_fbx_frame_ticks(first, first->frame_count - 1) : 0);
    mari_fbx_put_property(e, "CustomFrameRate", "double", "", "D", (double)rate);
    mari_fbx_close(e);
    mari_fbx_close(e);
}

static void write_document(fbx_encoder *e, const char *active_stack)
{
    mari_fbx_open(e, "Documents", "");
    mari_fbx_put(e, "Count", "I", 1);
    mari_fbx_open(e, "Document", "LSS", document_id, "Scene", "Scene");
    mari_fbx_open(e, "Properties70", "");
    mari_fbx_put_property(e, "SourceObject", "object", "", "");
    mari_fbx_put_property(e, "ActiveAnimStackName", "KString", "", "S", active_stack);
    mari_fbx_close(e);
    mari_fbx_put(e, "RootNode", "L", (int64_t)0);
    mari_fbx_close(e);
    mari_fbx_close(e);
    mari_fbx_open(e, "References", "");
    mari_fbx_close(e);
}

static void write_count(fbx_encoder *e, const char *type, int count)
{
    mari_fbx_open(e, "ObjectType", "S", type);
    mari_fbx_put(e, "Count", "I", count);
    mari_fbx_close(e);
}

/* Its size does not depend on the counts, so it is written again in place once they are known. */
static void write_definitions(fbx_writer *writer)
{
    fbx_encoder *e = &writer->encoder;
    mari_fbx_open(e, "Definitions", "");
    mari_fbx_put(e, "Version", "I", 100);
    mari_fbx_put(e, "Count", "I", (int)(writer->last_id - document_id) + 1);
    write_count(e, "GlobalSettings", 1);
    for (int kind = 0; kind < FBX_KIND_COUNT; kind++) {
        if (kind != FBX_KIND_SUBDEFORMER) write_count(e, kinds[kind][0], writer->counts[kind]);
    }
    mari_fbx_close(e);
}

static void write_objects(fbx_writer *writer)
{
    mari_buffer *out = writer->encoder.out;
    size_t definitions = out->size;
    write_definitions(writer);
    size_t objects = out->size;
    mari_fbx_open(&writer->encoder, "Objects", "");
    mari_fbx_write_skeleton(writer);
    if (writer->options->content == MARI_EXPORT_ANIMATION_ONLY) {
        mari_fbx_write_stand_ins(writer);
    } else if (writer->avatar->mesh_count) {
        mari_fbx_write_materials(writer);
        mari_fbx_write_meshes(writer);
        mari_fbx_write_bind_pose(writer);
    }
    mari_fbx_write_stacks(writer);
    mari_fbx_close(&writer->encoder);
    if (out->out_of_memory) return;

    size_t end = out->size;
    uint8_t following = out->data[objects]; /* a buffer puts a zero after what it appends */
    out->size = definitions;
    write_definitions(writer);
    out->data[objects] = following;
    out->size = end;
}

static void write_connections(fbx_writer *writer)
{
    mari_fbx_open(&writer->encoder, "Connections", "");
    for (int i = 0; i < writer->connection_count; i++) {
        fbx_connection c = writer->connections[i];
        mari_fbx_put(&writer->encoder, "C", c.property ? "SLLS" : "SLL", c.property ? "OP" : "OO",
                     c.source, c.target, c.property);
    }
    mari_fbx_close(&writer->encoder);
}

/* The older list of clips, from which Unity takes their ranges. */
static void write_takes(fbx_writer *writer, const char *const *names)
{
    fbx_encoder *e = &writer->encoder;
    mari_fbx_open(e, "Takes", "");
    mari_fbx_put(e, "Current", "S", writer->take_count ? names[0] : "");
    for (int i = 0; i < writer->take_count; i++) {
        int64_t end = mari_fbx_frame_ticks(writer->takes[i], writer->takes[i]->frame_count - 1);
        const char *file = mari_arena_format(&writer->arena, "take%d.tak", i + 1);
        mari_fbx_open(e, "Take", "S", names[i]);
        mari_fbx_put(e, "FileName", "S", file ? file : "");
        mari_fbx_put(e, "LocalTime", "LL", (int64_t)0, end);
        mari_fbx_put(e, "ReferenceTime", "LL", (int64_t)0, end);
        mari_fbx_close(e);
    }
    mari_fbx_close(e);
}

static const char **name_materials(fbx_writer *writer)
{
    int count = writer->avatar->material_count;
    const char **names = MARI_NEW(&writer->arena, const char *, count);
    for (int i = 0; names && i < count; i++) names[i] = writer->avatar->materials[i].name;
    return names ? mari_unique_names(&writer->arena, names, count, "material") : NULL;
}

static bool write_file(fbx_writer *writer, mari_error *error)
{
    mari_buffer notes = {0};
    bool done = mari_fbx_notes(&notes, writer, error);
    if (done) {
        mari_fbx_begin_file(&writer->encoder);
        write_header(writer, (const char *)notes.data);
        write_settings(writer);
        write_document(&writer->encoder, writer->take_count ? writer->take_names[0] : "");
        write_objects(writer);
        write_connections(writer);
        write_takes(writer, writer->take_names);
        done = mari_fbx_end_file(&writer->encoder, error);
    }
    mari_buffer_release(&notes);
    return done;
}

bool mari_fbx_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error)
{
    fbx_writer writer = {.encoder.out = out,
                         .arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX),
                         .avatar = avatar,
                         .takes = takes,
                         .take_count = take_count,
                         .options = options,
                         .last_id = document_id,
                         .root = avatar->skeleton->joint_count,
                         .root_rest = take_count ? takes[0]->placement : mari_transform_identity()};
    writer.bones = MARI_NEW(&writer.arena, fbx_bone, writer.root + 1);
    writer.mesh_ids = MARI_NEW(&writer.arena, int64_t, avatar->mesh_count);
    writer.material_ids = MARI_NEW(&writer.arena, int64_t, avatar->material_count);
    writer.morph_ids = MARI_NEW(&writer.arena, int64_t, avatar->morph_count);
    writer.take_names = mari_take_unique_names(&writer.arena, takes, take_count);
    writer.material_names = name_materials(&writer);
    mari_fbx_plan_skeleton(&writer);
    bool done = mari_arena_check(&writer.arena, error) && write_file(&writer, error) &&
                mari_arena_check(&writer.arena, error);
    mari_arena_release(&writer.arena);
    return done;
}
