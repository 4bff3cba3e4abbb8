/* A user's program on the runtime alone. */
#include <marionette/marionette.h>
#include <stdio.h>

int main(void)
{
    const uint8_t junk[64] = {0};
    mari_error error = {0};
    mari_package *package = mari_package_from_bytes((mari_bytes){junk, sizeof junk}, NULL, &error);
    if (package || error.code == MARI_OK) return 1;
    puts("refused");
    return 0;
}
