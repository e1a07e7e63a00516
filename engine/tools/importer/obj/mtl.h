/* An OBJ's materials, from its MTL files. */
#pragma once

#include "engine/tools/importer/look.h"

typedef struct {
    const char *name; /* NULL if the material has no such map */
    float scale[2], offset[2];
    bool is_clamped;
} TextureMap;

typedef struct {
    const char *name, *file;
    size_t line;
    bool has_diffuse, has_dissolve, has_transparency;
    float diffuse[3], emission[3], dissolve, transparency; /* Kd, Ke, d and Tr */
    TextureMap diffuse_map, dissolve_map, emission_map;
    const char *undrawn[3]; /* sorts of map, each in its own place or NULL */
} MtlMaterial;

typedef struct {
    ARRAY(MtlMaterial) materials;
    json_t *numbers; /* by name */
    json_t *files;   /* those that have been asked for */
    bool lacks_file;
} Mtl;

Mtl mtl_begin(void);

/* Reads the files that an mtllib line names. */
void mtl_read_files(Mtl *mtl, Bytes names);

/* Asks for every material's pictures. */
void mtl_list_needs(Builder *b, const Mtl *mtl);

/* The material that a usemtl line names; NULL, and a warning, if there is none. */
const MtlMaterial *mtl_find(const Mtl *mtl, const char *name, size_t line);

/* The material may be NULL. One with no colour is white here; see `MTL_GREY`. */
Look mtl_look(Builder *b, const MtlMaterial *material);

/* What has no colour from its material, its texture or its vertex. */
#define MTL_GREY 0.6F
