/* The `room` kind: rooms in JSON, or a ROM. Each shot that names a room or a state of the game gets
 * a part of the map, which holds that room as painted. */
#pragma once

#include "engine/kinds/room/atlas.h"
#include "engine/kinds/room/json/tileset.h"
#include "engine/map/kind.h"

/* The shot fields of the kind's own. */
typedef struct {
    int room, blockset, mode; /* each -1 if left out */
    GameState state;
    bool is_made; /* any field says more than its default */
} RoomChoice;

/* As OwnFields.read. */
RoomChoice room_choice_read(const Field *fields, json_t *values);

typedef struct {
    Map map;

    /* In a whole map: a ROM, or else rooms and their tile set. */
    Bytes rom;
    const WordTables *tables;
    const TileSet *tileset;
    const Room *rooms;
    size_t room_count;

    /* In a part; and in a whole map of JSON, for its first room in a new game. */
    Room room;
    int blockset; /* -1 unless it is from a ROM */
    Painting painting;
    Atlas atlas; /* has no image until the room is painted */
} RoomMap;

/* Paints `room` and lists its objects, layers and warnings. */
bool room_map_paint(RoomMap *map, const WordTables *tables, const Tiles *tiles,
                    const RoomChoice *choice, Error *error);

json_t *room_map_describe(const Map *base);
