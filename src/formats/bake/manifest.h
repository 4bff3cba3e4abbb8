/* manifest.json: all of a bake but its arrays. One set of tables serves both directions. */
#ifndef MARI_FORMATS_BAKE_MANIFEST_H
#define MARI_FORMATS_BAKE_MANIFEST_H

#include "asset/bake.h"
#include "support/json.h"

#define MARI_MANIFEST_NAME "manifest.json"
#define MARI_MANIFEST_FORMAT "marionette-bake"

/* A bake gets the oldest version that can hold it, so that older players still read it. */
enum { MARI_MANIFEST_PLAIN_VERSION = 1, MARI_MANIFEST_VERSION = 2 };

/* NULL when memory runs out. */
json_t *mari_manifest_from_bake(const mari_bake *bake);

/* Fills a new bake. Each value has its type and range, but nothing is compared with another. */
bool mari_manifest_to_bake(mari_bake *bake, const json_t *manifest, mari_error *error);

bool mari_manifest_is_ours(const json_t *manifest);

bool mari_manifest_mark_compressed(json_t *manifest);
bool mari_manifest_is_compressed(const json_t *manifest);

#endif
