#include "support/system.h"

/* A module has one thread; work is shared among modules. */
int mari_system_core_count(void)
{
    return 1;
}
