/* libsquish, which has no interface for C. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Decodes the 4 x 4 texels of one block of BC1, BC2 or BC3. */
void squish_decode(int bc, const uint8_t *block, uint32_t texels[16]);

#ifdef __cplusplus
}
#endif
