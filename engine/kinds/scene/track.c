#include "engine/kinds/scene/track.h"

/* The slope at a key, for each step, through its neighbours. */
static Vec slope_at(const Track *track, size_t i) {
    const Key *before = &track->keys[i - (i > 0)],
              *after = &track->keys[i + (i + 1 < track->count)];
    return (after->value - before->value) / (after->step - before->step);
}

Vec track_at(const Track *track, int step) {
    if (track->count == 0)
        return track->constant;
    const Key *keys = track->keys, *last = &keys[track->count - 1];
    float at = (float)step;
    if (track->loop && last->step > keys->step && at > last->step)
        at = keys->step + fmodf(at - keys->step, last->step - keys->step);
    if (at <= keys->step || at >= last->step)
        return (at <= keys->step ? keys : last)->value;
    size_t low = 0, high = track->count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(keys[middle].step <= at ? &low : &high) = middle;
    }
    Vec from = keys[low].value, rise = keys[high].value - from;
    float span = keys[high].step - keys[low].step, done = at - keys[low].step, t = done / span;
    switch (keys[low].ease) {
    case EASE_LINEAR:
        return from + rise * done / span;
    case EASE_SMOOTH:
        return from + rise * (t * t * (3 - 2 * t));
    case EASE_SPLINE:
        return from + rise * (t * t * (3 - 2 * t)) +
               (slope_at(track, low) * (1 - t) - slope_at(track, high) * t) * (done * (1 - t));
    default:
        return from;
    }
}
