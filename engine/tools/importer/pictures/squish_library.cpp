#include "engine/tools/importer/pictures/squish_library.h"

#include <squish.h>

void squish_decode(int bc, const uint8_t *block, uint32_t texels[16]) {
    const int formats[] = {squish::kDxt1, squish::kDxt3, squish::kDxt5};
    squish::Decompress(reinterpret_cast<squish::u8 *>(texels), block, formats[bc - 1]);
}
