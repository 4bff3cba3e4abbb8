#include "support/sound.h"

#include <limits.h>
#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <string.h>

typedef struct source {
    mari_bytes file;
    sf_count_t at;
} source;

static sf_count_t source_length(void *context)
{
    return (sf_count_t)((source *)context)->file.size;
}

static sf_count_t source_place(void *context)
{
    return ((source *)context)->at;
}

static sf_count_t source_seek(sf_count_t offset, int whence, void *context)
{
    source *from = context;
    sf_count_t length = source_length(from);
    sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? from->at : length;
    from->at = offset < -base ? 0 : offset > length - base ? length : base + offset;
    return from->at;
}

static sf_count_t source_read(void *out, sf_count_t size, void *context)
{
    source *from = context;
    sf_count_t start = from->at, count = size > 0 ? source_seek(size, SEEK_CUR, from) - start : 0;
    if (count) memcpy(out, from->file.data + start, (size_t)count);
    return count;
}

bool mari_sound_recognise(mari_bytes file)
{
    return file.size >= 12 && memcmp(file.data + 8, "WAVE", 4) == 0;
}

static bool read_samples(mari_sound *sound, mari_arena *arena, SNDFILE *reader, SF_INFO info,
                         mari_error *error)
{
    enum { block = 1024, least_rate = 4000, most_rate = 768000 };
    if (info.samplerate < least_rate || info.samplerate > most_rate || info.frames > INT_MAX) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "the sound is too long, or its sample rate of %d Hz is not supported; "
                         "save it again at 44100 Hz",
                         info.samplerate);
    }
    *sound = (mari_sound){(float)info.samplerate, 0, MARI_NEW(arena, float, info.frames)};
    float *frames = MARI_NEW(arena, float, block *info.channels);
    if (!sound->samples || !frames) return mari_arena_fail(arena, error);
    for (sf_count_t got; (got = sf_readf_float(reader, frames, block)) > 0;) {
        for (int i = 0; i < got && sound->count < info.frames; i++) {
            float sum = 0.0f;
            for (int channel = 0; channel < info.channels; channel++)
                sum += frames[i * info.channels + channel];
            if (!(fabsf(sum) < 1e6f)) {
                return mari_fail(error, MARI_ERROR_CORRUPT,
                                 "sample %d is not a valid number; save the sound again",
                                 sound->count);
            }
            sound->samples[sound->count++] = sum / (float)info.channels;
        }
    }
    return sound->count ||
           mari_fail(error, MARI_ERROR_CORRUPT, "the sound has no samples; save it again");
}

bool mari_sound_decode(mari_sound *sound, mari_arena *arena, mari_bytes file, mari_error *error)
{
    /* Some builds of the library read more than WAV. Every build of ours takes the same files. */
    if (!mari_sound_recognise(file)) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "this is not a WAV file. Ogg, MP3 and other formats are not supported; "
                         "save the sound as WAV");
    }
    source from = {file, 0};
    SF_VIRTUAL_IO calls = {source_length, source_seek, source_read, NULL, source_place};
    SF_INFO info = {0};
    SNDFILE *reader = sf_open_virtual(&calls, SFM_READ, &info, &from);
    bool done = reader && (info.format & SF_FORMAT_SUBMASK) != SF_FORMAT_MPEG_LAYER_III
                    ? read_samples(sound, arena, reader, info, error)
                    : mari_fail(error, MARI_ERROR_CORRUPT,
                                "the WAV is damaged, or its compression is not supported; save it "
                                "again as 16-bit PCM");
    if (reader) sf_close(reader);
    return done;
}
