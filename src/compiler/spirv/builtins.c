/* Built-in variables, by GLSL's names for them. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/spirv/reader.h"

#define SAME(name)                    \
    {                                 \
        SpvBuiltIn##name, "gl_" #name \
    }

static const struct {
    uint16_t builtin;
    const char *name;
} names[] = {
    SAME(Position),
    SAME(PointSize),
    SAME(ClipDistance),
    SAME(CullDistance),
    { SpvBuiltInVertexId, "gl_VertexID" },
    { SpvBuiltInVertexIndex, "gl_VertexID" },
    { SpvBuiltInInstanceId, "gl_InstanceID" },
    SAME(BaseVertex),
    SAME(BaseInstance),
    { SpvBuiltInDrawIndex, "gl_DrawID" },
    { SpvBuiltInPrimitiveId, "gl_PrimitiveIDIn" },
    { SpvBuiltInPrimitiveId, "gl_PrimitiveID" },
    { SpvBuiltInInvocationId, "gl_InvocationID" },
    SAME(Layer),
    SAME(ViewportIndex),
    SAME(TessLevelOuter),
    SAME(TessLevelInner),
    SAME(TessCoord),
    { SpvBuiltInPatchVertices, "gl_PatchVerticesIn" },
    SAME(FragCoord),
    SAME(PointCoord),
    SAME(FrontFacing),
    { SpvBuiltInSampleId, "gl_SampleID" },
    SAME(SamplePosition),
    { SpvBuiltInSampleMask, "gl_SampleMaskIn" },
    SAME(SampleMask),
    SAME(FragDepth),
    SAME(HelperInvocation),
    { SpvBuiltInNumWorkgroups, "gl_NumWorkGroups" },
    { SpvBuiltInWorkgroupId, "gl_WorkGroupID" },
    { SpvBuiltInLocalInvocationId, "gl_LocalInvocationID" },
    { SpvBuiltInGlobalInvocationId, "gl_GlobalInvocationID" },
    SAME(LocalInvocationIndex),
};

static bool
goes_this_way(const struct builtin_variable *row, enum storage_class storage, bool per_vertex)
{
    if (row->class == BUILTIN_PER_VERTEX)
        return storage == STORAGE_OUT || per_vertex;
    if (row->class == BUILTIN_PATCH)
        return !per_vertex;
    return !per_vertex && (row->class == BUILTIN_OUT) == (storage == STORAGE_OUT);
}

/* `type` is that of one vertex. NULL if the stage has no such variable. */
struct variable *
builtin_variable(struct reader *r, SpvBuiltIn which, const struct type *type, enum storage_class storage,
                 bool per_vertex)
{
    for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
        struct name *name = names[i].builtin == which ? intern_string(r->p, names[i].name) : NULL;
        const struct builtin_variable *row = name ? find_builtin(r->p, name) : NULL;

        if (!row || !goes_this_way(row, storage, per_vertex))
            continue;
        array_foreach (old, &r->p->unit->globals) {
            if ((*old)->name == name && ((*old)->storage == STORAGE_OUT) == (storage == STORAGE_OUT))
                refuse(r, "`%s` is declared twice", name->text);
        }

        struct variable *variable = new_builtin(r->p, name, row, per_vertex && storage == STORAGE_IN);
        if (row->length == UNSIZED) {
            if (!is_array(type) || type->element != row->type || !type->length || type->length > MAX_BUILTIN_LENGTH)
                refuse(r, "`%s` cannot have type %s", name->text, TYPE_NAME(r->p, type));
            variable->type = type;
        }
        variable->redeclared = true;
        return variable;
    }
    return NULL;
}
