/* Comparing an avatar with what a reader made of its exported file. */
#ifndef MARI_TESTS_EXPORT_SAME_AVATAR_H
#define MARI_TESTS_EXPORT_SAME_AVATAR_H

#include "asset/avatar.h"

/* Each writes the avatar in that version, reads it back, and fails the test on any difference in
 * what that version can hold. */
void assert_survives_vrm1(const mari_avatar *avatar);
void assert_survives_vrm0(const mari_avatar *avatar);

#endif
