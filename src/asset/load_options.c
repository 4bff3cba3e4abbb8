#include <marionette/load.h>

mari_load_options mari_load_defaults(void)
{
    return (mari_load_options){.limits = {.file_bytes = (size_t)1 << 30,
                                          .memory_bytes = (size_t)2047 << 20,
                                          .joints = 32768,
                                          .vertices = 10000000,
                                          .depth = 1024,
                                          .image_side = 16384,
                                          .frames = 500000}};
}
