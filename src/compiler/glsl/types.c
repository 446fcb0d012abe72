/* The types that GLSL has names for. */
#include "compiler/glsl/type_names.h"

#include <GL/gl.h>
#include <GL/glext.h>

#include "compiler/glsl/language.h"

enum { GL_SAMPLER_EXTERNAL = 0x8d66 };

#define NAMED(text, type, feature)                      \
    {                                                   \
        text, &(type), FEATURE_##feature, FEATURE_NEVER \
    }
#define NAMED_VECTORS(scalar, prefix, kind, feature)                                                     \
    NAMED(scalar, vector_types[kind][0], feature), NAMED(prefix "vec2", vector_types[kind][1], feature), \
        NAMED(prefix "vec3", vector_types[kind][2], feature), NAMED(prefix "vec4", vector_types[kind][3], feature)
#define NAMED_MATRICES(c)                                                                                   \
    NAMED("mat" #c, matrix_types[(c)-2][(c)-2], ALWAYS), NAMED("mat" #c "x2", matrix_types[(c)-2][0], 120), \
        NAMED("mat" #c "x3", matrix_types[(c)-2][1], 120), NAMED("mat" #c "x4", matrix_types[(c)-2][2], 120)
#define NAMED_DOUBLE_MATRICES(c)                                       \
    NAMED("dmat" #c, double_matrix_types[(c)-2][(c)-2], DOUBLES),      \
        NAMED("dmat" #c "x2", double_matrix_types[(c)-2][0], DOUBLES), \
        NAMED("dmat" #c "x3", double_matrix_types[(c)-2][1], DOUBLES), \
        NAMED("dmat" #c "x4", double_matrix_types[(c)-2][2], DOUBLES)
#define SAMPLER(text, shape, kind, compares, gl, feature, reserved)                                      \
    {                                                                                                    \
        text,                                                                                            \
            &(const struct type){                                                                        \
                text,       TYPE_SAMPLER,   0, 0, BIT(TYPE_SAMPLER), 0, SAMPLER_##shape, kind, compares, \
                .slots = 1, .gl_type = (gl)                                                              \
            },                                                                                           \
            FEATURE_##feature, FEATURE_##reserved                                                        \
    }
#define SAMPLERS(text, shape, gl, feature, reserved, integer_feature, integer_reserved)                           \
    SAMPLER("sampler" text, shape, TYPE_FLOAT, false, GL_SAMPLER_##gl, feature, reserved),                        \
        SAMPLER("isampler" text, shape, TYPE_INT, false, GL_INT_SAMPLER_##gl, integer_feature, integer_reserved), \
        SAMPLER("usampler" text, shape, TYPE_UINT, false, GL_UNSIGNED_INT_SAMPLER_##gl, integer_feature,          \
                integer_reserved)
#define SHADOW(text, shape, gl, feature, reserved) \
    SAMPLER("sampler" text "Shadow", shape, TYPE_FLOAT, true, GL_SAMPLER_##gl##_SHADOW, feature, reserved)
#define OPAQUE(text, base, shape, kind, gl, feature, reserved)                                                      \
    {                                                                                                               \
        text,                                                                                                       \
            &(const struct type){                                                                                   \
                text, base, .contains = BIT(base), .target = (shape), .result = (kind), .slots = 1, .gl_type = (gl) \
            },                                                                                                      \
            FEATURE_##feature, FEATURE_##reserved                                                                   \
    }
#define IMAGES(text, shape, gl, feature, reserved)                                                          \
    OPAQUE("image" text, TYPE_IMAGE, SAMPLER_##shape, TYPE_FLOAT, GL_IMAGE_##gl, feature, reserved),        \
        OPAQUE("iimage" text, TYPE_IMAGE, SAMPLER_##shape, TYPE_INT, GL_INT_IMAGE_##gl, feature, reserved), \
        OPAQUE("uimage" text, TYPE_IMAGE, SAMPLER_##shape, TYPE_UINT, GL_UNSIGNED_INT_IMAGE_##gl, feature, reserved)

const struct named_type named_types[] = {
    NAMED("void", void_type, ALWAYS),
    NAMED_VECTORS("float", "", TYPE_FLOAT, ALWAYS),
    NAMED_VECTORS("int", "i", TYPE_INT, ALWAYS),
    NAMED_VECTORS("uint", "u", TYPE_UINT, INTEGERS),
    { "unsigned", &vector_types[TYPE_UINT][0], FEATURE_GPU_SHADER4, FEATURE_ALWAYS }, /* `int` follows */
    NAMED_VECTORS("bool", "b", TYPE_BOOL, ALWAYS),
    NAMED_MATRICES(2),
    NAMED_MATRICES(3),
    NAMED_MATRICES(4),
    { "double", &vector_types[TYPE_DOUBLE][0], FEATURE_DOUBLES, FEATURE_130_OR_ES },
    { "dvec2", &vector_types[TYPE_DOUBLE][1], FEATURE_DOUBLES, FEATURE_ALWAYS },
    { "dvec3", &vector_types[TYPE_DOUBLE][2], FEATURE_DOUBLES, FEATURE_ALWAYS },
    { "dvec4", &vector_types[TYPE_DOUBLE][3], FEATURE_DOUBLES, FEATURE_ALWAYS },
    NAMED_DOUBLE_MATRICES(2),
    NAMED_DOUBLE_MATRICES(3),
    NAMED_DOUBLE_MATRICES(4),
    SAMPLERS("1D", 1D, 1D, DESKTOP, ALWAYS, INTEGER_SAMPLER_1D, ES3),
    SAMPLERS("2D", 2D, 2D, ALWAYS, NEVER, INTEGERS, NEVER),
    SAMPLERS("3D", 3D, 3D, SAMPLER_3D, ALWAYS, INTEGERS, NEVER),
    SAMPLERS("Cube", CUBE, CUBE, ALWAYS, NEVER, INTEGERS, NEVER),
    SAMPLERS("2DRect", RECT, 2D_RECT, RECTANGLE, ALWAYS, INTEGER_SAMPLER_140, ES3),
    SAMPLERS("1DArray", 1D_ARRAY, 1D_ARRAY, SAMPLER_1D_ARRAY, ES3, INTEGER_SAMPLER_1D, ES3),
    SAMPLERS("2DArray", 2D_ARRAY, 2D_ARRAY, SAMPLER_2D_ARRAY, NEVER, INTEGERS, NEVER),
    SAMPLERS("Buffer", BUFFER, BUFFER, SAMPLER_BUFFER, 130, SAMPLER_BUFFER, 130),
    SAMPLERS("2DMS", 2D_MS, 2D_MULTISAMPLE, MULTISAMPLE, ES3, MULTISAMPLE, ES3),
    SAMPLERS("2DMSArray", 2D_MS_ARRAY, 2D_MULTISAMPLE_ARRAY, MULTISAMPLE_ARRAY, ES3, MULTISAMPLE_ARRAY, ES3),
    SAMPLERS("CubeArray", CUBE_ARRAY, CUBE_MAP_ARRAY, CUBE_ARRAY, NEVER, CUBE_ARRAY, NEVER),
    SHADOW("CubeArray", CUBE_ARRAY, CUBE_MAP_ARRAY, CUBE_ARRAY, NEVER),
    SHADOW("1D", 1D, 1D, DESKTOP, ALWAYS),
    SHADOW("2D", 2D, 2D, SHADOW_2D, ALWAYS),
    SHADOW("Cube", CUBE, CUBE, INTEGERS, NEVER),
    SHADOW("2DRect", RECT, 2D_RECT, RECTANGLE, ALWAYS),
    SHADOW("1DArray", 1D_ARRAY, 1D_ARRAY, SAMPLER_1D_ARRAY, ES3),
    SHADOW("2DArray", 2D_ARRAY, 2D_ARRAY, SAMPLER_2D_ARRAY, NEVER),
    IMAGES("1D", 1D, 1D, IMAGES_DESKTOP, 130),
    IMAGES("2D", 2D, 2D, IMAGES, 130),
    IMAGES("3D", 3D, 3D, IMAGES, 130),
    IMAGES("Cube", CUBE, CUBE, IMAGES, 130),
    IMAGES("2DRect", RECT, 2D_RECT, IMAGES_DESKTOP, ES3),
    IMAGES("1DArray", 1D_ARRAY, 1D_ARRAY, IMAGES_DESKTOP, 130),
    IMAGES("2DArray", 2D_ARRAY, 2D_ARRAY, IMAGES, 130),
    IMAGES("CubeArray", CUBE_ARRAY, CUBE_MAP_ARRAY, IMAGE_CUBE_ARRAY, NEVER),
    IMAGES("Buffer", BUFFER, BUFFER, IMAGE_BUFFER, 130),
    IMAGES("2DMS", 2D_MS, 2D_MULTISAMPLE, IMAGES_DESKTOP, ES3),
    IMAGES("2DMSArray", 2D_MS_ARRAY, 2D_MULTISAMPLE_ARRAY, IMAGES_DESKTOP, ES3),
    OPAQUE("atomic_uint", TYPE_COUNTER, 0, TYPE_UINT, GL_UNSIGNED_INT_ATOMIC_COUNTER, COUNTERS, ES3),
    SAMPLER("samplerExternalOES", EXTERNAL, TYPE_FLOAT, false, GL_SAMPLER_EXTERNAL, EXTERNAL, NEVER),
};

const unsigned named_type_count = ARRAY_SIZE(named_types);
