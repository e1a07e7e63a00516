#include "engine/view.h"

#include <stdio.h>

const char *const switch_names[] = {"fog", "shades", "feedback", "noise", "fade", NULL};

bool view_hides_draw(const View *view, const Draw *draw) {
    char layer[16];
    return view->hide && snprintf(layer, sizeof layer, "%d", draw->layer) > 0 &&
           (view_hides(view, draw->name) || view_hides(view, layer));
}

bool view_turns_off_only_fog(const View *view, const char *kind, Error *error) {
    for (Switch s = OFF_FOG + 1; s < OFF_COUNT; s++)
        if (view->off[s])
            return FAIL(error, ERROR_INVALID,
                        "off: a %s map has no %s, only fog; use hide to leave draws out", kind,
                        switch_names[s]);
    return true;
}
