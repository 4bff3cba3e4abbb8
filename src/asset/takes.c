#include "asset/takes.h"

bool mari_takes_have_root(const mari_take *const *takes, int take_count)
{
    for (int i = 0; i < take_count; i++) {
        if (mari_take_has_root(takes[i])) return true;
    }
    return false;
}

bool mari_takes_extract_travel(const mari_take *const *takes, int take_count)
{
    for (int i = 0; i < take_count; i++) {
        if (takes[i]->root_motion == MARI_ROOT_MOTION_EXTRACT) return true;
    }
    return false;
}

bool mari_take_check_avatar(const mari_take *take, const mari_avatar *avatar, mari_error *error)
{
    return take->avatar == avatar ||
           mari_fail(error, MARI_ERROR_INVALID, "clip \"%s\" was made for another avatar",
                     take->name);
}
