/* Reads a module from the top: its header, entry point, decorations and declarations; then the functions in use. */
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdio.h>

#include "compiler/glsl/builtins/builtins.h"
#include "compiler/spirv/reader.h"

enum { LARGEST_BOUND = 1 << 22, NEWEST_VERSION = 0x10600 };

void
move_to(struct reader *r, instruction at)
{
    r->at = at;
    r->p->token.location = (struct location){ at - r->words, 1 };
}

uint32_t
word_of(struct reader *r, instruction of, unsigned index)
{
    if (index >= length_of(*of))
        refuse(r, "an instruction has too few operands");
    return of[index];
}

struct entry *
entry_of(struct reader *r, uint32_t id)
{
    if (!id || id >= r->bound)
        refuse(r, "id %u is outside the module's bound", id);
    return r->entries[id] = r->entries[id] ?: arena_new(r->arena, struct entry);
}

struct entry *
entry_as(struct reader *r, uint32_t id, unsigned kind)
{
    static const char *const kinds[] = {
        [IS_TYPE] = "type",   [IS_VALUE] = "value",       [IS_POINTER] = "pointer",
        [IS_LABEL] = "label", [IS_FUNCTION] = "function", [IS_GLSL_SET] = "set of instructions"
    };
    struct entry *entry = entry_of(r, id);

    if (entry->kind != kind)
        refuse(r, "id %u is no %s here", id, kinds[kind]);
    return entry;
}

struct entry *
define(struct reader *r, uint32_t id, unsigned kind)
{
    struct entry *entry = entry_of(r, id);

    if (entry->definition)
        refuse(r, "id %u is defined twice", id);
    entry->definition = r->at;
    entry->kind = kind;
    return entry;
}

int32_t
decoration_of(const struct entry *entry, int32_t member, SpvDecoration kind)
{
    const struct decorations *list = member == WHOLE ? &entry->decorations : NULL;

    if (member >= 0 && (uint32_t)member < entry->members.count)
        list = &entry->members.items[member];
    for (uint32_t i = 0; list && i < list->count; i++) {
        if (list->items[i].kind == kind)
            return MIN(list->items[i].value, LARGEST_COUNT);
    }
    return NOT_GIVEN;
}

struct name *
make_name(struct reader *r, const char *format, ...)
{
    char text[64];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    return intern_string(r->p, text);
}

void
spend_parts(struct reader *r, uint32_t count)
{
    if ((r->parts += count) > MAX_INLINED_SIZE)
        refuse(r, "a shader is limited to %d operations", MAX_INLINED_SIZE);
}

static void
decorate(struct reader *r, uint32_t id, uint32_t member, struct decoration decoration)
{
    struct entry *entry = entry_of(r, id);

    if (member != (uint32_t)WHOLE && member >= MAX_MEMBERS)
        refuse(r, "a structure or block is limited to %d members", MAX_MEMBERS);
    for (; member != (uint32_t)WHOLE && entry->members.count <= member; spend_parts(r, 1))
        array_push(r->arena, &entry->members, (struct decorations){ NULL });

    struct decorations *list = member == (uint32_t)WHOLE ? &entry->decorations : &entry->members.items[member];
    array_foreach (old, list) {
        if (old->kind == decoration.kind)
            return;
    }
    if (decoration.kind <= SpvDecorationAlignment) /* the later ones belong to extensions that ivy lacks */
        array_push(r->arena, list, decoration);
}

static void
read_decoration(struct reader *r, uint32_t member, unsigned at)
{
    decorate(r, operand(r, 1), member,
             (struct decoration){ operand(r, at), at + 1 < operand_end(r) ? operand(r, at + 1) : 0 });
}

static void
read_group_decoration(struct reader *r, bool of_members)
{
    struct decorations group = entry_of(r, operand(r, 1))->decorations;

    for (unsigned i = 2; i < operand_end(r); i += 1 + of_members) {
        array_foreach (decoration, &group)
            decorate(r, operand(r, i), of_members ? operand(r, i + 1) : (uint32_t)WHOLE, *decoration);
    }
}

/* Moves `at` past it. */
static const char *
read_string(struct reader *r, unsigned *at)
{
    ARRAY(char) text = { 0 };

    do {
        uint32_t word = operand(r, (*at)++);
        for (unsigned i = 0; i < 4; i++)
            array_push(r->arena, &text, word >> 8 * i);
    } while (!memchr(&array_last(&text) - 3, 0, 4));
    return text.items;
}

static void
read_entry_point(struct reader *r)
{
    unsigned at = 3;

    if (r->entry_point || stage_of_model(operand(r, 1)) != (int)stage_of(r->p))
        return;
    r->entry_point = operand(r, 2);
    for (read_string(r, &at); at < operand_end(r); at++)
        entry_of(r, operand(r, at))->is_in_interface = true;
}

#define MODE(name, member, stages, least, most)                                            \
    {                                                                                      \
        SpvExecutionMode##name, offsetof(struct stage_layout, member), stages, least, most \
    }
#define NAMES(name, member, stages, value) MODE(name, member, stages, value, 0)

/* With a largest value, the mode's operands go there; else it stands for the least. */
static const struct mode {
    uint8_t mode, offset, stages;
    int32_t least, most;
} modes[] = {
    MODE(Invocations, invocations, GS, 1, MAX_GEOMETRY_INVOCATIONS),
    MODE(OutputVertices, max_vertices, GS, 0, MAX_GEOMETRY_OUTPUT_VERTICES),
    MODE(OutputVertices, patch_vertices, TCS, 1, MAX_PATCH_VERTICES),
    MODE(LocalSize, local_size, CS, 1, MAX_GROUP_INVOCATIONS),
    NAMES(SpacingEqual, spacing, TCS | TES, GL_EQUAL),
    NAMES(SpacingFractionalEven, spacing, TCS | TES, GL_FRACTIONAL_EVEN),
    NAMES(SpacingFractionalOdd, spacing, TCS | TES, GL_FRACTIONAL_ODD),
    NAMES(VertexOrderCw, winding, TCS | TES, GL_CW),
    NAMES(VertexOrderCcw, winding, TCS | TES, GL_CCW),
    NAMES(InputPoints, input_primitive, GS, GL_POINTS),
    NAMES(InputLines, input_primitive, GS, GL_LINES),
    NAMES(InputLinesAdjacency, input_primitive, GS, GL_LINES_ADJACENCY),
    NAMES(Triangles, input_primitive, GS | TES, GL_TRIANGLES),
    NAMES(InputTrianglesAdjacency, input_primitive, GS, GL_TRIANGLES_ADJACENCY),
    NAMES(Quads, input_primitive, TES, GL_QUADS),
    NAMES(Isolines, input_primitive, TES, GL_ISOLINES),
    NAMES(OutputPoints, output_primitive, GS, GL_POINTS),
    NAMES(OutputLineStrip, output_primitive, GS, GL_LINE_STRIP),
    NAMES(OutputTriangleStrip, output_primitive, GS, GL_TRIANGLE_STRIP),
};

static void
read_execution_mode(struct reader *r)
{
    struct stage_layout *layout = &r->p->unit->layout;
    uint32_t mode = operand(r, 2);

    if (operand(r, 1) != r->entry_point)
        return;
    r->captures |= mode == SpvExecutionModeXfb;
    layout->point_mode |= mode == SpvExecutionModePointMode;
    if (stage_of(r->p) == IVY_STAGE_FRAGMENT) {
        layout->early_tests |= mode == SpvExecutionModeEarlyFragmentTests;
        layout->coord_conventions |= mode == SpvExecutionModeOriginUpperLeft      ? COORD_ORIGIN_UPPER_LEFT
                                     : mode == SpvExecutionModePixelCenterInteger ? COORD_CENTER_INTEGER
                                                                                  : 0;
    }
    for (const struct mode *row = modes; row < modes + ARRAY_SIZE(modes); row++) {
        if (row->mode != mode || !(row->stages & BIT(stage_of(r->p))))
            continue;
        for (unsigned i = 0; i < (mode == SpvExecutionModeLocalSize ? 3 : 1); i++) {
            int32_t value = row->most ? (int32_t)operand(r, 3 + i) : row->least;

            if (row->most && (value < row->least || value > row->most))
                refuse(r, "execution mode %u takes %d to %d", mode, row->least, row->most);
            ((int32_t *)((char *)layout + row->offset))[i] = value;
        }
    }
}

static void
check_capability(struct reader *r)
{
    static const uint16_t offered[] = {
        SpvCapabilityMatrix,
        SpvCapabilityShader,
        SpvCapabilityGeometry,
        SpvCapabilityTessellation,
        SpvCapabilityFloat64,
        SpvCapabilityAtomicStorage,
        SpvCapabilityTessellationPointSize,
        SpvCapabilityGeometryPointSize,
        SpvCapabilityImageGatherExtended,
        SpvCapabilityStorageImageMultisample,
        SpvCapabilityUniformBufferArrayDynamicIndexing,
        SpvCapabilitySampledImageArrayDynamicIndexing,
        SpvCapabilityStorageBufferArrayDynamicIndexing,
        SpvCapabilityStorageImageArrayDynamicIndexing,
        SpvCapabilityClipDistance,
        SpvCapabilityCullDistance,
        SpvCapabilityImageCubeArray,
        SpvCapabilitySampleRateShading,
        SpvCapabilityImageRect,
        SpvCapabilitySampledRect,
        SpvCapabilitySampled1D,
        SpvCapabilityImage1D,
        SpvCapabilitySampledCubeArray,
        SpvCapabilitySampledBuffer,
        SpvCapabilityImageBuffer,
        SpvCapabilityImageMSArray,
        SpvCapabilityStorageImageExtendedFormats,
        SpvCapabilityImageQuery,
        SpvCapabilityDerivativeControl,
        SpvCapabilityInterpolationFunction,
        SpvCapabilityTransformFeedback,
        SpvCapabilityGeometryStreams,
        SpvCapabilityStorageImageWriteWithoutFormat,
        SpvCapabilityMultiViewport,
        SpvCapabilityDrawParameters,
        SpvCapabilitySubgroupVoteKHR,
        SpvCapabilityAtomicStorageOps,
        SpvCapabilityShaderViewportIndexLayerEXT,
    };

    for (unsigned i = 0; i < ARRAY_SIZE(offered); i++) {
        if (offered[i] == operand(r, 1))
            return;
    }
    refuse(r, "capability %u is not supported", operand(r, 1));
}

static void
read_import(struct reader *r)
{
    const char *name = read_string(r, &(unsigned){ 2 });

    if (strcmp(name, "GLSL.std.450") && strncmp(name, "NonSemantic.", strlen("NonSemantic.")))
        refuse(r, "only the extended instructions of GLSL.std.450 are supported");
    define(r, operand(r, 1), *name == 'G' ? IS_GLSL_SET : IS_IGNORED_SET);
}

static void
read_declaration(struct reader *r)
{
    SpvOp op = opcode_of(*r->at);

    switch (op) {
    case SpvOpCapability: check_capability(r); break;
    case SpvOpExtInstImport: read_import(r); break;
    case SpvOpMemoryModel:
        if (operand(r, 1) != SpvAddressingModelLogical)
            refuse(r, "only logical addressing is supported");
        break;
    case SpvOpEntryPoint: read_entry_point(r); break;
    case SpvOpExecutionMode: read_execution_mode(r); break;
    case SpvOpDecorate: read_decoration(r, WHOLE, 2); break;
    case SpvOpMemberDecorate: read_decoration(r, operand(r, 2), 3); break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: read_group_decoration(r, op == SpvOpGroupMemberDecorate); break;
    case SpvOpVariable: read_variable(r); break;
    case SpvOpNop:
    case SpvOpSourceContinued ... SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
    case SpvOpExtension: /* what it brings has a capability, or needs nothing */
    case SpvOpExtInst:
    case SpvOpDecorationGroup:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString: break;
    default:
        if (!read_type(r) && !read_constant(r))
            refuse(r, "operation %u is not supported outside functions", op);
    }
}

static void
read_words(struct reader *r, const char *bytes, size_t size)
{
    uint32_t *words = arena_array_uninit(r->arena, uint32_t, size / 4);

    for (size_t i = 0; i < size / 4; i++)
        words[i] = module_word(bytes, i);
    r->words = words;
    r->end = words + size / 4;
    move_to(r, words);
    if (words[1] > NEWEST_VERSION)
        refuse(r, "this version of SPIR-V is not supported");
    if ((r->bound = words[BOUND_WORD]) > LARGEST_BOUND)
        refuse(r, "a module is limited to %d ids", LARGEST_BOUND);
    r->entries = arena_array(r->arena, struct entry *, r->bound);
    for (move_to(r, words + HEADER_WORDS); r->at < r->end; move_to(r, r->at + length_of(*r->at))) {
        if (!length_of(*r->at) || length_of(*r->at) > (size_t)(r->end - r->at))
            refuse(r, "the module is cut short, or an instruction has no length");
    }
}

/* SPIR-V has no dialects: whatever ivy's GLSL can do, a module may. */
static void
start_parser(struct parser *p)
{
    static const char no_source[TEXT_PADDING];
    struct language *language = &p->pp.language;

    start_translation_unit(p, no_source, 0);
    *language = (struct language){ .version = 460, .stage = language->stage, .profile = IVY_PROFILE_CORE };
    for (unsigned i = 0; i < EXTENSION_COUNT; i++)
        language->extensions[i] = language_offers(language, i);
    language_update(language);
    p->unit->language = *language;
    p->unit->from_spirv = p->unit->layout.declares_capture = true;
}

void
read_spirv(struct parser *p, const char *bytes, size_t size)
{
    struct reader reader = { p, &p->pp.scratch }, *r = &reader;
    bool in_functions = false;

    start_parser(p);
    r->next = &p->unit->initializers;
    read_words(r, bytes, size);
    for (move_to(r, r->words + HEADER_WORDS); r->at < r->end; move_to(r, r->at + length_of(*r->at))) {
        in_functions |= opcode_of(*r->at) == SpvOpFunction;
        if (opcode_of(*r->at) == SpvOpFunction)
            define(r, operand(r, 2), IS_FUNCTION);
        else if (!in_functions)
            read_declaration(r);
    }
    if (!r->entry_point)
        refuse(r, "the module has no entry point for a %s shader", stage_names[stage_of(p)]);
    if (stage_of(p) == IVY_STAGE_COMPUTE)
        check_group_size(p, p->unit->layout.local_size);
    p->unit->main = function_of(r, r->entry_point);
    if (p->unit->main->result != &void_type || p->unit->main->parameter_count)
        refuse(r, "an entry point takes no parameters and returns nothing");
    for (uint32_t i = 0; i < r->called.count; i++)
        read_function(r, r->called.items[i]);
}
