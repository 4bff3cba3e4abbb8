#include "support/inflate.h"

#include "base/buffer.h"
#include <libdeflate.h>
#include <limits.h>
#include <lz4.h>

bool mari_inflate(void *out, size_t size, mari_bytes stream, mari_error *error)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, stream.data, stream.size, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_SUCCESS) return true;
    return mari_fail(error, MARI_ERROR_CORRUPT,
                     "compressed data is damaged; download or export the file again");
}

bool mari_deflate(mari_buffer *out, mari_bytes data, mari_error *error)
{
    enum { level = 4 };
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(level);
    if (!deflater) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    size_t room = libdeflate_zlib_compress_bound(deflater, data.size);
    uint8_t *stream = mari_buffer_extend(out, room);
    if (stream) {
        out->size -= room - libdeflate_zlib_compress(deflater, data.data, data.size, stream, room);
        out->data[out->size] = 0;
    }
    libdeflate_free_compressor(deflater);
    return mari_buffer_check(out, error);
}

bool mari_lz4_expand(void *out, size_t *size, mari_bytes block)
{
    if (block.size > INT_MAX || *size > INT_MAX) return false;
    int used = LZ4_decompress_safe((const char *)block.data, out, (int)block.size, (int)*size);
    *size = used < 0 ? 0 : (size_t)used;
    return used >= 0;
}

uint32_t mari_crc32(mari_bytes data)
{
    return libdeflate_crc32(0, data.data, data.size);
}
