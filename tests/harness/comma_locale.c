#include "harness/comma_locale.h"

#include "harness/harness.h"
#include <locale.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Few machines have a second locale installed, so one is compiled into the scratch folder. */
static void compile_locale(void)
{
    char *source = (char *)test_scratch_path("comma.txt"),
         *folder = (char *)test_scratch_path("comma");
    FILE *file = fopen(source, "w");
    require(file);
    fputs("LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n",
          file);
    require(fclose(file) == 0);
    char *const command[] = {"localedef", "--quiet", "--force", "-i", source, folder, NULL};
    pid_t child;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0)
        waitpid(child, NULL, 0);
}

void test_use_decimal_comma(void)
{
    compile_locale();
    setenv("LOCPATH", test_scratch_path(""), 1);
    bool found = setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
    if (!found) test_skip("needs localedef and the package locales");
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5");
}

int test_use_decimal_point(void **state)
{
    (void)state;
    return setlocale(LC_NUMERIC, "C") ? 0 : -1;
}
