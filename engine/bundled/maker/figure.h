/* The traveller who appears in every map: a jointed figure, 170 tall, who faces +Z. */
#pragma once

#include "engine/bundled/maker/stage.h"

/* A walk keeps its feet from sliding at this many centimetres a step. */
#define FIGURE_PACE 4.4F

/* The figure stands for all steps outside `from`..`to`. One that never stops has `to` 0. */
typedef struct {
    int from, to;
} Walk;

#define FIGURE_STANDS ((Walk){0, 1})

void figure_define(Stage *stage);
/* Adds the limbs, as descendants of the latest object of that name. */
void figure_place(Stage *stage, const char *parent, Walk walk);
