/* What an MTL material looks like, given how exporters really fill one in. */
#include "engine/tools/importer/obj/mtl.h"

static int32_t picture_of(Builder *b, const MtlMaterial *material, const TextureMap *map) {
    return map->name ? add_picture_file(b, material->file, map->name) : NO_ROW;
}

void mtl_list_needs(Builder *b, const Mtl *mtl) {
    for (size_t i = 0; i < mtl->materials.count; i++) {
        const MtlMaterial *material = &mtl->materials.items[i];
        picture_of(b, material, &material->diffuse_map);
        picture_of(b, material, &material->dissolve_map);
        picture_of(b, material, &material->emission_map);
    }
}

static void set_mapping(Coat *coat, const TextureMap *map) {
    const TextureMap *mapping = map->name ? map : &(const TextureMap){.scale = {1, 1}};
    coat_set_upward_uvs(coat, mapping->scale, mapping->offset);
    coat->material.wrap[0] = coat->material.wrap[1] = map->is_clamped ? WRAP_CLAMP : WRAP_REPEAT;
}

/* Tr is 1 - d, except that some exporters write d's own value there, and some write d 0 to leave
 * the opacity to map_d. Nobody exports faces in order not to see them. */
static float opacity_of(const MtlMaterial *m) {
    const float d = m->dissolve, tr = m->transparency;
    const float opacity = m->has_dissolve ? d : m->has_transparency ? 1 - tr : 1;
    const bool are_at_odds = m->has_dissolve && m->has_transparency && fabsf(d + tr - 1) > 0.01F;
    if (opacity == 0 && (m->dissolve_map.name || (are_at_odds && tr == 0)))
        return 1;
    if (opacity == 0 && !m->has_dissolve) {
        warn("%s, line %zu: \"%.100s\" has Tr 1 and no d, and is drawn opaque; d 0 would hide it",
             m->file, m->line, m->name);
        return 1;
    }
    if (opacity == 0)
        warn("%s, line %zu: \"%.100s\" has d 0, so it cannot be seen", m->file, m->line, m->name);
    else if (are_at_odds && d != tr)
        warn("%s, line %zu: \"%.100s\" has d %g but Tr %g; d is used", m->file, m->line, m->name, d,
             tr);
    return opacity;
}

static void set_opacity(Builder *b, Coat *base, const MtlMaterial *m) {
    const TextureMap *color = &m->diffuse_map, *map = &m->dissolve_map;
    const int32_t picture = picture_of(b, m, map);
    base->color[3] = opacity_of(m);
    base->material.alpha_mode = base->color[3] < 1 ? ALPHA_BLEND : ALPHA_BY_TEXTURE;
    if (picture == base->material.picture)
        return;
    base->material.opacity_picture = picture;
    base->material.opacity_may_be_grey = true;
    for (int i = 0; picture != NO_ROW && color->name && i < 2; i++)
        if (map->scale[i] != color->scale[i] || map->offset[i] != color->offset[i])
            leave_out("map_d's own -s and -o (it follows map_Kd's)");
}

/* Exporters leave Kd and Ke at any value under a texture, and viewers show the texture as it is. */
Look mtl_look(Builder *b, const MtlMaterial *m) {
    Look look = default_look();
    if (!m)
        return look;
    look.base.material.picture = picture_of(b, m, &m->diffuse_map);
    set_mapping(&look.base, m->diffuse_map.name ? &m->diffuse_map : &m->dissolve_map);
    if (m->has_diffuse && !m->diffuse_map.name)
        look.base.color = vec_of(m->diffuse);
    set_opacity(b, &look.base, m);
    look.glow.material.picture = picture_of(b, m, &m->emission_map);
    set_mapping(&look.glow, &m->emission_map);
    look.glow.color = look.glow.material.picture != NO_ROW ? (Vec){1, 1, 1}
                      : m->emission_map.name               ? (Vec){0}
                                                           : vec_of(m->emission);
    for (size_t i = 0; i < COUNT_OF(m->undrawn); i++)
        if (m->undrawn[i])
            leave_out("%s", m->undrawn[i]);
    return look;
}
