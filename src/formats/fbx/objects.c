/* The objects of a document that we read, and the connections between them. */
#include "base/sort.h"
#include "base/text.h"
#include "formats/fbx/scene.h"
#include "support/legacy_text.h"

static const char *const class_names[FBX_CLASS_COUNT] = {
    "Model",          "AnimationStack", "AnimationLayer", "AnimationCurveNode",
    "AnimationCurve", "Pose",           "Deformer",       "Geometry",
    "Material",       "Texture",        "LayeredTexture", "Video"};

static fbx_class class_called(mari_bytes name)
{
    int kind = 0;
    while (kind < FBX_CLASS_COUNT && !fbx_is(name, class_names[kind])) kind++;
    return (fbx_class)kind;
}

static int compare_ids(const void *left, const void *right)
{
    const fbx_object *a = *(fbx_object *const *)left, *b = *(fbx_object *const *)right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : (a > b) - (a < b);
}

fbx_object *mari_fbx_find_object(const fbx_scene *scene, int64_t id)
{
    int low = 0, high = scene->object_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (scene->by_id[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < scene->object_count && scene->by_id[low]->id == id ? scene->by_id[low] : NULL;
}

static bool is_surface(const fbx_object *object)
{
    return object->kind >= FBX_GEOMETRY;
}

static bool list_objects(fbx_scene *scene, const fbx_record *section)
{
    size_t count = 0;
    for (const fbx_record *record = section->first; record; record = record->next) count++;
    scene->objects = MARI_NEW(scene->document->arena, fbx_object, count);
    scene->by_id = MARI_NEW(scene->document->arena, fbx_object *, count);
    if (!scene->objects || !scene->by_id) return false;
    for (const fbx_record *record = section->first; record; record = record->next) {
        fbx_object object = {.id = mari_fbx_integer(record, 0),
                             .kind = class_called(record->name),
                             .record = record,
                             .joint = MARI_NONE,
                             .material = MARI_NONE};
        if (object.kind == FBX_CLASS_COUNT || object.id == 0) continue;
        if (is_surface(&object) && !scene->has_surfaces) continue;
        scene->objects[scene->object_count] = object;
        scene->by_id[scene->object_count] = &scene->objects[scene->object_count];
        scene->object_count++;
    }
    mari_sort(scene->by_id, (size_t)scene->object_count, sizeof(fbx_object *), compare_ids);
    return true;
}

/* A binary file writes "name\0\1Class", and an ASCII one "Class::name". */
static mari_bytes bare_name(const fbx_scene *scene, const fbx_object *object)
{
    mari_bytes name = mari_fbx_text(object->record, 1);
    const uint8_t *zero = memchr(name.data, 0, name.size);
    if (zero) return (mari_bytes){name.data, (size_t)(zero - name.data)};
    for (size_t i = 2; !scene->document->binary && i <= name.size; i++) {
        if (name.data[i - 2] == ':' && name.data[i - 1] == ':') {
            return (mari_bytes){name.data + i, name.size - i};
        }
    }
    return name;
}

/* Returns the size of the copy. ASCII files cannot hold a quote, and write an entity for it. */
static size_t copy_name(uint8_t *out, mari_bytes name, bool has_entities)
{
    static const char quote[] = "&quot;";
    size_t size = 0;
    for (size_t i = 0; i < name.size; size++) {
        bool is_quote = has_entities &&
                        mari_bytes_start_with((mari_bytes){name.data + i, name.size - i}, quote);
        out[size] = is_quote ? '"' : name.data[i];
        i += is_quote ? sizeof quote - 1 : 1;
    }
    return size;
}

/* The names are converted in one piece, since one alone says too little about its encoding.
 * Those of surfaces go apart, so that an avatar's joints are called as its motion's are. */
static bool name_objects(fbx_scene *scene, bool surfaces)
{
    fbx_document *document = scene->document;
    size_t size = 0;
    for (int i = 0; i < scene->object_count; i++)
        size += bare_name(scene, &scene->objects[i]).size + 1;
    uint8_t *joined = MARI_NEW(document->arena, uint8_t, size + 1);
    if (!joined) return mari_arena_fail(document->arena, document->error);
    size = 1; /* a leading zero keeps the first name from passing for a byte order mark */
    for (int i = 0; i < scene->object_count; i++) {
        if (is_surface(&scene->objects[i]) != surfaces) continue;
        mari_bytes name = bare_name(scene, &scene->objects[i]);
        size += copy_name(joined + size, name, !document->binary) + 1;
    }
    mari_bytes names = {joined, size};
    const mari_load_options *options = document->options;
    mari_charset_hints hints = {options->encoding, document->decoded ? MARI_UTF8 : NULL};
    if (!mari_legacy_text_decode(&names, document->arena, hints,
                                 surfaces ? NULL : &options->observer, document->error))
        return false;
    const char *next = (const char *)names.data + 1, *end = (const char *)names.data + names.size;
    for (int i = 0; i < scene->object_count; i++) {
        if (is_surface(&scene->objects[i]) != surfaces) continue;
        scene->objects[i].name = next < end ? next : "";
        if (next < end) next += strlen(next) + 1;
    }
    return true;
}

static bool connect(fbx_scene *scene, const fbx_record *record)
{
    mari_bytes type = mari_fbx_text(record, 0);
    bool to_property = fbx_is(type, "OP");
    fbx_object *source = mari_fbx_find_object(scene, mari_fbx_integer(record, 1));
    fbx_object *target = mari_fbx_find_object(scene, mari_fbx_integer(record, 2));
    if (!source || !target || !(to_property || fbx_is(type, "OO"))) return true;

    fbx_link *link = MARI_NEW(scene->document->arena, fbx_link, 1);
    if (!link) return false;
    *link = (fbx_link){source, mari_fbx_text(record, 3), NULL};
    *(target->last ? &target->last->next : &target->first) = link;
    target->last = link;

    bool hangs = source->kind == FBX_MODEL && target->kind == FBX_MODEL && !to_property;
    bool drives = source->kind == FBX_CURVE_NODE && to_property;
    if ((hangs || drives) && !source->target) {
        source->target = target;
        source->target_property = link->property;
    }
    return true;
}

static void find_templates(fbx_scene *scene)
{
    const fbx_record *type = mari_fbx_first(mari_fbx_child(&scene->document->root, "Definitions"));
    for (; type; type = type->next) {
        fbx_class kind = class_called(mari_fbx_text(type, 0));
        if (kind < FBX_CLASS_COUNT)
            scene->templates[kind] = mari_fbx_child(type, "PropertyTemplate");
    }
}

bool mari_fbx_read_objects(fbx_scene *scene)
{
    fbx_document *document = scene->document;
    const fbx_record *objects = mari_fbx_child(&document->root, "Objects");
    const fbx_record *connections = mari_fbx_child(&document->root, "Connections");
    if (!objects || !connections) {
        return mari_fail(document->error, MARI_ERROR_CORRUPT,
                         "the FBX file has no %s section, so it may be cut off; download or "
                         "export it again",
                         objects ? "Connections" : "Objects");
    }
    find_templates(scene);
    if (!list_objects(scene, objects)) return mari_arena_fail(document->arena, document->error);
    if (!name_objects(scene, false) || (scene->has_surfaces && !name_objects(scene, true)))
        return false;
    bool done = true;
    for (const fbx_record *record = connections->first; done && record; record = record->next) {
        done = connect(scene, record);
    }
    return done || mari_arena_fail(document->arena, document->error);
}

static const fbx_record *find_setting(const fbx_scene *scene, const fbx_object *object,
                                      const char *name)
{
    const fbx_record *own = mari_fbx_property(object->record, name);
    return own ? own : mari_fbx_property(scene->templates[object->kind], name);
}

double mari_fbx_setting(const fbx_scene *scene, const fbx_object *object, const char *name,
                        double fallback)
{
    return mari_fbx_number(find_setting(scene, object, name), FBX_PROPERTY_VALUE, fallback);
}

void mari_fbx_vector_setting(double value[3], const fbx_scene *scene, const fbx_object *object,
                             const char *name)
{
    const fbx_record *property = find_setting(scene, object, name);
    for (int i = 0; i < 3; i++)
        value[i] = mari_fbx_number(property, FBX_PROPERTY_VALUE + i, value[i]);
}
