#include "engine/kinds/room/painting.h"

#include <stdio.h>
#include <stdlib.h>

ElementLabel element_label(const Element *element) {
    static const char *const nouns[] = {"floor",  "layout", "object", "door",
                                        "marker", "block",  "torch"};
    const char *noun = nouns[element->kind];
    ElementLabel label;
    if (element->kind == ELEMENT_FLOOR)
        snprintf(label.text, sizeof label.text, "%s floor", room_layer_names[element->number]);
    else if (element->kind != ELEMENT_LAYOUT && element->kind != ELEMENT_OBJECT)
        snprintf(label.text, sizeof label.text, "%s %d", noun, element->number);
    else if (element->number == 0)
        snprintf(label.text, sizeof label.text, "%s 0x%03X", noun, element->entry->id);
    else
        snprintf(label.text, sizeof label.text, "%s 0x%03X #%d", noun, element->entry->id,
                 element->number + 1);
    return label;
}

void painting_begin_element(Painting *painting, Element element) {
    element.first_write = painting->writes.count;
    if (!painting->failed && !ARRAY_PUSH(painting->elements, element))
        painting->failed = !error_no_memory(painting->error);
}

static Element *current_element(const Painting *painting) {
    return &painting->elements.items[painting->elements.count - 1];
}

/* -1 outside the room. */
static int cell_at(RoomLayer layer, int x, int y) {
    int offset = ROOM_SIDE * y + x, cell = (int)layer * LAYER_CELLS + offset;
    return offset >= 0 && cell < ROOM_CELLS ? cell : -1;
}

int painting_tile_at(const Painting *painting, int x, int y) {
    int cell = cell_at(painting->current, x, y);
    return cell < 0 ? -1 : painting->words[cell] & WORD_TILE;
}

static bool make_room(Painting *painting, int writes) {
    if (!painting->failed && painting->writes.count + (size_t)writes > LIMIT_ROOM_WRITES)
        painting->failed =
            !FAIL(painting->error, ERROR_TOO_LARGE,
                  "its objects write more than the limit of %d cells", LIMIT_ROOM_WRITES);
    else if (!painting->failed && !ARRAY_RESERVE(painting->writes, (size_t)writes))
        painting->failed = !error_no_memory(painting->error);
    return !painting->failed;
}

static void write_cell(Painting *painting, int cell, int word, bool only_priority) {
    Element *element = current_element(painting);
    if (cell < 0) {
        element->dropped++;
        return;
    }
    painting->words[cell] = (uint16_t)(only_priority ? painting->words[cell] | word : word);
    painting->writes.items[painting->writes.count++] =
        (Write){(uint16_t)cell, (uint16_t)word, only_priority};
    element->write_count++;
}

static bool is_in_pool(Painting *painting, const Block *block) {
    int words = block->fill == FILL_SAME ? 1 : block->width * block->height;
    size_t size = painting->tables->pool.size;
    if (block->fill == FILL_PRIORITY || (size_t)block->source + 2 * (size_t)words <= size)
        return true;
    painting->failed = true;
    return FAIL(painting->error, ERROR_INVALID,
                "%s reads %d word%s at pool offset 0x%04X, but the pool ends at 0x%04zX",
                element_label(current_element(painting)).text, words, words == 1 ? "" : "s",
                block->source, size);
}

static int word_of(const Painting *painting, const Block *block, int column, int row) {
    if (block->fill == FILL_PRIORITY)
        return WORD_PRIORITY;
    column = block->mirror ? block->width - 1 - column : column;
    int index = block->fill == FILL_COLUMNS ? column * block->height + row
                : block->fill == FILL_ROWS  ? row * block->width + column
                                            : 0;
    int word = word_at(painting->tables->pool.data + block->source + 2 * index);
    return (word | block->set_bits) ^ block->toggle_bits;
}

void painting_put(Painting *painting, Block block) {
    int to = block.to == TO_CURRENT ? 1 << painting->current : block.to;
    for (RoomLayer layer = LAYER_UPPER; layer <= LAYER_LOWER; layer++) {
        if (!(to >> layer & 1) || block.width <= 0 || block.height <= 0 ||
            !make_room(painting, block.width * block.height) || !is_in_pool(painting, &block))
            continue;
        for (int row = 0; row < block.height; row++)
            for (int column = 0; column < block.width; column++)
                write_cell(painting, cell_at(layer, block.x + column, block.y + row),
                           word_of(painting, &block, column, row), block.fill == FILL_PRIORITY);
    }
}

void painting_raise_row(Painting *painting, int x, int y, int width) {
    for (int column = 0; column < width && make_room(painting, 1); column++) {
        int from = cell_at(LAYER_LOWER, x + column, y);
        if (from >= 0)
            write_cell(painting, from - LAYER_CELLS, painting->words[from] | WORD_PRIORITY, false);
    }
}

void painting_free(Painting *painting) {
    free(painting->elements.items);
    free(painting->writes.items);
}
