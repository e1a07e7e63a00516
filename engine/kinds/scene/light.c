#include "engine/kinds/scene/light.h"

static float falloff(const Light *light, float distance) {
    if (light->end == 0 || distance <= light->start)
        return 1;
    return distance < light->end ? (light->end - distance) / (light->end - light->start) : 0;
}

Lighting lighting_at(const Scene *scene, int step, Vec ambient, Vec position) {
    Lighting lighting = {.ambient = ambient};
    for (size_t i = 0, kept = 0; i < scene->lights.count && kept < LIGHTS_AT_ONCE; i++) {
        const Light *light = &scene->lights.items[i];
        Vec place = track_at(&light->place, step),
            toward = light->is_distant ? -place : place - position;
        float strength = track_at(&light->intensity, step)[0] *
                         (light->is_distant ? 1 : falloff(light, length_of(toward)));
        if (strength > 1.0F / 128) {
            lighting.toward[kept] = normalized(toward);
            lighting.colors[kept++] = track_at(&light->color, step) / 255 * strength;
        }
    }
    return lighting;
}

Lighting lighting_before(const Lighting *lighting, const Matrix *to_world) {
    Lighting turned = *lighting;
    for (int i = 0; i < LIGHTS_AT_ONCE; i++)
        turned.toward[i] = direction_before(to_world, lighting->toward[i]);
    return turned;
}
