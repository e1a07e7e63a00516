#include "engine/tools/map-maker/bake.h"

void lights_add(Lights *lights, Lamp lamp) {
    require(lights->lamp_count < MOST_LAMPS, "too many lamps");
    lights->lamps[lights->lamp_count++] = lamp;
}

/* Whether the line from `from` to `from + way` enters no blocker. One that it starts in does not
 * count, so that blockers may be rough boxes round what they stand for. */
static bool is_clear(const Prop *prop, Vec from, Vec way) {
    Vec inverse = {divide(1, way[0]), divide(1, way[1]), divide(1, way[2])};
    for (size_t i = 0; i < prop->blockers.count; i++) {
        Vec a = (prop->blockers.items[i].low - from) * inverse;
        Vec b = (prop->blockers.items[i].high - from) * inverse;
        float enter = -FLT_MAX, leave = 1;
        for (int axis = 0; axis < 3 && enter < leave; axis++) {
            float near = a[axis] < b[axis] ? a[axis] : b[axis];
            float far = a[axis] < b[axis] ? b[axis] : a[axis];
            enter = near > enter ? near : enter;
            leave = far < leave ? far : leave;
        }
        if (enter > 0 && enter < leave)
            return false;
    }
    return true;
}

/* The share of rays that are clear, out of a cone from `way` to a ring of radius `spread`. */
static float share_clear(const Prop *prop, Vec from, Vec way, float spread) {
    enum { RAYS = 8 };
    Vec x = normalized(cross(way, (Vec){0.31F, 0.83F, 0.47F})), y = normalized(cross(way, x));
    int clear = 0;
    for (int i = 0; i < RAYS; i++) {
        Vec out = around(360 * ratio(i, RAYS), spread, 0);
        clear += is_clear(prop, from, way + x * out[0] + y * out[2]);
    }
    return ratio(clear, RAYS);
}

static Vec light_at(const Prop *prop, const Lights *lights, Vec position, Vec normal) {
    Vec from = position + normal * 3 + (Vec){0, 1}, to_sun = normalized(lights->to_sun);
    Vec light = mix(lights->bounce, lights->sky, (normal[1] + 1) / 2) *
                (0.3F + 0.7F * share_clear(prop, from, normal * 110, 150));
    float facing = dot(normal, to_sun);
    if (facing > 0)
        light += lights->sun * facing * share_clear(prop, from, to_sun * 6000, 260);
    for (size_t i = 0; i < lights->lamp_count; i++) {
        const Lamp *lamp = &lights->lamps[i];
        Vec way = lamp->position - from;
        float near = 1 - length_of(way) / lamp->reach;
        if (near > 0)
            light += lamp->color * near * near * (0.4F + 0.6F * dot(normal, normalized(way))) *
                     (0.25F + 0.75F * share_clear(prop, from, way * 0.9F, 30));
    }
    return vec_clamp(light, 0, 2);
}

void bake(Prop *prop, const Lights *lights) {
    bake_among(prop, lights, prop);
}

void bake_among(Prop *prop, const Lights *lights, const Prop *surroundings) {
    for (size_t m = 0; m < prop->mesh_count; m++) {
        for (size_t i = 0; i < prop->meshes[m].vertices.count; i++) {
            PropVertex *vertex = &prop->meshes[m].vertices.items[i];
            Vec light = light_at(surroundings, lights, vertex->position, vertex->normal);
            vertex->tint *= (Vec){light[0], light[1], light[2], 1};
        }
    }
}
