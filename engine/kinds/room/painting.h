/* A room's two tile maps, with a record of which element wrote what. */
#pragma once

#include "engine/kinds/room/room.h"

enum { LIMIT_ROOM_WRITES = 1 << 20 };

typedef enum {
    ELEMENT_FLOOR,
    ELEMENT_LAYOUT, /* an object of the layout */
    ELEMENT_OBJECT,
    ELEMENT_DOOR,
    ELEMENT_MARKER, /* a door that only tells the game something */
    ELEMENT_BLOCK,
    ELEMENT_TORCH,
} ElementKind;

/* Something that the id buffer names. */
typedef struct {
    ElementKind kind;
    int number;         /* a floor's layer; else how many of its kind and id came before it */
    const Entry *entry; /* NULL for a floor, block or torch */
    size_t first_write, write_count;
    int dropped;         /* cells that lay outside the room */
    const char *skipped; /* why a door was not drawn, or NULL */
} Element;

typedef struct {
    uint16_t cell, word;
    bool only_priority; /* sets that bit in the word that is there */
} Write;

/* Zeroed, it is empty. The first failure sticks, and later writes do nothing. */
typedef struct {
    uint16_t words[ROOM_CELLS];
    int mode;
    ARRAY(Element) elements;
    ARRAY(Write) writes; /* in order */
    const WordTables *tables;
    RoomLayer current;
    Error *error;
    bool failed;
} Painting;

typedef enum { FILL_COLUMNS, FILL_ROWS, FILL_SAME, FILL_PRIORITY } Fill;

enum { TO_CURRENT, TO_UPPER = 1 << LAYER_UPPER, TO_LOWER = 1 << LAYER_LOWER };

/* A rectangle of cells. Columns past the last run on into the next row, and rows past the upper
 * map's last into the lower map. */
typedef struct {
    Fill fill;
    int width, height, x, y;
    int source; /* a pool offset */
    int to;
    bool mirror;
    uint16_t set_bits, toggle_bits;
} Block;

/* Later writes belong to this element. */
void painting_begin_element(Painting *painting, Element element);
void painting_put(Painting *painting, Block block);
/* Copies a row of cells from the lower map to the upper, and gives them priority. */
void painting_raise_row(Painting *painting, int x, int y, int width);
/* The tile number there on the current map; -1 outside the room. */
int painting_tile_at(const Painting *painting, int x, int y);

void painting_free(Painting *painting);

typedef struct {
    char text[40];
} ElementLabel;

/* "object 0x033", "object 0x033 #2", "door 0", "upper floor". No two in a room are the same. */
ElementLabel element_label(const Element *element);
