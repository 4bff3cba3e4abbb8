/* The arrays and data textures of a compressed bake, each a packed table in a file of its own. */
#include "base/buffer.h"
#include "base/packed.h"
#include "formats/bake/compressed.h"
#include <string.h>

enum { table_count = 10 };

typedef struct table_file {
    const char *name;
    size_t pointer_offset; /* in the bake */
    size_t rows, columns, word_size;
    size_t padded_size; /* of a data texture in memory; otherwise 0 */
} table_file;

/* An animation has a row for each frame, so that a value is predicted from its own past. */
static void list_tables(table_file files[table_count], const mari_bake *bake)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    size_t vertices = (size_t)mesh->vertex_count, frames = (size_t)bake->frame_count;
    const table_file listed[table_count] = {
        {"positions.packed", offsetof(mari_bake, mesh.positions), vertices, 3, 4, 0},
        {"normals.packed", offsetof(mari_bake, mesh.normals), vertices, 3, 4, 0},
        {"uvs.packed", offsetof(mari_bake, mesh.uvs), vertices, 4, 4, 0},
        {"colors.packed", offsetof(mari_bake, mesh.colors), vertices, 4, 1, 0},
        {"ids.packed", offsetof(mari_bake, mesh.ids), vertices, 4, 4, 0},
        {"influences.packed", offsetof(mari_bake, mesh.influences), vertices,
         8 * (size_t)mesh->influence_sets, 2, 0},
        {"indices.packed", offsetof(mari_bake, mesh.indices), (size_t)mesh->index_count, 1,
         (size_t)mesh->index_size, 0},
        {"frames.packed", offsetof(mari_bake, frames.texels), frames, 4 * (size_t)bake->record.size,
         4, mari_bake_texture_bytes(&bake->frames)},
        {"constants.packed", offsetof(mari_bake, constants.texels),
         (size_t)bake->constants.texel_count, 8, 2, mari_bake_texture_bytes(&bake->constants)},
        {"vertices.packed", offsetof(mari_bake, vertices.texels),
         bake->mode == MARI_BAKE_VAT ? frames : 0, 4 * vertices, 2,
         mari_bake_texture_bytes(&bake->vertices)}};
    memcpy(files, listed, sizeof listed);
}

bool mari_bake_put_packed_arrays(mari_bake_writer *writer, const mari_bake *bake)
{
    table_file files[table_count];
    list_tables(files, bake);
    writer->compressed = true;
    bool done = true;
    for (const table_file *file = files; done && file < files + table_count; file++) {
        mari_number_table table = {NULL, file->rows, file->columns, file->word_size};
        memcpy(&table.words, (const char *)bake + file->pointer_offset, sizeof table.words);
        mari_buffer packed = {0};
        mari_numbers_pack(&packed, table);
        done = mari_buffer_check(&packed, writer->error) &&
               (!packed.size || mari_bake_put(writer, file->name, mari_buffer_bytes(&packed)));
        mari_buffer_release(&packed);
    }
    return done;
}

static bool unpack(mari_bake *bake, const table_file *file, mari_bytes packed, mari_error *error)
{
    uint64_t words = (uint64_t)file->rows * file->columns;
    if (words / MARI_PACKED_MOST_GROWTH <= packed.size) {
        mari_number_table table = {
            file->padded_size
                ? mari_arena_alloc(&bake->arena, file->padded_size, 1)
                : mari_arena_alloc(&bake->arena, file->rows, file->columns * file->word_size),
            file->rows, file->columns, file->word_size};
        if (!table.words) return mari_arena_fail(&bake->arena, error);
        memcpy((char *)bake + file->pointer_offset, &table.words, sizeof table.words);
        if (mari_numbers_unpack(table, packed)) return true;
    }
    return mari_fail(error, MARI_ERROR_CORRUPT,
                     "%s is cut short, or is not the one that the manifest describes; copy or "
                     "bake it again",
                     file->name);
}

bool mari_bake_read_packed_arrays(mari_bake *bake, mari_bake_source source, size_t limit,
                                  mari_error *error)
{
    if (bake->mode == MARI_BAKE_GEOMETRY) {
        return mari_fail(error, MARI_ERROR_CORRUPT,
                         "a bake in the geometry mode cannot be compressed; bake it again");
    }
    bake->frames.channel_size = bake->constants.channel_size = 4;
    bake->vertices.channel_size = 2;
    table_file files[table_count];
    list_tables(files, bake);
    mari_buffer packed = {0};
    bool done = true;
    for (const table_file *file = files; done && file < files + table_count; file++) {
        bool is_empty = file->rows == 0 || file->columns == 0;
        packed.size = 0;
        done = (is_empty || source.get(&packed, source.context, file->name, limit, error)) &&
               unpack(bake, file, mari_buffer_bytes(&packed), error);
    }
    mari_buffer_release(&packed);
    return done;
}
