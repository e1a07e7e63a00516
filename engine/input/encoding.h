/* Base64, percent-encoding and SHA-256 names. Each appends to `out`. */
#pragma once

#include "render/support/error.h"
#include "render/support/memory.h"

#include <nettle/sha2.h>

void base64_encode(Buffer *out, Bytes bytes);
/* Line breaks are allowed. */
bool base64_decode(Buffer *out, const char *text, Error *error);

bool is_data_uri(const char *text);
bool data_uri_decode(Buffer *out, const char *uri, Error *error);

/* A % without two hex digits after it stays as it is. */
void percent_decode(Buffer *out, const char *text);
void percent_encode(Buffer *out, const char *text);

typedef struct {
    char hex[65];
} Hash;

Hash hash_of(Bytes bytes);

/* The same, of bytes that come in parts. Nettle's, as it uses the CPU's SHA instructions. */
typedef struct sha256_ctx Hasher;
void hasher_begin(Hasher *hasher);
void hasher_add(Hasher *hasher, Bytes bytes);
Hash hasher_end(Hasher *hasher);

/* "xxh3:" and 16 digits: quick, for telling whether pixels have changed. */
typedef struct {
    char text[24];
} Fingerprint;

Fingerprint fingerprint_of(Bytes bytes);
