/* The built-in variables, constants and structures. One becomes a declaration only when a shader names it. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"
#include "compiler/ir/ir.h"

#define VEC(n) (&vector_types[TYPE_FLOAT][(n)-1])
#define MAT(n) (&matrix_types[(n)-2][(n)-2])

#define FIELD(name, size, slot, bytes) \
    {                                  \
#name, VEC(size), slot,        \
        {                              \
            bytes, bytes, bytes, bytes \
        }                              \
    }

/* Every field takes one slot. */
#define STRUCTURE(variable, text, alignment, ...)                                                             \
    static const struct field variable##_fields[] = { __VA_ARGS__ };                                          \
    static const struct type variable = { text,                                                               \
                                          TYPE_STRUCT,                                                        \
                                          .contains = BIT(TYPE_STRUCT) | BIT(TYPE_FLOAT),                     \
                                          .nesting = 1,                                                       \
                                          .slots = ARRAY_SIZE(variable##_fields),                             \
                                          .length = ARRAY_SIZE(variable##_fields),                            \
                                          .block_alignments = { alignment, alignment, alignment, alignment }, \
                                          .fields = variable##_fields }

STRUCTURE(depth_range, "gl_DepthRangeParameters", 4, FIELD(near, 1, 0, 0), FIELD(far, 1, 1, 4), FIELD(diff, 1, 2, 8));
STRUCTURE(point, "gl_PointParameters", 4, FIELD(size, 1, 0, 0), FIELD(sizeMin, 1, 1, 4), FIELD(sizeMax, 1, 2, 8),
          FIELD(fadeThresholdSize, 1, 3, 12), FIELD(distanceConstantAttenuation, 1, 4, 16),
          FIELD(distanceLinearAttenuation, 1, 5, 20), FIELD(distanceQuadraticAttenuation, 1, 6, 24));
STRUCTURE(material, "gl_MaterialParameters", 16, FIELD(emission, 4, 0, 0), FIELD(ambient, 4, 1, 16),
          FIELD(diffuse, 4, 2, 32), FIELD(specular, 4, 3, 48), FIELD(shininess, 1, 4, 64));
STRUCTURE(light_source, "gl_LightSourceParameters", 16, FIELD(ambient, 4, 0, 0), FIELD(diffuse, 4, 1, 16),
          FIELD(specular, 4, 2, 32), FIELD(position, 4, 3, 48), FIELD(halfVector, 4, 4, 64),
          FIELD(spotDirection, 3, 5, 80), FIELD(spotExponent, 1, 6, 92), FIELD(spotCutoff, 1, 7, 96),
          FIELD(spotCosCutoff, 1, 8, 100), FIELD(constantAttenuation, 1, 9, 104), FIELD(linearAttenuation, 1, 10, 108),
          FIELD(quadraticAttenuation, 1, 11, 112));
STRUCTURE(light_model, "gl_LightModelParameters", 16, FIELD(ambient, 4, 0, 0));
STRUCTURE(model_products, "gl_LightModelProducts", 16, FIELD(sceneColor, 4, 0, 0));
STRUCTURE(light_products, "gl_LightProducts", 16, FIELD(ambient, 4, 0, 0), FIELD(diffuse, 4, 1, 16),
          FIELD(specular, 4, 2, 32));
STRUCTURE(fog, "gl_FogParameters", 16, FIELD(color, 4, 0, 0), FIELD(density, 1, 1, 16), FIELD(start, 1, 2, 20),
          FIELD(end, 1, 3, 24), FIELD(scale, 1, 4, 28));

#define ROW(name, type, class, feature, stages, length, value)                      \
    {                                                                               \
        "gl_" name, type, BUILTIN_##class, FEATURE_##feature, stages, length, value \
    }
#define LIMIT(name, feature, value) ROW(name, INT_TYPE, CONSTANT, feature, ALL_STAGES, 0, value)
#define TESSELLATION_LIMITS(stage)                                                       \
    LIMIT("MaxTess" stage "InputComponents", TESSELLATION, MAX_VARYING_COMPONENTS),      \
        LIMIT("MaxTess" stage "OutputComponents", TESSELLATION, MAX_VARYING_COMPONENTS), \
        LIMIT("MaxTess" stage "TextureImageUnits", TESSELLATION, MAX_STAGE_SAMPLERS),    \
        LIMIT("MaxTess" stage "UniformComponents", TESSELLATION, MAX_UNIFORM_COMPONENTS)
#define MEMORY_LIMITS(stage, images, counters, count)                         \
    LIMIT("Max" stage "ImageUniforms", images, count),                        \
        LIMIT("Max" stage "AtomicCounters", counters, MAX_COMBINED_COUNTERS), \
        LIMIT("Max" stage "AtomicCounterBuffers", counters, MAX_STAGE_COUNTER_BUFFERS)
#define IN_GROUP(name, size, value) \
    ROW(name, &vector_types[TYPE_UINT][(size)-1], SYSTEM, ALWAYS, CS, 0, SYSTEM_GROUP + IR_##value)
#define TYPE(name, type, feature) ROW(name, &(type), TYPE, feature, ALL_STAGES, 0, 0)
#define STATE(name, type, length) ROW(name, type, UNIFORM, COMPATIBILITY, ALL_STAGES, length, 0)
#define MATRICES(name, length)                                                                                   \
    STATE(name, MAT(4), length), STATE(name "Inverse", MAT(4), length), STATE(name "Transpose", MAT(4), length), \
        STATE(name "InverseTranspose", MAT(4), length)
#define PLANES(letter) \
    STATE("EyePlane" letter, VEC(4), MAX_TEXTURE_COORDS), STATE("ObjectPlane" letter, VEC(4), MAX_TEXTURE_COORDS)
#define ATTRIBUTE(name, size, slot) ROW(name, VEC(size), IN, COMPATIBILITY, VS, 0, slot)
#define TEXCOORD(n) ATTRIBUTE("MultiTexCoord" #n, 4, ATTRIBUTE_TEXCOORD0 + (n))
#define PER_VERTEX(name, size, feature, length, slot) \
    ROW(name, VEC(size), PER_VERTEX, feature, VERTEX_STAGES, length, IR_SLOT_##slot)
#define FRAGMENT_IN(name, size, feature, length, slot) ROW(name, VEC(size), IN, feature, FS, length, IR_SLOT_##slot)

const struct builtin_variable builtin_variables[] = {
    PER_VERTEX("Position", 4, ALWAYS, 0, POSITION),
    ROW("PointSize", VEC(1), PER_VERTEX, ALWAYS, VS, 0, IR_SLOT_POINT_SIZE),
    ROW("PointSize", VEC(1), PER_VERTEX, TESSELLATION_POINT_SIZE, TCS | TES, 0, IR_SLOT_POINT_SIZE),
    ROW("PointSize", VEC(1), PER_VERTEX, GEOMETRY_POINT_SIZE, GS, 0, IR_SLOT_POINT_SIZE),
    PER_VERTEX("ClipDistance", 1, CLIP_DISTANCE, UNSIZED, CLIP_DISTANCE0),
    FRAGMENT_IN("ClipDistance", 1, CLIP_DISTANCE, UNSIZED, CLIP_DISTANCE0),
    PER_VERTEX("CullDistance", 1, CULL_DISTANCE, UNSIZED, CLIP_DISTANCE1),
    FRAGMENT_IN("CullDistance", 1, CULL_DISTANCE, UNSIZED, CLIP_DISTANCE1),
    PER_VERTEX("ClipVertex", 4, COMPATIBILITY, 0, CLIP_VERTEX),
    PER_VERTEX("FrontColor", 4, COMPATIBILITY, 0, COLOR0),
    PER_VERTEX("BackColor", 4, COMPATIBILITY, 0, BACK_COLOR0),
    PER_VERTEX("FrontSecondaryColor", 4, COMPATIBILITY, 0, COLOR1),
    PER_VERTEX("BackSecondaryColor", 4, COMPATIBILITY, 0, BACK_COLOR1),
    PER_VERTEX("TexCoord", 4, COMPATIBILITY, UNSIZED, TEXCOORD0),
    FRAGMENT_IN("TexCoord", 4, COMPATIBILITY, UNSIZED, TEXCOORD0),
    PER_VERTEX("FogFragCoord", 1, COMPATIBILITY, 0, FOG),
    FRAGMENT_IN("FogFragCoord", 1, COMPATIBILITY, 0, FOG),

    ATTRIBUTE("Vertex", 4, ATTRIBUTE_POSITION),
    ATTRIBUTE("Normal", 3, ATTRIBUTE_NORMAL),
    ATTRIBUTE("Color", 4, ATTRIBUTE_COLOR0),
    FRAGMENT_IN("Color", 4, COMPATIBILITY, 0, COLOR0),
    ATTRIBUTE("SecondaryColor", 4, ATTRIBUTE_COLOR1),
    FRAGMENT_IN("SecondaryColor", 4, COMPATIBILITY, 0, COLOR1),
    ATTRIBUTE("FogCoord", 1, ATTRIBUTE_FOG),
    TEXCOORD(0),
    TEXCOORD(1),
    TEXCOORD(2),
    TEXCOORD(3),
    TEXCOORD(4),
    TEXCOORD(5),
    TEXCOORD(6),
    TEXCOORD(7),
    ROW("VertexID", INT_TYPE, SYSTEM, INTEGERS, VS, 0, IR_SYS_VERTEX_ID),
    ROW("InstanceID", INT_TYPE, SYSTEM, INSTANCE_ID, VS, 0, IR_SYS_INSTANCE_ID),
    ROW("InstanceIDEXT", INT_TYPE, SYSTEM, DRAW_INSTANCED_EXT, VS, 0, IR_SYS_INSTANCE_ID),
    ROW("InstanceIDARB", INT_TYPE, SYSTEM, DRAW_INSTANCED_ARB, VS, 0, IR_SYS_INSTANCE_ID),
    ROW("BaseVertex", INT_TYPE, SYSTEM, DRAW_PARAMETERS, VS, 0, IR_SYS_BASE_VERTEX),
    ROW("BaseVertexARB", INT_TYPE, SYSTEM, DRAW_PARAMETERS_ARB, VS, 0, IR_SYS_BASE_VERTEX),
    ROW("BaseInstance", INT_TYPE, SYSTEM, DRAW_PARAMETERS, VS, 0, IR_SYS_BASE_INSTANCE),
    ROW("BaseInstanceARB", INT_TYPE, SYSTEM, DRAW_PARAMETERS_ARB, VS, 0, IR_SYS_BASE_INSTANCE),
    ROW("DrawID", INT_TYPE, SYSTEM, DRAW_PARAMETERS, VS, 0, IR_SYS_DRAW),
    ROW("DrawIDARB", INT_TYPE, SYSTEM, DRAW_PARAMETERS_ARB, VS, 0, IR_SYS_DRAW),

    ROW("in", NULL, GL_IN, ALWAYS, TCS | TES | GS, 0, 0),
    ROW("out", NULL, GL_OUT, ALWAYS, TCS, 0, 0),
    ROW("PatchVerticesIn", INT_TYPE, SYSTEM, ALWAYS, TCS | TES, 0, IR_SYS_PATCH_VERTICES),
    ROW("TessCoord", VEC(3), SYSTEM, ALWAYS, TES, 0, IR_SYS_TESS_COORD),
    ROW("TessLevelOuter", VEC(1), PATCH, ALWAYS, TCS | TES, 4, IR_SLOT_TESS_OUTER),
    ROW("TessLevelInner", VEC(1), PATCH, ALWAYS, TCS | TES, 2, IR_SLOT_TESS_INNER),
    ROW("BoundingBox", VEC(4), PATCH, BOUNDING_BOX, TCS, 2, IR_SLOT_BOUNDING_BOX),
    ROW("BoundingBoxARB", VEC(4), PATCH, BOUNDING_BOX_ARB, TCS, 2, IR_SLOT_BOUNDING_BOX),
    ROW("BoundingBoxEXT", VEC(4), PATCH, BOUNDING_BOX_EXT, TCS, 2, IR_SLOT_BOUNDING_BOX),
    ROW("BoundingBoxOES", VEC(4), PATCH, BOUNDING_BOX_OES, TCS, 2, IR_SLOT_BOUNDING_BOX),
    ROW("InvocationID", INT_TYPE, SYSTEM, ALWAYS, TCS, 0, IR_SYS_INVOCATION_ID),
    ROW("InvocationID", INT_TYPE, SYSTEM, INVOCATIONS, GS, 0, IR_SYS_INVOCATION_ID),
    ROW("PrimitiveIDIn", INT_TYPE, SYSTEM, ALWAYS, GS, 0, IR_SYS_PRIMITIVE_ID),
    ROW("Layer", INT_TYPE, OUT, ALWAYS, GS, 0, IR_SLOT_LAYER),
    ROW("Layer", INT_TYPE, OUT, VERTEX_LAYER, VS | TES, 0, IR_SLOT_LAYER),
    ROW("Layer", INT_TYPE, IN, FRAGMENT_LAYER, FS, 0, IR_SLOT_LAYER),
    ROW("ViewportIndex", INT_TYPE, OUT, VIEWPORT_ARRAY, GS, 0, IR_SLOT_VIEWPORT),
    ROW("ViewportIndex", INT_TYPE, OUT, VERTEX_VIEWPORT, VS | TES, 0, IR_SLOT_VIEWPORT),
    ROW("ViewportIndex", INT_TYPE, IN, FRAGMENT_VIEWPORT, FS, 0, IR_SLOT_VIEWPORT),
    ROW("PrimitiveID", INT_TYPE, SYSTEM, ALWAYS, TCS | TES, 0, IR_SYS_PRIMITIVE_ID),
    ROW("PrimitiveID", INT_TYPE, OUT, ALWAYS, GS, 0, IR_SLOT_PRIMITIVE_ID),
    ROW("PrimitiveID", INT_TYPE, IN, PRIMITIVE_ID, FS, 0, IR_SLOT_PRIMITIVE_ID),

    IN_GROUP("NumWorkGroups", 3, GROUP_COUNT),
    IN_GROUP("WorkGroupID", 3, GROUP_ID),
    IN_GROUP("LocalInvocationID", 3, LOCAL_ID),
    IN_GROUP("GlobalInvocationID", 3, GLOBAL_ID),
    IN_GROUP("LocalInvocationIndex", 1, LOCAL_INDEX),
    ROW("LocalGroupSizeARB", &vector_types[TYPE_UINT][2], SYSTEM, VARIABLE_GROUP_SIZE, CS, 0,
        SYSTEM_GROUP + IR_GROUP_SIZE),
    ROW("WorkGroupSize", &vector_types[TYPE_UINT][2], GROUP_CONSTANT, ALWAYS, CS, 0, GROUP_SIZE),
    ROW("MaxComputeWorkGroupSize", &vector_types[TYPE_INT][2], GROUP_CONSTANT, COMPUTE, ALL_STAGES, 0,
        LARGEST_GROUP_SIZE),
    ROW("MaxComputeWorkGroupCount", &vector_types[TYPE_INT][2], GROUP_CONSTANT, COMPUTE, ALL_STAGES, 0,
        LARGEST_GROUP_COUNT),

    ROW("FragCoord", VEC(4), SYSTEM, ALWAYS, FS, 0, SYSTEM_FRAG_COORD),
    ROW("FrontFacing", BOOL_TYPE, SYSTEM, ALWAYS, FS, 0, IR_SYS_FRONT_FACING),
    ROW("HelperInvocation", BOOL_TYPE, SYSTEM, HELPER_INVOCATION, FS, 0, IR_SYS_HELPER),
    ROW("SampleID", INT_TYPE, SYSTEM, SAMPLE_VARIABLES, FS, 0, IR_SYS_SAMPLE_ID),
    ROW("SamplePosition", VEC(2), SYSTEM, SAMPLE_VARIABLES, FS, 0, SYSTEM_SAMPLE_POSITION),
    ROW("NumSamples", INT_TYPE, SYSTEM, SAMPLE_VARIABLES, FS, 0, IR_SYS_SAMPLE_PATTERN),
    ROW("SampleMaskIn", INT_TYPE, SYSTEM, SAMPLE_MASK_IN, FS, 1, IR_SYS_SAMPLE_MASK),
    ROW("SampleMask", INT_TYPE, OUT, SAMPLE_VARIABLES, FS, 1, IR_OUT_SAMPLE_MASK),
    FRAGMENT_IN("PointCoord", 2, ALWAYS, 0, POINT_COORD),
    ROW("FragColor", VEC(4), OUT, BEFORE_ES3, FS, 0, IR_OUT_COLOR0),
    ROW("FragData", VEC(4), OUT, BEFORE_ES3, FS, MAX_DRAW_BUFFERS, IR_OUT_COLOR0),
    ROW("LastFragData", VEC(4), SYSTEM, LAST_FRAG_DATA, FS, MAX_DRAW_BUFFERS, IR_SYS_TARGET0),
    ROW("FragDepth", VEC(1), OUT, FRAG_DEPTH, FS, 0, IR_OUT_DEPTH),
    ROW("FragDepthEXT", VEC(1), OUT, FRAG_DEPTH_EXT, FS, 0, IR_OUT_DEPTH),
    ROW("SecondaryFragColorEXT", VEC(4), OUT, SECONDARY_COLOR, FS, 0, IR_OUT_SECOND_COLOR),
    ROW("SecondaryFragDataEXT", VEC(4), OUT, SECONDARY_COLOR, FS, MAX_DUAL_SOURCE_DRAW_BUFFERS, IR_OUT_SECOND_COLOR),

    ROW("DepthRange", &depth_range, UNIFORM, ALWAYS, ALL_STAGES, 0, 0),
    MATRICES("ModelViewMatrix", 0),
    MATRICES("ProjectionMatrix", 0),
    MATRICES("ModelViewProjectionMatrix", 0),
    MATRICES("TextureMatrix", MAX_TEXTURE_COORDS),
    STATE("NormalMatrix", MAT(3), 0),
    STATE("NormalScale", VEC(1), 0),
    STATE("ClipPlane", VEC(4), MAX_CLIP_DISTANCES),
    STATE("Point", &point, 0),
    STATE("FrontMaterial", &material, 0),
    STATE("BackMaterial", &material, 0),
    STATE("LightSource", &light_source, MAX_LIGHTS),
    STATE("LightModel", &light_model, 0),
    STATE("FrontLightModelProduct", &model_products, 0),
    STATE("BackLightModelProduct", &model_products, 0),
    STATE("FrontLightProduct", &light_products, MAX_LIGHTS),
    STATE("BackLightProduct", &light_products, MAX_LIGHTS),
    STATE("TextureEnvColor", VEC(4), MAX_TEXTURE_COORDS),
    PLANES("S"),
    PLANES("T"),
    PLANES("R"),
    PLANES("Q"),
    STATE("Fog", &fog, 0),

    TYPE("DepthRangeParameters", depth_range, ALWAYS),
    TYPE("PointParameters", point, COMPATIBILITY),
    TYPE("MaterialParameters", material, COMPATIBILITY),
    TYPE("LightSourceParameters", light_source, COMPATIBILITY),
    TYPE("LightModelParameters", light_model, COMPATIBILITY),
    TYPE("LightModelProducts", model_products, COMPATIBILITY),
    TYPE("LightProducts", light_products, COMPATIBILITY),
    TYPE("FogParameters", fog, COMPATIBILITY),

    LIMIT("MaxLights", COMPATIBILITY, MAX_LIGHTS),
    LIMIT("MaxClipPlanes", COMPATIBILITY, MAX_CLIP_DISTANCES),
    LIMIT("MaxTextureUnits", COMPATIBILITY, MAX_TEXTURE_COORDS),
    LIMIT("MaxTextureCoords", COMPATIBILITY, MAX_TEXTURE_COORDS),
    LIMIT("MaxVertexAttribs", ALWAYS, MAX_GENERIC_ATTRIBUTES),
    LIMIT("MaxVertexTextureImageUnits", ALWAYS, MAX_STAGE_SAMPLERS),
    LIMIT("MaxCombinedTextureImageUnits", ALWAYS, MAX_COMBINED_SAMPLERS),
    LIMIT("MaxTextureImageUnits", ALWAYS, MAX_STAGE_SAMPLERS),
    LIMIT("MaxDrawBuffers", ALWAYS, MAX_DRAW_BUFFERS),
    LIMIT("MaxDualSourceDrawBuffersEXT", SECONDARY_COLOR, MAX_DUAL_SOURCE_DRAW_BUFFERS),
    LIMIT("MaxVertexUniformComponents", DESKTOP, MAX_UNIFORM_COMPONENTS),
    LIMIT("MaxFragmentUniformComponents", DESKTOP, MAX_UNIFORM_COMPONENTS),
    LIMIT("MaxVaryingFloats", DESKTOP, MAX_VARYING_COMPONENTS),
    LIMIT("MaxVertexUniformVectors", 410_OR_ES, MAX_UNIFORM_COMPONENTS / 4),
    LIMIT("MaxFragmentUniformVectors", 410_OR_ES, MAX_UNIFORM_COMPONENTS / 4),
    LIMIT("MaxVaryingVectors", 410_OR_ES2, MAX_VARYING_COMPONENTS / 4),
    LIMIT("MaxVertexOutputVectors", ES3, MAX_VARYING_COMPONENTS / 4),
    LIMIT("MaxFragmentInputVectors", ES3, MAX_VARYING_COMPONENTS / 4),
    LIMIT("MinProgramTexelOffset", 130, MIN_TEXEL_OFFSET),
    LIMIT("MaxProgramTexelOffset", 130, MAX_TEXEL_OFFSET),
    LIMIT("MaxSamples", SAMPLES_LIMIT, MAX_SAMPLES),
    LIMIT("MaxTransformFeedbackBuffers", ENHANCED_LAYOUTS, MAX_CAPTURE_BUFFERS),
    LIMIT("MaxTransformFeedbackInterleavedComponents", ENHANCED_LAYOUTS, MAX_CAPTURE_INTERLEAVED_COMPONENTS),
    LIMIT("MaxClipDistances", CLIP_DISTANCE, MAX_CLIP_DISTANCES),
    LIMIT("MaxCullDistances", CULL_DISTANCE, MAX_CLIP_DISTANCES),
    LIMIT("MaxCombinedClipAndCullDistances", CULL_DISTANCE, MAX_CLIP_DISTANCES),
    LIMIT("MaxViewports", VIEWPORT_ARRAY, MAX_VIEWPORTS),
    LIMIT("MaxPatchVertices", TESSELLATION, MAX_PATCH_VERTICES),
    LIMIT("MaxTessGenLevel", TESSELLATION, MAX_TESS_LEVEL),
    LIMIT("MaxTessPatchComponents", TESSELLATION, MAX_PATCH_COMPONENTS),
    LIMIT("MaxTessControlTotalOutputComponents", TESSELLATION, MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS),
    TESSELLATION_LIMITS("Control"),
    TESSELLATION_LIMITS("Evaluation"),
    MEMORY_LIMITS("Vertex", IMAGES, COUNTERS, 0),
    MEMORY_LIMITS("TessControl", IMAGES, COUNTERS, 0),
    MEMORY_LIMITS("TessEvaluation", IMAGES, COUNTERS, 0),
    MEMORY_LIMITS("Geometry", IMAGES, COUNTERS, 0),
    MEMORY_LIMITS("Fragment", IMAGES, COUNTERS, MAX_STAGE_IMAGES),
    MEMORY_LIMITS("Compute", COMPUTE, COMPUTE, MAX_STAGE_IMAGES),
    LIMIT("MaxCombinedImageUniforms", IMAGES, MAX_STAGE_IMAGES),
    LIMIT("MaxCombinedAtomicCounters", COUNTERS, MAX_COMBINED_COUNTERS),
    LIMIT("MaxCombinedAtomicCounterBuffers", COUNTERS, MAX_COMBINED_COUNTER_BUFFERS),
    LIMIT("MaxAtomicCounterBindings", COUNTERS, MAX_COUNTER_BINDINGS),
    LIMIT("MaxAtomicCounterBufferSize", COUNTERS, MAX_COUNTER_BUFFER_BYTES),
    LIMIT("MaxImageUnits", IMAGES, MAX_IMAGE_UNITS),
    LIMIT("MaxImageSamples", IMAGES_DESKTOP, 0),
    LIMIT("MaxCombinedImageUnitsAndFragmentOutputs", IMAGES_DESKTOP, MAX_OUTPUT_RESOURCES),
    LIMIT("MaxCombinedShaderOutputResources", STORAGE_BLOCKS, MAX_OUTPUT_RESOURCES),
    LIMIT("MaxComputeUniformComponents", COMPUTE, MAX_UNIFORM_COMPONENTS),
    LIMIT("MaxComputeTextureImageUnits", COMPUTE, MAX_STAGE_SAMPLERS),
    LIMIT("MaxVaryingComponents", 130_DESKTOP, MAX_VARYING_COMPONENTS),
    LIMIT("MaxVertexOutputComponents", 150_DESKTOP, MAX_VARYING_COMPONENTS),
    LIMIT("MaxGeometryInputComponents", GEOMETRY, MAX_GEOMETRY_INPUT_COMPONENTS),
    LIMIT("MaxGeometryOutputComponents", GEOMETRY, MAX_VARYING_COMPONENTS),
    LIMIT("MaxFragmentInputComponents", 150_DESKTOP, MAX_VARYING_COMPONENTS),
    LIMIT("MaxGeometryTextureImageUnits", GEOMETRY, MAX_STAGE_SAMPLERS),
    LIMIT("MaxGeometryOutputVertices", GEOMETRY, MAX_GEOMETRY_OUTPUT_VERTICES),
    LIMIT("MaxGeometryTotalOutputComponents", GEOMETRY, MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS),
    LIMIT("MaxGeometryUniformComponents", GEOMETRY, MAX_UNIFORM_COMPONENTS),
    LIMIT("MaxGeometryVaryingComponents", 150_DESKTOP, MAX_VARYING_COMPONENTS),
};

const unsigned builtin_variable_count = ARRAY_SIZE(builtin_variables);

const struct builtin_variable *
find_builtin(const struct parser *p, const struct name *name)
{
    if (!name->word || name->word->kind != WORD_VARIABLE)
        return NULL;
    for (unsigned i = name->word->index; i < builtin_variable_count; i++) {
        const struct builtin_variable *row = &builtin_variables[i];
        if (i > name->word->index && strcmp(row->name, name->text))
            break;
        if ((row->stages & BIT(stage_of(p))) && has(p, row->feature))
            return row;
    }
    return NULL;
}

const struct builtin_variable *
find_per_vertex(struct parser *p, const struct name *name)
{
    const struct builtin_variable *row = find_builtin(p, name);
    bool may_be_member = row && (row->feature == FEATURE_VERTEX_LAYER || row->feature == FEATURE_VERTEX_VIEWPORT);

    return may_be_member || (row && row->class == BUILTIN_PER_VERTEX) ? row : NULL;
}

struct variable *
new_builtin(struct parser *p, struct name *name, const struct builtin_variable *row, bool in_gl_in)
{
    static const uint8_t storages[] = {
        [BUILTIN_CONSTANT] = STORAGE_GLOBAL, [BUILTIN_UNIFORM] = STORAGE_UNIFORM,
        [BUILTIN_IN] = STORAGE_IN,           [BUILTIN_OUT] = STORAGE_OUT,
        [BUILTIN_PER_VERTEX] = STORAGE_OUT,  [BUILTIN_SYSTEM] = STORAGE_SYSTEM,
        [BUILTIN_PATCH] = STORAGE_OUT,       [BUILTIN_GROUP_CONSTANT] = STORAGE_GLOBAL,
    };
    const struct type *type = row->type;

    if (row->length)
        type = array_type(p->arena, type, row->length == UNSIZED ? 0 : row->length);

    bool is_input = in_gl_in || (row->class == BUILTIN_PATCH && stage_of(p) == IVY_STAGE_TESS_EVALUATION);
    struct variable *variable = new_variable(p, name, type, is_input ? STORAGE_IN : storages[row->class]);
    variable->patch = row->class == BUILTIN_PATCH;
    variable->is_builtin = true;
    variable->slot = row->value;
    if (variable->storage == STORAGE_GLOBAL) {
        variable->is_const = variable->read_only = true;
        variable->value = row->class == BUILTIN_CONSTANT ? scalar_expr(p, TYPE_INT, row->value)->value
                                                         : group_constant(p, name, row->value);
    } else if (is_integer(type)) {
        variable->interpolation = INTERPOLATE_FLAT;
    }
    return variable;
}

struct name *
intern_string(struct parser *p, const char *text)
{
    char padded[64 + TEXT_PADDING] = "";

    return intern(&p->pp, padded, stpncpy(padded, text, 64) - padded);
}

/* gl_in or gl_out */
static struct block *
new_vertex_array(struct parser *p, struct name *name, enum storage_class storage)
{
    struct block *block = arena_new(p->arena, struct block);
    ARRAY(struct variable *) members = { 0 };

    for (const struct builtin_variable *row = builtin_variables; row < builtin_variables + builtin_variable_count;
         row++) {
        if (row->class != BUILTIN_PER_VERTEX || !(row->stages & BIT(stage_of(p))) || !has(p, row->feature))
            continue;
        struct variable *member = new_builtin(p, intern_string(p, row->name), row, storage == STORAGE_IN);
        member->type = array_type(p->arena, member->type, 0);
        member->outer_array = true;
        member->block = block;
        declare_member(p, block, member->name, members.count);
        array_push(p->arena, &members, member);
    }
    *block = (struct block){ intern_string(p, "gl_PerVertex"),
                             name,
                             members.items,
                             members.count,
                             .binding = -1,
                             .storage = storage,
                             .is_array = true };
    size_vertex_arrays(p, members.items, members.count);
    return block;
}

struct symbol *
declare_builtin(struct parser *p, struct name *name)
{
    const struct builtin_variable *row = find_builtin(p, name);

    if (!row ||
        (row->class == BUILTIN_PER_VERTEX && (p->redeclared_outputs || stage_traits[stage_of(p)].arrayed_outputs)))
        return NULL;

    struct symbol *symbol = name->symbol = arena_new(&p->pp.scratch, struct symbol);
    if (row->class == BUILTIN_TYPE)
        *symbol = (struct symbol){ SYMBOL_TYPE, .type = row->type };
    else if (row->class == BUILTIN_GL_IN || row->class == BUILTIN_GL_OUT)
        *symbol = (struct symbol){ SYMBOL_BLOCK, .block = new_vertex_array(
                                                     p, name, row->class == BUILTIN_GL_IN ? STORAGE_IN : STORAGE_OUT) };
    else
        *symbol = (struct symbol){ SYMBOL_VARIABLE, .variable = new_builtin(p, name, row, false) };
    return symbol;
}
