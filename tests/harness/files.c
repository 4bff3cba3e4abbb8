/* The part of the harness that touches files. */
#include "harness/checked.h"
#include "harness/harness.h"

#include "support/file.h"
#include "support/system.h"
#include <stdlib.h>

static mari_arena kept = {.budget = SIZE_MAX};
static char *scratch_folder;

const char *test_corpus_path(const char *name)
{
    const char *shared = getenv("MARIONETTE_SHARED");
    const char *corpus =
        mari_path_join(&kept, shared ? shared : TEST_SOURCE "/../shared", "corpus");
    if (!mari_path_is_folder(corpus)) test_skip("needs ../shared/corpus");
    return mari_path_join(&kept, corpus, name);
}

mari_bytes test_corpus_bytes(const char *name)
{
    mari_buffer file = test_read_file(test_corpus_path(name));
    mari_bytes bytes = {MARI_COPY(&kept, uint8_t, file.data, file.size), file.size};
    mari_buffer_release(&file);
    return bytes;
}

static void remove_scratch(void)
{
    mari_folder_remove(scratch_folder);
}

const char *test_scratch_path(const char *name)
{
    if (!scratch_folder) {
        const char *temporary = getenv("TMPDIR");
        if (!temporary) temporary = getenv("TEMP"); /* Windows */
        for (int serial = 0; !scratch_folder || !mari_system_make_folder(scratch_folder);
             serial++) {
            require(serial < 1000);
            scratch_folder =
                mari_arena_format(&kept, "%s/marionette-%ld-%d", temporary ? temporary : "/tmp",
                                  mari_system_process_id(), serial);
        }
        atexit(remove_scratch);
    }
    return mari_path_join(&kept, scratch_folder, name);
}
