#include "engine/kinds/room/doors.h"

enum {
    DOOR_PLAIN = 0x00,
    DOOR_RAISED = 0x02, /* gives priority to the wall behind it */
    DOOR_LOWER_CAVE = 0x04,
    DOOR_UNUSABLE = 0x06,
    DOOR_WATERFALL = 0x08,
    DOOR_PORCH = 0x0a,
    DOOR_LOWER_PORCH = 0x0c,
    DOOR_CAVE = 0x0e,
    DOOR_RAISED_CAVE = 0x10,
    DOOR_EXIT_MARKER = 0x12,
    DOOR_SHUTTER = 0x18,
    DOOR_INVISIBLE = 0x1a,
    DOOR_BIG_KEY = 0x1e,
    DOOR_FIRST_STAIR_LOCK = 0x20,
    DOOR_FIRST_LOWER_STAIR_LOCK = 0x24,
    DOOR_LAST_STAIR_LOCK = 0x26,
    DOOR_BLAST_WALL = 0x30,
    DOOR_CURTAIN = 0x32,
    DOOR_NEAR_SHUTTER = 0x36, /* shut on the north or west side, and open on the other */
    DOOR_FAR_SHUTTER = 0x38,
    DOOR_LOWER = 0x40, /* and every type from here up is in a lower wall */
    DOOR_LOWER_SHUTTER = 0x44,
    DOOR_LOWER_SINGLE = 0x46,
    DOOR_LOWER_NEAR_SHUTTER = 0x48,
    DOOR_LOWER_FAR_SHUTTER = 0x4a,
    LOOK_BLASTED_WALL = 0x54,
    LOOK_OPEN_CURTAIN = 0x56,
};

enum { POOL_CURTAIN = 0x78a, POOL_PORCH = 0x2656, POOL_CAVE = 0x26f6 };
enum { TWIN_POSITIONS = 6, QUADRANT = 32 };

typedef struct {
    Painting *painting;
    Direction direction;
    int position, type, x, y;
    bool is_open;
} Door;

bool door_is_marker(const Entry *door) {
    return door->type == 0x14 || door->type == 0x16 ||
           (door->type == DOOR_EXIT_MARKER && door->direction <= SOUTH);
}

const char *door_fault(const Entry *door) {
    if (door->position >= DOOR_POSITIONS)
        return "its position is past 11";
    if (door->type % 2 || door->type > DOOR_LAST_TYPE || door->type == DOOR_UNUSABLE)
        return "its type is not an even number up to 0x4A, other than 0x06";
    if (door->direction == SOUTH && door->type == DOOR_LOWER_CAVE && door->list == 1)
        return "a south door of type 0x04 cannot be in list 2";
    if (door->direction == NORTH && door->type == DOOR_BLAST_WALL &&
        door->position >= TWIN_POSITIONS)
        return "a north door of type 0x30 has positions 0 to 5";
    return NULL;
}

static Door placed(Door door, Direction direction, int position) {
    static const int across[4][4] = {
        {4, 7, 36, 39}, {26, 23, 58, 55}, {2, 5, 34, 37}, {26, 23, 58, 55}};
    int along = 16 * (position % 3), depth = across[direction][position / 3];
    door.direction = direction;
    door.position = position;
    door.x = direction <= SOUTH ? 14 + along : depth;
    door.y = direction <= SOUTH ? depth : 15 + along;
    return door;
}

/* The block's position is from the door's anchor. */
static void put(const Door *d, Block block) {
    block.x += d->x;
    block.y += d->y;
    painting_put(d->painting, block);
}

static int source_of(const Door *d, Direction direction, int look) {
    return d->painting->tables->doors[direction][look];
}

static Block body_of(const Door *d, int look, int to) {
    bool is_wide = d->direction <= SOUTH;
    return (Block){FILL_COLUMNS,
                   is_wide ? 4 : 3,
                   is_wide ? 3 : 4,
                   d->direction == EAST,
                   d->direction == SOUTH,
                   source_of(d, d->direction, look),
                   to};
}

static void put_split_body(const Door *d, int look) {
    const Block body = body_of(d, look, TO_CURRENT);
    const int outer = d->direction == SOUTH || d->direction == EAST ? 2 : 0;
    for (int column = 0; column < body.width; column++)
        for (int row = 0; row < body.height; row++)
            put(d, (Block){FILL_SAME, 1, 1, body.x + column, body.y + row,
                           body.source + 2 * (column * body.height + row),
                           (d->direction <= SOUTH ? row : column) == outer ? TO_UPPER : TO_LOWER});
}

static void raise_to_quadrant_edge(const Door *d) {
    const int x = d->x % QUADRANT, y = d->y % QUADRANT;
    const Block strips[] = {
        [NORTH] = {FILL_PRIORITY, 4, y, 0, -y, .to = TO_UPPER},
        [SOUTH] = {FILL_PRIORITY, 4, QUADRANT - 4 - y, 0, 4, .to = TO_UPPER},
        [WEST] = {FILL_PRIORITY, x, 4, -x, 0, .to = TO_UPPER},
        [EAST] = {FILL_PRIORITY, QUADRANT - 4 - x, 4, 4, 0, .to = TO_UPPER},
    };
    put(d, strips[d->direction]);
}

static void raise_wall(const Door *d, int to) {
    const Block walls[] = {
        [NORTH] = {FILL_PRIORITY, 4, 7, 0, -(d->y % QUADRANT), .to = to},
        [SOUTH] = {FILL_PRIORITY, 4, 7, 0, 4, .to = to},
        [WEST] = {FILL_PRIORITY, 5, 4, -(d->x % QUADRANT), 0, .to = to},
        [EAST] = {FILL_PRIORITY, 5, 4, 4, 0, .to = to},
    };
    put(d, walls[d->direction]);
}

/* The type whose words are drawn, or -1 for none. */
static int look_of(const Door *d) {
    const bool is_near = d->direction == NORTH || d->direction == WEST;
    const bool opens = d->is_open && d->type != DOOR_SHUTTER && d->type != DOOR_LOWER_SHUTTER;
    const int look = opens ? d->painting->tables->open_doors[d->type] : d->type;
    switch (look) {
    case DOOR_WATERFALL:
    case DOOR_CURTAIN:
        return -1;
    case DOOR_INVISIBLE:
        return DOOR_PLAIN;
    case DOOR_BIG_KEY:
        return d->direction == SOUTH ? DOOR_PLAIN : look;
    case DOOR_NEAR_SHUTTER:
    case DOOR_FAR_SHUTTER:
        return is_near == (look == DOOR_NEAR_SHUTTER) ? DOOR_SHUTTER : DOOR_PLAIN;
    case DOOR_LOWER_NEAR_SHUTTER:
    case DOOR_LOWER_FAR_SHUTTER:
        return is_near == (look == DOOR_LOWER_NEAR_SHUTTER) ? DOOR_LOWER_SHUTTER : DOOR_LOWER;
    default:
        return look;
    }
}

static bool is_single(const Door *d) {
    return d->direction == NORTH && d->type == DOOR_LOWER_SINGLE;
}

static void paint_side(const Door *d) {
    if (d->type == DOOR_RAISED)
        raise_wall(d, TO_UPPER);
    int look = look_of(d);
    if (look < 0)
        return;
    if (d->type < DOOR_LOWER) {
        put(d, body_of(d, look, TO_CURRENT));
        return;
    }
    put_split_body(d, look);
    if (!is_single(d))
        raise_to_quadrant_edge(d);
}

static void paint_blasted_wall(Door d) {
    static const int places[TWIN_POSITIONS][2] = {{5, 27}, {21, 27}, {37, 27},
                                                  {27, 5}, {27, 21}, {27, 37}};
    d.x = places[d.position][0];
    d.y = places[d.position][1];
    for (int y = 0; y <= 6; y += 6) {
        int source = source_of(&d, y ? NORTH : SOUTH, LOOK_BLASTED_WALL);
        put(&d, (Block){FILL_COLUMNS, 2, 6, 0, y, source});
        put(&d, (Block){FILL_SAME, 18, 6, 2, y, source + 2 * 12, TO_UPPER});
        put(&d, (Block){FILL_COLUMNS, 2, 6, 20, y, source + 2 * 13});
    }
}

/* This and the next are false for a type that has no case of its own. */
static bool paint_north_case(const Door *d) {
    if (d->type >= DOOR_FIRST_STAIR_LOCK && d->type <= DOOR_LAST_STAIR_LOCK) {
        if (!d->is_open)
            put(d,
                body_of(d, d->type, d->type < DOOR_FIRST_LOWER_STAIR_LOCK ? TO_CURRENT : TO_LOWER));
    } else if (d->type == DOOR_CURTAIN) {
        put(d,
            (Block){FILL_COLUMNS, 4, 4,
                    .source = d->is_open ? source_of(d, NORTH, LOOK_OPEN_CURTAIN) : POOL_CURTAIN});
    } else if (d->type == DOOR_BLAST_WALL) {
        if (d->is_open)
            paint_blasted_wall(*d);
    } else {
        return false;
    }
    return true;
}

static bool paint_south_case(const Door *d) {
    const bool is_lower = d->type == DOOR_LOWER_PORCH || d->type == DOOR_LOWER_CAVE;
    Block block;
    if (d->type == DOOR_PORCH || d->type == DOOR_LOWER_PORCH)
        block = (Block){FILL_ROWS, 10, 8, -3, -4, POOL_PORCH};
    else if (d->type == DOOR_CAVE || d->type == DOOR_RAISED_CAVE || d->type == DOOR_LOWER_CAVE)
        block = (Block){FILL_COLUMNS, 4, 4, 0, 0, POOL_CAVE};
    else
        return false;
    if (d->type == DOOR_RAISED_CAVE || d->type == DOOR_LOWER_CAVE)
        raise_wall(d, is_lower ? TO_LOWER : TO_UPPER);
    block.to = is_lower ? TO_LOWER : TO_CURRENT;
    put(d, block);
    if (is_lower)
        painting_raise_row(d->painting, d->x + block.x, d->y + block.y + block.height - 1,
                           block.width);
    return true;
}

void door_paint(Painting *painting, const Entry *door, bool is_open) {
    const Door d = placed((Door){painting, .type = door->type, .is_open = is_open}, door->direction,
                          door->position);
    if ((d.direction == NORTH && paint_north_case(&d)) ||
        (d.direction == SOUTH && paint_south_case(&d)))
        return;
    /* A door in a wall between quadrants has a twin on the other side. The twin's raised wall
     * reaches into this door's body, which is written after it and so has no priority. */
    if ((d.direction == NORTH || d.direction == WEST) && d.position >= TWIN_POSITIONS &&
        !is_single(&d)) {
        const Door twin =
            placed(d, d.direction == NORTH ? SOUTH : EAST, d.position - TWIN_POSITIONS);
        paint_side(&twin);
    }
    paint_side(&d);
}
