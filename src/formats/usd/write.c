/* The layer as a whole. */
#include "formats/usd/write.h"

#include "asset/takes.h"
#include "formats/usd/layer.h"

static void write_string(mari_usd_layer *layer, const char *start, const char *text)
{
    mari_usd_start(layer, start);
    mari_usd_string(layer->out, text ? text : "");
    mari_buffer_u8(layer->out, '\n');
}

static float last_time_code(const mari_usd_layer *layer, int take)
{
    return mari_usd_time_code(layer, take, layer->takes[take]->frame_count - 1);
}

static void write_events(mari_usd_layer *layer, const mari_take *take)
{
    const char **names = MARI_NEW(layer->arena, const char *, take->event_count);
    float *times = MARI_NEW(layer->arena, float, take->event_count);
    if (!take->event_count || !names || !times) return;
    for (int i = 0; i < take->event_count; i++) {
        names[i] = take->events[i].name;
        times[i] = take->events[i].time;
    }
    mari_usd_start(layer, "string[] eventNames = ");
    mari_usd_strings(layer->out, names, take->event_count);
    mari_buffer_u8(layer->out, '\n');
    mari_usd_start(layer, "double[] eventSeconds = ");
    mari_usd_tuples(layer->out, times, take->event_count, 1);
    mari_buffer_u8(layer->out, '\n');
}

/* Where each take lies on the timeline, for splitting it into clips again. */
static void write_clip_ranges(mari_usd_layer *layer)
{
    const char **names = mari_take_unique_names(layer->arena, layer->takes, layer->take_count);
    for (int take = 0; names && take < layer->take_count; take++) {
        mari_usd_line(layer, "dictionary clip_%d = {", take);
        layer->depth++;
        write_string(layer, "string name = ", names[take]);
        mari_usd_value(layer, "double start", &(float){mari_usd_time_code(layer, take, 0)}, 1);
        mari_usd_value(layer, "double end", &(float){last_time_code(layer, take)}, 1);
        mari_usd_line(layer, "bool loop = %d", layer->takes[take]->loops);
        write_events(layer, layer->takes[take]);
        mari_usd_close(layer);
    }
}

static void write_header(mari_usd_layer *layer)
{
    mari_buffer_text(layer->out, "#usda 1.0\n(\n");
    layer->depth++;
    mari_usd_line(layer, "defaultPrim = \"Avatar\"");
    mari_usd_line(layer, "metersPerUnit = 1");
    mari_usd_line(layer, "upAxis = \"Y\"");
    if (layer->take_count) {
        mari_usd_line(layer, "startTimeCode = 0");
        mari_usd_value(layer, "endTimeCode", &(float){last_time_code(layer, layer->take_count - 1)},
                       1);
        mari_usd_value(layer, "timeCodesPerSecond", &layer->takes[0]->frame_rate, 1);
        mari_usd_value(layer, "framesPerSecond", &layer->takes[0]->frame_rate, 1);
    }
    mari_usd_line(layer, "customLayerData = {");
    layer->depth++;
    write_string(layer, "string creator = ", "Marionette " MARI_VERSION);
    write_string(layer,
                 "string copyright = ", mari_licence_credit(layer->arena, &layer->avatar->licence));
    write_clip_ranges(layer);
    mari_usd_close(layer);
    layer->depth--;
    mari_buffer_text(layer->out, ")\n\n");
}

static void sample_root(mari_buffer *out, const void *context, const mari_take *take, int frame)
{
    mari_transform root = mari_take_root(take, frame);
    char operation = *(const char *)context;
    if (operation == 'o') {
        mari_usd_rotation(out, root.rotation);
    } else {
        mari_usd_tuple(out, operation == 't' ? &root.translation : &root.scale, 3);
    }
}

static void write_root_motion(mari_usd_layer *layer)
{
    if (!mari_takes_have_root(layer->takes, layer->take_count)) return;
    mari_usd_samples(layer, "float3 xformOp:translate", sample_root, "translate");
    mari_usd_samples(layer, "quatf xformOp:orient", sample_root, "orient");
    mari_usd_samples(layer, "float3 xformOp:scale", sample_root, "scale");
    mari_usd_line(layer, "uniform token[] xformOpOrder = "
                         "[\"xformOp:translate\", \"xformOp:orient\", \"xformOp:scale\"]");
}

static bool name_prims(mari_usd_layer *layer)
{
    const mari_avatar *avatar = layer->avatar;
    const char **meshes = MARI_NEW(layer->arena, const char *, avatar->mesh_count);
    const char **materials = MARI_NEW(layer->arena, const char *, avatar->material_count);
    if (!meshes || !materials) return false;
    mari_avatar_warn_of_unseen(avatar, &layer->options->observer);
    for (int i = 0; i < avatar->mesh_count; i++)
        meshes[i] = avatar->skeleton->names[avatar->meshes[i].joint];
    for (int i = 0; i < avatar->material_count; i++) materials[i] = avatar->materials[i].name;
    layer->mesh_ids = mari_usd_identifiers(layer->arena, meshes, avatar->mesh_count, "mesh");
    layer->material_ids =
        mari_usd_identifiers(layer->arena, materials, avatar->material_count, "material");
    return layer->mesh_ids && layer->material_ids;
}

static bool write_layer(mari_usd_layer *layer, mari_error *error)
{
    mari_export_content content = layer->options->content;
    layer->images = mari_usd_gather_images(layer->arena, layer->avatar, layer->options,
                                           &layer->options->observer);
    if (!layer->images || !name_prims(layer)) return mari_arena_fail(layer->arena, error);
    write_header(layer);
    mari_usd_open(layer, content == MARI_EXPORT_VERTEX_CACHE ? "Xform" : "SkelRoot", "Avatar",
                  layer->avatar->licence.name, NULL);
    write_root_motion(layer);
    if (content != MARI_EXPORT_ANIMATION_ONLY) mari_usd_write_materials(layer);
    if (content != MARI_EXPORT_VERTEX_CACHE) {
        mari_usd_write_character(layer);
    } else if (!mari_usd_write_point_cache(layer, error)) {
        return false;
    }
    mari_usd_close(layer);
    return mari_arena_check(layer->arena, error) && mari_buffer_check(layer->out, error);
}

/* `archive` is NULL when the text in `layer.out` is all that is wanted. */
static bool write_usd(mari_buffer *archive, mari_usd_layer layer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&layer.avatar->arena.allocator, SIZE_MAX);
    layer.arena = &arena;
    bool done = write_layer(&layer, error) && (!archive || mari_usd_pack(archive, &layer, error));
    mari_arena_release(&arena);
    return done;
}

bool mari_usda_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error)
{
    return write_usd(NULL,
                     (mari_usd_layer){.out = out,
                                      .avatar = avatar,
                                      .takes = takes,
                                      .take_count = take_count,
                                      .options = options},
                     error);
}

bool mari_usdz_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error)
{
    mari_buffer text = {0};
    bool done = write_usd(out,
                          (mari_usd_layer){.out = &text,
                                           .avatar = avatar,
                                           .takes = takes,
                                           .take_count = take_count,
                                           .options = options},
                          error);
    mari_buffer_release(&text);
    return done;
}
