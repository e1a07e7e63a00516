/* What the planner's files share.
 *
 * Draws to one pair of buffers gather into a group, which becomes one pass straight in memory.
 * Uploads, palette loads and the copying of textures into scratch go into the list at once, and so
 * come before the group that they were in the middle of. That changes nothing unless their pages
 * meet the group's, and then the group is ended first. */
#pragma once

#include "engine/gs/follow/planes.h"
#include "engine/gs/memory/bounds.h"
#include "engine/gs/memory/pages.h"

/* What some draws touch: whole tiles of one cell. */
typedef struct {
    Layout frame, z;
    Rect box; /* empty if they touch nothing */
    bool uses_z, writes_z, writes_color;
    Pages color, depth, written;
} Footprint;

/* Its draws are the last in the list. */
typedef struct {
    size_t first_draw;
    Rect cell;
    Footprint touched;
} DrawGroup;

/* A texture in scratch, with no palette. */
typedef struct {
    Texels texels;
    Surface copy;
    uint32_t surface; /* that is this copy, with the colours that it last had */
    uint32_t levels;  /* a bit for each that has been read */
    Pages pages;
    uint64_t era, time; /* at which it was last known to be right */
} CopiedTexture;

/* A palette's colours in scratch. */
typedef struct {
    uint64_t key, era;
    uint32_t start;
} CopiedPalette;

enum { COPIED_TEXTURES = 256, COPIED_PALETTES = 256 };

/* Space is given out from the start, and when too much is, all is forgotten and a new era begins.
 */
typedef struct {
    uint64_t era;
    uint32_t used, most_used, largest; /* in words */
} Scratch;

struct Planner {
    MemoryFrame frame;
    DrawList *list;
    size_t ops;
    DrawGroup group;
    Scratch scratch;

    Following *following; /* if the list is traced, and its display follows */
    /* If it is traced otherwise. */
    uint32_t tags; /* a target that will reach over all that is drawn to the shown buffer */
    Rect tagged;
    size_t depth_read; /* one more than the transfer that reads the shown Z buffer */

    uint64_t time, written_at[MEMORY_PAGES]; /* but for what the group writes */
    CopiedTexture textures[COPIED_TEXTURES]; /* by hash */

    /* A hash of where each 16 slots came from, and when. */
    uint64_t palette_sources[PALETTE_GROUPS];
    CopiedPalette palettes[COPIED_PALETTES]; /* by hash */
    /* Games load a palette for nearly every draw, so a load waits until it is known to matter. */
    Transfer waiting_load;
    Pages waiting_pages;
    size_t unread_load; /* one more than the transfer of the last that went ahead, if none has used
                           it */
};

/* draws.c */
void planner_draw(Planner *p, const MemoryDraw *op);

/* groups.c */
Footprint footprint_of(const MemoryDraw *op, Rect box);
/* Adds a draw of the op's, whose colour and Z over the box share no page. */
void planner_join_group(Planner *p, const MemoryDraw *op, const Draw *draw, Rect box);
void planner_end_group(Planner *p);
/* A pass for the draws since the last, on what they touch. A plane that is not 0 is a surface that
 * stands in for memory's. */
void planner_add_pass(Planner *p, const Footprint *f, uint32_t color, uint32_t depth,
                      bool internal);
/* Each is called before a transfer reads or writes the pages. */
void planner_before_read(Planner *p, const Pages *pages);
void planner_before_write(Planner *p, const Pages *pages);
uint64_t planner_last_write(const Planner *p, const Pages *pages);

/* copies.c */
void planner_write(Planner *p, const Transfer *whole, bool reverse_x, bool reverse_y);
void planner_copy(Planner *p, const MemoryCopy *copy);

/* textures.c */
/* Where that many words start. To give them back, set `used` to that once their users are listed.
 */
uint32_t scratch_take(Scratch *scratch, size_t words);
Pages texels_pages(const MemoryDraw *op, Rect area);
/* A surface that has as much of the draw's texture as the bounds say, as memory now holds it. It
 * lasts until the next call. */
uint32_t planner_texture(Planner *p, const MemoryDraw *op, const Bounds *bounds);

/* palettes.c */
void planner_load_palette(Planner *p, const Transfer *load);
void planner_settle_palette(Planner *p);
/* Where in scratch the colours of an indexed texture are. */
uint32_t planner_colors(Planner *p, const Texels *texels);
