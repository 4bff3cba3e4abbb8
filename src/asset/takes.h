/* Questions about the takes that go into one file. */
#ifndef MARI_ASSET_TAKES_H
#define MARI_ASSET_TAKES_H

#include "asset/take.h"

/* Whether any of them needs a node for mari_take_root. */
bool mari_takes_have_root(const mari_take *const *takes, int take_count);

bool mari_takes_extract_travel(const mari_take *const *takes, int take_count);

/* Fails for a take that was made for another avatar. */
bool mari_take_check_avatar(const mari_take *take, const mari_avatar *avatar, mari_error *error);

#endif
