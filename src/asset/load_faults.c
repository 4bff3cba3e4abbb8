#include "asset/load_faults.h"

#include "base/error.h"
#include "support/json.h"

bool mari_refuse_vertices(const mari_limits *limits, mari_error *error)
{
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "the meshes exceed the limit of %d vertices; simplify them, or raise the "
                     "option 'limit-vertices'",
                     limits->vertices);
}

bool mari_refuse_nodes(int count, const mari_limits *limits, mari_error *error)
{
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "the file has %d nodes, which exceeds the limit of %d; if you trust the "
                     "file, raise the option 'limit-joints'",
                     count, limits->joints);
}

bool mari_refuse_depth(const mari_limits *limits, mari_error *error)
{
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "the nodes are nested deeper than the limit of %d; if you trust the "
                     "file, raise the option 'limit-depth'",
                     limits->depth);
}

bool mari_check_json_limits(mari_bytes text, const mari_limits *limits, mari_error *error)
{
    mari_error cause;
    if (mari_json_check_cost(text, limits->depth, limits->memory_bytes, &cause)) return true;
    bool too_deep = !mari_json_check_cost(text, limits->depth, SIZE_MAX, &cause);
    return mari_fail(error, MARI_ERROR_LIMIT, "%s; if you trust the file, raise the option '%s'",
                     cause.message, too_deep ? "limit-depth" : "limit-memory");
}

bool mari_refuse_transform(const char *node, mari_error *error)
{
    return mari_fail(error, MARI_ERROR_CORRUPT,
                     "the transform of node \"%s\" is not a number; export the file again", node);
}

void mari_warn_of_weights(const mari_observer *observer, const char *mesh, int vertex_count,
                          int most_kept)
{
    mari_warn(observer,
              "%d vertices of \"%s\" have more than %d bone weights; only the largest weights "
              "were kept",
              vertex_count, mesh, most_kept);
}
