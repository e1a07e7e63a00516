#include "tests/bench/bench.h"

#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] = "usage: bench [OPTION...] [MODEL...]\n"
                            "  --section NAME    only cpu, request, gpu, engine or http\n"
                            "  --scene TEXT      only the scenes whose names contain this\n"
                            "  --threads N       instead of one and then all\n"
                            "  --simd LEVEL      portable, avx2 or avx512, instead of the best\n"
                            "  --runs N          take the best of this many (15)\n"
                            "  --gl-device NAME  an index or part of a name, instead of the best\n"
                            "  --pictures DIR    write each side's frames there\n";

typedef struct {
    const char *name;
    bool (*run)(const Settings *settings, Error *error);
    bool is_run_on_one_thread_too;
} Section;

static const Section sections[] = {
    {"cpu", bench_cpu, true}, {"request", bench_request, true},
    {"gpu", bench_gpu},       {"engine", bench_engine},
    {"http", bench_http},
};

static bool parse_count(const char *text, int *out) {
    char *end;
    long value = strtol(text, &end, 10);
    *out = (int)value;
    return !*end && value > 0 && value <= 100000;
}

static bool parse_simd(const char *text, SimdLevel *out) {
    for (*out = 0; *out <= simd_best(); ++*out)
        if (strcmp(text, simd_names[*out]) == 0)
            return true;
    fprintf(stderr, "bench: this CPU has no SIMD level \"%s\"\n", text);
    return false;
}

static bool parse_section(const char *text, const Section **out) {
    for (*out = sections; *out < sections + COUNT_OF(sections); ++*out)
        if (strcmp(text, (*out)->name) == 0)
            return true;
    return false;
}

static bool parse_option(int option, Settings *settings, const Section **section) {
    switch (option) {
    case 'e':
        return parse_section(optarg, section);
    case 's':
        settings->only = optarg;
        return true;
    case 't':
        return parse_count(optarg, &settings->threads);
    case 'i':
        return parse_simd(optarg, &simd_level);
    case 'r':
        return parse_count(optarg, &settings->runs);
    case 'g':
        settings->gl_device = optarg;
        return true;
    case 'p':
        settings->pictures = optarg;
        return true;
    default:
        return false;
    }
}

static bool parse(int argc, char **argv, Settings *settings, const Section **section) {
    static const struct option options[] = {
        {"section", required_argument, NULL, 'e'},
        {"scene", required_argument, NULL, 's'},
        {"threads", required_argument, NULL, 't'},
        {"simd", required_argument, NULL, 'i'},
        {"runs", required_argument, NULL, 'r'},
        {"gl-device", required_argument, NULL, 'g'},
        {"pictures", required_argument, NULL, 'p'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (!parse_option(option, settings, section))
            return false;
    settings->models = argv + optind;
    settings->model_count = argc - optind;
    return true;
}

/* Each run is a process of its own, because llvmpipe reads its thread count only once. */
static bool run_apart(const Section *section, Settings settings, int threads) {
    settings.threads = threads;
    pid_t child = fork();
    if (child == 0) {
        Error error;
        bool ok = section->run(&settings, &error);
        if (!ok)
            fprintf(stderr, "bench: %s\n", error.text);
        printf("\n");
        exit(!ok);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static int cpu_count(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

int main(int argc, char **argv) {
    Settings settings = {.runs = 15, .gl_device = getenv("REFSHOT_GL_DEVICE")};
    const Section *only = NULL;
    if (!parse(argc, argv, &settings, &only)) {
        fputs(usage, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    int threads = settings.threads ? settings.threads : cpu_count();
    bool ok = true;
    for (const Section *section = sections; section < sections + COUNT_OF(sections); section++) {
        if (only && section != only)
            continue;
        if (section->is_run_on_one_thread_too && !settings.threads && threads > 1)
            ok &= run_apart(section, settings, 1);
        ok &= run_apart(section, settings, threads);
    }
    return !ok;
}
