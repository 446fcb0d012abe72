/* The fragment shaders of rectangles, built as IR.
 *
 * A pixel of the target image is taken apart into the pixel and sample that it stands for, moved to the source, and
 * put together again in the way of the source image.
 */
#include <stdlib.h>

#include "compiler/ir/builder.h"
#include "compiler/opt/opt.h"
#include "util/float_mode.h"
#include "driver/blit/rect.h"

struct rect_shader {
    struct shader shader;
    struct rect_key key;
    struct rect_shader *next;
};

struct position {
    ir_value x, y, sample;
};

#define UNIFORM(member, index) uniform_word(b, offsetof(struct rect_uniforms, member) / 4 + (index))

static ir_value
uniform_word(struct ir_builder *b, unsigned word)
{
    return ir_lane(ir_uniform(b, word / 4, IR_NONE, 1), word % 4);
}

/* into | (value & mask) << shift, where a negative shift is to the right. */
static ir_value
deposit(struct ir_builder *b, ir_value into, ir_value value, uint32_t mask, int shift)
{
    value = ir_alu2(b, IR_AND, value, ir_uint(b, mask));
    if (shift)
        value = ir_alu2(b, shift > 0 ? IR_SHL : IR_USHR, value, ir_uint(b, abs(shift)));
    return into ? ir_alu2(b, IR_OR, into, value) : value;
}

#define BITS(value, mask, shift) deposit(b, IR_NONE, value, mask, shift)

/* These two match the bits of an offset in a W tile with those in a Y tile (hw/tiling.h). */
static struct position
w_to_y_tiling(struct ir_builder *b, struct position p)
{
    ir_value x = deposit(b, deposit(b, BITS(p.x, ~7u, 1), p.y, 2, 2), p.x, 2, 1);

    return (struct position){ deposit(b, deposit(b, x, p.y, 1, 1), p.x, 1, 0),
                              deposit(b, BITS(p.y, ~3u, -1), p.x, 4, -2), p.sample };
}

static struct position
y_to_w_tiling(struct ir_builder *b, struct position p)
{
    return (struct position){ deposit(b, deposit(b, deposit(b, BITS(p.x, ~15u, -1), p.y, 1, 2), p.x, 4, -1), p.x, 1, 0),
                              deposit(b, deposit(b, BITS(p.y, ~1u, 1), p.x, 8, -2), p.x, 2, -1), p.sample };
}

/* As hw_interleave_sample(), and back. */
static struct position
interleave(struct ir_builder *b, struct position p, unsigned samples)
{
    ir_value x = deposit(b, deposit(b, BITS(p.x, ~1u, samples / 4), p.sample, 4, 0), p.sample, 1, 1);

    return (struct position){ deposit(b, x, p.x, 1, 0),
                              deposit(b, deposit(b, BITS(p.y, ~1u, 1), p.sample, 2, 0), p.y, 1, 0) };
}

static struct position
deinterleave(struct ir_builder *b, struct position p, unsigned samples)
{
    return (struct position){ deposit(b, BITS(p.x, -samples, -(int)samples / 4), p.x, 1, 0),
                              deposit(b, BITS(p.y, ~3u, -1), p.y, 1, 0),
                              deposit(b, deposit(b, BITS(p.x, 2, -1), p.y, 2, 0), p.x, samples == 8 ? 4 : 0, 0) };
}

static void
discard_outside(struct ir_builder *b, ir_value value, ir_value low, ir_value high)
{
    ir_discard(b, ir_alu2(b, IR_OR, ir_alu2(b, IR_ILT, value, low), ir_alu2(b, IR_IGE, value, high)));
}

/* Gives floats. A plain target's origin is part of the offset. */
static struct position
target_position(struct ir_builder *b, struct rect_addressing addressing)
{
    ir_value pixel = ir_system(b, IR_SYS_PIXEL);
    struct position p = { ir_lane(pixel, 0), ir_lane(pixel, 1), UNIFORM(sample, 0) };

    if (!addressing.w_tiled && addressing.samples <= 1)
        return p;
    p.x = ir_alu1(b, IR_F2U, p.x);
    p.y = ir_alu1(b, IR_F2U, p.y);
    if (addressing.w_tiled)
        p = y_to_w_tiling(b, p);
    p.x = ir_isub(b, p.x, UNIFORM(target_origin, 0));
    p.y = ir_isub(b, p.y, UNIFORM(target_origin, 1));
    if (addressing.samples > 1)
        p = deinterleave(b, p, addressing.samples);
    discard_outside(b, p.x, UNIFORM(bounds, 0), UNIFORM(bounds, 2));
    discard_outside(b, p.y, UNIFORM(bounds, 1), UNIFORM(bounds, 3));
    return (struct position){ ir_alu1(b, IR_I2F, p.x), ir_alu1(b, IR_I2F, p.y), p.sample };
}

static ir_value
read_at(struct ir_builder *b, enum ir_op op, enum sampler_target target, struct position p, ir_value level)
{
    ir_value sources[IR_MAX_SOURCES] = { ir_vec(b, (ir_value[]){ p.x, p.y, UNIFORM(layer, 0) }, 3), level };

    return ir_texture(b, op, (struct ir_texture){ 0, 1, target }, sources);
}

static ir_value
read_sample(struct ir_builder *b, const struct rect_key *key, struct position p)
{
    ir_value color = read_at(b, IR_TEX_FETCH, SAMPLER_2D_MS_ARRAY, p, p.sample);

    if (!key->cleared_mcs)
        return color;

    ir_value mcs = ir_lane(read_at(b, IR_TEX_MCS, SAMPLER_2D_MS_ARRAY, p, IR_NONE), 0);
    ir_value is_cleared = ir_alu2(b, IR_IEQ, mcs, ir_uint(b, ~0u >> (32 - key->cleared_mcs)));

    return ir_alu3(b, IR_SELECT, ir_splat(is_cleared, 0, 4),
                   ir_uniform(b, offsetof(struct rect_uniforms, cleared) / 16, IR_NONE, 1), color);
}

/* Cells of the grid are numbered row by row within a pixel. */
static ir_value
read_cell(struct ir_builder *b, unsigned samples, ir_value column, ir_value row)
{
    ir_value x = ir_alu1(b, IR_F2U, ir_alu2(b, IR_FMIN, column, UNIFORM(last_cell, 0)));
    ir_value y = ir_alu1(b, IR_F2U, ir_alu2(b, IR_FMIN, row, UNIFORM(last_cell, 1)));
    ir_value four_times_cell = deposit(b, BITS(x, 1, 2), y, samples / 2 - 1, 3);
    ir_value nearest_samples = ir_uint(b, samples == 8 ? 0x64210573 : 0x3210); /* to sample_pattern() */

    return read_at(b, IR_TEX_FETCH, SAMPLER_2D_MS_ARRAY,
                   (struct position){ BITS(x, ~0u, -1), BITS(y, ~0u, -(int)samples / 4) },
                   ir_alu2(b, IR_AND, ir_alu2(b, IR_USHR, nearest_samples, four_times_cell), ir_uint(b, 7)));
}

static ir_value
read_between_samples(struct ir_builder *b, unsigned samples, struct position p)
{
    ir_value at = ir_alu3(b, IR_FMAD, ir_vec(b, (ir_value[]){ p.x, p.y }, 2),
                          ir_const(b, 2, (uint32_t[]){ float_bits(2), float_bits(samples / 2.0f) }),
                          ir_splat(ir_float(b, -0.5f), 0, 2));
    ir_value low = ir_alu2(b, IR_FMAX, at, ir_splat(ir_float(b, 0), 0, 2));
    ir_value high = ir_alu2(b, IR_FADD, low, ir_splat(ir_float(b, 1), 0, 2)), weights = ir_alu1(b, IR_FFRACT, low),
             rows[2];

    for (unsigned i = 0; i < 2; i++) {
        ir_value row = ir_lane(i ? high : low, 1);
        ir_value left = read_cell(b, samples, ir_lane(low, 0), row),
                 right = read_cell(b, samples, ir_lane(high, 0), row);

        rows[i] = ir_alu3(b, IR_FLRP, left, right, ir_splat(weights, 0, 4));
    }
    return ir_alu3(b, IR_FLRP, rows[0], rows[1], ir_splat(weights, 1, 4));
}

static ir_value
read_source(struct ir_builder *b, const struct rect_key *key)
{
    struct position p = target_position(b, key->target);

    p.x = ir_alu2(b, IR_FADD, ir_alu2(b, IR_FMUL, p.x, UNIFORM(scale, 0)), UNIFORM(offset, 0));
    p.y = ir_alu2(b, IR_FADD, ir_alu2(b, IR_FMUL, p.y, UNIFORM(scale, 1)), UNIFORM(offset, 1));
    /* The sampler has one filter and no mipmaps, so the level that it works out changes nothing. */
    if (key->read == READ_FILTERED)
        return read_at(b, IR_TEX, SAMPLER_3D, p, IR_NONE);
    if (key->read == READ_BETWEEN_SAMPLES)
        return read_between_samples(b, key->samples, p);

    p.x = ir_alu1(b, IR_F2I, p.x);
    p.y = ir_alu1(b, IR_F2I, p.y);
    if (key->read == READ_SAMPLE)
        return read_sample(b, key, p);
    if (key->read == READ_MEAN) {
        ir_value sum = read_at(b, IR_TEX_FETCH, SAMPLER_2D_MS_ARRAY, p, ir_uint(b, 0));

        for (unsigned sample = 1; sample < key->samples; sample++)
            sum = ir_alu2(b, IR_FADD, sum, read_at(b, IR_TEX_FETCH, SAMPLER_2D_MS_ARRAY, p, ir_uint(b, sample)));
        return ir_alu2(b, IR_FMUL, sum, ir_float(b, 1.0f / key->samples));
    }

    if (key->source.samples > 1)
        p = interleave(b, p, key->source.samples);
    if (key->source.samples > 1 || key->source.w_tiled) {
        p.x = ir_alu2(b, IR_IADD, p.x, UNIFORM(source_origin, 0));
        p.y = ir_alu2(b, IR_IADD, p.y, UNIFORM(source_origin, 1));
    }
    return read_at(b, IR_TEX_FETCH, SAMPLER_2D_ARRAY, key->source.w_tiled ? w_to_y_tiling(b, p) : p, ir_uint(b, 0));
}

static ir_value
pack_depth_24(struct ir_builder *b, ir_value depth)
{
    ir_value scaled = ir_alu2(b, IR_FMUL, ir_alu1(b, IR_FSAT, depth), ir_float(b, BIT_MASK(24)));

    return ir_alu1(b, IR_F2U, ir_alu1(b, IR_FROUND, scaled));
}

/* As floats_to_rgb9e5(). Half of the last mantissa bit is added to the largest channel, in case it rounds up. */
static ir_value
pack_rgb9_e5(struct ir_builder *b, ir_value color)
{
    enum { LEAST_EXPONENT = 127 - 16, HALF_BIT = 1 << 14 };
    ir_value channels[3], largest = ir_float(b, bits_float(LEAST_EXPONENT << 23));

    for (unsigned c = 0; c < 3; c++) {
        channels[c] = ir_alu2(b, IR_FMIN, ir_alu2(b, IR_FMAX, ir_lane(color, c), ir_float(b, 0)), ir_float(b, 65408));
        largest = ir_alu2(b, IR_UMAX, largest, channels[c]);
    }

    ir_value exponent = BITS(ir_alu2(b, IR_IADD, largest, ir_uint(b, HALF_BIT - (LEAST_EXPONENT << 23))), 31 << 23, 0);
    ir_value scale = ir_isub(b, ir_float(b, 0x1p24f), exponent), word = BITS(exponent, ~0u, 4);

    for (int c = 0; c < 3; c++)
        word = deposit(b, word, ir_alu1(b, IR_F2U, ir_alu3(b, IR_FMAD, channels[c], scale, ir_float(b, 0.5f))), ~0u,
                       9 * c);
    return word;
}

static ir_value
encode_srgb(struct ir_builder *b, ir_value value)
{
    ir_value curve = ir_alu3(b, IR_FMAD, ir_alu2(b, IR_FPOW, value, ir_float(b, 1 / 2.4f)), ir_float(b, 1.055f),
                             ir_float(b, -0.055f));

    return ir_alu3(b, IR_SELECT, ir_alu2(b, IR_FLT, value, ir_float(b, 0.0031308f)),
                   ir_alu2(b, IR_FMUL, value, ir_float(b, 12.92f)), curve);
}

static ir_value
pack(struct ir_builder *b, ir_value color, unsigned packing)
{
    ir_value red = ir_lane(color, 0), alpha = ir_lane(color, 3);

    if (packing & PACK_DEPTH_24)
        red = pack_depth_24(b, red);
    if (packing & PACK_RGB9_E5)
        red = pack_rgb9_e5(b, color);
    if (packing & PACK_SRGB_RED)
        red = encode_srgb(b, red);
    return packing ? ir_vec(b, (ir_value[]){ red, alpha, alpha, alpha }, 4) : color;
}

static struct gen7_kernel *
build_and_compile(struct arena *arena, const struct rect_key *key)
{
    jmp_buf out_of_memory;

    arena->on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return NULL;

    struct ir_builder *b = ir_builder_new(arena, IVY_STAGE_FRAGMENT);
    ir_value color = key->read == READ_NOTHING ? ir_uniform(b, 0, IR_NONE, 1) : read_source(b, key);

    if (key->swizzle)
        color = build_swizzle(b, color, key->swizzle, key->integer);
    if (key->to_depth)
        ir_write_output(b, IR_OUT_DEPTH, 0, ir_lane(color, 0));
    else
        ir_write_output(b, IR_OUT_COLOR0, 0, pack(b, color, key->packing));

    struct ir_shader *shader = ir_finish(b);
    opt_variant(arena, shader);
    return gen7_compile(
        shader,
        &(struct gen7_key){
            .mcs_samplers = key->mcs, .color_targets = 1, .replicate_color = key->replicate, .no_scratch = true },
        NULL);
}

static struct rect_shader *
add_shader(struct ivy_screen *screen, const struct rect_key *key)
{
    struct arena arena = { 0 };
    struct rect_shader *entry = malloc(sizeof *entry);
    fenv_t host;

    float_mode_enter(&host);
    struct gen7_kernel *kernel = entry ? build_and_compile(&arena, key) : NULL;
    float_mode_leave(&host);
    arena_free(&arena);
    if (!kernel) {
        free(entry);
        return NULL;
    }
    *entry = (struct rect_shader){ { kernel, ++screen->last_id }, *key, screen->rect_shaders };
    screen->rect_shaders = entry;
    return entry;
}

const struct shader *
get_rect_shader(struct ivy_screen *screen, const struct rect_key *key)
{
    pthread_mutex_lock(&screen->lock);
    struct rect_shader *entry = screen->rect_shaders;
    while (entry && memcmp(&entry->key, key, sizeof *key))
        entry = entry->next;
    if (!entry)
        entry = add_shader(screen, key);
    pthread_mutex_unlock(&screen->lock);
    return entry ? &entry->shader : NULL;
}

void
free_rect_shaders(struct ivy_screen *screen)
{
    for (struct rect_shader *entry = screen->rect_shaders, *next; entry; entry = next) {
        next = entry->next;
        free(entry->shader.kernel);
        free(entry);
    }
}
