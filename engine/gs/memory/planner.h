/* What the planner's files share.
 *
 * Draws to one pair of buffers gather into a group. When that ends, the box round them is read
 * from memory into linear surfaces, drawn on in one pass, and written back. Uploads, palette loads
 * and the reading of textures go into the list at once, and so come before the group that they
 * were in the middle of. That changes nothing unless their pages meet the group's, and then the
 * group is ended first. */
#pragma once

#include "engine/gs/memory/frame.h"
#include "engine/gs/memory/pages.h"

/* The pages that some draws touch. */
typedef struct {
    Pages color, z, written;
} Footprint;

typedef struct {
    ARRAY(Draw) draws;
    Layout frame, z;
    Rect cell, box;
    bool uses_z, writes_z, writes_color;
    uint32_t masked; /* bits of colour that a lone draw leaves, where its own Z may lie */
    Footprint pages;
    size_t texture_bytes; /* that it keeps alive */
} DrawGroup;

/* A texture that has been read into a surface. */
typedef struct {
    Texels texels;
    int last_level;
    uint64_t palette; /* says what the slots that it uses held */
    Rect area;        /* the part that was read */
    Pages pages;
    uint32_t time, surface;
} ReadTexture;

enum { READ_TEXTURES = 64, PALETTE_GROUPS = PALETTE_SLOTS / 16 };

/* Every group uses the same surfaces, which at the end are made large enough for all. */
typedef enum { WORK_COLOR, WORK_Z, WORK_OLD_COLOR, WORK_OLD_Z, WORK_TAGS, WORK_COUNT } Work;

typedef struct {
    const MemoryFrame *frame;
    const View *view;
    DrawList *list;
    DrawGroup group;
    uint32_t work[WORK_COUNT];
    int work_width, work_height;
    size_t depth_pass; /* that reads the shown Z buffer; 0 if there is none yet */

    uint32_t time, written_at[MEMORY_PAGES];
    ReadTexture textures[READ_TEXTURES];
    size_t textures_read;
    uint64_t
        palette_sources[PALETTE_GROUPS]; /* a hash of where each 16 slots came from, and when */
    /* Games load a palette for nearly every draw, so a load waits until it is known to matter. */
    Transfer waiting_load;
    Pages waiting_pages;
} Planner;

/* draw_groups.c */
void planner_draw(Planner *p, const MemoryDraw *op);
void planner_end_group(Planner *p);
/* Each is called before a transfer reads or writes the pages. */
void planner_before_read(Planner *p, const Pages *pages);
void planner_before_write(Planner *p, const Pages *pages);

/* textures.c */
void planner_load_palette(Planner *p, const Transfer *load);
void planner_settle_palette(Planner *p);
/* Notes that the pages change now. */
void planner_note_write(Planner *p, const Pages *pages);
Pages texels_pages(const Texels *texels, int last_level, Rect area);
/* A surface that has at least this area of the draw's texture, as memory now holds it. */
uint32_t planner_texture(Planner *p, const MemoryDraw *op, Rect area);
