#include "engine/kinds/room/rom/lz2.h"

enum { LITERAL, REPEAT, ALTERNATE, COUNT_UP, FIRST_COPY, LONG_FORM = 7, END = 0xff };

static uint8_t byte_of(int command, const uint8_t *operand, const uint8_t *out, size_t i) {
    switch (command) {
    case LITERAL:
        return operand[i];
    case REPEAT:
        return operand[0];
    case ALTERNATE:
        return operand[i % 2];
    case COUNT_UP:
        return (uint8_t)(operand[0] + i);
    default:
        return out[(size_t)(operand[0] | operand[1] << 8) + i];
    }
}

/* What lies past `size` is not kept, but must be valid. */
bool lz2_expand(Bytes bytes, size_t at, uint8_t *out, size_t size, Error *error) {
    memset(out, 0, size);
    for (size_t written = 0; at < bytes.size;) {
        const uint8_t *code = bytes.data + at;
        if (code[0] == END)
            return true;
        size_t head = code[0] >> 5 == LONG_FORM ? 2 : 1;
        if (bytes.size - at < head)
            break;
        int command = head == 2 ? code[0] >> 2 & 7 : code[0] >> 5;
        size_t length = 1 + (size_t)(head == 2 ? (code[0] & 3) << 8 | code[1] : code[0] & 31);
        size_t operands = command == LITERAL                         ? length
                          : command == REPEAT || command == COUNT_UP ? 1
                                                                     : 2;
        if (bytes.size - at < head + operands)
            break;
        const uint8_t *operand = code + head;
        if (command >= FIRST_COPY && (size_t)(operand[0] | operand[1] << 8) >= written)
            return FAIL(error, ERROR_INVALID,
                        "the command at offset 0x%zX copies from bytes that are not yet written",
                        at);
        for (size_t i = 0; i < length && written + i < size; i++)
            out[written + i] = byte_of(command, operand, out, i);
        written += length;
        at += head + operands;
    }
    return FAIL(error, ERROR_INVALID, "cut short at offset 0x%zX, before its closing FF",
                bytes.size);
}
