#include "harness/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void test_stop(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void test_at_most(const char *file, int line, const char *what, double value, double most)
{
    if (!(value <= most)) test_stop(file, line, "%s is %.9g, above %.9g", what, value, most);
}

void test_skip(const char *reason)
{
    const char *required = getenv("MARIONETTE_REQUIRE_ALL");
    if (required && strcmp(required, "1") == 0) test_stop(__FILE__, __LINE__, "%s", reason);
    print_message("SKIPPED: %s\n", reason);
    skip();
    abort();
}

mari_bytes test_text(const char *text)
{
    return (mari_bytes){(const uint8_t *)text, strlen(text)};
}

bool test_use_simd(mari_simd simd)
{
    if (simd > mari_simd_best()) return false;
#ifdef _WIN32
    return _putenv_s("MARIONETTE_SIMD", mari_simd_name(simd)) == 0;
#else
    return setenv("MARIONETTE_SIMD", mari_simd_name(simd), 1) == 0;
#endif
}

static void *allocate(void *context, size_t size)
{
    test_memory *memory = context;
    if (memory->grants_left <= 0) return NULL;
    memory->grants_left--;
    memory->live++;
    return malloc(size);
}

static void release(void *context, void *block)
{
    ((test_memory *)context)->live--;
    free(block);
}

mari_allocator test_allocator(test_memory *memory)
{
    return (mari_allocator){allocate, release, memory};
}

static void keep_warning(void *context, const char *message)
{
    test_warnings *warnings = context;
    size_t used = strlen(warnings->text);
    snprintf(warnings->text + used, sizeof warnings->text - used, "%s\n", message);
    warnings->count++;
}

mari_observer test_observer(test_warnings *warnings)
{
    return (mari_observer){.warn = keep_warning, .context = warnings};
}
