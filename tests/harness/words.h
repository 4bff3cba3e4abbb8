/* The optional words of a tool's command line. */
#ifndef MARI_TESTS_HARNESS_WORDS_H
#define MARI_TESTS_HARNESS_WORDS_H

#include <stdbool.h>
#include <string.h>

/* `words` ends with NULL. */
static inline bool test_asked(char **words, const char *word)
{
    while (*words && strcmp(*words, word) != 0) words++;
    return *words != NULL;
}

#endif
