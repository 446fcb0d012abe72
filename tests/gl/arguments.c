/* Random arguments: mostly plausible, often at an edge, and with pointers that are valid for any SIZE. */
#include <math.h>
#include <stdlib.h>

#include "calls.h"
#include "shaders.h"

#define ONE_OF(type, ...) (const type[]){ __VA_ARGS__ }[pick(sizeof(const type[]){ __VA_ARGS__ } / sizeof(type))]

enum { LARGEST_SIZE = 16, LIST_LENGTH = 16 * LARGEST_SIZE, MEMORY_WORDS = 1 << 18 };

static unsigned short random_state[3];

/* Small as indices of any type. Never changed, since GL keeps pointers to it. */
static uint32_t input[MEMORY_WORDS];
static uint32_t output[MEMORY_WORDS];

void
seed_arguments(unsigned seed)
{
    random_state[0] = random_state[1] = random_state[2] = seed;
    for (unsigned i = 0; i < MEMORY_WORDS; i++)
        input[i] = i % 7;
}

unsigned
pick(unsigned count)
{
    return nrand48(random_state) % count;
}

static GLenum
random_enum(const struct group *group)
{
    if (!pick(40))
        return ONE_OF(GLenum, 0, 1, 0x10000 + GL_TEXTURE_2D, UINT32_MAX);
    group = pick(10) ? group : &group_ANY;
    return group->values[pick(group->count)];
}

static int
random_size(void)
{
    return ONE_OF(int, 0, 0, 1, 1, 1, 2, 2, 3, 4, 4, 4, 5, 8, 8, 12, LARGEST_SIZE, -1, -LARGEST_SIZE);
}

static intptr_t
random_integer(void)
{
    if (pick(8))
        return pick(3) ? random_size() : 0;
    return ONE_OF(intptr_t, INT32_MAX, INT32_MAX - 1, INT32_MIN + 1, UINT32_MAX, -0x7ff0, -0x10000, INTPTR_MAX,
                  INTPTR_MIN);
}

static double
random_number(void)
{
    return pick(8) ? ONE_OF(double, 0, 1, 1, -1, 0.5, 0.25, 2, 4, 10)
                   : ONE_OF(double, NAN, INFINITY, -INFINITY, 1e30, -1e30, 1e-40, 5e9);
}

static const char *
random_string(void)
{
    static const char strings[][LIST_LENGTH] = {
        "",
        "tint",
        "shade",
        "position",
        "image",
        "block",
        "many[1]",
        "many[99999999999]",
        "gl_Position",
        PLAIN_VERTEX,
        COLOR_VERTEX,
        TINT_FRAGMENT,
        COLOR_FRAGMENT,
        "void main() { gl_Position = ftransform(); gl_FrontColor = gl_FrontMaterial.diffuse; }",
        "#version 150\nlayout(triangles) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }",
    };

    return strings[pick(sizeof strings / sizeof *strings)];
}

static intptr_t
memory_or_offset(GLenum binding, const void *memory)
{
    GLint buffer = 0;

    glGetIntegerv(binding, &buffer);
    return buffer ? random_integer() : (intptr_t)memory;
}

/* Lists of each kind take turns among a few arrays, since one call may need several. */
static intptr_t
random_list(const struct parameter *parameter)
{
    static union {
        GLint integers[LIST_LENGTH];
        GLfloat floats[16 * LIST_LENGTH];
        GLdouble doubles[16 * LIST_LENGTH];
        intptr_t pointers[LIST_LENGTH];
    } lists[INDEX_LISTS + 1][2];
    static unsigned turn;
    __typeof__(lists[0][0]) *list = &lists[parameter->kind][turn++ % 2];

    for (unsigned i = 0; i < LARGEST_SIZE; i++) {
        switch (parameter->kind) {
        case SIZES: list->integers[i] = pick(30) ? (GLint)pick(7) : -1; break;
        case ENUMS: list->integers[i] = pick(4) ? (GLint)random_enum(parameter->group) : (GLint)random_integer(); break;
        case FLOATS: list->floats[i] = (GLfloat)random_number(); break;
        case DOUBLES: list->doubles[i] = random_number(); break;
        case STRINGS: list->pointers[i] = (intptr_t)random_string(); break;
        default: list->pointers[i] = memory_or_offset(GL_ELEMENT_ARRAY_BUFFER_BINDING, input);
        }
    }
    return (intptr_t)list;
}

static intptr_t
random_word(const struct parameter *parameter)
{
    static GLsync sync;

    switch (parameter->kind) {
    case ENUM: return random_enum(parameter->group);
    case BITS: return pick(8) ? random_enum(parameter->group) | (pick(2) ? random_enum(parameter->group) : 0) : 0;
    case BOOLEAN: return pick(2);
    case NAME: return pick(20) ? pick(7) : ONE_OF(GLuint, 512, 70000, UINT32_MAX);
    case SYNC: return (intptr_t)(sync = pick(3) ? sync : glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    case SIZE: return random_size();
    case INTEGER: return random_integer();
    case VALUE: return pick(2) ? random_enum(parameter->group) : random_size();
    case OUT: return (intptr_t)output;
    case BYTES: return (intptr_t)input;
    case STRING: return (intptr_t)random_string();
    case VERTICES: return memory_or_offset(GL_ARRAY_BUFFER_BINDING, input);
    case INDICES: return memory_or_offset(GL_ELEMENT_ARRAY_BUFFER_BINDING, input);
    case PACKED: return memory_or_offset(GL_PIXEL_PACK_BUFFER_BINDING, output);
    case UNPACKED: return memory_or_offset(GL_PIXEL_UNPACK_BUFFER_BINDING, input);
    default: return random_list(parameter);
    }
}

struct argument
random_argument(const struct parameter *parameter)
{
    if (parameter->kind == NUMBER)
        return (struct argument){ .number = random_number() };

    intptr_t word = random_word(parameter);

    return (struct argument){ word, pick(4) ? (double)word : parameter->kind == VALUE ? random_number() : 0 };
}
