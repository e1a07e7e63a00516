/* The measure that pixelmatch 7.2.0 counts by: distance in YIQ (Kotsarenko and Ramos, 2010), and an
 * intensity-slope test for anti-aliasing (Vysniauskas, 2009). Both pictures have the pixel. */
#pragma once

#include "render/image/image.h"

bool perceptual_differs(const Image *a, const Image *b, int x, int y, double threshold);

/* Opaque pixels whose channels all differ by at most this are never found to differ. */
int perceptual_harmless_gap(double threshold);

/* Whether, in `image`, the pixel lies on a slope between two flat areas that both pictures have. */
bool perceptual_is_antialiased(const Image *image, const Image *other, int x, int y);
