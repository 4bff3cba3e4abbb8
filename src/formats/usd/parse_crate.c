/* The tables of a crate. A spec is a path and a run of fields; a field is a token and a value. */
#include "base/text.h"
#include "formats/usd/crate.h"

enum { oldest_version = 4, newest_version = 14 };
enum { ATTRIBUTE_SPEC = 1, PRIM_SPEC = 6, LAYER_SPEC = 7, RELATIONSHIP_SPEC = 8 };

/* What a path leads to. */
typedef struct place {
    int prim;             /* MARI_NONE inside a variant, or below a property */
    const char *property; /* empty for the prim itself */
} place;

typedef struct tables {
    mari_usd_crate crate;
    uint64_t contents; /* the offset of the list of sections */
    int field_count, set_length;
    const int32_t *field_keys, *field_sets;
    mari_bytes field_values;
    place *places;
} tables;

static mari_cursor open_section(tables *t, const char *name)
{
    enum { name_size = 16 };
    mari_cursor list = mari_usd_crate_at(&t->crate, t->contents);
    for (int left = mari_usd_crate_count(&t->crate, &list, name_size + 16); left > 0; left--) {
        mari_bytes own = mari_cursor_take(&list, name_size);
        uint64_t start = mari_cursor_u64(&list);
        mari_cursor_u64(&list);
        if (own.size && !memcmp(own.data, name, strlen(name) + 1))
            return mari_usd_crate_at(&t->crate, start);
    }
    return mari_usd_crate_at(&t->crate, UINT64_MAX);
}

static bool make_names(mari_usd_crate *crate, mari_usd_names *names, int count)
{
    names->texts = crate->damaged ? NULL : MARI_NEW(crate->arena, const char *, count);
    names->count = names->texts ? count : 0;
    return names->texts != NULL;
}

static bool read_tokens(tables *t)
{
    mari_usd_crate *crate = &t->crate;
    mari_cursor cursor = open_section(t, "TOKENS");
    int count = mari_usd_crate_count(crate, &cursor, 0);
    mari_bytes all = mari_usd_crate_expand(crate, &cursor, mari_cursor_u64(&cursor));
    crate->damaged |= !all.size || (size_t)count > all.size || all.data[all.size - 1] != 0;
    if (!make_names(crate, &crate->tokens, count)) return false;
    size_t at = 0;
    for (int i = 0; i < count && !(crate->damaged |= at == all.size); i++) {
        char *text = (char *)all.data + at;
        size_t length = strlen(text);
        if (!mari_utf8_is_valid(text, length)) mari_text_make_printable(text);
        crate->tokens.texts[i] = text;
        at += length + 1;
    }
    return !crate->damaged;
}

static bool read_strings(tables *t)
{
    mari_usd_crate *crate = &t->crate;
    mari_cursor cursor = open_section(t, "STRINGS");
    if (!make_names(crate, &crate->strings, mari_usd_crate_count(crate, &cursor, 4))) return false;
    for (int i = 0; i < crate->strings.count; i++)
        crate->strings.texts[i] =
            mari_usd_crate_name(crate, &crate->tokens, mari_cursor_u32(&cursor));
    return true;
}

static bool read_fields(tables *t)
{
    mari_usd_crate *crate = &t->crate;
    mari_cursor cursor = open_section(t, "FIELDS");
    t->field_count = mari_usd_crate_count(crate, &cursor, 0);
    t->field_keys = mari_usd_crate_integers(crate, &cursor, t->field_count);
    t->field_values = mari_usd_crate_expand(crate, &cursor, 8 * (uint64_t)t->field_count);
    crate->damaged |= t->field_values.size != 8 * (size_t)t->field_count;
    cursor = open_section(t, "FIELDSETS");
    t->set_length = mari_usd_crate_count(crate, &cursor, 0);
    t->field_sets = mari_usd_crate_integers(crate, &cursor, t->set_length);
    return t->field_keys && t->field_sets;
}

/* `token` is negative for a property. */
static bool add_path(tables *t, int path, int parent, int32_t token)
{
    mari_usd_crate *crate = &t->crate;
    const char *name =
        mari_usd_crate_name(crate, &crate->tokens, (uint64_t)(token < 0 ? -(int64_t)token : token));
    place above = t->places[parent], *own = &t->places[path];
    *own = (place){MARI_NONE, ""};
    crate->paths.texts[path] = "";
    if (above.prim == MARI_NONE || *above.property || *name == '{') return true;
    crate->paths.texts[path] = mari_arena_format(crate->arena, "%s%c%s", crate->paths.texts[parent],
                                                 token < 0 ? '.' : '/', name);
    *own = token < 0 ? (place){above.prim, name}
                     : (place){mari_usd_add_prim(crate->document, above.prim, name), ""};
    return own->prim != MARI_NONE && mari_usd_crate_is_sound(crate);
}

/* The tree is stored depth first. A jump of -2 is a leaf, -1 has a child next, 0 has a sibling
 * next, and any more has a child next and a sibling that far on. */
static bool read_paths(tables *t)
{
    mari_usd_crate *crate = &t->crate;
    mari_cursor cursor = open_section(t, "PATHS");
    int total = mari_usd_crate_count(crate, &cursor, 0);
    int count = mari_usd_crate_count(crate, &cursor, 0);
    const int32_t *paths = mari_usd_crate_integers(crate, &cursor, count);
    const int32_t *tokens = mari_usd_crate_integers(crate, &cursor, count);
    const int32_t *jumps = mari_usd_crate_integers(crate, &cursor, count);
    if (!paths || !tokens || !jumps || !make_names(crate, &crate->paths, total)) return false;
    t->places = MARI_NEW(crate->arena, place, total);
    int *parents = MARI_NEW(crate->arena, int, count); /* 1 + a path, once it is known */
    if (!t->places || !parents) return false;
    for (int i = 0; i < count; i++) {
        int path = paths[i], ahead = jumps[i] > 0 ? jumps[i] : jumps[i] >= -1;
        crate->damaged |= path < 0 || path >= total || crate->paths.texts[path] ||
                          ahead >= count - i || (i > 0 && !parents[i]);
        if (crate->damaged) return false;
        if (i == 0) {
            t->places[path] = (place){0, ""};
            crate->paths.texts[path] = "";
        } else if (!add_path(t, path, parents[i] - 1, tokens[i])) {
            return false;
        }
        if (jumps[i] >= 0) parents[i + ahead] = parents[i];
        if (jumps[i] > 0 || jumps[i] == -1) parents[i + 1] = path + 1;
    }
    return true;
}

/* Its run of fields ends with -1. */
static bool read_spec(tables *t, place own, int first)
{
    mari_usd_crate *crate = &t->crate;
    for (int at = first; at >= 0 && at < t->set_length; at++) {
        int index = t->field_sets[at];
        if (index == -1) return true;
        if (index < 0 || index >= t->field_count) break;
        uint64_t handle;
        memcpy(&handle, t->field_values.data + sizeof handle * (size_t)index, sizeof handle);
        const char *key =
            mari_usd_crate_name(crate, &crate->tokens, (uint32_t)t->field_keys[index]);
        if (own.prim == 0 && !strcmp(key, "customLayerData"))
            mari_usd_crate_layer_data(crate, handle, NULL);
        mari_usd_field field = {own.prim, own.property, key,
                                .data = mari_usd_crate_value(crate, handle)};
        if (!mari_usd_add_field(crate->document, field) || crate->damaged) return false;
    }
    crate->damaged = true;
    return false;
}

static bool read_specs(tables *t)
{
    mari_usd_crate *crate = &t->crate;
    mari_cursor cursor = open_section(t, "SPECS");
    int count = mari_usd_crate_count(crate, &cursor, 0);
    const int32_t *paths = mari_usd_crate_integers(crate, &cursor, count);
    const int32_t *sets = mari_usd_crate_integers(crate, &cursor, count);
    const int32_t *kinds = mari_usd_crate_integers(crate, &cursor, count);
    if (!paths || !sets || !kinds) return false;
    for (int i = 0; i < count; i++) {
        crate->damaged |=
            paths[i] < 0 || paths[i] >= crate->paths.count || !t->places[paths[i]].property;
        if (crate->damaged) return false;
        bool wanted = kinds[i] == ATTRIBUTE_SPEC || kinds[i] == PRIM_SPEC ||
                      kinds[i] == LAYER_SPEC || kinds[i] == RELATIONSHIP_SPEC;
        place own = t->places[paths[i]];
        if (wanted && own.prim != MARI_NONE && !read_spec(t, own, sets[i])) return false;
    }
    return true;
}

bool mari_usd_parse_crate(mari_usd_document *document, mari_bytes crate)
{
    tables t = {.crate = {document, document->arena, .file = crate}};
    mari_cursor header = mari_usd_crate_at(&t.crate, strlen("PXR-USDC"));
    uint64_t version = mari_cursor_u64(&header);
    int major = (int)(version & 0xff);
    t.crate.version = (int)(version >> 8 & 0xff);
    t.contents = mari_cursor_u64(&header);
    if (!header.overrun &&
        (major != 0 || t.crate.version < oldest_version || t.crate.version > newest_version)) {
        return mari_fail(document->error, MARI_ERROR_UNSUPPORTED,
                         "version %d.%d of USD's binary format is not supported; convert it to "
                         "text with 'usdcat FILE -o FILE.usda'",
                         major, t.crate.version);
    }
    t.crate.damaged = header.overrun;
    bool done =
        read_tokens(&t) && read_strings(&t) && read_fields(&t) && read_paths(&t) && read_specs(&t);
    if (!t.crate.damaged) return done;
    return mari_fail(
        document->error, MARI_ERROR_CORRUPT,
        "the binary USD layer is damaged or cut off; download or export the file again");
}
