/* What materials ask of an image, which decides how it may be resized and compressed. */
#ifndef MARI_ASSET_IMAGE_USE_H
#define MARI_ASSET_IMAGE_USE_H

#include "asset/material.h"
#include "support/resample.h"

typedef struct mari_image_use {
    bool used, shows_alpha;
    mari_pixel_kind kind;
} mari_image_use;

/* `sharp` says that the texture is magnified without filtering. */
static inline mari_pixel_kind mari_slot_pixel_kind(mari_texture_slot slot, bool sharp)
{
    bool color = slot == MARI_SLOT_BASE || slot == MARI_SLOT_EMISSION || slot == MARI_SLOT_SHADE ||
                 slot == MARI_SLOT_MATCAP || slot == MARI_SLOT_RIM;
    return !color ? MARI_RESAMPLE_DATA : sharp ? MARI_RESAMPLE_PIXEL_ART : MARI_RESAMPLE_COLOR;
}

/* Adds one slot's needs. An image that is a base colour anywhere is treated as one. */
static inline void mari_image_use_add(mari_image_use *use, const mari_material *material,
                                      mari_texture_slot slot, bool sharp)
{
    if (!use->used || slot == MARI_SLOT_BASE) use->kind = mari_slot_pixel_kind(slot, sharp);
    use->shows_alpha |= slot == MARI_SLOT_BASE && material->alpha_mode != MARI_ALPHA_OPAQUE;
    use->used = true;
}

#endif
