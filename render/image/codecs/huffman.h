/* Deflate's canonical Huffman codes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { HUFFMAN_MOST_SYMBOLS = 288 };

/* Gives each symbol that has a count a code of at most `longest` bits, lowest bit first. The code
 * is complete, as decoders require, so up to two other symbols may get one too. */
void huffman_build(const uint32_t *counts, size_t symbols, int longest, uint8_t *lengths,
                   uint16_t *codes);
