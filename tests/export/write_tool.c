/* export_write AVATAR|awkward OUT [animation|cache] [reduced] [placed] [still]
 * Exports the avatar with two made-up takes, or none if still, and prints what OUT should show. */
#include "export/fixture.h"
#include "export/truth.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include "harness/words.h"
#include <string.h>

int main(int argc, char **argv)
{
    require(argc >= 3);
    char **words = argv + 3;
    mari_export_options options = mari_export_defaults();
    if (test_asked(words, "animation")) options.content = MARI_EXPORT_ANIMATION_ONLY;
    if (test_asked(words, "cache")) options.content = MARI_EXPORT_VERTEX_CACHE;
    if (test_asked(words, "reduced")) options.key_tolerance = 0.0009f;
    int frame_count = test_asked(words, "cache") ? 8 : 46;

    mari_avatar *avatar =
        strcmp(argv[1], "awkward") == 0 ? fixture_awkward_avatar() : test_load_avatar(argv[1]);
    mari_take *made[] = {fixture_take(avatar, "sway", frame_count, 0),
                         fixture_take(avatar, "sway \"2\"\n", frame_count / 2, 1)};
    if (test_asked(words, "placed")) fixture_place(made[0]);
    const mari_take *takes[] = {made[0], made[1]};
    int take_count = test_asked(words, "still") ? 0 : 2;

    mari_error error;
    assert_done(mari_export(argv[2], avatar, takes, take_count, &options, &error), error);
    truth_print(avatar, takes, take_count, 23, 0);
    for (int i = 0; i < MARI_COUNT_OF(made); i++) mari_take_destroy(made[i]);
    mari_avatar_destroy(avatar);
    return 0;
}
