/* A check that every reader of avatars must pass. */
#ifndef MARI_TESTS_AVATAR_READER_H
#define MARI_TESTS_AVATAR_READER_H

#include "asset/avatar.h"
#include "harness/harness.h"

typedef mari_avatar *test_avatar_reader(mari_bytes file, const mari_load_options *options,
                                        mari_error *error);

/* Cuts a small file at every byte, then refuses each allocation in turn. Every attempt must give an
 * avatar or a message, and leak nothing. */
void test_mistreat_avatar_reader(test_avatar_reader *read, mari_bytes file);

#endif
