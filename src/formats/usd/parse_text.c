/* The syntax of USDA. Its grammar needs no line ends, so they are white space here. */
#include "base/number.h"
#include "base/text.h"
#include "formats/usd/document.h"
#include <math.h>
#include <string.h>

/* A mark of punctuation is its own character. */
enum { END = 0, WORD = 'w', NUMBER = 'n', STRING = '"', ASSET = '@', PATH = '<', BAD = '?' };

typedef struct parser {
    mari_usd_document *document;
    mari_arena *arena;
    const char *start, *next, *end;

    int kind; /* of the token at hand */
    const char *text;
    size_t length;
    double number;

    /* The value being gathered. */
    int number_count, number_capacity, text_count, text_capacity;
    double *numbers;
    const char **texts;
} parser;

static bool is_word_start(char c)
{
    return (mari_ascii_lower(c) >= 'a' && mari_ascii_lower(c) <= 'z') || c == '_' || c & 0x80;
}

static bool is_word_part(char c)
{
    return is_word_start(c) || (c >= '0' && c <= '9') || c == ':' || c == '.';
}

static bool comes_next(const parser *p, const char *text)
{
    return mari_bytes_start_with((mari_bytes){(const uint8_t *)p->next, (size_t)(p->end - p->next)},
                                 text);
}

static void skip_space(parser *p)
{
    while (p->next < p->end) {
        char c = *p->next;
        if (c == '#' || (c == '/' && comes_next(p, "//"))) {
            while (p->next < p->end && !mari_is_line_end(*p->next)) p->next++;
        } else if (c == '/' && comes_next(p, "/*")) {
            while (p->next < p->end && !comes_next(p, "*/")) p->next++;
            if (p->next < p->end) p->next += 2;
        } else if (c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == ';' || c == ',') {
            p->next++;
        } else {
            return;
        }
    }
}

/* Quotes and at signs come singly or in threes. */
static void take_quoted(parser *p, int kind)
{
    char closing[4] = {*p->next, *p->next, *p->next, 0};
    if (kind == PATH) closing[0] = '>';
    if (!comes_next(p, closing)) closing[1] = 0;
    p->text = p->next += strlen(closing);
    while (p->next < p->end && !comes_next(p, closing))
        p->next += kind == STRING && *p->next == '\\' && p->next + 1 < p->end ? 2 : 1;
    p->length = (size_t)(p->next - p->text);
    p->kind = p->next < p->end ? kind : BAD;
    if (p->kind != BAD) p->next += strlen(closing);
}

static void advance(parser *p)
{
    skip_space(p);
    p->text = p->next;
    p->length = 0;
    p->kind = END;
    if (p->next == p->end) return;
    char c = *p->next;
    if (c == '"' || c == '\'' || c == '@' || c == '<') {
        take_quoted(p, c == '\'' ? STRING : c);
        return;
    }
    if (is_word_start(c) || (c == '-' && comes_next(p, "-inf"))) {
        p->kind = WORD;
        do p->length++;
        while (p->next + p->length < p->end && is_word_part(p->next[p->length]));
    } else if (c && strchr("()[]{}=:&", c)) {
        p->kind = (unsigned char)c;
        p->length = 1;
    } else {
        p->length = mari_number_parse(&p->number, p->next, (size_t)(p->end - p->next));
        p->kind = p->length ? NUMBER : BAD;
    }
    p->next += p->length;
}

static bool unexpected(const parser *p, const char *wanted)
{
    return mari_fail(p->document->error, MARI_ERROR_CORRUPT,
                     "line %zu: expected %s%s; download or export the file again",
                     mari_text_line_at(p->start, p->text, p->end), wanted,
                     p->next == p->end ? ", but the file ends" : "");
}

static bool accept(parser *p, int kind)
{
    if (p->kind != kind) return false;
    advance(p);
    return true;
}

static bool is_word(const parser *p, const char *word)
{
    return p->kind == WORD && p->length == strlen(word) && !memcmp(p->text, word, p->length);
}

static bool accept_word(parser *p, const char *word)
{
    return is_word(p, word) && accept(p, WORD);
}

static void unescape(char *text)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    for (const char *next = text; (*text = *next++) != 0; text++) {
        if (*text != '\\' || !*next) continue;
        int base = *next == 'x' ? 16 : 8, digits = 0, code = 0;
        if (base == 8 && mari_hex_digit(*next) >= 8) {
            const char *letter = strchr(letters, *next);
            *text = *(letter ? controls + (letter - letters) : next);
            next++;
            continue;
        }
        next += base == 16;
        for (; digits < (base == 16 ? 2 : 3) && mari_hex_digit(*next) < base; digits++)
            code = code * base + mari_hex_digit(*next++);
        *text = (char)code;
    }
}

/* Takes the token at hand. It is empty when the arena refuses. */
static char *take_text(parser *p)
{
    static char nothing[1];
    char *text = mari_arena_text(p->arena, p->text, p->length);
    if (text && p->kind == STRING) unescape(text);
    if (text && !mari_utf8_is_valid(text, strlen(text))) mari_text_make_printable(text);
    advance(p);
    return text ? text : nothing;
}

static int nesting(int kind)
{
    return (kind == '(' || kind == '[' || kind == '{') -
           (kind == ')' || kind == ']' || kind == '}');
}

static bool skip_group(parser *p, bool *held_anything)
{
    for (ptrdiff_t depth = 0;;) {
        if (p->kind == END || p->kind == BAD) return unexpected(p, "a closing bracket");
        *held_anything |= !nesting(p->kind);
        depth += nesting(p->kind);
        advance(p);
        if (depth <= 0) return true;
    }
}

static bool gather_number(parser *p, double number)
{
    p->numbers =
        mari_arena_grow(p->arena, p->numbers, p->number_count, &p->number_capacity, sizeof number);
    if (p->numbers) p->numbers[p->number_count++] = number;
    advance(p);
    return p->numbers != NULL;
}

static bool gather_item(parser *p, bool *present)
{
    if (p->kind == NUMBER) return gather_number(p, p->number);
    if (p->kind == '{') return skip_group(p, present);
    if (is_word(p, "true") || is_word(p, "false")) return gather_number(p, is_word(p, "true"));
    if (is_word(p, "inf") || is_word(p, "-inf") || is_word(p, "nan")) return gather_number(p, NAN);
    if (accept_word(p, "None")) return true;
    int kind = p->kind;
    if (kind != WORD && kind != STRING && kind != ASSET && kind != PATH)
        return unexpected(p, "a value");
    p->texts =
        mari_arena_grow(p->arena, p->texts, p->text_count, &p->text_capacity, sizeof *p->texts);
    if (!p->texts) return false;
    p->texts[p->text_count++] = take_text(p);
    if (kind == ASSET) accept(p, PATH); /* a reference names a prim, and may have a time offset */
    return (kind != ASSET && kind != PATH) || p->kind != '(' || skip_group(p, present);
}

static bool parse_value(parser *p, mari_usd_data *data)
{
    bool present = false;
    ptrdiff_t depth = 0;
    p->number_count = p->text_count = 0;
    do {
        if (p->kind == '(' || p->kind == '[' || (depth && (p->kind == ')' || p->kind == ']'))) {
            depth += nesting(p->kind);
            advance(p);
        } else if (!gather_item(p, &present)) {
            return false;
        }
    } while (depth);
    *data = mari_usd_data_of_numbers(
        p->number_count ? MARI_COPY(p->arena, double, p->numbers, p->number_count) : NULL,
        p->number_count);
    if (p->text_count) data->texts = MARI_COPY(p->arena, const char *, p->texts, p->text_count);
    data->text_count = p->text_count;
    data->present |= present || p->text_count;
    return p->arena->failure == MARI_OK;
}

static bool parse_samples(parser *p, mari_usd_data *data)
{
    mari_usd_sample *samples = NULL;
    int count = 0, capacity = 0;
    if (!accept(p, '{')) return unexpected(p, "time samples");
    while (!accept(p, '}')) {
        samples = mari_arena_grow(p->arena, samples, count, &capacity, sizeof *samples);
        if (!samples) return false;
        samples[count].time = p->number;
        if (!accept(p, NUMBER) || !accept(p, ':')) return unexpected(p, "a time and a colon");
        if (!parse_value(p, &samples[count++].data)) return false;
    }
    *data = mari_usd_data_of_samples(samples, count);
    return true;
}

/* With its brackets, if it is an array's. */
static const char *take_type(parser *p)
{
    const char *type = take_text(p);
    return accept(p, '[') && accept(p, ']') ? mari_arena_format(p->arena, "%s[]", type) : type;
}

/* Two levels of it are kept. */
static bool parse_layer_data(parser *p)
{
    const char *outer = NULL;
    if (!accept(p, '{')) return unexpected(p, "a dictionary");
    for (;;) {
        if (accept(p, '}')) {
            if (!outer) return true;
            outer = NULL;
            continue;
        }
        if (p->kind != WORD) return unexpected(p, "a type");
        take_type(p);
        mari_usd_field field = {0, "customLayerData", .key = take_text(p)};
        if (!accept(p, '=')) return unexpected(p, "'='");
        if (!outer && accept(p, '{')) {
            outer = field.key;
            continue;
        }
        if (outer) field.key = mari_arena_format(p->arena, "%s:%s", outer, field.key);
        if (!parse_value(p, &field.data) || !mari_usd_add_field(p->document, field)) return false;
    }
}

/* Whether the list that follows adds anything, as a lone layer sees it. */
static bool take_list_edit(parser *p)
{
    if (accept_word(p, "delete") || accept_word(p, "reorder")) return false;
    if (is_word(p, "add") || is_word(p, "prepend") || is_word(p, "append")) advance(p);
    return true;
}

static bool parse_metadata(parser *p, int prim, const char *name)
{
    if (!accept(p, '(')) return true;
    while (!accept(p, ')')) {
        if (accept(p, STRING)) continue;
        bool kept = take_list_edit(p);
        if (p->kind != WORD) return unexpected(p, "metadata or ')'");
        mari_usd_field field = {prim, name, .key = take_text(p)};
        if (!accept(p, '=')) return unexpected(p, "'='");
        if (prim == 0 && !strcmp(field.key, "customLayerData")) {
            if (!parse_layer_data(p)) return false;
        } else if (!parse_value(p, &field.data) ||
                   (kept && !mari_usd_add_field(p->document, field))) {
            return false;
        }
    }
    return true;
}

static bool add_text_field(parser *p, int prim, const char *name, const char *key, const char *text)
{
    mari_usd_data data = {
        .text_count = 1, .present = true, .texts = MARI_COPY(p->arena, const char *, &text, 1)};
    return mari_usd_add_field(p->document, (mari_usd_field){prim, name, key, .data = data});
}

static bool parse_property(parser *p, int prim)
{
    mari_usd_field field = {prim, .key = "default"};
    bool kept = take_list_edit(p);
    while (is_word(p, "custom") || is_word(p, "uniform") || is_word(p, "varying") ||
           is_word(p, "config"))
        advance(p);
    if (p->kind != WORD) return unexpected(p, prim ? "a prim, a property or '}'" : "a prim");
    if (is_word(p, "rel")) field.key = "targetPaths";
    bool is_variant_set = is_word(p, "variantSet");
    const char *type = take_type(p);
    if (is_variant_set) accept(p, STRING);
    if (is_variant_set || !kept) {
        accept(p, WORD);
        return !accept(p, '=') || parse_value(p, &field.data);
    }
    if (p->kind != WORD) return unexpected(p, "a property's name");
    char *name = take_text(p), *dot = strchr(name, '.');
    field.name = name;
    if (dot) {
        *dot = 0;
        field.key = strcmp(dot + 1, "connect") ? dot + 1 : "connectionPaths";
    }
    if (accept(p, '=')) {
        bool sampled = !strcmp(field.key, "timeSamples");
        if (!(sampled ? parse_samples : parse_value)(p, &field.data) ||
            !mari_usd_add_field(p->document, field))
            return false;
    }
    return add_text_field(p, prim, name, "typeName", type) && parse_metadata(p, prim, name);
}

/* Returns the prim whose body follows, or MARI_NONE. */
static int open_prim(parser *p, int parent)
{
    static const double specifiers[] = {MARI_USD_DEF, MARI_USD_OVER, MARI_USD_CLASS};
    const double *specifier = specifiers + (is_word(p, "def") ? 0 : is_word(p, "over") ? 1 : 2);
    advance(p);
    const char *type = p->kind == WORD ? take_text(p) : "";
    if (p->kind != STRING) {
        unexpected(p, "a prim's name");
        return MARI_NONE;
    }
    int prim = mari_usd_add_prim(p->document, parent, take_text(p));
    mari_usd_field field = {prim, "", "specifier", .data = mari_usd_data_of_numbers(specifier, 1)};
    bool done = prim != MARI_NONE && mari_usd_add_field(p->document, field) &&
                add_text_field(p, prim, "", "typeName", type) && parse_metadata(p, prim, "") &&
                (accept(p, '{') || unexpected(p, "'{'"));
    return done ? prim : MARI_NONE;
}

bool mari_usd_parse_text(mari_usd_document *document, mari_bytes text)
{
    text = mari_text_skip_bom(text);
    if (!mari_bytes_start_with(text, "#usda")) {
        return mari_fail(
            document->error, MARI_ERROR_CORRUPT,
            "the layer is not in USD's text format or its binary format; export the file again");
    }
    const char *start = (const char *)text.data;
    parser p = {document, document->arena, start, start, .end = start + text.size};
    advance(&p);
    if (!parse_metadata(&p, 0, "")) return false;
    for (int prim = 0; prim != 0 || p.kind != END;) {
        if (prim != 0 && accept(&p, '}')) {
            prim = document->prims[prim].parent;
        } else if (is_word(&p, "def") || is_word(&p, "over") || is_word(&p, "class")) {
            prim = open_prim(&p, prim);
            if (prim == MARI_NONE) return false;
        } else if (!parse_property(&p, prim)) {
            return false;
        }
    }
    return true;
}
