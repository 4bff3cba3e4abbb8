#include "support/system.h"

#include <unistd.h>

int mari_system_core_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}
