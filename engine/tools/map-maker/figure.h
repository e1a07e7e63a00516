/* The traveller who appears in every map: a jointed figure, 170 tall, who faces +Z. */
#pragma once

#include "engine/tools/map-maker/stage.h"

/* A walk keeps its feet from sliding at this many centimetres a step. */
#define FIGURE_PACE 4.4F

/* The figure walks until step `stop`, or for ever if that is negative. From step `lift`, unless
 * that is 0, it hangs in the air with its arms spread. */
typedef struct {
    int stop, lift;
} Acting;

#define FIGURE_WALKS ((Acting){-1})
#define FIGURE_STANDS ((Acting){0})

void figure_define(Stage *stage);
/* Adds the limbs, as descendants of the latest object of that name. */
void figure_place(Stage *stage, const char *parent, Acting acting);
