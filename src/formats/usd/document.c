#include "formats/usd/document.h"

#include "base/sort.h"
#include "base/text.h"
#include <math.h>
#include <string.h>

bool mari_usd_add_field(mari_usd_document *document, mari_usd_field field)
{
    mari_usd_field *grown =
        mari_arena_grow(document->arena, document->fields, document->field_count,
                        &document->field_capacity, sizeof field);
    if (!grown || !mari_arena_check(document->arena, document->error))
        return mari_arena_fail(document->arena, document->error);
    document->fields = grown;
    grown[document->field_count++] = field;
    return true;
}

int mari_usd_add_prim(mari_usd_document *document, int parent, const char *name)
{
    int depth = parent == MARI_NONE ? 0 : document->prims[parent].depth + 1;
    if (depth > document->limits->depth) {
        mari_error_set(document->error, MARI_ERROR_LIMIT,
                       "prims are nested more than %d deep; flatten the hierarchy, or raise the "
                       "option 'limit-depth'",
                       document->limits->depth);
        return MARI_NONE;
    }
    mari_usd_prim *grown = mari_arena_grow(document->arena, document->prims, document->prim_count,
                                           &document->prim_capacity, sizeof *grown);
    mari_usd_field field = {parent, name, "prim", .child = document->prim_count};
    if (!mari_usd_add_field(document, field) || !grown) return MARI_NONE;
    document->prims = grown;
    grown[document->prim_count] = (mari_usd_prim){name, parent, depth};
    return document->prim_count++;
}

/* Products of a few such numbers still fit a double, and each fits a float. */
static bool is_real(double number)
{
    return fabs(number) < 1e12;
}

mari_usd_data mari_usd_data_of_numbers(const double *numbers, int count)
{
    if (!numbers) return (mari_usd_data){0};
    mari_usd_data data = {.number_count = count, .present = count > 0, .numbers = numbers};
    for (int i = 0; i < count; i++) data.unreal |= !is_real(numbers[i]);
    return data;
}

static int compare_samples(const void *left, const void *right)
{
    const mari_usd_sample *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

mari_usd_data mari_usd_data_of_samples(mari_usd_sample *samples, int count)
{
    mari_usd_data data = {.samples = samples};
    for (int i = 0; i < count; i++) {
        data.unreal |= samples[i].data.unreal || !is_real(samples[i].time);
        if (samples[i].data.present && is_real(samples[i].time))
            samples[data.sample_count++] = samples[i];
    }
    mari_sort(samples, (size_t)data.sample_count, sizeof *samples, compare_samples);
    data.present = data.sample_count > 0;
    return data;
}

static int compare_fields(const void *left, const void *right)
{
    const mari_usd_field *a = left, *b = right;
    if (a->prim != b->prim) return a->prim < b->prim ? -1 : 1;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->key, b->key);
}

bool mari_usd_parse(mari_usd_document *document, mari_bytes layer)
{
    if (mari_usd_add_prim(document, MARI_NONE, "") == MARI_NONE) return false;
    bool done = mari_bytes_start_with(layer, "PXR-USDC") ? mari_usd_parse_crate(document, layer)
                                                         : mari_usd_parse_text(document, layer);
    if (!mari_arena_check(document->arena, document->error) || !done) return false;
    mari_sort(document->fields, (size_t)document->field_count, sizeof *document->fields,
              compare_fields);
    return true;
}

int mari_usd_seek(const mari_usd_document *document, int prim, const char *name, const char *key)
{
    mari_usd_field wanted = {prim, name, .key = key};
    int low = 0, high = document->field_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (compare_fields(&document->fields[middle], &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static const mari_usd_field *find_field(const mari_usd_document *document, int prim,
                                        const char *name, const char *key)
{
    if (prim == MARI_NONE || !name || !key) return NULL;
    int at = mari_usd_seek(document, prim, name, key);
    bool found = at < document->field_count &&
                 !compare_fields(&document->fields[at], &(mari_usd_field){prim, name, .key = key});
    return found ? &document->fields[at] : NULL;
}

mari_usd_data mari_usd_find(const mari_usd_document *document, int prim, const char *name,
                            const char *key)
{
    const mari_usd_field *field = find_field(document, prim, name, key);
    return field ? field->data : (mari_usd_data){0};
}

mari_usd_data mari_usd_attribute(const mari_usd_document *document, int prim, const char *name)
{
    mari_usd_data data = mari_usd_find(document, prim, name, "default");
    if (data.present) return data;
    data = mari_usd_find(document, prim, name, "timeSamples");
    return data.sample_count ? data.samples[0].data : (mari_usd_data){0};
}

int mari_usd_follow(const char **property, const mari_usd_document *document, int prim,
                    const char *path)
{
    if (property) *property = "";
    char *part = path && *path ? mari_arena_string(document->arena, path) : NULL;
    if (!part) return MARI_NONE;
    if (*part == '/') prim = 0;
    while (*part && prim != MARI_NONE) {
        char *end = part + strcspn(part, "/"), *next = end + (*end == '/');
        *end = 0;
        if (!strcmp(part, "..")) {
            prim = document->prims[prim].parent;
        } else {
            char *dot = strchr(part, '.');
            if (dot) *dot = 0;
            if (dot && property) *property = dot + 1;
            const mari_usd_field *field = find_field(document, prim, part, "prim");
            if (*part) prim = field && field->child ? field->child : MARI_NONE;
        }
        part = next;
    }
    return prim;
}
