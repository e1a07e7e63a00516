#include "render/gl/heap.h"

#include <stdlib.h>
#include <string.h>

/* Nothing says when an image is freed, so the count is bounded as well as the bytes. */
enum { MAX_RESIDENTS = 1 << 16, SMALLEST_HEAP = 8 << 20, ELEMENT_BYTES = 16 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Where the image is among the residents, or would go. */
static size_t position_of(const GlHeap *heap, const Image *image) {
    size_t low = 0, high = heap->residents.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (heap->residents.items[middle].serial < image->serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static GlResident *find(const GlHeap *heap, const Image *image) {
    size_t at = position_of(heap, image);
    bool is_there = at < heap->residents.count && heap->residents.items[at].serial == image->serial;
    return is_there ? &heap->residents.items[at] : NULL;
}

/* Marks the sources that are resident as used, and returns the bytes that the others need. */
static size_t touch(GlHeap *heap, const GlSource *sources, size_t count) {
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        GlResident *resident = sources[i].image ? find(heap, sources[i].image) : NULL;
        if (resident)
            resident->last_batch = heap->batch;
        else
            missing += sources[i].bytes;
    }
    return missing;
}

static int latest_first(const void *a, const void *b) {
    const GlResident *x = a, *y = b;
    return (x->last_batch < y->last_batch) - (x->last_batch > y->last_batch);
}

static int by_serial(const void *a, const void *b) {
    const GlResident *x = a, *y = b;
    return (x->serial > y->serial) - (x->serial < y->serial);
}

/* Keeps this batch's images, and older ones while that leaves a quarter of the budget free, so that
 * the next move is some way off. Returns the bytes kept. */
static size_t evict(GlHeap *heap, size_t missing) {
    if (heap->residents.count == 0)
        return 0;
    GlResident *residents = heap->residents.items;
    qsort(residents, heap->residents.count, sizeof *residents, latest_first);
    size_t count = 0, bytes = 0;
    for (; count < heap->residents.count; bytes += residents[count++].bytes) {
        bool fits = count < MAX_RESIDENTS / 2 &&
                    bytes + residents[count].bytes + missing <= heap->budget / 4 * 3;
        if (!fits && residents[count].last_batch != heap->batch)
            break;
    }
    heap->residents.count = count;
    qsort(residents, count, sizeof *residents, by_serial);
    return bytes;
}

static bool move_house(GlHeap *heap, size_t missing, Error *error) {
    size_t needed = evict(heap, missing) + missing;
    size_t roomy = smaller(larger(2 * needed, SMALLEST_HEAP), heap->budget);
    size_t size = larger((needed + ELEMENT_BYTES - 1) / ELEMENT_BYTES, roomy / ELEMENT_BYTES);
    if (needed > heap->limit)
        return FAIL(error, ERROR_TOO_LARGE,
                    "one draw samples %zu MiB of textures, and this GL device can address %zu MiB",
                    needed >> 20, heap->limit >> 20);
    GlBuffer buffer;
    if (!gl_buffer_create(&buffer, BUFFER_ON_DEVICE, size * ELEMENT_BYTES, error))
        return false;
    heap->used = 0;
    for (size_t i = 0; i < heap->residents.count; i++) {
        GlResident *resident = &heap->residents.items[i];
        glCopyNamedBufferSubData(heap->buffer.name, buffer.name, (GLintptr)resident->offset,
                                 (GLintptr)heap->used, (GLsizeiptr)resident->bytes);
        resident->offset = heap->used;
        heap->used += resident->bytes;
    }
    glTextureBuffer(heap->view, GL_RGBA32UI, buffer.name);
    gl_buffer_delete(&heap->buffer);
    heap->buffer = buffer;
    return true;
}

/* There is room, in the buffer and among the residents. */
static size_t place_image(GlHeap *heap, GlUploader *uploader, const Image *image) {
    const GlResident *known = find(heap, image);
    if (known)
        return known->offset;
    size_t at = position_of(heap, image), bytes = image_bytes(image);
    GlResident *slot = &heap->residents.items[at];
    memmove(slot + 1, slot, (heap->residents.count++ - at) * sizeof *slot);
    *slot = (GlResident){image->serial, heap->batch, heap->used, bytes};
    gl_upload(uploader, heap->buffer.name, heap->used, image->pixels, bytes);
    heap->used += bytes;
    heap->bytes_sent += bytes;
    return slot->offset;
}

bool gl_heap_place(GlHeap *heap, GlUploader *uploader, GlSource *sources, size_t count,
                   Error *error) {
    if (!ARRAY_RESERVE(heap->residents, count))
        return error_no_memory(error);
    heap->batch++;
    size_t missing = touch(heap, sources, count);
    bool is_full =
        heap->used + missing > heap->buffer.size || heap->residents.count > MAX_RESIDENTS;
    if (missing > 0 && is_full && !move_house(heap, missing, error))
        return false;
    size_t top = heap->buffer.size;
    for (GlSource *source = sources; source < sources + count; source++) {
        if (source->image) {
            source->offset = place_image(heap, uploader, source->image);
            continue;
        }
        source->offset = top -= source->bytes;
        glCopyNamedBufferSubData(source->buffer, heap->buffer.name, 0, (GLintptr)top,
                                 (GLsizeiptr)source->bytes);
    }
    return true;
}

bool gl_heap_trim(GlHeap *heap, Error *error) {
    heap->batch++;
    return heap->buffer.size <= heap->budget || move_house(heap, 0, error);
}

bool gl_heap_init(GlHeap *heap, GLuint view, size_t max_elements, size_t budget, Error *error) {
    size_t elements = larger(smaller(budget / ELEMENT_BYTES, max_elements), 1);
    *heap = (GlHeap){elements * ELEMENT_BYTES, max_elements * ELEMENT_BYTES, view};
    /* Even an empty heap has a buffer, or llvmpipe would compile the shader once more without. */
    return move_house(heap, 0, error);
}

void gl_heap_release(GlHeap *heap) {
    free(heap->residents.items);
}
