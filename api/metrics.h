/* Counts and times for Prometheus. Any thread may call. */
#pragma once

#include "render/support/memory.h"

typedef enum { STAGE_QUEUE, STAGE_LOAD, STAGE_BUILD, STAGE_DRAW, STAGE_ENCODE, STAGE_COUNT } Stage;

typedef struct Metrics Metrics;

/* NULL if memory ran out. */
Metrics *metrics_create(void);
void metrics_destroy(Metrics *metrics);

/* The two strings are the route table's own. */
void metrics_count_request(Metrics *metrics, const char *method, const char *route, int status,
                           double ms);
void metrics_time_stage(Metrics *metrics, Stage stage, double ms);
