/* render_same A.png B.png: fails unless the two show the same. */
#include "harness/checked.h"
#include "likeness.h"

int main(int count, char **words)
{
    require(count == 3);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    test_same_picture(words[1], test_read_picture(&arena, words[1]),
                      test_read_picture(&arena, words[2]));
    mari_arena_release(&arena);
    return 0;
}
