/* OBJ and MTL files are both lines of words. */
#ifndef MARI_FORMATS_OBJ_LINES_H
#define MARI_FORMATS_OBJ_LINES_H

#include "asset/avatar.h"

typedef struct mari_obj_text {
    const char *at, *end;
} mari_obj_text;

mari_obj_text mari_obj_text_of(mari_bytes bytes);

/* Takes the next line that is not empty or a comment. One that ends in a backslash goes on. */
bool mari_obj_line(mari_obj_text *line, mari_obj_text *text);

/* Whether only a comment, or nothing, is left of a line. */
bool mari_obj_is_over(mari_obj_text *line);

/* Each takes the next word, if it is of that kind. Keywords match in any case. */
bool mari_obj_word(mari_obj_text *word, mari_obj_text *line);
bool mari_obj_keyword(mari_obj_text *line, const char *keyword);

/* Takes up to `most` numbers, and returns their count. */
int mari_obj_numbers(float *values, int most, mari_obj_text *line);

/* The rest of a line, as a name or a path, which may hold spaces. NULL when the arena refuses. */
char *mari_obj_rest(mari_arena *arena, mari_obj_text line);

/* Fills in the avatar's materials, which have their names, from the MTL files that these "mtllib"
 * lines name. One that is missing is a warning. */
bool mari_obj_read_materials(mari_avatar *avatar, const mari_obj_text *libraries, int library_count,
                             mari_arena *scratch, const mari_load_options *options,
                             mari_error *error);

#endif
