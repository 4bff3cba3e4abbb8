/* A user's program on the whole library. */
#include <marionette/marionette.h>
#include <stdio.h>

int main(void)
{
    mari_error error;
    mari_avatar *avatar = mari_sample_avatar(&error);
    puts(avatar ? "loaded" : error.message);
    int status = avatar ? 0 : 1;
    mari_avatar_destroy(avatar);
    return status;
}
