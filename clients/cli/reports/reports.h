/* A check's results for people and for other programs. */
#pragma once

#include "clients/cli/check/check.h"

/* Writes those that the flags ask for, and what a check leaves in its output folder. */
bool write_reports(const Checking *c);
/* Whether that has a page. */
bool has_own_page(const Checking *c);

/* What --json prints. */
json_t *report_json(const Checking *c);
void write_junit(const Checking *c, Buffer *out);
void write_markdown(const Checking *c, Buffer *out);
void write_html(const Checking *c, Buffer *out);
/* One line of the terminal. */
void print_result(const json_t *result);

/* summary.c: what they share. */

const char *title_of(const Checking *c);
bool has_failed(const json_t *result);
size_t count_of(const Checking *c, const char *status);
bool can_approve(const Checking *c);

/* The failures, and those that were updated if `with_updated`, as an array of {"results"}. Several
 * that have one cause are one group, which also has that `cause` in full and a `line` about it. */
json_t *groups_of(const Checking *c, bool with_updated);

/* "3 passed, 1 changed", and any shards that are missing. */
void append_tally(const Checking *c, Buffer *out);
/* For a run: its branch, and what it was held against. */
void append_standing(const Checking *c, Buffer *out);

/* Each appends the text, escaped, between the two others. */
void append_markup(Buffer *out, const char *before, const char *text, const char *after);
void append_markdown(Buffer *out, const char *before, const char *text, const char *after);
/* Likewise, what one of the two above appends. */
void append_sentence(const Checking *c, void (*write)(const Checking *, Buffer *),
                     __typeof__(append_markup) *escape, Buffer *out);
