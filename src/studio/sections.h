/* How a studio lays out its controls. A new row in the library's tables shows up by itself. */
#ifndef MARI_STUDIO_SECTIONS_H
#define MARI_STUDIO_SECTIONS_H

#include "job/option.h"

typedef enum mari_section_widget {
    MARI_WIDGET_NONE,
    MARI_WIDGET_EXPRESSIONS,
    MARI_WIDGET_BONE_MAP
} mari_section_widget;

/* It has either options of one table or a widget of its own. */
typedef struct mari_section {
    const char *page, *title;
    const mari_option_table *table;
    const char *starts[6]; /* of the names of its options; with none, it takes the table's rest */
    mari_section_widget widget;
} mari_section;

/* Page by page. It ends with a row whose page is NULL. */
extern const mari_section mari_sections[];

/* Whether a row of the section's table has its control there. Each name has at most one, and an
 * option that repeats, or that adds a clip, has none. */
bool mari_section_lists(const mari_section *section, const mari_option *option);

/* The groups of a bone map's rows. */
typedef enum mari_bone_group {
    MARI_GROUP_BODY,
    MARI_GROUP_ARMS,
    MARI_GROUP_LEGS,
    MARI_GROUP_LEFT_FINGERS,
    MARI_GROUP_RIGHT_FINGERS,
    MARI_GROUP_COUNT
} mari_bone_group;

mari_bone_group mari_bone_group_of(mari_bone bone);

#endif
