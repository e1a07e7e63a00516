/* Draco's decoder, which has no interface for C. It stops short of any arithmetic with floats. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

typedef enum { DRACO_PLAIN, DRACO_QUANTISED, DRACO_OCTAHEDRAL } DracoCoding;

typedef struct {
    const void *attribute;
    const uint8_t *first;
    size_t count, stride;
    unsigned width;
    int gl_type;
    DracoCoding coding;
    int bits;
    float low[4], range; /* if it is quantised */
} DracoValues;

/* NULL on failure, with the reason. */
DracoMesh *draco_decode(const uint8_t *data, size_t size, char *reason, size_t reason_size);
void draco_free(DracoMesh *mesh);

size_t draco_points(const DracoMesh *mesh);
size_t draco_triangles(const DracoMesh *mesh);
void draco_copy_corners(const DracoMesh *mesh, uint32_t *out);

/* False if there is no such attribute, of a type that glTF has. */
bool draco_values(const DracoMesh *mesh, uint32_t id, DracoValues *out);
/* Which of those values a point has. */
uint32_t draco_row_of(const DracoValues *values, uint32_t point);

#ifdef __cplusplus
}
#endif
