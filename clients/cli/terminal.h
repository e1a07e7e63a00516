/* Output for people: colour and a progress bar on a terminal, plain lines elsewhere. */
#pragma once

#include "engine/input/json.h"

typedef enum { INK_PLAIN = 0, INK_RED = 31, INK_GREEN, INK_YELLOW } Ink;

/* Prints a line, after a label unless that is NULL. Control characters in it, which users' names
 * may hold, are shown as question marks. */
__attribute__((format(printf, 3, 4))) void terminal_line(Ink ink, const char *label,
                                                         const char *format, ...);

/* To standard error. */
void terminal_complain(const char *text);
void terminal_warn(const char *text);

/* Takes the value. */
void terminal_json(json_t *value);

/* Replaces the bar. The next line wipes it, as does reaching the total. */
void terminal_progress(size_t done, size_t total);
