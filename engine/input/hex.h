/* Numbers and bytes as ROM hackers write them. A JSON number is decimal; a string is hexadecimal,
 * in either case, with 0x, with $ or with neither. Errors are reported as field.h does. */
#pragma once

#include "engine/input/field.h"
#include "engine/input/files.h"

int get_hex(const Field *parent, const char *key, int low, int high, int otherwise);

/* Where the files that a document names are found. */
typedef struct {
    Files *files;
    const char *path; /* of the document */
} Whereabouts;

/* The file that the field names; NULL on failure. */
const File *get_file(const Field *field, Whereabouts where);

/* Appends little-endian numbers of one or two bytes. The field is an array of them, hexadecimal
 * text, or the name of a file that holds such text or the bytes themselves. */
void get_hex_run(const Field *field, int unit, Whereabouts where, Buffer *out);
