/* The pipeline's choices, by the GS's numbers for them. */
#pragma once

#include "render/list/state.h"

extern const Test gs_alpha_tests[8], gs_depth_tests[4];
extern const WrapMode gs_wrap_modes[4];
