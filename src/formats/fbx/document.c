#include "formats/fbx/document.h"

/* FBX's own records and properties come before any that a user added, and number a few hundred at
 * most. Searching no further keeps a template that every node consults from costing its square. */
enum { longest_search = 1024 };

fbx_record *mari_fbx_add_record(fbx_document *document, fbx_record *parent, mari_bytes name,
                                int depth)
{
    if (depth > document->options->limits.depth) {
        mari_error_set(document->error, MARI_ERROR_LIMIT,
                       "the records are nested deeper than the limit of %d; if you trust the file, "
                       "raise the option 'limit-depth'",
                       document->options->limits.depth);
        return NULL;
    }
    fbx_record *record = MARI_NEW(document->arena, fbx_record, 1);
    if (!record) {
        mari_arena_explain(document->arena, document->error);
        return NULL;
    }
    *record = (fbx_record){.name = name, .parent = parent};
    *(parent->last ? &parent->last->next : &parent->first) = record;
    parent->last = record;
    return record;
}

bool mari_fbx_set_version(fbx_document *document, double version)
{
    if (!(version >= 1000 && version < 100000)) {
        return mari_fail(document->error, MARI_ERROR_CORRUPT,
                         "the FBX version number is damaged; export the file again");
    }
    document->version = (int)version;
    if (version >= 7000) return true;
    return mari_fail(document->error, MARI_ERROR_UNSUPPORTED,
                     "FBX %d.%d is not supported; export it as FBX 7 (\"FBX 2011\" or later; on "
                     "Mixamo, \"FBX Binary\"), or convert it with Autodesk's FBX Converter",
                     document->version / 1000, document->version / 100 % 10);
}

const fbx_record *mari_fbx_first(const fbx_record *record)
{
    return record ? record->first : NULL;
}

const fbx_record *mari_fbx_child(const fbx_record *record, const char *name)
{
    const fbx_record *child = mari_fbx_first(record);
    for (int i = 0; child && i < longest_search; i++, child = child->next) {
        if (fbx_is(child->name, name)) return child;
    }
    return NULL;
}

static const fbx_value *value_of(const fbx_record *record, int index, fbx_value_kind kind)
{
    bool found = record && index < record->value_count && record->values[index].kind == kind;
    return found ? &record->values[index] : NULL;
}

mari_bytes mari_fbx_text(const fbx_record *record, int index)
{
    const fbx_value *value = value_of(record, index, FBX_TEXT);
    return value && value->bytes.size ? value->bytes : (mari_bytes){(const uint8_t *)"", 0};
}

int64_t mari_fbx_integer(const fbx_record *record, int index)
{
    const fbx_value *value = value_of(record, index, FBX_NUMBER);
    if (!value) return 0;
    return value->integer == 0 && fabs(value->real) < 1e18 ? (int64_t)value->real : value->integer;
}

double mari_fbx_number(const fbx_record *record, int index, double fallback)
{
    const fbx_value *value = value_of(record, index, FBX_NUMBER);
    return value ? value->real : fallback;
}

const fbx_record *mari_fbx_property(const fbx_record *owner, const char *name)
{
    const fbx_record *property = mari_fbx_first(mari_fbx_child(owner, "Properties70"));
    for (int i = 0; property && i < longest_search; i++, property = property->next) {
        if (fbx_is(mari_fbx_text(property, 0), name)) return property;
    }
    return NULL;
}

bool mari_fbx_is_fixed_part(mari_bytes property)
{
    static const char *const names[] = {"PreRotation",   "PostRotation",  "RotationOffset",
                                        "RotationPivot", "ScalingOffset", "ScalingPivot"};
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        if (fbx_is(property, names[i])) return true;
    }
    return false;
}
