/* Who made an avatar and what they permit, in the terms of VRM 1.0. */
#ifndef MARI_ASSET_LICENCE_H
#define MARI_ASSET_LICENCE_H

#include "base/arena.h"

/* In each of these, the first is the strictest. */
typedef enum mari_performer {
    MARI_PERFORMER_AUTHOR,
    MARI_PERFORMER_LICENSED,
    MARI_PERFORMER_EVERYONE
} mari_performer;

typedef enum mari_commercial_use {
    MARI_COMMERCIAL_NONE,
    MARI_COMMERCIAL_PERSONAL,
    MARI_COMMERCIAL_CORPORATION
} mari_commercial_use;

typedef enum mari_modification {
    MARI_MODIFICATION_PROHIBITED,
    MARI_MODIFICATION_ALLOWED,
    MARI_MODIFICATION_REDISTRIBUTABLE
} mari_modification;

/* Text that the file lacks is NULL. */
typedef struct mari_licence {
    bool has_terms; /* false for a plain glTF, which states at most a copyright */
    const char *name, *version;
    int author_count;
    const char **authors;
    int reference_count;
    const char **references;
    const char *contact, *copyright, *third_party_licences;
    const char *licence_name; /* of VRM 0.x, such as "CC_BY" */
    const char *licence_url, *other_licence_url, *other_permission_url;
    mari_performer performer;
    mari_commercial_use commercial_use;
    mari_modification modification;
    bool allows_violent, allows_sexual, allows_political, allows_antisocial;
    bool allows_redistribution, waives_credit;
} mari_licence;

/* One line that names the avatar, its authors and its licence, for a file's copyright field.
 * Empty when nothing is known; NULL when the arena refuses. */
const char *mari_licence_credit(mari_arena *arena, const mari_licence *licence);

#endif
