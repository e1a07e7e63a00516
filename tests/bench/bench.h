/* The benchmark's sections and what they share. docs/performance.md gives the method. */
#pragma once

#include "render/soft/soft.h"

#include <string.h>
#include <time.h>

typedef struct {
    int runs;         /* each figure is the best of this many */
    int threads;      /* 0 for both one and all */
    const char *only; /* part of the names of the scenes to run, or NULL */
    const char *gl_device;
    const char *pictures; /* a folder to write each side's frames to, or NULL */
    char **models;
    int model_count;
} Settings;

/* Each prints a table, and is false if something could not be measured or was drawn wrongly. */
bool bench_cpu(const Settings *settings, Error *error);
bool bench_request(const Settings *settings, Error *error);
bool bench_gpu(const Settings *settings, Error *error);
bool bench_engine(const Settings *settings, Error *error);
bool bench_http(const Settings *settings, Error *error);

static inline double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline bool is_wanted(const Settings *settings, const char *scene) {
    return !settings->only || strstr(scene, settings->only);
}

static inline const char *verdict(bool is_met) {
    return is_met ? "met" : "MISSED";
}
