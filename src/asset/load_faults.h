/* What several readers say of a file. Each that takes an error fills it and returns false. */
#ifndef MARI_ASSET_LOAD_FAULTS_H
#define MARI_ASSET_LOAD_FAULTS_H

#include <marionette/load.h>

/* A closed surface has six corners a vertex; one with both faces, twelve. */
enum { MARI_MOST_CORNERS_A_VERTEX = 12 };

bool mari_refuse_vertices(const mari_limits *limits, mari_error *error);
bool mari_refuse_nodes(int count, const mari_limits *limits, mari_error *error);
bool mari_refuse_depth(const mari_limits *limits, mari_error *error);

/* For a transform that is not finite. */
bool mari_refuse_transform(const char *node, mari_error *error);

void mari_warn_of_weights(const mari_observer *observer, const char *mesh, int vertex_count,
                          int most_kept);

/* Whether a JSON text can be parsed within the limits of depth and memory. */
bool mari_check_json_limits(mari_bytes text, const mari_limits *limits, mari_error *error);

#endif
