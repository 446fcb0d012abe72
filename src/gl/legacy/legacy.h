/* What the compatibility profile adds to a context, and what the files of this folder ask of each other. */
#pragma once

#include "gl/context.h"
#include "gl/draw/draw.h"
#include "gl/legacy/assembly/assembly.h"
#include "gl/legacy/state.h"
#include "gl/legacy/vertex_store.h"

enum { ATTRIB_STACK_DEPTH = 16, NAME_STACK_DEPTH = 64, LIST_NESTING_LIMIT = 64, EVALUATOR_ORDER_LIMIT = 30 };

struct evaluator_map {
    unsigned order[2];
    float domain[4];
    float *points; /* v runs fastest; NULL for the initial map */
};

struct legacy_selection {
    GLuint *buffer;
    GLsizei size;
    size_t used;
    GLuint names[NAME_STACK_DEPTH];
    unsigned depth, hits;
    bool hit;
    float near_depth, far_depth;
};

struct legacy_feedback {
    GLfloat *buffer;
    GLsizei size;
    size_t used;
    GLenum type;
};

/* What gives the fragments of a pixel rectangle their values. The direct ones are not shaded. */
enum pixel_source {
    PIXELS_NONE,
    PIXELS_FLAT,  /* the vertices */
    PIXELS_COLOR, /* from here on, the texture on PIXEL_IMAGE_UNIT */
    PIXELS_DEPTH,
    PIXELS_DIRECT_COLOR,
    PIXELS_DIRECT_DEPTH,
    PIXELS_DIRECT_STENCIL,
};

enum { PIXEL_IMAGE_UNIT = GL_UNIT_COUNT - 1 };

struct gl_legacy {
    struct legacy_transform transform;
    struct legacy_lighting lighting;
    struct legacy_fog fog;
    struct legacy_unit units[LEGACY_UNITS];
    struct legacy_unit idle_unit; /* the environment of the units beyond those, which glTexEnv must accept */
    struct legacy_raster raster;
    struct legacy_evaluation evaluation;

    struct assembly_state assembly;

    struct vertex_store batch;
    struct gl_vertex_array *own_array;
    uint16_t material_arrays; /* material properties that the draw in progress gives by vertex */

    enum pixel_source pixel_source; /* while a pixel rectangle is drawn */
    uint8_t captured_stages;        /* while the GPU runs these alone, for the CPU */

    GLenum render_mode;
    struct legacy_selection selection;
    struct legacy_feedback feedback;

    GLuint list_base, list_index;
    GLuint index_mask; /* only ever read back: there are no colour-index buffers */
    GLenum list_mode;
    struct display_list *open_list;
    unsigned list_nesting;

    unsigned attrib_depth, client_attrib_depth;
    struct saved_attribs *attribs[ATTRIB_STACK_DEPTH];
    struct saved_client_attribs *client_attribs[ATTRIB_STACK_DEPTH];

    struct fixed_variants *variants; /* for drawing with no program */
    struct gl_executable *variant;   /* the one in use */
    struct evaluator_map maps[2][MAP_KINDS];
    uint8_t texture_matrices; /* a bit for each that is not the identity */
    struct matrix_stack matrices[MATRIX_STACKS];
};

static inline const struct mat4 *
legacy_matrix(const struct gl_context *ctx, unsigned stack)
{
    return &ctx->legacy->matrices[stack].top;
}

static inline const float *
legacy_current(const struct gl_context *ctx, enum vertex_attribute attribute)
{
    return ctx->vertex.current[attribute].value.f;
}

/* Whether GLSL or an assembly program, and not fixed function, is the vertex stage, and the fragment stage. */
static inline bool
legacy_has_vertex_program(const struct gl_context *ctx)
{
    return ctx->legacy->assembly.vertex.enabled || gl_executable_has(ctx->executable, IVY_STAGE_VERTEX);
}

static inline bool
legacy_has_fragment_program(const struct gl_context *ctx)
{
    return ctx->legacy->assembly.fragment.enabled || ctx->legacy->assembly.ati.enabled ||
           gl_executable_has(ctx->executable, IVY_STAGE_FRAGMENT);
}

/* Whether the stages may read the materials from uniforms, rather than follow the colour. */
static inline bool
legacy_has_program(const struct gl_context *ctx)
{
    return ctx->executable || ctx->legacy->assembly.vertex.enabled || ctx->legacy->assembly.fragment.enabled;
}

/* Stores a value that generated shaders depend on. */
#define legacy_set_mode(ctx, place, value)           \
    do {                                             \
        if ((place) != (value)) {                    \
            (place) = (value);                       \
            (ctx)->dirty |= GL_DIRTY_FIXED_FUNCTION; \
        }                                            \
    } while (0)

/* The active texture unit, or NULL after raising an error if fixed function has no such unit. */
struct legacy_unit *legacy_active_unit(struct gl_context *ctx);

/* parameters.c: the values of glLight, glFog, glTexEnv and their kin. */
unsigned legacy_parameter_count(GLenum pname);
bool legacy_parameter_is_scalar(struct gl_context *ctx, GLenum pname);
void legacy_parameter_from_ints(GLenum pname, const GLint *in, GLfloat *out);
void legacy_parameter_from_doubles(GLenum pname, const GLdouble *in, GLfloat *out);
bool legacy_enum_in(GLenum value, const GLenum *list); /* the list ends with GL_INVALID_ENUM */
#define ENUM_IN(value, ...) legacy_enum_in(value, (const GLenum[]){ __VA_ARGS__, GL_INVALID_ENUM })

static inline GLenum
legacy_enum(GLfloat value)
{
    return value >= 0 && value <= 0xffff ? (GLenum)value : GL_INVALID_VALUE;
}

/* matrix.c */
struct matrix_stack *legacy_current_stack(struct gl_context *ctx); /* NULL after raising an error */

/* The user's clip planes, in the space of what the vertex stage gives to be clipped. */
void legacy_clip_planes(const struct gl_context *ctx, float planes[MAX_CLIP_DISTANCES][4]);

/* fixed/uniforms.c: derived state, which GLSL and assembly programs both name. `material` includes the side. */
void legacy_half_vector(const float position[4], float out[4]);
float legacy_cosine(float degrees);
void legacy_scene_color(const struct legacy_lighting *lighting, unsigned side, float out[4]);
void legacy_light_product(const struct legacy_lighting *lighting, unsigned light, unsigned material, float out[4]);
float legacy_fog_scale(const struct legacy_fog *fog);

/* lighting.c */
unsigned legacy_material_mask(GLenum face, GLenum pname); /* 0 if either is not accepted */
unsigned legacy_tracked_materials(const struct legacy_lighting *lighting);
void legacy_track_color(struct gl_context *ctx);
void legacy_set_materials(struct gl_context *ctx, unsigned mask, const float value[4]);
float legacy_normal_scale(const struct mat4 *inverse_modelview);

/* immediate.c */
void legacy_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value);
void legacy_attrib_floats(struct gl_context *ctx, enum vertex_attribute attribute, const float value[4]);
void legacy_material_vertex(struct gl_context *ctx, unsigned mask, const float value[4]);

/* Where vertices that are read from arrays go. */
struct vertex_sink {
    void (*begin)(struct gl_context *ctx, GLenum mode);
    void (*attrib)(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value);
    void (*end)(struct gl_context *ctx);
};

/* array_element.c: turns a checked draw into glBegin, vertices and glEnd. */
void legacy_expand_draw(struct gl_context *ctx, const struct gl_draw *draw, const struct vertex_sink *sink);

/* feedback.c */
void legacy_feedback_store(struct gl_context *ctx, const struct vertex_store *store);

/* Records glBitmap, glDrawPixels or glCopyPixels at a valid raster position, outside GL_RENDER mode. */
void legacy_feedback_raster(struct gl_context *ctx, GLenum token);
void legacy_select_depth(struct gl_context *ctx, float depth);

void legacy_evaluators_finish(struct gl_context *ctx);
void legacy_attrib_stacks_finish(struct gl_context *ctx);

/* Sets ctx->legacy and ctx->hooks. The second also runs after the first has failed or was skipped. */
bool gl_legacy_init(struct gl_context *ctx);
void gl_legacy_finish(struct gl_context *ctx);

/* The members of struct gl_hooks. */
void gl_legacy_flush_vertices(struct gl_context *ctx);
void gl_legacy_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value);
void gl_legacy_attrib_doubles(struct gl_context *ctx, unsigned index, const struct gl_attrib_value *lower,
                              const union ivy_color *upper);
struct gl_executable *gl_legacy_executable(struct gl_context *ctx, struct gl_executable *current);
void gl_legacy_fill_uniforms(struct gl_context *ctx, struct gl_executable *executable, uint32_t *words);
void gl_legacy_set_clip_planes(struct gl_context *ctx);
void gl_legacy_draw(struct gl_context *ctx, const struct gl_draw *draw);
void *gl_legacy_pointer(struct gl_context *ctx, GLenum pname);

/* For glXCopyContext. False if memory or an attribute stack is full. */
bool gl_copy_attribs(struct gl_context *to, struct gl_context *from, GLbitfield groups);
const char *gl_legacy_program_error(struct gl_context *ctx);
