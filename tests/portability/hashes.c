/* Prints hashes of every buffer of the bundled maps, of the map files that are its arguments, and
 * of random draw lists, from the reference and from each kernel that this CPU has. */
#include "engine/input/encoding.h"
#include "render/reference/reference.h"
#include "render/soft/soft.h"
#include "tests/support/bundled_map.h"
#include "tests/support/random_list.h"

#include <stdio.h>
#include <stdlib.h>

enum { LISTS = 200 };

static Canvas *canvases[1 + SIMD_LEVEL_COUNT];
static Error error;

static void require(bool ok, const char *what) {
    if (ok)
        return;
    fprintf(stderr, "%s: %s\n", what, error.text);
    exit(1);
}

/* One line, which is the same however many kernels there are, as long as they agree. */
static void print_hashes(const char *name, int number, const DrawList *list) {
    Fingerprint first[PLANE_COUNT];
    printf("%s %d", name, number);
    for (size_t i = 0; i < COUNT_OF(canvases) && canvases[i]; i++) {
        simd_level = i ? (SimdLevel)(i - 1) : simd_best();
        require(canvas_draw(canvases[i], list, &(DrawOptions){true, true}, &error), name);
        for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
            const Image *image = canvas_read(canvases[i], plane, &error);
            const Fingerprint hash =
                fingerprint_of((Bytes){(const uint8_t *)image->pixels, image_bytes(image)});
            if (i == 0)
                first[plane] = hash;
            if (i == 0 || strcmp(hash.text, first[plane].text) != 0)
                printf(" %s%s", i ? simd_names[i - 1] : "", hash.text);
        }
    }
    putchar('\n');
}

/* Its first step and two later ones, each over the one before. */
static void print_map(const char *name, Map *map) {
    require(map != NULL, name);
    DrawList list = {0};
    for (int third = 0; third < 3; third++) {
        View view = {.step = map_info(map)->steps * third / 3};
        require(map_check_view(map, &view, &error) && map_build(map, &view, &list, &error), name);
        print_hashes(name, view.step, &list);
    }
    drawlist_free(&list);
    map_release(map);
}

int main(int argc, char **argv) {
    canvases[0] = reference_open(NULL);
    for (SimdLevel level = 0; level <= simd_best(); level++)
        canvases[1 + level] = soft_open(NULL);
    for (const BundledMap *map = bundled_maps; map->name; map++) {
        printf("%s archive %s\n", map->name, hash_of(map->archive()).hex);
        print_map(map->name, bundled_load(map->name, &error));
    }
    for (int i = 1; i < argc; i++)
        print_map(argv[i], map_load_file(argv[i], NULL, &error));
    for (int seed = 0; seed < LISTS; seed++) {
        RandomList random;
        random_list_make(&random, (uint64_t)seed);
        print_hashes("random", seed, &random.list);
        random_list_free(&random);
    }
    return 0;
}
