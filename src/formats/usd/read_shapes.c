/* Morph targets: a mesh's blend shapes, and the frames of a point cache. */
#include "asset/polygons.h"
#include "formats/usd/scene.h"
#include "math/geometry.h"
#include <string.h>

int mari_usd_shape_prim(const char **name, const mari_usd_scene *scene, int mesh, int index)
{
    const mari_usd_document *document = &scene->document;
    mari_usd_data targets = mari_usd_find(document, mesh, "skel:blendShapeTargets", "targetPaths");
    const char *path = index < targets.text_count ? targets.texts[index] : NULL;
    int prim = mari_usd_follow(NULL, document, mesh, path);
    *name = mari_usd_text_or(mari_usd_find(document, prim, "", "displayName"), "");
    if (!**name) *name = mari_usd_attribute(document, mesh, "skel:blendShapes").texts[index];
    if (!**name) *name = "shape";
    return mari_usd_is(scene, prim, "BlendShape") ? prim : MARI_NONE;
}

const char *mari_usd_frame_name(mari_arena *arena, const mari_usd_scene *scene, int mesh,
                                int sample)
{
    return mari_arena_format(arena, "cache_%d_%d", scene->nodes[mesh].joint, sample);
}

/* The vectors of `data`, less those of `base` unless that is empty. */
static mari_vec3 *differences(mari_arena *arena, mari_usd_data data, mari_usd_data base,
                              double factor)
{
    mari_vec3 *vectors = MARI_NEW(arena, mari_vec3, data.number_count / 3);
    for (int i = 0; vectors && i + 2 < data.number_count; i += 3) {
        vectors[i / 3] = mari_usd_vector_at(data.numbers + i, factor);
        if (base.number_count)
            vectors[i / 3] =
                mari_vec3_sub(vectors[i / 3], mari_usd_vector_at(base.numbers + i, factor));
    }
    return vectors;
}

static void warn_of_inbetweens(const mari_usd_scene *scene, int prim, const char *name)
{
    static const char start[] = "inbetweens:";
    const mari_usd_document *document = &scene->document;
    int at = mari_usd_seek(document, prim, start, "");
    if (at < document->field_count && document->fields[at].prim == prim &&
        !strncmp(document->fields[at].name, start, strlen(start))) {
        mari_warn(&scene->options.observer,
                  "the blend shape \"%s\" has in-between shapes, which were left out", name);
    }
}

/* The shape starts with every point. */
static bool read_blend_shape(mari_point_shape *shape, const mari_usd_scene *scene, int prim)
{
    const mari_usd_document *document = &scene->document;
    mari_usd_data offsets = mari_usd_attribute(document, prim, "offsets"), none = {0};
    mari_usd_data normals = mari_usd_attribute(document, prim, "normalOffsets");
    mari_usd_data indices = mari_usd_attribute(document, prim, "pointIndices");
    int point_count = shape->count;
    if (indices.number_count || !offsets.number_count) {
        int *points = MARI_NEW(scene->scratch, int, indices.number_count);
        for (int i = 0; points && i < indices.number_count; i++) {
            if (!(indices.numbers[i] >= 0.0 && indices.numbers[i] < point_count))
                return mari_usd_refuse(scene, prim, "pointIndices");
            points[i] = (int)indices.numbers[i];
        }
        shape->points = points;
        shape->count = indices.number_count;
    }
    if (offsets.unreal || offsets.number_count / 3 != shape->count)
        return mari_usd_refuse(scene, prim, "offsets");
    shape->position_deltas = differences(scene->scratch, offsets, none, scene->metres_per_unit);
    if (!normals.unreal && normals.number_count == offsets.number_count)
        shape->normal_deltas = differences(scene->scratch, normals, none, 1.0);
    warn_of_inbetweens(scene, prim, shape->name);
    return true;
}

static float default_weight(const mari_usd_document *document, int animation, const char *id)
{
    mari_usd_data ids = mari_usd_attribute(document, animation, "blendShapes");
    mari_usd_data weights = mari_usd_find(document, animation, "blendShapeWeights", "default");
    for (int i = 0; !weights.unreal && i < ids.text_count && i < weights.number_count; i++) {
        if (weights.numbers[i] != 0.0 && !strcmp(ids.texts[i], id))
            return (float)weights.numbers[i];
    }
    return 0.0f;
}

static bool read_frame(mari_point_shape *shape, const mari_usd_scene *scene, int mesh, int sample)
{
    const mari_usd_document *document = &scene->document;
    mari_usd_data rest = mari_usd_attribute(document, mesh, "points");
    mari_usd_sample frame = mari_usd_find(document, mesh, "points", "timeSamples").samples[sample];
    if (frame.data.unreal) return mari_usd_refuse(scene, mesh, "points");
    if (frame.data.number_count != rest.number_count) {
        return mari_fail(
            scene->error, MARI_ERROR_UNSUPPORTED,
            "the number of points in \"%.80s\" changes over time; export one frame of it",
            document->prims[mesh].name);
    }
    shape->name = mari_usd_frame_name(scene->scratch, scene, mesh, sample);
    shape->position_deltas = differences(scene->scratch, frame.data, rest, scene->metres_per_unit);

    mari_usd_data normals = mari_usd_find(document, mesh, "normals", "timeSamples");
    mari_usd_data at_rest = mari_usd_attribute(document, mesh, "normals");
    if (sample < normals.sample_count && !normals.unreal && !at_rest.unreal &&
        normals.samples[sample].time == frame.time && at_rest.number_count == rest.number_count &&
        normals.samples[sample].data.number_count == rest.number_count)
        shape->normal_deltas =
            differences(scene->scratch, normals.samples[sample].data, at_rest, 1.0);
    return true;
}

bool mari_usd_read_shapes(mari_polygons *polygons, const mari_usd_scene *scene, int mesh)
{
    const mari_usd_document *document = &scene->document;
    mari_usd_data ids = mari_usd_attribute(document, mesh, "skel:blendShapes");
    int frames = mari_usd_find(document, mesh, "points", "timeSamples").sample_count;
    int animation = mari_usd_bound(scene, mari_usd_bound(scene, mesh, "skel:skeleton", "Skeleton"),
                                   "skel:animationSource", "SkelAnimation");
    if (frames == 1) frames = 0;
    mari_point_shape *shapes = MARI_NEW(scene->scratch, mari_point_shape, ids.text_count + frames);
    int *every_point = MARI_NEW(scene->scratch, int, polygons->point_count);
    if (!shapes || !every_point) return false;
    for (int i = 0; i < polygons->point_count; i++) every_point[i] = i;
    polygons->shapes = shapes;
    for (int i = 0; i < ids.text_count + frames; i++) {
        mari_point_shape shape = {.count = polygons->point_count, .points = every_point};
        if (i < ids.text_count) {
            int prim = mari_usd_shape_prim(&shape.name, scene, mesh, i);
            if (prim == MARI_NONE)
                mari_warn(&scene->options.observer,
                          "the blend shape \"%s\" is missing, so it moves nothing", shape.name);
            shape.default_weight = default_weight(document, animation, ids.texts[i]);
            if (!read_blend_shape(&shape, scene, prim)) return false;
        } else if (!read_frame(&shape, scene, mesh, i - ids.text_count)) {
            return false;
        }
        shapes[polygons->shape_count++] = shape;
    }
    return scene->scratch->failure == MARI_OK;
}
