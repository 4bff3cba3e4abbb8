#include "formats/alembic/ogawa.h"

#include "base/random.h"
#include <float.h>
#include <string.h>

/* A child is the offset of a group, or with this bit that of a block. Offset 0 is an empty one. */
static const uint64_t block_bit = (uint64_t)1 << 63;

enum { root_offset_at = 8, inline_metadata = 0xff };

/* The bits of the word that starts a property's header. */
enum {
    scalar_property = 1,
    array_property = 2,
    four_byte_sizes = 2 << 2,
    number_shift = 4,
    has_times = 1 << 8,
    same_length = 1 << 10,
    is_constant = 1 << 11,
    extent_shift = 12,
    metadata_shift = 20
};

static void digest_word(mari_abc_digest *digest, uint64_t word)
{
    digest->words[0] = mari_random_bits(&(mari_random){digest->words[0] + word});
    digest->words[1] = (digest->words[1] ^ digest->words[0]) * 0x100000001b3u + word;
}

static void digest_bytes(mari_abc_digest *digest, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + at,
               size - at < sizeof word ? size - at : sizeof word);
        digest_word(digest, word);
    }
    digest_word(digest, size);
}

static uint64_t start_item(mari_abc_file *file, uint64_t size)
{
    uint64_t offset = file->out->size;
    mari_buffer_append(file->out, &size, sizeof size);
    return offset;
}

static uint64_t write_block(mari_abc_file *file, const void *bytes, size_t size)
{
    if (!size) return block_bit;
    uint64_t offset = start_item(file, size);
    mari_buffer_append(file->out, bytes, size);
    return offset | block_bit;
}

static uint64_t write_group(mari_abc_file *file, const uint64_t *children, int count)
{
    if (!count) return 0;
    uint64_t offset = start_item(file, (uint64_t)count);
    mari_buffer_append(file->out, children, (size_t)count * sizeof *children);
    return offset;
}

static void add_child(mari_abc_file *file, mari_abc_group *group, uint64_t child)
{
    uint64_t *grown =
        mari_arena_grow(file->arena, group->children, group->count, &group->capacity, sizeof child);
    if (!grown) return;
    group->children = grown;
    grown[group->count++] = child;
}

static void add_header(mari_abc_file *file, mari_abc_group *group, const void *bytes, size_t size)
{
    digest_bytes(&group->digest, bytes, size);
    for (size_t i = 0; i < size; i++) {
        uint8_t *grown = mari_arena_grow(file->arena, group->headers, group->header_size,
                                         &group->header_capacity, 1);
        if (!grown) return;
        group->headers = grown;
        grown[group->header_size++] = ((const uint8_t *)bytes)[i];
    }
}

static void add_word(mari_abc_file *file, mari_abc_group *group, uint32_t word)
{
    add_header(file, group, &word, sizeof word);
}

static void add_text(mari_abc_file *file, mari_abc_group *group, const char *text)
{
    add_word(file, group, (uint32_t)strlen(text));
    add_header(file, group, text, strlen(text));
}

static void add_member(mari_abc_file *file, mari_abc_group *group, uint64_t offset,
                       mari_abc_digest digest)
{
    add_child(file, group, offset);
    digest_bytes(&group->digest, &digest, sizeof digest);
}

void mari_abc_begin(mari_abc_file *file)
{
    static const uint8_t finished_version_1[16] = {'O', 'g', 'a', 'w', 'a', 0xff, 0, 1};
    mari_buffer_append(file->out, finished_version_1, sizeof finished_version_1);
}

void mari_abc_add_sample(mari_abc_file *file, mari_abc_group *samples, const mari_abc_type *type,
                         const void *items, int count)
{
    size_t number_size = type->number == MARI_ABC_DOUBLE  ? 8
                         : type->number <= MARI_ABC_UINT8 ? 1
                                                          : 4;
    size_t size = (size_t)count * (size_t)type->extent * number_size;
    mari_abc_digest key = {{0}};
    digest_bytes(&key, items, size);
    add_member(file, samples, start_item(file, sizeof key + size) | block_bit, key);
    mari_buffer_append(file->out, &key, sizeof key);
    mari_buffer_append(file->out, items, size);
    if (type->is_array) add_child(file, samples, block_bit); /* the size gives the dimensions */
}

void mari_abc_add_property(mari_abc_file *file, mari_abc_group *compound, const mari_abc_type *type,
                           const mari_abc_group *samples)
{
    int count = type->is_array ? samples->count / 2 : samples->count;
    add_member(file, compound, write_group(file, samples->children, samples->count),
               samples->digest);
    add_word(file, compound,
             (uint32_t)((type->is_array ? array_property : scalar_property) | four_byte_sizes |
                        (int)type->number << number_shift | (count > 1 ? has_times : is_constant) |
                        same_length | type->extent << extent_shift |
                        inline_metadata << metadata_shift));
    add_word(file, compound, (uint32_t)count);
    if (count > 1) add_word(file, compound, 1); /* which of the archive's lists of times */
    add_text(file, compound, type->name);
    add_text(file, compound, type->metadata);
}

void mari_abc_add_constant(mari_abc_file *file, mari_abc_group *compound, const mari_abc_type *type,
                           const void *items, int count)
{
    mari_abc_group samples = {0};
    mari_abc_add_sample(file, &samples, type, items, count);
    mari_abc_add_property(file, compound, type, &samples);
}

static uint64_t write_compound(mari_abc_file *file, mari_abc_group *members)
{
    if (members->count)
        add_child(file, members, write_block(file, members->headers, (size_t)members->header_size));
    return write_group(file, members->children, members->count);
}

void mari_abc_add_compound(mari_abc_file *file, mari_abc_group *compound, const char *name,
                           const char *metadata, mari_abc_group *members)
{
    add_member(file, compound, write_compound(file, members), members->digest);
    add_word(file, compound, four_byte_sizes | inline_metadata << metadata_shift);
    add_text(file, compound, name);
    add_text(file, compound, metadata);
}

/* Its properties, its children, and then their headers, which end with a digest of each kind. */
static uint64_t write_object(mari_abc_file *file, mari_abc_group *properties,
                             mari_abc_group *children)
{
    mari_abc_digest digests[] = {properties->digest, children->digest};
    add_header(file, children, digests, sizeof digests);
    mari_abc_group object = {0};
    add_child(file, &object, write_compound(file, properties));
    for (int i = 0; i < children->count; i++) add_child(file, &object, children->children[i]);
    add_child(file, &object, write_block(file, children->headers, (size_t)children->header_size));
    return write_group(file, object.children, object.count);
}

void mari_abc_add_object(mari_abc_file *file, mari_abc_group *siblings, const char *name,
                         const char *metadata, mari_abc_group *properties, mari_abc_group *children)
{
    uint64_t offset = write_object(file, properties, children);
    add_member(file, siblings, offset, children->digest);
    add_text(file, siblings, name);
    add_header(file, siblings, &(uint8_t){inline_metadata}, 1);
    add_text(file, siblings, metadata);
}

static void add_times(mari_abc_file *file, mari_abc_group *lists, mari_abc_times times)
{
    static const double uneven_step = DBL_MAX / 32.0; /* the format's mark for listed times */
    int stored = times.step > 0.0 ? 1 : times.count;
    add_word(file, lists, (uint32_t)times.count);
    add_header(file, lists, times.step > 0.0 ? &times.step : &uneven_step, sizeof(double));
    add_word(file, lists, (uint32_t)stored);
    add_header(file, lists, times.seconds, (size_t)stored * sizeof(double));
}

void mari_abc_finish(mari_abc_file *file, const char *metadata, mari_abc_times times,
                     mari_abc_group *properties, mari_abc_group *children)
{
    static const int32_t layout_version = 0, alembic_version = 10700; /* as of 1.7.0 */
    mari_abc_group lists = {0}, root = {0};
    add_times(file, &lists, (mari_abc_times){1, &(double){0.0}, 1.0}); /* of all constants */
    add_times(file, &lists, times);
    add_child(file, &root, write_block(file, &layout_version, sizeof layout_version));
    add_child(file, &root, write_block(file, &alembic_version, sizeof alembic_version));
    add_child(file, &root, write_object(file, properties, children));
    add_child(file, &root, write_block(file, metadata, strlen(metadata)));
    add_child(file, &root, write_block(file, lists.headers, (size_t)lists.header_size));
    add_child(file, &root, block_bit); /* no shared metadata */
    uint64_t offset = write_group(file, root.children, root.count);
    if (!file->out->out_of_memory) memcpy(file->out->data + root_offset_at, &offset, sizeof offset);
}
