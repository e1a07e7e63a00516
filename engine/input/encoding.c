#include "engine/input/encoding.h"

#include <ctype.h>
#include <sodium.h>
#include <stdio.h>
#include <xxhash.h>

void base64_encode(Buffer *out, Bytes bytes) {
    size_t size = sodium_base64_encoded_len(bytes.size, sodium_base64_VARIANT_ORIGINAL);
    char *text = (char *)buffer_extend(out, size - 1);
    if (text)
        sodium_bin2base64(text, size, bytes.data, bytes.size, sodium_base64_VARIANT_ORIGINAL);
}

bool base64_decode(Buffer *out, const char *text, Error *error) {
    size_t length = strlen(text), room = length / 4 * 3 + 3, size = 0;
    uint8_t *bytes = buffer_extend(out, room);
    if (!bytes)
        return error_no_memory(error);
    int status = sodium_base642bin(bytes, room, text, length, " \r\n=", &size, NULL,
                                   sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
    out->size -= room - size;
    out->data[out->size] = 0;
    return status == 0 || FAIL(error, ERROR_INVALID, "this is not base64");
}

bool is_data_uri(const char *text) {
    return strncmp(text, "data:", 5) == 0;
}

bool data_uri_decode(Buffer *out, const char *uri, Error *error) {
    const char *mark = strstr(uri, ";base64,");
    return mark ? base64_decode(out, mark + strlen(";base64,"), error)
                : FAIL(error, ERROR_INVALID, "a data: URI must be in base64");
}

void percent_decode(Buffer *out, const char *text) {
    buffer_extend(out, 0);
    for (; *text; text++) {
        uint8_t byte;
        if (*text == '%' && text[1] && sodium_hex2bin(&byte, 1, text + 1, 2, NULL, NULL, NULL) == 0)
            text += 2;
        else
            byte = (uint8_t)*text;
        buffer_append(out, &byte, 1);
    }
}

void percent_encode(Buffer *out, const char *text) {
    for (; *text; text++)
        if (isalnum((unsigned char)*text) || strchr("-._~", *text))
            buffer_append(out, text, 1);
        else
            buffer_printf(out, "%%%02X", (unsigned char)*text);
}

void hasher_begin(Hasher *hasher) {
    sha256_init(hasher);
}

void hasher_add(Hasher *hasher, Bytes bytes) {
    if (bytes.size)
        sha256_update(hasher, bytes.size, bytes.data);
}

Hash hasher_end(Hasher *hasher) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(hasher, sizeof digest, digest);
    Hash hash;
    sodium_bin2hex(hash.hex, sizeof hash.hex, digest, sizeof digest);
    return hash;
}

Hash hash_of(Bytes bytes) {
    Hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, bytes);
    return hasher_end(&hasher);
}

Fingerprint fingerprint_of(Bytes bytes) {
    Fingerprint print;
    snprintf(print.text, sizeof print.text, "xxh3:%016llx",
             (unsigned long long)XXH3_64bits(bytes.data, bytes.size));
    return print;
}
