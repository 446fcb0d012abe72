/* glGet*, glEnable and their kin, driven by the rows of gl/state/table.h. */
#include "gl/get/rows.h"

enum { INDEX_BITS = 11, INDEX_SIZE = 1 << INDEX_BITS };

/* An open hash table of rows. A name may have a row for each API. */
struct row_index {
    const struct gl_state_row *rows[INDEX_SIZE];
};

/* The rows of the second describe *ctx->legacy. */
static struct row_index context_index, legacy_index;

static unsigned
first_probe(GLenum pname)
{
    return pname * 0x9e3779b1u >> (32 - INDEX_BITS);
}

static void
add_rows(struct row_index *index, const struct gl_state_row *rows)
{
    for (const struct gl_state_row *row = rows; row->pname; row++) {
        unsigned at = first_probe(row->pname);

        while (index->rows[at])
            at = (at + 1) % INDEX_SIZE;
        index->rows[at] = row;
    }
}

void
gl_index_rows(const struct gl_context *ctx)
{
    static const struct gl_state_row *const tables[] = { gl_core_rows,   gl_binding_rows, gl_limit_rows,
                                                         gl_memory_rows, gl_texture_rows, gl_framebuffer_rows,
                                                         gl_pixel_rows };
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool has_context_rows, has_legacy_rows;

    pthread_mutex_lock(&lock);
    for (unsigned i = 0; !has_context_rows && i < ARRAY_SIZE(tables); i++)
        add_rows(&context_index, tables[i]);
    if (ctx->hooks && !has_legacy_rows)
        add_rows(&legacy_index, ctx->hooks->rows);
    has_context_rows = true;
    has_legacy_rows |= ctx->hooks != NULL;
    pthread_mutex_unlock(&lock);
}

static const struct gl_state_row *
search(const struct row_index *index, enum gl_api api, GLenum pname, bool indexed)
{
    for (unsigned at = first_probe(pname); index->rows[at]; at = (at + 1) % INDEX_SIZE) {
        const struct gl_state_row *row = index->rows[at];

        if (row->pname == pname && row->apis & api && (indexed ? row->indices : !row->only_indexed))
            return row;
    }
    return NULL;
}

/* `member` gets the address of the row's member, if it has one. */
static const struct gl_state_row *
find_row(struct gl_context *ctx, GLenum pname, bool indexed, void **member)
{
    const struct gl_state_row *row = search(&context_index, ctx->api | ctx->offered_api, pname, indexed);
    char *base = row ? (char *)ctx : (char *)ctx->legacy;

    if (!row && ctx->legacy)
        row = search(&legacy_index, ctx->api | ctx->offered_api, pname, indexed);
    if (row && (row->source == GL_FROM_MEMBER || row->source == GL_FROM_OBJECT))
        *member = base + row->value;
    return row;
}

static void
read_row(struct gl_context *ctx, const struct gl_state_row *row, const void *member, GLuint index,
         struct gl_value *value)
{
    value->type = row->type;
    value->count = row->count;
    switch (row->source) {
    case GL_FROM_MEMBER:
        memcpy(value->i, (const char *)member + index * row->stride, row->count * (row->type == GL_VALUE_BOOL ? 1 : 4));
        break;
    case GL_FROM_OBJECT: value->i[0] = gl_name_of(*(void *const *)member); break;
    case GL_FROM_CONSTANT: value->i[0] = row->value; break;
    default: row->get(ctx, row->pname, index, value);
    }
}

/* After an error the value is empty, so that converting it writes nothing. */
static const struct gl_value *
fetch(struct gl_context *ctx, GLenum pname, struct gl_value *value)
{
    void *member = NULL;
    const struct gl_state_row *row = find_row(ctx, pname, false, &member);

    value->count = 0;
    if (row)
        read_row(ctx, row, member, row->by_unit ? ctx->texture.active : 0, value);
    else
        gl_bad_enum(ctx, "pname", pname);
    return value;
}

/* How many indices EXT_direct_state_access gives a name, to stand for the server's or the client's texture unit. */
static unsigned
units_of(const struct gl_context *ctx, GLenum pname)
{
    switch (ctx->api == GL_API_COMPAT ? pname : 0) {
    case GL_TEXTURE_1D:
    case GL_TEXTURE_2D:
    case GL_TEXTURE_3D:
    case GL_TEXTURE_CUBE_MAP:
    case GL_TEXTURE_RECTANGLE:
    case GL_TEXTURE_GEN_S ... GL_TEXTURE_GEN_Q:
    case GL_CURRENT_MATRIX_ARB:
    case GL_TRANSPOSE_CURRENT_MATRIX_ARB:
    case GL_CURRENT_MATRIX_STACK_DEPTH_ARB: return GL_UNIT_COUNT;
    case GL_TEXTURE_MATRIX:
    case GL_TRANSPOSE_TEXTURE_MATRIX:
    case GL_TEXTURE_STACK_DEPTH:
    case GL_CURRENT_TEXTURE_COORDS:
    case GL_CURRENT_RASTER_TEXTURE_COORDS:
    case GL_TEXTURE_COORD_ARRAY:
    case GL_TEXTURE_COORD_ARRAY_SIZE ... GL_TEXTURE_COORD_ARRAY_STRIDE:
    case GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING: return MAX_TEXTURE_COORDS;
    default: return 0;
    }
}

/* Reads such a name into `value`, or without one switches it. */
static void
at_unit(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value, bool on)
{
    unsigned active = ctx->texture.active, client = ctx->vertex.client_texture;

    if (index >= units_of(ctx, pname)) {
        gl_error(ctx, GL_INVALID_VALUE, "%s has no index %u", gl_enum_name(pname), index);
        return;
    }
    ctx->texture.active = index;
    ctx->vertex.client_texture = index % MAX_TEXTURE_COORDS;
    if (value)
        fetch(ctx, pname, value);
    else
        (on ? gl_Enable : gl_Disable)(ctx, pname);
    ctx->texture.active = active;
    ctx->vertex.client_texture = client;
}

static const struct gl_value *
fetch_indexed(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    void *member = NULL;
    const struct gl_state_row *row = find_row(ctx, pname, true, &member);

    value->count = 0;
    if (!row && units_of(ctx, pname))
        at_unit(ctx, pname, index, value, false);
    else if (!row)
        gl_bad_enum(ctx, "pname", pname);
    else if (index >= row->indices)
        gl_error(ctx, GL_INVALID_VALUE, "%s has no index %u", gl_enum_name(pname), index);
    else
        read_row(ctx, row, member, index, value);
    return value;
}

void
gl_GetBooleanv(struct gl_context *ctx, GLenum pname, GLboolean *out)
{
    struct gl_value value;
    gl_value_to_booleans(fetch(ctx, pname, &value), out);
}

void
gl_GetBooleani_v(struct gl_context *ctx, GLenum pname, GLuint index, GLboolean *out)
{
    struct gl_value value;
    gl_value_to_booleans(fetch_indexed(ctx, pname, index, &value), out);
}

void
gl_GetIntegerv(struct gl_context *ctx, GLenum pname, GLint *out)
{
    struct gl_value value;
    gl_value_to_ints(fetch(ctx, pname, &value), out);
}

void
gl_GetIntegeri_v(struct gl_context *ctx, GLenum pname, GLuint index, GLint *out)
{
    struct gl_value value;
    gl_value_to_ints(fetch_indexed(ctx, pname, index, &value), out);
}

void
gl_GetInteger64v(struct gl_context *ctx, GLenum pname, GLint64 *out)
{
    struct gl_value value;
    gl_value_to_int64s(fetch(ctx, pname, &value), out);
}

void
gl_GetInteger64i_v(struct gl_context *ctx, GLenum pname, GLuint index, GLint64 *out)
{
    struct gl_value value;
    gl_value_to_int64s(fetch_indexed(ctx, pname, index, &value), out);
}

void
gl_GetFloatv(struct gl_context *ctx, GLenum pname, GLfloat *out)
{
    struct gl_value value;
    gl_value_to_floats(fetch(ctx, pname, &value), out);
}

void
gl_GetFloati_v(struct gl_context *ctx, GLenum pname, GLuint index, GLfloat *out)
{
    struct gl_value value;
    gl_value_to_floats(fetch_indexed(ctx, pname, index, &value), out);
}

void
gl_GetDoublei_v(struct gl_context *ctx, GLenum pname, GLuint index, GLdouble *out)
{
    struct gl_value value;
    gl_value_to_doubles(fetch_indexed(ctx, pname, index, &value), out);
}

void
gl_GetDoublev(struct gl_context *ctx, GLenum pname, GLdouble *out)
{
    struct gl_value value;
    gl_value_to_doubles(fetch(ctx, pname, &value), out);
}

static const struct gl_state_row *
find_switch(struct gl_context *ctx, GLenum cap, void **member)
{
    const struct gl_state_row *row = find_row(ctx, cap, false, member);

    if (row && row->is_switch)
        return row;
    gl_bad_enum(ctx, "capability", cap);
    return NULL;
}

static void
set_switch(struct gl_context *ctx, GLenum cap, bool on)
{
    void *member = NULL;
    const struct gl_state_row *row = find_switch(ctx, cap, &member);

    if (!row || (member && *(bool *)member == on))
        return;
    if (member)
        *(bool *)member = on;
    ctx->dirty |= row->dirty;
    if (row->set)
        row->set(ctx, cap, on);
}

void
gl_Enable(struct gl_context *ctx, GLenum cap)
{
    set_switch(ctx, cap, true);
}

void
gl_Disable(struct gl_context *ctx, GLenum cap)
{
    set_switch(ctx, cap, false);
}

GLboolean
gl_IsEnabled(struct gl_context *ctx, GLenum cap)
{
    void *member = NULL;
    const struct gl_state_row *row = find_switch(ctx, cap, &member);
    struct gl_value value;

    if (!row)
        return GL_FALSE;
    read_row(ctx, row, member, 0, &value);
    return value.count && value.b[0];
}

/* Blending and the scissor test are the only indexed capabilities. 0 after an error. */
static unsigned
index_bit(struct gl_context *ctx, GLenum cap, GLuint index)
{
    if (cap != GL_BLEND && (cap != GL_SCISSOR_TEST || !gl_has_es(ctx, 31)))
        return gl_bad_enum(ctx, "capability", cap);
    if (index >= (cap == GL_BLEND ? MAX_DRAW_BUFFERS : MAX_VIEWPORTS))
        return gl_error(ctx, GL_INVALID_VALUE, "%s has no index %u", gl_enum_name(cap), index);
    return BIT(index);
}

static void
set_indexed(struct gl_context *ctx, GLenum cap, GLuint index, bool on)
{
    if (units_of(ctx, cap)) {
        at_unit(ctx, cap, index, NULL, on);
        return;
    }

    unsigned bit = index_bit(ctx, cap, index);

    if (cap == GL_SCISSOR_TEST) {
        gl_enable_scissors(ctx, bit, on);
        return;
    }
    ctx->color.blend_enabled = on ? ctx->color.blend_enabled | bit : ctx->color.blend_enabled & ~bit;
    ctx->dirty |= GL_DIRTY_BLEND;
}

void
gl_Enablei(struct gl_context *ctx, GLenum cap, GLuint index)
{
    set_indexed(ctx, cap, index, true);
}

void
gl_Disablei(struct gl_context *ctx, GLenum cap, GLuint index)
{
    set_indexed(ctx, cap, index, false);
}

GLboolean
gl_IsEnabledi(struct gl_context *ctx, GLenum cap, GLuint index)
{
    struct gl_value value;
    void *member;

    if (units_of(ctx, cap))
        return find_switch(ctx, cap, &member) && fetch_indexed(ctx, cap, index, &value)->count && value.b[0];

    return ((cap == GL_BLEND ? ctx->color.blend_enabled : ctx->scissor.enabled) & index_bit(ctx, cap, index)) != 0;
}
