/* The textures that maps declare. The map owns their images. */
#pragma once

#include "engine/map/kind.h"

typedef struct {
    const Image *image; /* NULL if its file is missing */
    uint32_t z_mask;    /* for a Z texture, the bits of its sum; 0 for a colour one */
    bool has_alpha;     /* some texel's is below 128 */
} Texture;

/* A map's `textures`, by name. */
typedef struct {
    json_t *numbers;
    json_t *written; /* likewise, by the text of those that are written where they are used */
    ARRAY(Texture) textures;
    bool may_be_missing; /* a file that is not there is a warning, not an error */
} TextureSet;

void texture_set_read(TextureSet *set, const Source *source, const Field *textures);
void texture_set_free(TextureSet *set);

/* The texture that a field names, which must be of the sort asked for; zeroed on failure. */
Texture texture_set_find(const TextureSet *set, const Field *name, bool is_z);

/* The same, where the field may also describe a texture, or name a picture file, in place. */
Texture texture_set_get(TextureSet *set, const Source *source, const Field *field, bool is_z);
