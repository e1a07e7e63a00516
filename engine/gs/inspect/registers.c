#include "engine/gs/inspect/registers.h"

#include "engine/gs/memory/layout_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    const char *name;
    int first, bits;
    enum { AS_NUMBER, AS_SIGNED, AS_FORMAT, AS_Z_FORMAT } form;
} RegisterField;

enum { FOR_DRAWS = 1 << OP_DRAW, FOR_TRANSFERS = 1 << OP_UPLOAD | 1 << OP_COPY | 1 << OP_READBACK };

typedef struct Register {
    const char *name;
    int address;
    int kinds; /* of event */
    bool has_contexts;
    RegisterField fields[17]; /* the last has no name */
} Register;

static const Register table[] = {
    {"PRIM",
     PRIM,
     FOR_DRAWS,
     false,
     {{"PRIM", 0, 3},
      {"IIP", 3, 1},
      {"TME", 4, 1},
      {"FGE", 5, 1},
      {"ABE", 6, 1},
      {"AA1", 7, 1},
      {"FST", 8, 1},
      {"CTXT", 9, 1},
      {"FIX", 10, 1}}},
    {"FRAME",
     FRAME,
     FOR_DRAWS,
     true,
     {{"FBP", 0, 9}, {"FBW", 16, 6}, {"PSM", 24, 6, AS_FORMAT}, {"FBMSK", 32, 32}}},
    {"ZBUF", ZBUF, FOR_DRAWS, true, {{"ZBP", 0, 9}, {"PSM", 24, 4, AS_Z_FORMAT}, {"ZMSK", 32, 1}}},
    {"XYOFFSET", XYOFFSET, FOR_DRAWS, true, {{"OFX", 0, 16}, {"OFY", 32, 16}}},
    {"SCISSOR",
     SCISSOR,
     FOR_DRAWS,
     true,
     {{"SCAX0", 0, 11}, {"SCAX1", 16, 11}, {"SCAY0", 32, 11}, {"SCAY1", 48, 11}}},
    {"TEST",
     TEST,
     FOR_DRAWS,
     true,
     {{"ATE", 0, 1},
      {"ATST", 1, 3},
      {"AREF", 4, 8},
      {"AFAIL", 12, 2},
      {"DATE", 14, 1},
      {"DATM", 15, 1},
      {"ZTE", 16, 1},
      {"ZTST", 17, 2}}},
    {"ALPHA",
     ALPHA,
     FOR_DRAWS,
     true,
     {{"A", 0, 2}, {"B", 2, 2}, {"C", 4, 2}, {"D", 6, 2}, {"FIX", 32, 8}}},
    {"TEX0",
     TEX0,
     FOR_DRAWS,
     true,
     {{"TBP0", 0, 14},
      {"TBW", 14, 6},
      {"PSM", 20, 6, AS_FORMAT},
      {"TW", 26, 4},
      {"TH", 30, 4},
      {"TCC", 34, 1},
      {"TFX", 35, 2},
      {"CBP", 37, 14},
      {"CPSM", 51, 4, AS_FORMAT},
      {"CSM", 55, 1},
      {"CSA", 56, 5},
      {"CLD", 61, 3}}},
    {"TEX1",
     TEX1,
     FOR_DRAWS,
     true,
     {{"LCM", 0, 1},
      {"MXL", 2, 3},
      {"MMAG", 5, 1},
      {"MMIN", 6, 3},
      {"MTBA", 9, 1},
      {"L", 19, 2},
      {"K", 32, 12, AS_SIGNED}}},
    {"CLAMP",
     CLAMP,
     FOR_DRAWS,
     true,
     {{"WMS", 0, 2},
      {"WMT", 2, 2},
      {"MINU", 4, 10},
      {"MAXU", 14, 10},
      {"MINV", 24, 10},
      {"MAXV", 34, 10}}},
    {"MIPTBP1",
     MIPTBP1,
     FOR_DRAWS,
     true,
     {{"TBP1", 0, 14},
      {"TBW1", 14, 6},
      {"TBP2", 20, 14},
      {"TBW2", 34, 6},
      {"TBP3", 40, 14},
      {"TBW3", 54, 6}}},
    {"MIPTBP2",
     MIPTBP2,
     FOR_DRAWS,
     true,
     {{"TBP4", 0, 14},
      {"TBW4", 14, 6},
      {"TBP5", 20, 14},
      {"TBW5", 34, 6},
      {"TBP6", 40, 14},
      {"TBW6", 54, 6}}},
    {"TEXA", TEXA, FOR_DRAWS, false, {{"TA0", 0, 8}, {"AEM", 15, 1}, {"TA1", 32, 8}}},
    {"TEXCLUT", TEXCLUT, FOR_DRAWS, false, {{"CBW", 0, 6}, {"COU", 6, 6}, {"COV", 12, 10}}},
    {"FOGCOL", FOGCOL, FOR_DRAWS, false, {{"FCR", 0, 8}, {"FCG", 8, 8}, {"FCB", 16, 8}}},
    {"DIMX",
     DIMX,
     FOR_DRAWS,
     false,
     {{"DM00", 0, 3, AS_SIGNED},
      {"DM01", 4, 3, AS_SIGNED},
      {"DM02", 8, 3, AS_SIGNED},
      {"DM03", 12, 3, AS_SIGNED},
      {"DM10", 16, 3, AS_SIGNED},
      {"DM11", 20, 3, AS_SIGNED},
      {"DM12", 24, 3, AS_SIGNED},
      {"DM13", 28, 3, AS_SIGNED},
      {"DM20", 32, 3, AS_SIGNED},
      {"DM21", 36, 3, AS_SIGNED},
      {"DM22", 40, 3, AS_SIGNED},
      {"DM23", 44, 3, AS_SIGNED},
      {"DM30", 48, 3, AS_SIGNED},
      {"DM31", 52, 3, AS_SIGNED},
      {"DM32", 56, 3, AS_SIGNED},
      {"DM33", 60, 3, AS_SIGNED}}},
    {"DTHE", DTHE, FOR_DRAWS, false, {{"DTHE", 0, 1}}},
    {"COLCLAMP", COLCLAMP, FOR_DRAWS, false, {{"CLAMP", 0, 1}}},
    {"PABE", PABE, FOR_DRAWS, false, {{"PABE", 0, 1}}},
    {"FBA", FBA, FOR_DRAWS, true, {{"FBA", 0, 1}}},
    {"SCANMSK", SCANMSK, FOR_DRAWS, false, {{"MSK", 0, 2}}},
    {"BITBLTBUF",
     BITBLTBUF,
     FOR_TRANSFERS,
     false,
     {{"SBP", 0, 14},
      {"SBW", 16, 6},
      {"SPSM", 24, 6, AS_FORMAT},
      {"DBP", 32, 14},
      {"DBW", 48, 6},
      {"DPSM", 56, 6, AS_FORMAT}}},
    {"TRXPOS",
     TRXPOS,
     FOR_TRANSFERS,
     false,
     {{"SSAX", 0, 11}, {"SSAY", 16, 11}, {"DSAX", 32, 11}, {"DSAY", 48, 11}, {"DIR", 59, 2}}},
    {"TRXREG", TRXREG, FOR_TRANSFERS, false, {{"RRW", 0, 12}, {"RRH", 32, 12}}},
};

static uint64_t buffer_bits(const Layout *layout) {
    return layout->base | layout->width << 16 | (uint32_t)layout->psm << 24;
}

static uint64_t corner_bits(int x, int y) {
    return (uint64_t)x | (uint64_t)y << 16;
}

/* A transfer has only the halves that it uses. */
EventRegisters registers_of(const MemoryFrame *frame, const MemoryOp *op, Rect area) {
    EventRegisters r = {.kind = op->kind};
    if (op->kind == OP_DRAW) {
        const uint64_t *all = frame->registers.items + op->draw.first_register;
        for (const Register *each = table; each < table + COUNT_OF(table); each++)
            r.values[each->address] =
                all[each->address + (each->has_contexts && bit_of(all[PRIM], CTXT))];
        return r;
    }
    const MemoryCopy *copy = op->kind == OP_COPY ? &op->copy : NULL;
    const int half = op->kind == OP_UPLOAD ? 32 : 0;
    r.values[BITBLTBUF] = copy ? buffer_bits(&copy->from) | buffer_bits(&copy->to) << 32
                               : buffer_bits(&op->transfer.layout) << half;
    r.values[TRXPOS] = corner_bits(area.x0, area.y0) << half;
    if (copy)
        r.values[TRXPOS] |= corner_bits(copy->x, copy->y) << 32 | (uint64_t)copy->reverse_y << 59 |
                            (uint64_t)copy->reverse_x << 60;
    r.values[TRXREG] = (uint64_t)(area.x1 - area.x0) | (uint64_t)(area.y1 - area.y0) << 32;
    return r;
}

static int64_t field_value(const RegisterField *field, uint64_t value) {
    const uint32_t bits = bits_of(value, field->first, field->first + field->bits - 1);
    const bool is_negative = field->form == AS_SIGNED && bits >> (field->bits - 1);
    return (int64_t)(bits | (field->form == AS_Z_FORMAT ? PSM_Z32 : 0)) -
           ((int64_t)is_negative << field->bits);
}

static json_t *field_json(const RegisterField *field, uint64_t value) {
    const int64_t number = field_value(field, value);
    const char *format = field->form >= AS_FORMAT ? psm_name((uint32_t)number) : NULL;
    return format ? json_string_nocheck(format) : json_integer(number);
}

int64_t register_field(const EventRegisters *registers, const char *name) {
    const size_t length = strcspn(name, ".");
    for (const Register *r = table; r < table + COUNT_OF(table); r++)
        for (const RegisterField *field = r->fields;
             strlen(r->name) == length && !strncmp(r->name, name, length) && field->name; field++)
            if (strcmp(field->name, name + length + 1) == 0)
                return field_value(field, registers->values[r->address]);
    return 0;
}

json_t *registers_json(const EventRegisters *registers) {
    json_t *all = json_object();
    for (const Register *r = table; r < table + COUNT_OF(table); r++) {
        if (!(r->kinds >> registers->kind & 1))
            continue;
        const uint64_t value = registers->values[r->address];
        json_t *one = json_pack("{so}", "raw", json_sprintf("0x%016" PRIx64, value));
        for (const RegisterField *field = r->fields; field->name; field++)
            json_object_set_new_nocheck(one, field->name, field_json(field, value));
        json_object_set_new_nocheck(all, r->name, one);
    }
    return all;
}

/* Whether the text starts with the name and one of the marks. It is then moved up to that mark. */
static bool take_name(const char **text, const char *name, const char *marks) {
    const size_t length = strlen(name);
    if (strncasecmp(*text, name, length) != 0 || !(*text)[length] ||
        !strchr(marks, (*text)[length]))
        return false;
    *text += length;
    return true;
}

static bool read_value(const char *text, const RegisterField *field, RegisterTest *test,
                       Error *error) {
    const int format = field && field->form >= AS_FORMAT ? psm_from_text(text) : -1;
    char *end;
    const uint64_t value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (format < 0 && (end == text || *end))
        return FAIL(error, ERROR_INVALID, "\"%.100s\" is no number, and no format such as PSMT4",
                    text);
    test->mask = field ? ((UINT64_C(1) << field->bits) - 1) << field->first : UINT64_MAX;
    test->value =
        (format < 0 ? value : (uint64_t)format) << (field ? field->first : 0) & test->mask;
    return !field || field->form != AS_NUMBER || value >> field->bits == 0 ||
           FAIL(error, ERROR_INVALID, "%s is from 0 to %" PRIu64, field->name,
                test->mask >> field->first);
}

bool register_test_read(const char *text, RegisterTest *test, Error *error) {
    json_t *names = json_array();
    const char *rest = text;
    const Register *r = table;
    for (; r < table + COUNT_OF(table) && !take_name(&rest, r->name, ".="); r++)
        json_array_append_new(names, json_string(r->name));
    const RegisterField *field = NULL;
    const bool has_field = *rest == '.' && rest > text;
    if (has_field) {
        json_array_clear(names);
        for (field = r->fields, rest++; field->name && !take_name(&rest, field->name, "="); field++)
            json_array_append_new(names, json_string(field->name));
    }
    test->in = r;
    const bool is_known = has_field ? field->name != NULL : rest > text;
    if (!is_known) {
        Buffer list = {0};
        append_names(&list, names);
        error_set(error, ERROR_INVALID,
                  "expected a form such as TEX0.TBP0=14000, not \"%.100s\"; the %s are: %s", text,
                  has_field ? "fields" : "registers", list.data ? (const char *)list.data : "");
        buffer_free(&list);
    }
    json_decref(names);
    return is_known && read_value(rest + 1, field, test, error);
}

bool register_test_holds(const RegisterTest *test, const EventRegisters *registers) {
    return test->in->kinds >> registers->kind & 1 &&
           (registers->values[test->in->address] & test->mask) == test->value;
}

Formula blend_formula(const BlendState *blend) {
    static const char *const colors[] = {"Cs", "Cd", "0"}, *const factors[] = {"As", "Ad"};
    char fix[16] = "FIX";
    if (blend->fix >= 0)
        snprintf(fix, sizeof fix, "%d/128", blend->fix);
    Formula formula;
    snprintf(formula.text, sizeof formula.text, "(%s - %s) * %s + %s", colors[blend->a],
             colors[blend->b], blend->c == BLEND_FIX ? fix : factors[blend->c], colors[blend->d]);
    return formula;
}
