/* What can be done with a module without understanding it: find its entry points, and specialize it. */
#include "compiler/spirv/words.h"

static uint32_t
raw_word(const void *bytes, size_t index)
{
    uint32_t word;

    memcpy(&word, (const char *)bytes + 4 * index, sizeof word);
    return word;
}

static uint32_t
in_order_of(const void *bytes, uint32_t word)
{
    return raw_word(bytes, 0) == SpvMagicNumber ? word : __builtin_bswap32(word);
}

uint32_t
module_word(const void *bytes, size_t index)
{
    return in_order_of(bytes, raw_word(bytes, index));
}

static void
set_word(void *bytes, size_t index, uint32_t word)
{
    word = in_order_of(bytes, word);
    memcpy((char *)bytes + 4 * index, &word, sizeof word);
}

bool
is_spirv(const void *bytes, size_t size)
{
    return size >= 4 * HEADER_WORDS && size % 4 == 0 && module_word(bytes, 0) == SpvMagicNumber;
}

int
stage_of_model(uint32_t execution_model)
{
    static const uint8_t stages[] = {
        [SpvExecutionModelVertex] = IVY_STAGE_VERTEX,
        [SpvExecutionModelTessellationControl] = IVY_STAGE_TESS_CONTROL,
        [SpvExecutionModelTessellationEvaluation] = IVY_STAGE_TESS_EVALUATION,
        [SpvExecutionModelGeometry] = IVY_STAGE_GEOMETRY,
        [SpvExecutionModelFragment] = IVY_STAGE_FRAGMENT,
        [SpvExecutionModelGLCompute] = IVY_STAGE_COMPUTE,
    };

    return execution_model < ARRAY_SIZE(stages) ? stages[execution_model] : -1;
}

/* Stops at an instruction that does not fit. */
#define foreach_instruction(at, length, bytes, size) \
    for (size_t at = HEADER_WORDS, length;           \
         at < (size) / 4 && (length = length_of(module_word(bytes, at))) && at + length <= (size) / 4; at += length)

int
spirv_stage(const void *bytes, size_t size)
{
    foreach_instruction(at, length, bytes, size)
    {
        if (opcode_of(module_word(bytes, at)) == SpvOpEntryPoint && length > 3)
            return stage_of_model(module_word(bytes, at + 1));
    }
    return -1;
}

static bool
is_string(const void *bytes, size_t first, size_t end, const char *wanted)
{
    for (size_t i = 0; first + i / 4 < end; i++) {
        if ((char)(module_word(bytes, first + i / 4) >> 8 * (i % 4)) != wanted[i])
            return false;
        if (!wanted[i])
            return true;
    }
    return false;
}

static bool
keep_entry_point(void *bytes, size_t size, enum ivy_stage stage, const char *name)
{
    bool found = false;

    foreach_instruction(at, length, bytes, size)
    {
        if (opcode_of(module_word(bytes, at)) != SpvOpEntryPoint || length <= 3 ||
            stage_of_model(module_word(bytes, at + 1)) != (int)stage)
            continue;
        if (is_string(bytes, at + 3, at + length, name))
            found = true;
        else
            set_word(bytes, at, length << SpvWordCountShift | SpvOpNop);
    }
    return found;
}

static void
set_default(void *bytes, size_t size, uint32_t id, uint32_t value)
{
    foreach_instruction(at, length, bytes, size)
    {
        SpvOp op = opcode_of(module_word(bytes, at));

        if (length < 3 || module_word(bytes, at + 2) != id)
            continue;
        if (op == SpvOpSpecConstantTrue || op == SpvOpSpecConstantFalse)
            set_word(bytes, at, length << SpvWordCountShift | (value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse));
        for (size_t i = 3; op == SpvOpSpecConstant && i < length; i++)
            set_word(bytes, at + i, i == 3 ? value : 0);
    }
}

static bool
set_constant(void *bytes, size_t size, uint32_t constant, uint32_t value)
{
    foreach_instruction(at, length, bytes, size)
    {
        if (opcode_of(module_word(bytes, at)) == SpvOpDecorate && length == 4 &&
            module_word(bytes, at + 2) == SpvDecorationSpecId && module_word(bytes, at + 3) == constant) {
            set_default(bytes, size, module_word(bytes, at + 1), value);
            return true;
        }
    }
    return false;
}

enum specialization
spirv_specialize(void *bytes, size_t size, enum ivy_stage stage, const char *entry_point, const uint32_t *constants,
                 const uint32_t *values, uint32_t count)
{
    if (!keep_entry_point(bytes, size, stage, entry_point))
        return NO_SUCH_ENTRY_POINT;
    for (uint32_t i = 0; i < count; i++) {
        if (!set_constant(bytes, size, constants[i], values[i]))
            return NO_SUCH_CONSTANT;
    }
    return SPECIALIZED;
}
