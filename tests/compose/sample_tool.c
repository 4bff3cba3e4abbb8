/* Writes the sample's move set into a folder. */
#include "io/move_set.h"

int main(int count, char **words)
{
    return count == 2 && mari_move_set_write(NULL, words[1], NULL) ? 0 : 1;
}
