/* Looking up expressions. */
#ifndef MARI_ANIM_EXPRESSION_H
#define MARI_ANIM_EXPRESSION_H

#include <marionette/expression.h>

/* The first with exactly this name, or MARI_NONE. */
int mari_expressions_find(const mari_expression *expressions, int count, const char *name);

#endif
