/* An OBJ file, as it is written. */
#pragma once

#include "engine/tools/importer/obj/mtl.h"

typedef enum { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_COLOR, OBJ_LISTS } ObjList;

/* A corner's place in each list, from 1; or 0. */
typedef struct {
    uint32_t in[OBJ_LISTS];
} ObjCorner;

/* Faces that follow each other in one object, with one material. */
typedef struct {
    size_t object;
    const char *material; /* NULL if none has been named */
    size_t material_line, line;
    size_t first_face, first_corner;
} ObjRun;

/* The first line to name something that is not there, or not valid. */
typedef struct {
    uint32_t number;
    size_t line;
} ObjMention;

typedef struct {
    /* Three numbers for each position and normal, two for a UV, four for a colour. Colours stop at
     * the last that is given, and one that is not given has a red of NaN. */
    ARRAY(float) lists[OBJ_LISTS];
    ObjMention highest[OBJ_LISTS];
    ARRAY(ObjMention) invalid_positions;
    ARRAY(ObjCorner) corners;
    ARRAY(uint32_t) face_sizes;
    ARRAY(ObjRun) runs;
    ARRAY(const char *) objects; /* their names */
    Mtl mtl;
} Obj;

static inline size_t obj_width(ObjList list) {
    return list == OBJ_UV ? 2 : list == OBJ_COLOR ? 4 : 3;
}

static inline size_t obj_count(const Obj *obj, ObjList list) {
    return obj->lists[list].count / obj_width(list);
}

/* Fills a zeroed Obj; with `only_materials`, just its `mtl`. */
void obj_parse(Obj *obj, Bytes content, bool only_materials);
