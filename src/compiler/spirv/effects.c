/* Atomic operations, barriers, and the other instructions that are there for their effect. */
#include "compiler/spirv/reader.h"

enum { AS_GIVEN = TYPE_VOID };

/* What follows `atomic`, `imageAtomic` or `atomicCounter` in GLSL's name. */
static const struct atomic {
    uint16_t op;
    uint8_t base; /* that the memory must have */
    const char *name;
} atomics[] = {
    { SpvOpAtomicExchange, AS_GIVEN, "Exchange" }, { SpvOpAtomicCompareExchange, AS_GIVEN, "CompSwap" },
    { SpvOpAtomicIIncrement, AS_GIVEN, "Add" },    { SpvOpAtomicIDecrement, AS_GIVEN, "Add" },
    { SpvOpAtomicIAdd, AS_GIVEN, "Add" },          { SpvOpAtomicISub, AS_GIVEN, "Add" },
    { SpvOpAtomicSMin, TYPE_INT, "Min" },          { SpvOpAtomicUMin, TYPE_UINT, "Min" },
    { SpvOpAtomicSMax, TYPE_INT, "Max" },          { SpvOpAtomicUMax, TYPE_UINT, "Max" },
    { SpvOpAtomicAnd, AS_GIVEN, "And" },           { SpvOpAtomicOr, AS_GIVEN, "Or" },
    { SpvOpAtomicXor, AS_GIVEN, "Xor" },           { SpvOpAtomicLoad, AS_GIVEN, "Or" },
};

/* `data` has one value, or two for a comparison. */
static struct expr *
atomically(struct reader *r, uint32_t pointer_id, const struct atomic *atomic, struct expr *const *data, unsigned count)
{
    struct expr *place = place_of(r, pointer_id), *arguments[5] = { place };
    const struct pointer *pointer = entry_of(r, pointer_id)->pointer;
    enum base_type base = place->type->base == TYPE_COUNTER ? TYPE_UINT
                          : pointer->coordinate             ? place->type->result
                                                            : place->type->base;
    unsigned n = 1;

    if (base > TYPE_UINT || (atomic->base != AS_GIVEN && atomic->base != base))
        refuse(r, "this atomic operation does not apply to %s", TYPE_NAME(r->p, place->type));
    if (pointer->coordinate)
        arguments[n++] = pointer->coordinate;
    if (pointer->sample)
        arguments[n++] = pointer->sample;
    for (unsigned i = 0; i < count; i++)
        arguments[n++] = with_base(r, data[i], base);

    const char *family = place->type->base == TYPE_COUNTER ? "atomicCounter"
                         : pointer->coordinate             ? "imageAtomic"
                                                           : "atomic";
    return call_with(r, arena_printf(r->arena, "%s%s", family, atomic->name), arguments, n);
}

struct expr *
atomic_operation(struct reader *r)
{
    const struct atomic *atomic = atomics;
    SpvOp op = opcode_of(*r->at);

    while (atomic->op != op) {
        if (++atomic == atomics + ARRAY_SIZE(atomics))
            return NULL;
    }
    switch (op) {
    case SpvOpAtomicLoad: return atomically(r, operand(r, 3), atomic, LIST(integer(r, 0)));
    case SpvOpAtomicIIncrement: return atomically(r, operand(r, 3), atomic, LIST(integer(r, 1)));
    case SpvOpAtomicIDecrement: return atomically(r, operand(r, 3), atomic, LIST(integer(r, -1)));
    case SpvOpAtomicISub:
        return atomically(r, operand(r, 3), atomic, LIST(make_unary(r->p, TOKEN_MINUS, value_at(r, 6), HERE(r))));
    case SpvOpAtomicCompareExchange: return atomically(r, operand(r, 3), atomic, LIST(value_at(r, 8), value_at(r, 7)));
    default: return atomically(r, operand(r, 3), atomic, LIST(value_at(r, 6)));
    }
}

static void
fence(struct reader *r, uint32_t semantics)
{
    enum {
        OUTSIDE_GROUP = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsAtomicCounterMemoryMask |
                        SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask
    };

    if (semantics & OUTSIDE_GROUP)
        emit(r, call_with(r, "memoryBarrier", NULL, 0));
    else if (semantics & SpvMemorySemanticsWorkgroupMemoryMask && stage_of(r->p) == IVY_STAGE_COMPUTE)
        emit(r, call_with(r, "memoryBarrierShared", NULL, 0));
}

bool
read_effect(struct reader *r)
{
    switch (opcode_of(*r->at)) {
    case SpvOpImageWrite: emit(r, image_store(r)); break;
    case SpvOpAtomicStore: emit(r, atomically(r, operand(r, 1), atomics, LIST(value_at(r, 4)))); break;
    case SpvOpEmitVertex: emit(r, call_with(r, "EmitVertex", NULL, 0)); break;
    case SpvOpEndPrimitive: emit(r, call_with(r, "EndPrimitive", NULL, 0)); break;
    case SpvOpEmitStreamVertex: emit(r, CALL(r, "EmitStreamVertex", integer(r, constant_of(r, operand(r, 1))))); break;
    case SpvOpEndStreamPrimitive:
        emit(r, CALL(r, "EndStreamPrimitive", integer(r, constant_of(r, operand(r, 1)))));
        break;
    case SpvOpMemoryBarrier: fence(r, constant_of(r, operand(r, 2))); break;
    case SpvOpControlBarrier:
        fence(r, constant_of(r, operand(r, 3)));
        emit(r, call_with(r, "barrier", NULL, 0));
        break;
    default: return false;
    }
    return true;
}
