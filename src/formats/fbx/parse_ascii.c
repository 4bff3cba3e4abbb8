/* ASCII FBX: `Name: value, "text", *count { a: numbers } { children }`, with ; comments. */
#include "base/number.h"
#include "base/text.h"
#include "formats/fbx/document.h"
#include "support/charset.h"

typedef struct parser {
    fbx_document *document;
    const char *start, *at, *end;
    fbx_value *values; /* of the record being read */
    int value_capacity;
} parser;

static bool fail_here(const parser *p, const char *cause)
{
    return mari_fail(p->document->error, MARI_ERROR_CORRUPT,
                     "line %zu: %s; download or export the FBX file again",
                     mari_text_line_at(p->start, p->at, p->end),
                     p->at == p->end ? "the file is cut off" : cause);
}

/* Skips blanks and comments. Gives the next character, or 0 at the end. */
static char peek(parser *p)
{
    for (bool comment = false; p->at < p->end; p->at++) {
        char c = *p->at;
        comment = c == ';' || (comment && !mari_is_line_end(c));
        if (!comment && (uint8_t)c > ' ') return c;
    }
    return 0;
}

static mari_bytes take(parser *p, const char *until)
{
    mari_bytes bytes = {(const uint8_t *)p->at, (size_t)(until - p->at)};
    p->at = until;
    return bytes;
}

static const char *word_end(const parser *p)
{
    const char *c = p->at;
    while (c < p->end && (uint8_t)*c > ' ' && *c != ',' && *c != ':' && *c != '{' && *c != '}' &&
           *c != '"' && *c != ';') {
        c++;
    }
    return c;
}

static bool at_record(const parser *p)
{
    const char *c = word_end(p);
    while (c < p->end && (*c == ' ' || *c == '\t')) c++;
    return c < p->end && *c == ':';
}

/* Takes what lies between the character at the cursor and the next `closer`. */
static bool take_enclosed(mari_bytes *inside, parser *p, char closer)
{
    p->at++;
    const char *close = memchr(p->at, closer, (size_t)(p->end - p->at));
    *inside = take(p, close ? close : p->end);
    if (!close) return fail_here(p, "");
    p->at++;
    return true;
}

/* Identifiers use all 64 bits, which a double would round. */
static int64_t exact_integer(mari_bytes word)
{
    bool negative = word.data[0] == '-';
    uint64_t size = 0;
    for (size_t i = negative; i < word.size; i++) {
        if (word.data[i] < '0' || word.data[i] > '9') return 0;
        size = size * 10 + (uint64_t)(word.data[i] - '0');
    }
    return (int64_t)(negative ? 0 - size : size);
}

static bool read_word(fbx_value *value, parser *p)
{
    mari_bytes word = take(p, word_end(p));
    if (!word.size) return fail_here(p, "a value is missing");
    double real;
    if (mari_number_parse(&real, (const char *)word.data, word.size) == word.size) {
        *value = (fbx_value){.kind = FBX_NUMBER, .real = real, .integer = exact_integer(word)};
    } else {
        *value = (fbx_value){.kind = FBX_TEXT, .bytes = word};
    }
    return true;
}

static bool read_array(fbx_value *value, parser *p)
{
    fbx_value count;
    p->at++;
    peek(p);
    if (!read_word(&count, p)) return false;
    if (count.kind != FBX_NUMBER || count.real < 0 || count.real > 0x1p31 || peek(p) != '{') {
        return fail_here(p, "an array lacks its count or its braces");
    }
    *value = (fbx_value){.kind = FBX_ASCII_ARRAY, .count = (size_t)count.real};
    return take_enclosed(&value->bytes, p, '}');
}

static bool read_value(fbx_value *value, parser *p)
{
    if (*p->at == '*') return read_array(value, p);
    if (*p->at != '"') return read_word(value, p);
    *value = (fbx_value){.kind = FBX_TEXT};
    return take_enclosed(&value->bytes, p, '"');
}

static bool read_values(fbx_record *record, parser *p)
{
    mari_arena *arena = p->document->arena;
    int count = 0;
    for (char c = peek(p); c && c != '{' && c != '}' && !at_record(p); c = peek(p)) {
        if (c == ',') {
            p->at++;
            continue;
        }
        p->values = mari_arena_grow(arena, p->values, count, &p->value_capacity, sizeof *p->values);
        if (!p->values) return mari_arena_fail(arena, p->document->error);
        if (!read_value(&p->values[count++], p)) return false;
    }
    if (count) record->values = MARI_COPY(arena, fbx_value, p->values, count);
    record->value_count = count;
    return mari_arena_check(arena, p->document->error);
}

/* How many numbers a property that places a node has; 0 for any other. */
static int numbers_wanted(const fbx_record *record)
{
    mari_bytes name = mari_fbx_text(record, 0);
    if (!fbx_is(record->name, "P")) return 0;
    if (fbx_is(name, "UnitScaleFactor")) return 1;
    return mari_bytes_start_with(name, "Lcl ") || mari_fbx_is_fixed_part(name) ? 3 : 0;
}

/* The syntax would take 1,5 for two numbers, and nan for a word. */
static bool check_property(const fbx_record *record, const parser *p)
{
    int wanted = numbers_wanted(record);
    if (!wanted) return true;
    const char *fault = NULL;
    for (int i = FBX_PROPERTY_VALUE; i < record->value_count; i++) {
        if (record->values[i].kind != FBX_NUMBER)
            fault = "a value that is not a number; export the file again";
    }
    if (!fault && record->value_count > FBX_PROPERTY_VALUE + wanted)
        fault = "too many numbers; " FBX_COMMA_ADVICE;
    if (!fault) return true;
    mari_bytes name = mari_fbx_text(record, 0);
    char shown[32] = {0};
    memcpy(shown, name.data, name.size < sizeof shown ? name.size : sizeof shown - 1);
    mari_text_make_printable(shown);
    return mari_fail(p->document->error, MARI_ERROR_CORRUPT, "line %zu: \"%s\" has %s",
                     mari_text_line_at(p->start, (const char *)record->name.data, p->end), shown,
                     fault);
}

static fbx_record *read_record(parser *p, fbx_record *parent, int depth)
{
    mari_bytes name = take(p, word_end(p));
    if (peek(p) != ':') {
        fail_here(p, "a record should start here");
        return NULL;
    }
    p->at++;
    fbx_record *record = mari_fbx_add_record(p->document, parent, name, depth);
    if (!record || !read_values(record, p) || !check_property(record, p)) return NULL;
    bool states_version = depth == 2 && fbx_is(name, "FBXVersion");
    if (states_version && !mari_fbx_set_version(p->document, mari_fbx_number(record, 0, 0))) {
        return NULL;
    }
    return record;
}

bool mari_fbx_parse_ascii(fbx_document *document, mari_bytes file)
{
    /* Narrow encodings leave the syntax alone, so without a mark only the names are decoded. */
    const mari_load_options *options = document->options;
    mari_charset_hints hints = {.given = options->encoding};
    document->decoded = mari_charset_is_marked(file);
    if (document->decoded &&
        !mari_charset_decode(&file, document->arena, hints, &options->observer, document->error))
        return false;
    const char *text = (const char *)file.data;
    parser p = {.document = document, .start = text, .at = text, .end = text + file.size};
    fbx_record *open = &document->root;
    int depth = 0;
    bool closed = false; /* by the latest brace */
    for (char c = peek(&p); c; c = peek(&p)) {
        closed = c == '}' && depth > 0;
        if (closed) {
            open = open->parent;
            depth--, p.at++;
            continue;
        }
        fbx_record *record = read_record(&p, open, depth + 1);
        if (!record) return false;
        if (peek(&p) == '{') {
            open = record;
            depth++, p.at++;
        }
    }
    bool awaits_brace = open->last && !open->last->value_count && !closed;
    return (depth == 0 && !awaits_brace) || fail_here(&p, "");
}
