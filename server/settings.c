#include "server/settings.h"

#include "api/access.h"
#include "render/support/integer.h"
#include "render/support/simd.h"
#include "server/allocator.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum { IS_TEXT, IS_URL, IS_NUMBER, IS_SWITCH, IS_SIMD, IS_LOG, IS_TOKENS } Type;

typedef struct {
    const char *name, *argument;
    size_t offset;
    Type type;
    int low, high;
    const char *otherwise; /* NULL if it depends on the machine, or there is none */
    const char *help;
} Setting;

#define AT(member) offsetof(Settings, member)

enum { MOST_THREADS = 256, LEAST_MIB = 128, MOST_MIB = 1 << 20 };

static const Setting table[] = {
    {"host", "ADDRESS", AT(host), IS_TEXT, 0, 0, "127.0.0.1", "where to listen"},
    {"port", "N", AT(port), IS_NUMBER, 0, 65535, "8152", "0 picks a free one"},
    {"data", "DIR", AT(api.data), IS_TEXT, 0, 0, NULL,
     "for the store, and for scratch files (refshot-data)"},
    {"throwaway", "", AT(api.throwaway), IS_SWITCH, 0, 1, "0",
     "the store in it need not survive a power cut"},
    {"database", "URL", AT(api.database), IS_URL, 0, 0, NULL,
     "keep the store in PostgreSQL; better as a variable"},
    {"connections", "N", AT(api.connections), IS_NUMBER, 2, 64, "8",
     "to that, besides one that watches it"},
    {"blobs", "URL", AT(api.blobs), IS_URL, 0, 0, NULL,
     "keep pictures and uploads in s3://BUCKET/PREFIX"},
    {"upload-quota", "MIB", AT(api.upload_quota_mib), IS_NUMBER, 0, INT32_MAX, NULL,
     "for uploads; unused ones make room (none)"},
    {"maps", "DIR", AT(api.maps), IS_TEXT, 0, 0, NULL, "serve the maps and models under it"},
    {"root", "DIR", AT(api.root), IS_TEXT, 0, 0, NULL,
     "where those may find their files (each map's own folder)"},
    {"threads", "N", AT(api.threads), IS_NUMBER, 1, MOST_THREADS, NULL,
     "that draw one frame (one for each core)"},
    {"workers", "N", AT(api.workers), IS_NUMBER, 1, MOST_THREADS, "8",
     "short requests served at once"},
    {"queue", "N", AT(api.queue), IS_NUMBER, 0, 100000, "512", "requests that may wait"},
    {"time-limit", "SECONDS", AT(api.time_limit), IS_NUMBER, 1, 86400, "300",
     "for one request, once it has been received"},
    {"stall-limit", "SECONDS", AT(api.stall_limit), IS_NUMBER, 1, 86400, "20",
     "that a connection may fall behind"},
    {"memory", "MIB", AT(api.memory_mib), IS_NUMBER, LEAST_MIB, MOST_MIB, NULL,
     "for everything (half of the machine's)"},
    {"map-cache", "MIB", AT(api.map_cache_mib), IS_NUMBER, 0, MOST_MIB, "1024", "for loaded maps"},
    {"checkpoints", "MIB", AT(api.checkpoint_mib), IS_NUMBER, 0, MOST_MIB, "240",
     "for frames that later steps need"},
    {"shot-cache", "MIB", AT(api.shot_cache_mib), IS_NUMBER, 0, MOST_MIB, "64",
     "for replies that may be asked for again"},
    {"in-flight", "MIB", AT(api.in_flight_mib), IS_NUMBER, 1, MOST_MIB, "1024",
     "for bodies being received and sent"},
    {"simd", "LEVEL", AT(simd), IS_SIMD, 0, 0, NULL, "portable, avx2 or avx512 (the CPU's best)"},
    {"gl-device", "NAME", AT(api.gl_device), IS_TEXT, 0, 0, NULL,
     "a number, or part of a name (a real GPU first)"},
    {"gl-textures", "MIB", AT(api.gl_texture_mib), IS_NUMBER, 0, MOST_MIB, "512",
     "for textures kept on the GPU"},
    {"no-auth", "", AT(api.no_auth), IS_SWITCH, 0, 1, "0", "allow another --host without tokens"},
    {"read-token", "LIST", AT(api.read_tokens), IS_TOKENS, 0, 0, NULL,
     "tokens that may look and draw; better as a variable"},
    {"write-token", "LIST", AT(api.write_tokens), IS_TOKENS, 0, 0, NULL,
     "tokens that may also upload and review"},
    {"allow-hosts", "LIST", AT(api.allowed_hosts), IS_TEXT, 0, 0, NULL,
     "names besides localhost that requests may use"},
    {"webhook", "URL", AT(api.webhook), IS_TEXT, 0, 0, NULL,
     "is told when a build's status changes"},
    {"webhook-secret", "TEXT", AT(api.webhook_secret), IS_TEXT, 0, 0, NULL,
     "signs what it is told; better as a variable"},
    {"log", "LEVEL", AT(log), IS_LOG, 0, 0, "all", "requests to log: all, errors or off"},
    {"backup", "DIR", AT(backup), IS_TEXT, 0, 0, NULL,
     "copy the store there and exit; a daemon may be using it"},
    {"copy-to", "PLACE", AT(copy_to), IS_TEXT, 0, 0, NULL,
     "copy the store to a folder or a PostgreSQL URL, and exit"},
};

static bool set(Settings *settings, const Setting *setting, const char *text, Error *error) {
    void *place = (char *)settings + setting->offset;
    if (setting->type == IS_URL && !strstr(text, "://"))
        return FAIL(error, ERROR_INVALID, "expected a URL");
    if (setting->type == IS_TEXT || setting->type == IS_URL || setting->type == IS_TOKENS) {
        *(const char **)place = text;
        return setting->type == IS_TOKENS
                   ? access_check_tokens(text, error)
                   : *text || FAIL(error, ERROR_INVALID, "it cannot be empty");
    }
    if (setting->type == IS_LOG) {
        static const char *const names[] = {"all", "errors", "off"};
        for (LogLevel level = 0; level <= LOG_OFF; level++)
            if (strcmp(text, names[level]) == 0)
                return *(int *)place = (int)level, true;
        return FAIL(error, ERROR_INVALID, "expected all, errors or off, not \"%s\"", text);
    }
    if (setting->type == IS_SIMD) {
        for (SimdLevel level = 0; level <= simd_best(); level++)
            if (strcmp(text, simd_names[level]) == 0)
                return *(int *)place = (int)level, true;
        return FAIL(error, ERROR_INVALID,
                    "expected a level from portable up to this CPU's %s, not \"%s\"",
                    simd_names[simd_best()], text);
    }
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= setting->low && value <= setting->high) ||
        value != (int)value)
        return FAIL(error, ERROR_INVALID, "expected a whole number from %d to %d, not \"%s\"",
                    setting->low, setting->high, text);
    *(int *)place = (int)value;
    return true;
}

static bool read_environment(Settings *settings, Error *error) {
    for (const Setting *setting = table; setting < table + COUNT_OF(table); setting++) {
        char variable[48];
        snprintf(variable, sizeof variable, "REFSHOT_%s", setting->name);
        for (char *c = variable; *c; c++)
            *c = (char)(*c == '-' ? '_' : toupper(*c));
        const char *text = getenv(variable);
        text = text && *text ? text : setting->otherwise;
        if (text && !set(settings, setting, text, error)) {
            error_prefix(error, "%s", variable);
            return false;
        }
    }
    return true;
}

static void print_help(void) {
    puts("Usage: refshotd [FLAG]...\nServes reference shots over HTTP.\n");
    for (const Setting *s = table; s < table + COUNT_OF(table); s++) {
        int width = printf("  --%s %s", s->name, s->argument);
        printf("%*s%s", 25 - width, "", s->help);
        if (s->otherwise && s->type != IS_SWITCH)
            printf(" (%s)", s->otherwise);
        putchar('\n');
    }
    puts("  --help, --version\n\nEach flag is also a variable: REFSHOT_TIME_LIMIT for "
         "--time-limit.");
}

/* Moves `argument` past the flag's value, if that is the next one. */
static bool read_flag(Settings *settings, char ***argument, Error *error) {
    const char *flag = **argument;
    size_t length = strcspn(flag, "=");
    for (const Setting *s = table; s < table + COUNT_OF(table); s++) {
        if (length != 2 + strlen(s->name) || strncmp(flag, "--", 2) != 0 ||
            strncmp(flag + 2, s->name, length - 2) != 0)
            continue;
        const char *text = flag[length]           ? flag + length + 1
                           : s->type == IS_SWITCH ? "1"
                                                  : *++*argument;
        if (text ? set(settings, s, text, error) : FAIL(error, ERROR_INVALID, "it needs a value"))
            return true;
        error_prefix(error, "--%s", s->name);
        return false;
    }
    /* What follows may be a secret. */
    return FAIL(error, ERROR_INVALID, "unknown flag %.*s; --help lists them",
                (int)strcspn(flag, "=:"), flag);
}

SettingsResult settings_read(Settings *settings, int argc, char **argv, Error *error) {
    cpu_set_t cores;
    int core_count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    *settings = (Settings){.api = {.cores = core_count,
                                   .memory_mib = clamp_int((int)(allocator_default_budget() >> 20),
                                                           LEAST_MIB, MOST_MIB),
                                   .threads = min_int(core_count, MOST_THREADS)},
                           .simd = (int)simd_best()};
    if (!read_environment(settings, error))
        return SETTINGS_WRONG;
    for (char **argument = argv + 1; argument < argv + argc; argument++) {
        if (strcmp(*argument, "--help") == 0 || strcmp(*argument, "-h") == 0) {
            print_help();
            return SETTINGS_ANSWERED;
        }
        if (strcmp(*argument, "--version") == 0) {
            printf("refshotd %s, revision %d\n", REFSHOT_VERSION, RENDER_REVISION);
            return SETTINGS_ANSWERED;
        }
        if (!read_flag(settings, &argument, error))
            return SETTINGS_WRONG;
    }
    const char *fault = settings->api.data && store_place_is_url(settings->api.data)
                            ? "--data: expected a folder; --database takes a URL"
                        : settings->backup && (settings->api.database || settings->api.blobs ||
                                               store_place_is_url(settings->backup))
                            ? "--backup is between folders; with --database or --blobs, --copy-to "
                              "makes a whole copy"
                            : NULL;
    return !fault || FAIL(error, ERROR_INVALID, "%s", fault) ? SETTINGS_READ : SETTINGS_WRONG;
}
