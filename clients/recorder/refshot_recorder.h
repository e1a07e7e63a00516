/* Records what a port sends to its Graphics Synthesizer, as a dump that refshot and PCSX2 play.
 * It is C99 or C++, and needs only the standard library.
 *
 *     refshot_recorder recorder;
 *     refshot_recorder_open(&recorder, "port.gs", NULL);
 *     refshot_recorder_gif(&recorder, 1, packet, size);   or _write and _upload
 *     refshot_recorder_show(&recorder, fbp, fbw, psm, 640, 448);   or _display
 *     refshot_recorder_vsync(&recorder, field);
 *     error = refshot_recorder_close(&recorder);
 *
 * The first error stops the recording, and every later call returns it, so it is enough to check
 * the last. What came before it still plays. So does what came before a crash: each call has handed
 * its data to the system when it returns, but for the register writes of the draw in hand.
 *
 * One thread at a time may use a recorder. Data is little-endian, as on the console. */
#ifndef REFSHOT_RECORDER_H
#define REFSHOT_RECORDER_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef enum {
    REFSHOT_OK,
    REFSHOT_CANNOT_OPEN,  /* errno says why */
    REFSHOT_CANNOT_WRITE, /* the same */
    REFSHOT_BAD_ARGUMENT,
    REFSHOT_INSIDE_A_TAG, /* something came between two parts of one tag's registers */
    REFSHOT_NOT_OPEN
} refshot_error;

enum {
    REFSHOT_MEMORY_BYTES = 4 << 20,
    REFSHOT_REGISTER_COUNT = 0x63,
    REFSHOT_DISPLAY_BYTES = 8192,
    REFSHOT_GATHERED_WRITES = 512
};

/* The GS in the middle of a game. What is NULL is as at power-on. A dump has no place for the
 * palette buffer, so a player loads that again by TEX0; start between frames. */
typedef struct {
    const void *memory;        /* REFSHOT_MEMORY_BYTES, in the GS's own layout */
    const uint64_t *registers; /* REFSHOT_REGISTER_COUNT, by address */
    const void *display;       /* REFSHOT_DISPLAY_BYTES, as they lie from 0x12000000 */
} refshot_start;

/* All of it is private. A zeroed one is not open, and records nothing. */
typedef struct {
    FILE *file;
    refshot_error error;
    size_t left[4]; /* by path: the quadwords that its tag still awaits */
    int is_image[4];
    size_t writes;
    int has_drawn; /* by one of those */
    unsigned char gathered[16 * REFSHOT_GATHERED_WRITES];
    unsigned char display[REFSHOT_DISPLAY_BYTES];
} refshot_recorder;

static inline const char *refshot_error_text(refshot_error error) {
    static const char *const texts[] = {"no error",
                                        "the dump could not be opened",
                                        "the dump could not be written",
                                        "an argument was out of range",
                                        "a GIF tag's registers were interrupted",
                                        "the recorder is not open"};
    return (size_t)error < sizeof texts / sizeof *texts ? texts[error] : "an unknown error";
}

/* Names that end in _ are private. */

static inline refshot_error refshot_fail_(refshot_recorder *r, refshot_error error) {
    if (!r->error)
        r->error = error;
    return r->error;
}

static inline void refshot_store_(unsigned char *to, uint64_t value) {
    for (int i = 0; i < 8; i++)
        to[i] = (unsigned char)(value >> 8 * i);
}

/* With no data, zeros. */
static inline void refshot_put_(refshot_recorder *r, const void *data, size_t size) {
    static const unsigned char zeros[1024] = {0};
    for (size_t part; size && !r->error; size -= part) {
        part = data || size < sizeof zeros ? size : sizeof zeros;
        if (fwrite(data ? data : zeros, 1, part, r->file) != part)
            refshot_fail_(r, REFSHOT_CANNOT_WRITE);
    }
}

static inline void refshot_put_number_(refshot_recorder *r, uint64_t value, size_t size) {
    unsigned char bytes[8];
    refshot_store_(bytes, value);
    refshot_put_(r, bytes, size);
}

/* PCSX2 parses all paths as one, so all go as one. */
static inline void refshot_put_packet_head_(refshot_recorder *r, size_t size) {
    refshot_put_number_(r, 3 << 8 | (uint64_t)size << 16, 6);
}

/* In tags of the recorder's own, padded to whole quadwords: pixels, or else register writes. */
static inline void refshot_put_tagged_(refshot_recorder *r, int is_image, const void *data,
                                       size_t size) {
    const size_t most = (size_t)16 * 0x7fff;
    for (size_t done = 0; done < size; done += most) {
        const size_t part = size - done < most ? size - done : most, loops = (part + 15) / 16;
        refshot_put_packet_head_(r, 16 + 16 * loops);
        refshot_put_number_(r, loops | 0x8000 | (uint64_t)1 << (is_image ? 59 : 60), 8);
        refshot_put_number_(r, is_image ? 0 : 0xe, 8);
        refshot_put_(r, (const unsigned char *)data + done, part);
        refshot_put_(r, NULL, 16 * loops - part);
    }
}

/* Whether data may come from that path; 0 is the recorder's own. As on the console, only pixels may
 * be interrupted. */
static inline int refshot_admits_(refshot_recorder *r, int path) {
    if (!r->file)
        refshot_fail_(r, REFSHOT_NOT_OPEN);
    for (int other = 1; other <= 3; other++)
        if (other != path && r->left[other] && !r->is_image[other])
            refshot_fail_(r, REFSHOT_INSIDE_A_TAG);
    return !r->error;
}

/* Hands everything so far to the system. */
static inline refshot_error refshot_recorder_flush(refshot_recorder *r) {
    if (!r->file)
        return refshot_fail_(r, REFSHOT_NOT_OPEN);
    refshot_put_tagged_(r, 0, r->gathered, 16 * r->writes);
    r->writes = 0;
    r->has_drawn = 0;
    return fflush(r->file) == 0 ? r->error : refshot_fail_(r, REFSHOT_CANNOT_WRITE);
}

static inline refshot_error refshot_refuse_(refshot_recorder *r) {
    refshot_recorder_flush(r);
    return refshot_fail_(r, REFSHOT_BAD_ARGUMENT);
}

/* PCSX2's state of version 8. */
static inline void refshot_put_state_(refshot_recorder *r, const uint64_t *registers,
                                      const void *memory) {
    static const unsigned char order[] = {
        0x1a, 0x1c, 0x22, 0x3b, 0x3d, 0x44, 0x45, 0x46, 0x49, 0x50, 0x53, 0x51, 0x52, 0x52,
        0x18, 0x06, 0x14, 0x08, 0x34, 0x36, 0x40, 0x42, 0x47, 0x4a, 0x4c, 0x4e, 0x19, 0x07,
        0x15, 0x09, 0x35, 0x37, 0x41, 0x43, 0x48, 0x4b, 0x4d, 0x4f, 0x01, 0x02};
    const uint64_t attributes = registers[registers[0x1a] & 1 ? 0x00 : 0x1b] & 0x7f8;
    refshot_put_number_(r, 8, 4);
    refshot_put_number_(r, (registers[0x00] & 7) | attributes, 8);
    for (size_t i = 0; i < sizeof order; i++)
        refshot_put_number_(r, registers[order[i]], 8);
    refshot_put_number_(r, registers[0x03], 4);
    refshot_put_number_(r, registers[0x0a] >> 56, 4);
    refshot_put_(r, NULL, 20);
    refshot_put_number_(r, 8192, 4); /* a row past any transfer, so that none is under way */
    refshot_put_(r, memory, REFSHOT_MEMORY_BYTES);
    refshot_put_(r, NULL, 80);
    refshot_put_number_(r, 0x3f800000, 4); /* Q is 1 */
}

/* As refshot_recorder_open, for a file that is open in binary mode, such as one from _wfopen. The
 * recorder will close it. */
static inline refshot_error refshot_recorder_begin(refshot_recorder *r, FILE *file,
                                                   const refshot_start *start) {
    static const uint32_t header[] = {0xffffffff, 36, 8, 4194752, 36, 0, 0, 0, 0, 36, 0};
    uint64_t power_on[REFSHOT_REGISTER_COUNT] = {0};
    power_on[0x1a] = 1;
    memset(r, 0, sizeof *r);
    r->file = file;
    if (!file)
        return refshot_fail_(r, REFSHOT_CANNOT_OPEN);
    if (start && start->display)
        memcpy(r->display, start->display, sizeof r->display);
    for (size_t i = 0; i < sizeof header / sizeof *header; i++)
        refshot_put_number_(r, header[i], 4);
    refshot_put_state_(r, start && start->registers ? start->registers : power_on,
                       start ? start->memory : NULL);
    refshot_put_(r, r->display, sizeof r->display);
    return refshot_recorder_flush(r);
}

/* `start` is NULL to record from power-on. Close it whatever the result. */
static inline refshot_error refshot_recorder_open(refshot_recorder *r, const char *path,
                                                  const refshot_start *start) {
    return refshot_recorder_begin(r, path ? fopen(path, "wb") : NULL, start);
}

/* The quadwords that follow a tag. */
static inline size_t refshot_tag_length_(const unsigned char *tag) {
    const size_t loops = tag[0] | (size_t)(tag[1] & 0x7f) << 8, mode = tag[7] >> 2 & 3,
                 values = loops * (tag[7] >> 4 ? (size_t)(tag[7] >> 4) : 16);
    return mode == 0 ? values : mode == 1 ? (values + 1) / 2 : loops;
}

static inline void refshot_put_packet_(refshot_recorder *r, const void *data, size_t size) {
    if (size)
        refshot_put_packet_head_(r, size);
    refshot_put_(r, data, size);
}

/* Whole quadwords of GIF path 1, 2 or 3. A tag's data may be split over calls. */
static inline refshot_error refshot_recorder_gif(refshot_recorder *r, int path, const void *data,
                                                 size_t size) {
    const unsigned char *bytes = (const unsigned char *)data;
    if (path < 1 || path > 3 || size % 16 || size >> 30 || !data)
        return size || data ? refshot_refuse_(r) : refshot_recorder_flush(r);
    if (!refshot_admits_(r, path) || (r->writes && refshot_recorder_flush(r)))
        return r->error;
    /* Pixels get tags of their own in each call, and the rest is written as it is. */
    size_t *left = &r->left[path], unwritten = 0;
    for (size_t at = 0, part; at < size; at += part) {
        const size_t start = at;
        if (!*left) {
            *left = refshot_tag_length_(bytes + at);
            r->is_image[path] = bytes[at + 7] & 8;
            at += 16;
        }
        part = size - at < 16 * *left ? size - at : 16 * *left;
        *left -= part / 16;
        if (r->is_image[path]) {
            refshot_put_packet_(r, bytes + unwritten, start - unwritten);
            refshot_put_tagged_(r, 1, bytes + at, part);
            unwritten = at + part;
        }
    }
    refshot_put_packet_(r, bytes + unwritten, size - unwritten);
    return refshot_recorder_flush(r);
}

/* A general register, such as 0x00 for PRIM or 0x05 for XYZ2. */
static inline refshot_error refshot_recorder_write(refshot_recorder *r, unsigned address,
                                                   uint64_t value) {
    const int is_of_vertex = (address >= 0x01 && address <= 0x05) || address == 0x0a ||
                             address == 0x0c || address == 0x0d;
    if (address > 0xff)
        return refshot_refuse_(r);
    if (!refshot_admits_(r, 0) ||
        ((r->writes == REFSHOT_GATHERED_WRITES || (r->has_drawn && !is_of_vertex)) &&
         refshot_recorder_flush(r)))
        return r->error;
    refshot_store_(r->gathered + 16 * r->writes, value);
    refshot_store_(r->gathered + 16 * r->writes++ + 8, address);
    r->has_drawn |= address == 0x04 || address == 0x05;
    return REFSHOT_OK;
}

/* Pixels for the transfer that a write to TRXDIR began. Only the last part may be other than whole
 * quadwords. */
static inline refshot_error refshot_recorder_image(refshot_recorder *r, const void *pixels,
                                                   size_t size) {
    if (size && !pixels)
        return refshot_refuse_(r);
    if (refshot_admits_(r, 0) && !refshot_recorder_flush(r))
        refshot_put_tagged_(r, 1, pixels, size);
    return refshot_recorder_flush(r);
}

/* A whole transfer: BITBLTBUF, TRXPOS, TRXREG, TRXDIR and the pixels, whose rows are not padded.
 * `dbp` counts blocks of 256 bytes, and `dbw` 64 pixels. */
static inline refshot_error refshot_recorder_upload(refshot_recorder *r, unsigned dbp, unsigned dbw,
                                                    unsigned psm, unsigned x, unsigned y,
                                                    unsigned width, unsigned height,
                                                    const void *pixels) {
    static const unsigned char bits[8] = {32, 24, 16, 8, 4, 0, 0, 0};
    if (dbp >> 14 || (dbw | psm) >> 6 || !bits[psm & 7] || (x | y) >> 11 || (width | height) >> 12)
        return refshot_refuse_(r);
    refshot_recorder_write(r, 0x50, (uint64_t)(dbp | dbw << 16 | psm << 24) << 32);
    refshot_recorder_write(r, 0x51, (uint64_t)(x | y << 16) << 32);
    refshot_recorder_write(r, 0x52, width | (uint64_t)height << 32);
    refshot_recorder_write(r, 0x53, 0);
    return refshot_recorder_image(r, pixels, ((size_t)width * height * bits[psm & 7] + 7) / 8);
}

/* A privileged register, by its address or that less 0x12000000: 0x70 is DISPFB1. */
static inline refshot_error refshot_recorder_display(refshot_recorder *r, uint32_t address,
                                                     uint64_t value) {
    const uint32_t offset = address >= 0x12000000 ? address - 0x12000000 : address;
    if (offset >= REFSHOT_DISPLAY_BYTES || offset % 8)
        return refshot_refuse_(r);
    refshot_store_(r->display + offset, value);
    return r->file ? r->error : refshot_fail_(r, REFSHOT_NOT_OPEN);
}

/* For a port that has no privileged registers: sets them to show the corner of one buffer. `fbp`
 * counts pages of 8,192 bytes, and `fbw` 64 pixels. */
static inline refshot_error refshot_recorder_show(refshot_recorder *r, unsigned fbp, unsigned fbw,
                                                  unsigned psm, unsigned width, unsigned height) {
    if (fbp >> 9 || fbw >> 6 || psm >> 5 || width - 1 >= 2048 || height - 1 >= 2048)
        return refshot_refuse_(r);
    const int is_pal = height > 480;
    const uint64_t clocks = width < 160 ? 16 : 2560 / width; /* for each pixel */
    refshot_recorder_display(r, 0x00, 0xff25);
    refshot_recorder_display(r, 0x10, is_pal ? 0x6100 : 0x4100);
    refshot_recorder_display(r, 0x20, 1);
    refshot_recorder_display(r, 0x70, fbp | fbw << 9 | psm << 15);
    return refshot_recorder_display(r, 0x80,
                                    (is_pal ? 656U | 72U << 12 : 636U | 50U << 12) |
                                        (clocks - 1) << 23 | (width * clocks - 1) << 32 |
                                        (uint64_t)(height - 1) << 44);
}

/* Ends a step, whose picture is what the privileged registers now show. `field` is 0 or 1. */
static inline refshot_error refshot_recorder_vsync(refshot_recorder *r, int field) {
    if (refshot_recorder_flush(r))
        return r->error;
    /* PCSX2 takes the field from CSR. */
    r->display[0x1001] = (unsigned char)((r->display[0x1001] & 0xdf) | (field ? 0 : 0x20));
    refshot_put_number_(r, 3, 1);
    refshot_put_(r, r->display, sizeof r->display);
    refshot_put_number_(r, field ? 0x101 : 1, 2);
    return refshot_recorder_flush(r);
}

/* Returns the first error that there was. */
static inline refshot_error refshot_recorder_close(refshot_recorder *r) {
    refshot_recorder_flush(r);
    if (r->file && fclose(r->file) != 0)
        refshot_fail_(r, REFSHOT_CANNOT_WRITE);
    r->file = NULL;
    return r->error;
}

#endif
