/* PCSX2's dump files: a header, the frozen state, the privileged registers, and packets. */
#pragma once

#include "engine/gs/display.h"
#include "engine/gs/gs.h"
#include "engine/input/spool.h"

/* Whether the unpacked file starts as a dump does. */
bool dump_is_likely(Bytes start);

/* RGBA bytes in the file. It has no width if there is none. */
typedef struct {
    size_t offset;
    int width, height;
} Screenshot;

/* What comes before the packets. */
typedef struct {
    GsState state;
    uint8_t privileged[PRIVILEGED_BYTES];
    const uint8_t *memory; /* until the reader's next use; NULL if it is all zeros */
    Screenshot screenshot;
    size_t packets; /* their offset */
} DumpStart;

bool dump_read_start(SpoolReader *file, DumpStart *start, Error *error);

/* A frozen state by itself, as a savestate has it. */
bool dump_check_state(Bytes state, Error *error);

typedef enum {
    PACKET_TRANSFER,
    PACKET_VSYNC,
    PACKET_READ_FIFO,
    PACKET_REGISTERS,
    PACKET_CUT_SHORT
} PacketKind;

typedef struct {
    PacketKind kind;
    int path;
    Bytes data; /* until the reader's next use */
} Packet;

/* Moves `at`, which is before the file's end, past a packet. Not past one that is cut short. */
bool dump_read_packet(SpoolReader *file, size_t *at, Packet *packet, Error *error);
