/* EXT_meshopt_compression. The library undoes the lossless coding. The filters are worked out here,
 * as its own round differently from one CPU to another. */
#include "engine/input/limits.h"
#include "engine/tools/importer/gltf/gltf.h"

#include <meshoptimizer.h>

typedef enum { ATTRIBUTES, TRIANGLES, INDICES } Mode;
typedef enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL } MeshoptFilter;

/* A row is four signed numbers of `size` bytes. */
static double number_in(const uint8_t *row, size_t size, size_t i) {
    return column_number(&(Column){row, .type = size == 1 ? INT8 : INT16}, 0, i);
}

static void store_fraction(uint8_t *row, size_t size, size_t i, double fraction) {
    const double within = fraction > -1 ? fmin(fraction, 1) : -1;
    const int16_t whole = (int16_t)(within * (size == 1 ? 127 : 32767) + (within < 0 ? -0.5 : 0.5));
    memcpy(row + i * size, &whole, size);
}

static void unfold_direction(uint8_t *row, size_t size) {
    const double one = fmax(number_in(row, size, 2), 1);
    double direction[3];
    unfold_octahedron(number_in(row, size, 0) / one, number_in(row, size, 1) / one, direction);
    for (size_t i = 0; i < 3; i++)
        store_fraction(row, size, i, direction[i]);
}

/* The last number has the scale of the others, and says which part they leave out. */
static void complete_quaternion(uint8_t *row) {
    const int last = (int)number_in(row, 2, 3);
    double parts[4], rest = 1;
    for (size_t i = 0; i < 3; i++) {
        parts[i] = number_in(row, 2, i) / (last | 3) * M_SQRT1_2;
        rest -= parts[i] * parts[i];
    }
    parts[3] = sqrt(fmax(rest, 0));
    for (size_t i = 0; i < 4; i++)
        store_fraction(row, 2, ((size_t)(last & 3) + 1 + i) % 4, parts[i]);
}

/* A signed exponent in the top byte, over a signed mantissa. */
static void expand_float(uint8_t *at) {
    int32_t word;
    memcpy(&word, at, sizeof word);
    const float value = ldexpf((float)((int32_t)((uint32_t)word << 8) >> 8), word >> 24);
    memcpy(at, &value, sizeof value);
}

static void apply_filter(MeshoptFilter filter, uint8_t *data, size_t size, size_t stride) {
    for (size_t at = 0; filter != NO_FILTER && at < size;
         at += filter == EXPONENTIAL ? 4 : stride) {
        if (filter == OCTAHEDRAL)
            unfold_direction(data + at, stride / 4);
        else if (filter == QUATERNION)
            complete_quaternion(data + at);
        else
            expand_float(data + at);
    }
}

/* The library asserts these. */
static bool is_decodable(Mode mode, MeshoptFilter filter, size_t count, size_t stride) {
    if (mode != ATTRIBUTES)
        return filter == NO_FILTER && (stride == 2 || stride == 4) &&
               (mode == INDICES || count % 3 == 0);
    return filter == OCTAHEDRAL   ? stride == 4 || stride == 8
           : filter == QUATERNION ? stride == 8
                                  : stride > 0 && stride <= 256 && stride % 4 == 0;
}

Bytes gltf_unpack_meshopt(const Gltf *g, const Field *extension) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    const Mode mode = get_choice(extension, "mode", modes, ATTRIBUTES);
    const MeshoptFilter filter = get_choice(extension, "filter", filters, NO_FILTER);
    const size_t count = gltf_size(extension, "count", 0);
    const size_t stride = gltf_size(extension, "byteStride", 0);
    if (!is_decodable(mode, filter, count, stride))
        gltf_fail(extension, NULL, "its count, byteStride, mode and filter do not go together");
    if (count * stride > LIMIT_FILE_BYTES)
        gltf_fail(extension, NULL, "its count of %zu is over the limit of %zu MiB", count,
                  LIMIT_FILE_BYTES / MIB);
    const Field buffer = gltf_needed_item(g, GLTF_BUFFERS, extension, "buffer");
    const Bytes packed =
        gltf_part(extension, gltf_buffer(g, &buffer), gltf_size(extension, "byteLength", 0));
    /* Only newer libraries read it, and a file must load everywhere or nowhere. */
    if (mode == ATTRIBUTES && bytes_start_with(packed, "\xa1"))
        gltf_fail(extension, NULL, "it is coded in version 1, and only version 0 is read");
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    uint8_t *data = allocate(count, stride);
    if (!packed.size || decoders[mode](data, count, stride, packed.data, packed.size) != 0)
        gltf_fail(extension, NULL, "its data is damaged");
    apply_filter(filter, data, count * stride, stride);
    return (Bytes){data, count * stride};
}
