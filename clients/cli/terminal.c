#include "clients/cli/terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool has_bar;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

static void wipe_bar(void) {
    if (has_bar)
        fputs("\r\033[K", stderr);
    has_bar = false;
}

static void print_text(FILE *stream, const char *text) {
    for (; *text; text++)
        fputc((unsigned char)*text < ' ' || *text == 127 ? '?' : *text, stream);
    fputc('\n', stream);
    fflush(stream);
}

void terminal_line(Ink ink, const char *label, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wipe_bar();
    if (label && ink != INK_PLAIN && is_terminal(stdout) && !is_set("NO_COLOR"))
        printf("\033[%dm%-9s\033[0m", ink, label);
    else if (label)
        printf("%-9s", label);
    print_text(stdout, text);
}

void terminal_complain(const char *text) {
    wipe_bar();
    fputs("refshot: ", stderr);
    print_text(stderr, text);
}

void terminal_warn(const char *text) {
    wipe_bar();
    fputs("refshot: warning: ", stderr);
    print_text(stderr, text);
}

void terminal_json(json_t *value) {
    wipe_bar();
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(value);
}

void terminal_progress(size_t done, size_t total) {
    static const char full[] = "==============================";
    const int width = sizeof full - 1;
    wipe_bar();
    has_bar = done < total && is_terminal(stderr) && !is_set("CI");
    if (has_bar)
        fprintf(stderr, "[%-*.*s] %zu/%zu", width, (int)(done * width / total), full, done, total);
}
