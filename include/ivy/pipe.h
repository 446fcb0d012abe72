/* ivy's driver, below any graphics API: screens, resources, immutable state objects, and contexts that draw.
 *
 * A screen and what is created from it may be used by any thread; a context by one thread at a time.
 * Resources, views, state objects, pipelines and fences are counted: each starts with one reference, and a
 * context holds its own to whatever is bound or in flight. All of them, and the contexts, go before their screen.
 * A create function gives NULL when memory runs out or the chip cannot hold what is asked for. Work that fails
 * later is dropped and shows in ivy_context_status(). Slots, levels and boxes must lie within their limits.
 *
 * Zero every description before filling it, so that fields which later releases take from `reserved` keep
 * their defaults. Later releases may add values to enumerations, raise IVY_STAGES and IVY_FORMAT_COUNT, and
 * lengthen the structures that the driver hands out. Row 0 of a resource is at y = 0.
 */
#ifndef IVY_PIPE_H
#define IVY_PIPE_H

#include "compiler.h"
#include "format.h"

#ifdef __cplusplus
extern "C" {
#endif

#define IVY_MAX_COLOR_TARGETS 8
#define IVY_MAX_SAMPLERS 16
#define IVY_MAX_UNIFORM_BLOCKS 84
#define IVY_MAX_STORAGE_BLOCKS 96
#define IVY_MAX_COUNTER_BUFFERS 96
#define IVY_MAX_IMAGES 32
#define IVY_MAX_VERTEX_ELEMENTS 32
#define IVY_MAX_VERTEX_BUFFERS 32
#define IVY_MAX_CAPTURE_BUFFERS 4
#define IVY_MAX_CLIP_PLANES 8
#define IVY_MAX_VIEWPORTS 16
#define IVY_MAX_PATCH_VERTICES 32

struct ivy_screen;
struct ivy_context;
struct ivy_resource;
struct ivy_view;
struct ivy_sampler;
struct ivy_blend_state;
struct ivy_depth_stencil_state;
struct ivy_rasterizer_state;
struct ivy_vertex_layout;
struct ivy_pipeline;
struct ivy_capture;
struct ivy_query;
struct ivy_fence;
struct ivy_watch;

/* These take any counted object of this header, or NULL. */
IVY_API void *ivy_retain(void *object);
IVY_API void ivy_release(void *object);

/* --- Screens --- */

struct ivy_screen_info {
    const char *name; /* "Intel HD Graphics 4000 (Ivy Bridge GT2)" */
    uint32_t pci_id, gt;
    uint64_t aperture_bytes;
};

/* Uses a copy of `fd`, an i915 node, or with -1 the first usable render node. On failure gives NULL and, if
 * `why` is not NULL, points it at the cause. */
IVY_API struct ivy_screen *ivy_screen_create(int fd, const char **why);
IVY_API void ivy_screen_destroy(struct ivy_screen *);
IVY_API const struct ivy_screen_info *ivy_screen_info(const struct ivy_screen *);
IVY_API uint64_t ivy_screen_timestamp(struct ivy_screen *); /* nanoseconds, as IVY_QUERY_TIMESTAMP */

enum ivy_usage {
    IVY_USE_SAMPLE = 1 << 0,
    IVY_USE_RENDER = 1 << 1, /* as colour, depth or stencil, by the format */
    IVY_USE_VERTEX = 1 << 2,
    IVY_USE_SHARED = 1 << 3, /* may be exported */
    IVY_USE_SCANOUT = 1 << 4,
    IVY_USE_LINEAR = 1 << 5,
    IVY_USE_TEXEL_BUFFER = 1 << 6,
    IVY_USE_OTHER_FORMATS = 1 << 7, /* a multisampled one may be seen in any format of its size */
};

/* Every vertex format is supported, by emulation where need be. `samples` is 1, 4 or 8; 0 means 1. */
IVY_API bool ivy_format_supported(const struct ivy_screen *, enum ivy_format, uint32_t usage, uint32_t samples);

/* Where a sample lies in its pixel, from 0 to 1 along each row and down the rows. `samples` is 4 or 8. */
IVY_API void ivy_sample_position(const struct ivy_screen *, uint32_t samples, uint32_t index, float position[2]);

/* --- Resources --- */

enum ivy_target {
    IVY_TARGET_BUFFER,
    IVY_TARGET_1D,
    IVY_TARGET_2D,
    IVY_TARGET_3D,
    IVY_TARGET_CUBE, /* six layers */
    IVY_TARGET_1D_ARRAY,
    IVY_TARGET_2D_ARRAY,
    IVY_TARGET_CUBE_ARRAY, /* six layers for each cube */
};

/* A packed depth-stencil format is one resource, and maps as that format, however the chip stores it. */
struct ivy_resource_desc {
    enum ivy_target target;
    enum ivy_format format;
    uint32_t width;           /* of a buffer, in bytes */
    uint32_t height, depth;   /* depth counts the slices of a 3D resource and the layers of any other; 0 means 1 */
    uint32_t levels, samples; /* 0 means 1 */
    uint32_t usage;
    uint32_t reserved[4];
};

/* z is the slice, face or layer, in 1D arrays too. */
struct ivy_box {
    int32_t x, y, z;
    int32_t width, height, depth;
};

struct ivy_shared_layout {
    int fd; /* a dma-buf */
    uint32_t offset, stride;
    uint32_t handle;   /* on export, the GEM handle on the screen's node */
    uint64_t modifier; /* DRM_FORMAT_MOD_INVALID lets the kernel's tiling mode decide */
    uint32_t reserved[4];
};

IVY_API struct ivy_resource *ivy_resource_create(struct ivy_screen *, const struct ivy_resource_desc *);
IVY_API const struct ivy_resource_desc *ivy_resource_desc(const struct ivy_resource *);

/* One level and layer of single-sampled 2D colour. Takes the best of the modifiers; NULL if none is known. */
IVY_API struct ivy_resource *ivy_resource_create_shared(struct ivy_screen *, const struct ivy_resource_desc *,
                                                        const uint64_t *modifiers, size_t count);
/* The caller keeps the file descriptor. */
IVY_API struct ivy_resource *ivy_resource_import(struct ivy_screen *, const struct ivy_resource_desc *,
                                                 const struct ivy_shared_layout *);
/* The caller gets a new file descriptor. */
IVY_API bool ivy_resource_export(struct ivy_resource *, struct ivy_shared_layout *);

/* A counted object, for one thread at a time, that tells whether a shared resource may have new pixels since it was
 * last asked, whoever wrote them. The first answer is yes. Each reads the whole resource, and waits for nothing. */
IVY_API struct ivy_watch *ivy_watch_create(struct ivy_resource *);
IVY_API bool ivy_watch_changed(struct ivy_watch *);

/* --- Views and samplers --- */

enum ivy_swizzle { IVY_SWIZZLE_R, IVY_SWIZZLE_G, IVY_SWIZZLE_B, IVY_SWIZZLE_A, IVY_SWIZZLE_0, IVY_SWIZZLE_1 };

/* Depth reads as (d, 0, 0, 1), and so does the result of a comparison, before the swizzle. */
struct ivy_view_desc {
    enum ivy_format format; /* the resource's, one of the same size, or S8_UINT for its stencil */
    uint32_t first_level, levels;
    uint32_t offset, size; /* of a buffer, in bytes */
    bool swizzled;
    uint8_t swizzle[4];
    uint32_t first_layer, layers; /* 0 layers means all, and the resource's own target; a 3D view has all slices */
    enum ivy_target target;
    uint32_t reserved[1];
};

enum ivy_compare { IVY_NEVER, IVY_LESS, IVY_EQUAL, IVY_LEQUAL, IVY_GREATER, IVY_NOTEQUAL, IVY_GEQUAL, IVY_ALWAYS };
enum ivy_filter { IVY_FILTER_NEAREST, IVY_FILTER_LINEAR };
enum ivy_mip_filter { IVY_MIP_NONE, IVY_MIP_NEAREST, IVY_MIP_LINEAR };
enum ivy_wrap {
    IVY_WRAP_REPEAT,
    IVY_WRAP_MIRROR,
    IVY_WRAP_CLAMP_TO_EDGE,
    IVY_WRAP_CLAMP_TO_BORDER,
    IVY_WRAP_CLAMP, /* the coordinate is clamped to [0, 1], so a linear filter blends edge and border */
    IVY_WRAP_MIRROR_CLAMP_TO_EDGE,
};

union ivy_color {
    float f[4];
    int32_t i[4];
    uint32_t u[4];
};

struct ivy_sampler_desc {
    uint8_t wrap[3];
    uint8_t min_filter, mag_filter, mip_filter;
    uint8_t compare; /* applies to shadow samplers: passes if `reference compare texel` */
    bool unnormalized, seamless_cube;
    float lod_bias, min_lod, max_lod, max_anisotropy;
    union ivy_color border; /* as a texel of the view's format would read, before the swizzle */
    uint32_t reserved[2];
};

IVY_API struct ivy_view *ivy_view_create(struct ivy_resource *, const struct ivy_view_desc *);
IVY_API struct ivy_sampler *ivy_sampler_create(struct ivy_screen *, const struct ivy_sampler_desc *);

/* --- State objects --- */

enum ivy_blend_factor {
    IVY_FACTOR_ZERO,
    IVY_FACTOR_ONE,
    IVY_FACTOR_SRC_COLOR,
    IVY_FACTOR_INV_SRC_COLOR,
    IVY_FACTOR_SRC_ALPHA,
    IVY_FACTOR_INV_SRC_ALPHA,
    IVY_FACTOR_DST_ALPHA,
    IVY_FACTOR_INV_DST_ALPHA,
    IVY_FACTOR_DST_COLOR,
    IVY_FACTOR_INV_DST_COLOR,
    IVY_FACTOR_SRC_ALPHA_SATURATE,
    IVY_FACTOR_CONST_COLOR,
    IVY_FACTOR_INV_CONST_COLOR,
    IVY_FACTOR_CONST_ALPHA,
    IVY_FACTOR_INV_CONST_ALPHA,
    IVY_FACTOR_SRC1_COLOR,
    IVY_FACTOR_INV_SRC1_COLOR,
    IVY_FACTOR_SRC1_ALPHA,
    IVY_FACTOR_INV_SRC1_ALPHA,
};

enum ivy_blend_op { IVY_BLEND_ADD, IVY_BLEND_SUBTRACT, IVY_BLEND_REVERSE_SUBTRACT, IVY_BLEND_MIN, IVY_BLEND_MAX };

enum ivy_advanced_blend {
    IVY_ADVANCED_NONE,
    IVY_ADVANCED_MULTIPLY,
    IVY_ADVANCED_SCREEN,
    IVY_ADVANCED_OVERLAY,
    IVY_ADVANCED_DARKEN,
    IVY_ADVANCED_LIGHTEN,
    IVY_ADVANCED_COLORDODGE,
    IVY_ADVANCED_COLORBURN,
    IVY_ADVANCED_HARDLIGHT,
    IVY_ADVANCED_SOFTLIGHT,
    IVY_ADVANCED_DIFFERENCE,
    IVY_ADVANCED_EXCLUSION,
    IVY_ADVANCED_HSL_HUE,
    IVY_ADVANCED_HSL_SATURATION,
    IVY_ADVANCED_HSL_COLOR,
    IVY_ADVANCED_HSL_LUMINOSITY,
};

struct ivy_blend_desc {
    struct ivy_blend_target {
        bool enable;
        uint8_t rgb_op, rgb_src, rgb_dst;
        uint8_t alpha_op, alpha_src, alpha_dst;
        uint8_t write_mask; /* bit 0 is red */
    } targets[IVY_MAX_COLOR_TARGETS];
    uint8_t advanced; /* replaces the blending of target 0 */
    bool logic_op_enable;
    uint8_t logic_op; /* in OpenGL's order: 0 clear, 1 and, 3 copy, 15 set */
    bool dither, alpha_to_coverage, alpha_to_one;
    bool alpha_test; /* against ivy_set_alpha_reference() */
    uint8_t alpha_compare;
    uint32_t reserved[2];
};

enum ivy_stencil_op {
    IVY_STENCIL_KEEP,
    IVY_STENCIL_ZERO,
    IVY_STENCIL_REPLACE,
    IVY_STENCIL_INCREMENT,
    IVY_STENCIL_DECREMENT,
    IVY_STENCIL_INCREMENT_WRAP,
    IVY_STENCIL_DECREMENT_WRAP,
    IVY_STENCIL_INVERT,
};

/* A test whose buffer the framebuffer lacks is off. */
struct ivy_depth_stencil_desc {
    bool depth_test, depth_write;
    uint8_t depth_compare;
    bool stencil_test;
    struct ivy_stencil_face {
        uint8_t compare, fail_op, depth_fail_op, pass_op;
        uint8_t read_mask, write_mask;
    } front, back;
    uint32_t reserved[2];
};

enum ivy_cull { IVY_CULL_NONE, IVY_CULL_FRONT, IVY_CULL_BACK, IVY_CULL_BOTH };
enum ivy_fill { IVY_FILL_SOLID, IVY_FILL_LINES, IVY_FILL_POINTS };

struct ivy_rasterizer_desc {
    uint8_t cull, fill_front, fill_back;
    bool front_clockwise;
    bool discard, scissor, multisample, depth_clamp;
    bool provoke_first;
    bool flat_colors, two_sided_colors; /* of gl_Color and gl_SecondaryColor */
    bool clamp_vertex_colors, clamp_fragment_colors;
    bool offset_solid, offset_lines, offset_points;
    bool smooth_lines;
    bool polygon_stipple, line_stipple;
    bool program_point_size;
    bool sprite_origin_lower_left;
    uint8_t sprite_coords; /* a bit for each gl_TexCoord[] that points replace with their own coordinate */
    uint8_t clip_planes;   /* a bit for each clip distance or, if the program writes none, each user plane */
    uint16_t line_stipple_pattern, line_stipple_factor;
    float point_size, line_width;
    float offset_units, offset_scale, offset_clamp;
    bool smooth_points;    /* discs, whose coverage scales alpha */
    bool clip_y_down;      /* y = -1 is the viewport's top */
    bool clip_z_from_zero; /* the near plane is z = 0, and not z = -w */
    bool shade_samples;    /* the fragment shader runs for each sample, with its inputs interpolated there */
    uint32_t reserved[1];
};

/* Element n feeds attribute n. With a program that writes no edge flag, element IVY_EDGE_FLAG_ELEMENT gives it. */
#define IVY_EDGE_FLAG_ELEMENT 22

struct ivy_vertex_layout_desc {
    uint32_t used; /* a bit for each element; it covers what the program reads */
    struct ivy_vertex_element {
        uint16_t format; /* enum ivy_format */
        uint16_t offset; /* below 2048 */
        uint32_t buffer;
    } elements[IVY_MAX_VERTEX_ELEMENTS];
    uint32_t reserved[3];
};

IVY_API struct ivy_blend_state *ivy_blend_state_create(struct ivy_screen *, const struct ivy_blend_desc *);
IVY_API struct ivy_depth_stencil_state *ivy_depth_stencil_state_create(struct ivy_screen *,
                                                                       const struct ivy_depth_stencil_desc *);
IVY_API struct ivy_rasterizer_state *ivy_rasterizer_state_create(struct ivy_screen *,
                                                                 const struct ivy_rasterizer_desc *);
IVY_API struct ivy_vertex_layout *ivy_vertex_layout_create(struct ivy_screen *, const struct ivy_vertex_layout_desc *);

/* --- Pipelines: a linked program's kernels --- */

enum ivy_message { IVY_MESSAGE_STATISTICS, IVY_MESSAGE_PERFORMANCE, IVY_MESSAGE_ERROR };

struct ivy_listener {
    void (*receive)(void *user, enum ivy_message, const char *line);
    void *user;
};

/* Compiles the likely variant of each stage, and tells the listener (may be NULL) each kernel's statistics or
 * why there is none. Drawing needs a vertex stage; without a fragment stage no colour is written. */
IVY_API struct ivy_pipeline *ivy_pipeline_create(struct ivy_screen *, struct ivy_program *,
                                                 const struct ivy_listener *);

/* --- Contexts --- */

enum ivy_status {
    IVY_OUT_OF_MEMORY = 1 << 0,
    IVY_RESET_GUILTY = 1 << 1, /* the GPU hung; the context works on, with its state, but that batch was lost */
    IVY_RESET_INNOCENT = 1 << 2,
    IVY_DEVICE_LOST = 1 << 3, /* the kernel takes no more work */
};

IVY_API struct ivy_context *ivy_context_create(struct ivy_screen *);
IVY_API void ivy_context_destroy(struct ivy_context *);
IVY_API void ivy_context_listen(struct ivy_context *, const struct ivy_listener *);

/* As ivy_resource_create(), but when memory runs out it finishes the context's work, which may hold on to
 * released resources, and tries again. */
IVY_API struct ivy_resource *ivy_context_create_resource(struct ivy_context *, const struct ivy_resource_desc *);

/* A buffer whose storage is the caller's memory, which starts on a page. NULL if the kernel refuses that. The memory
 * must outlast the resource, and the work that uses it. */
IVY_API struct ivy_resource *ivy_buffer_from_memory(struct ivy_screen *, void *memory, uint32_t size);

/* What has gone wrong since the last call, as enum ivy_status bits. With `ask_kernel`, looks for resets too. */
IVY_API uint32_t ivy_context_status(struct ivy_context *, bool ask_kernel);

/* --- Binding. NULL unbinds; an unbound state object acts as a default that draws everything plainly. --- */

struct ivy_surface {
    struct ivy_resource *resource;       /* NULL for none */
    enum ivy_format format;              /* the resource's, or its sRGB, linear or X form; NONE means the resource's */
    uint32_t level, first_layer, layers; /* more than one layer for layered rendering; 0 means 1 */
};

struct ivy_framebuffer {
    uint32_t width, height, samples, layers;
    uint32_t color_count;
    struct ivy_surface colors[IVY_MAX_COLOR_TARGETS];
    struct ivy_surface depth, stencil; /* the same surface twice for packed depth-stencil */
    /* Window y = 0 is the last row. Viewport, scissor, clear rectangle, winding, stipple and what shaders see
     * stay in window coordinates; the boxes of maps, copies and blits never are. */
    bool flip_y;
    uint32_t reserved[4];
};

struct ivy_viewport {
    float x, y, width, height, near_depth, far_depth;
};

struct ivy_rect {
    int32_t x, y, width, height;
};

struct ivy_buffer_range {
    struct ivy_resource *resource;
    uint32_t offset, size;
};

struct ivy_vertex_buffer {
    struct ivy_resource *resource;
    int32_t offset;   /* with no divisor it may be negative, if the vertices that are fetched start inside */
    uint32_t stride;  /* at most 2048; 0 repeats one value */
    uint32_t divisor; /* 0 steps by vertex, n every n instances */
    uint32_t reserved;
};

IVY_API void ivy_bind_pipeline(struct ivy_context *, struct ivy_pipeline *);
IVY_API void ivy_bind_blend(struct ivy_context *, struct ivy_blend_state *);
IVY_API void ivy_bind_depth_stencil(struct ivy_context *, struct ivy_depth_stencil_state *);
IVY_API void ivy_bind_rasterizer(struct ivy_context *, struct ivy_rasterizer_state *);
IVY_API void ivy_bind_vertex_layout(struct ivy_context *, struct ivy_vertex_layout *);

/* `slot` is the sampler's number in that stage: the order of declaration among those that the stage uses.
 * No view reads as (0, 0, 0, 1). */
IVY_API void ivy_bind_texture(struct ivy_context *, enum ivy_stage, uint32_t slot, struct ivy_view *,
                              struct ivy_sampler *);

/* The bound program's uniform words (ivy/compiler.h), not copied: they stay in place while draws use them.
 * Call it again after changing them. */
IVY_API void ivy_set_uniforms(struct ivy_context *, const uint32_t *words);
/* In its place, if the words are where they were and only these changed: the or of ivy_uniform_slots() for each run. */
IVY_API void ivy_update_uniforms(struct ivy_context *, uint64_t slots);
IVY_API void ivy_set_uniform_block(struct ivy_context *, uint32_t block, const struct ivy_buffer_range *);
IVY_API void ivy_set_vertex_buffer(struct ivy_context *, uint32_t index, const struct ivy_vertex_buffer *);
IVY_API void ivy_set_framebuffer(struct ivy_context *, const struct ivy_framebuffer *);
IVY_API void ivy_set_viewport(struct ivy_context *, const struct ivy_viewport *);
IVY_API void ivy_set_scissor(struct ivy_context *, const struct ivy_rect *);

/* A primitive uses the pair that gl_ViewportIndex names. The two functions above set the first. */
IVY_API void ivy_set_viewports(struct ivy_context *, uint32_t first, uint32_t count, const struct ivy_viewport *);
IVY_API void ivy_set_scissors(struct ivy_context *, uint32_t first, uint32_t count, const struct ivy_rect *);

IVY_API void ivy_set_blend_color(struct ivy_context *, const float color[4]);
IVY_API void ivy_set_alpha_reference(struct ivy_context *, float reference);
IVY_API void ivy_set_stencil_reference(struct ivy_context *, uint8_t front, uint8_t back);
IVY_API void ivy_set_sample_mask(struct ivy_context *, uint32_t mask);
IVY_API void ivy_set_polygon_stipple(struct ivy_context *, const uint32_t rows[32]); /* bit 31 is leftmost */

/* Applied to gl_ClipVertex if the program writes it, else to gl_Position. */
IVY_API void ivy_set_clip_planes(struct ivy_context *, const float planes[IVY_MAX_CLIP_PLANES][4]);

/* The vertices in each of IVY_PATCHES, at first 3; and the levels, at first 1, where a program has no control stage. */
IVY_API void ivy_set_patch_vertices(struct ivy_context *, uint32_t count);
IVY_API void ivy_set_default_levels(struct ivy_context *, const float outer[4], const float inner[2]);

/* --- Drawing --- */

/* The numbers are OpenGL's. */
enum ivy_primitive {
    IVY_POINTS,
    IVY_LINES,
    IVY_LINE_LOOP,
    IVY_LINE_STRIP,
    IVY_TRIANGLES,
    IVY_TRIANGLE_STRIP,
    IVY_TRIANGLE_FAN,
    IVY_QUADS,
    IVY_QUAD_STRIP,
    IVY_POLYGON,
    IVY_LINES_ADJACENCY,
    IVY_LINE_STRIP_ADJACENCY,
    IVY_TRIANGLES_ADJACENCY,
    IVY_TRIANGLE_STRIP_ADJACENCY,
    IVY_PATCHES, /* for a pipeline that tessellates, which takes nothing else; never restarted */
};

struct ivy_draw {
    enum ivy_primitive primitive;
    uint32_t first, count;   /* vertices, or indices */
    uint32_t instance_count; /* 0 draws nothing */
    uint32_t first_instance;
    int32_t base_vertex;
    struct ivy_resource *indices; /* NULL for none */
    uint32_t index_offset;        /* in bytes, a multiple of index_size */
    uint8_t index_size;           /* 1, 2 or 4 */
    bool restart;
    uint32_t restart_index;
    uint32_t draw_id; /* gl_DrawID */
    uint32_t reserved[2];
};

IVY_API void ivy_draw(struct ivy_context *, const struct ivy_draw *);

/* Each command is 32-bit words: count, instance count, first, base vertex (only with indices) and first instance.
 * All of them lie within the buffer, at multiples of four bytes. */
struct ivy_indirect {
    struct ivy_resource *commands;
    uint32_t offset, stride, count;
    struct ivy_resource *count_buffer; /* may be NULL; a word in it lowers `count` */
    uint32_t count_offset;
    uint32_t reserved[4];
};

/* Draws each command, with the primitive and the indices of the draw that is given. */
IVY_API void ivy_draw_indirect(struct ivy_context *, const struct ivy_draw *, const struct ivy_indirect *);

/* Clears the bound framebuffer, all its layers. Bound state plays no part. */
struct ivy_clear {
    uint8_t color_masks[IVY_MAX_COLOR_TARGETS]; /* the channels to clear in each target */
    union ivy_color color;                      /* linear; read by the kind of each target's format */
    bool clear_depth;
    uint8_t stencil_mask, stencil;
    float depth;
    const struct ivy_rect *rect; /* NULL for everything */
    uint32_t unconditional;      /* if not 0, ivy_render_condition() does not apply */
    uint32_t reserved[1];
};

IVY_API void ivy_clear(struct ivy_context *, const struct ivy_clear *);

enum ivy_aspect { IVY_ASPECT_COLOR = 1 << 0, IVY_ASPECT_DEPTH = 1 << 1, IVY_ASPECT_STENCIL = 1 << 2 };

/* Copies one layer, converting, scaling and resolving samples. Corners in reverse order mirror. Pixels whose
 * source or destination lies outside its surface are left alone. */
struct ivy_blit {
    struct ivy_surface src, dst;
    float src_x0, src_y0, src_x1, src_y1;
    int32_t dst_x0, dst_y0, dst_x1, dst_y1;
    uint32_t aspects;
    enum ivy_filter filter;
    const struct ivy_rect *scissor; /* in the destination's rows; may be NULL */
    bool conditional;               /* obeys ivy_render_condition(), as draws and clears do */
    bool swizzled;
    uint8_t swizzle[4]; /* applied to the source's colour */
    uint32_t reserved[2];
};

IVY_API void ivy_blit(struct ivy_context *, const struct ivy_blit *);

/* Copies bits between two buffers, or two textures with the same block size and sample count. */
IVY_API void ivy_copy(struct ivy_context *, struct ivy_resource *dst, uint32_t dst_level, int32_t x, int32_t y,
                      int32_t z, struct ivy_resource *src, uint32_t src_level, const struct ivy_box *);

/* Fills the levels after `base` up to `last`. False if the format cannot be rendered to. */
IVY_API bool ivy_generate_mipmaps(struct ivy_context *, struct ivy_resource *, enum ivy_format, uint32_t base,
                                  uint32_t last);

/* Makes what was drawn so far visible to texture reads and advanced blending. */
IVY_API void ivy_texture_barrier(struct ivy_context *);

/* --- Memory that shaders write, and compute --- */

/* Offsets are multiples of 4. Like uniform blocks, these go by the program's numbers. NULL unbinds. */
IVY_API void ivy_set_storage_block(struct ivy_context *, uint32_t block, const struct ivy_buffer_range *);
IVY_API void ivy_set_counter_buffer(struct ivy_context *, uint32_t buffer, const struct ivy_buffer_range *);

/* Layers of one level of a single-sampled texture, or part of a buffer, in any format with texels of the same size. */
struct ivy_image {
    struct ivy_surface surface;
    uint32_t offset, size; /* of a buffer, in bytes */
    uint32_t reserved[2];
};

IVY_API void ivy_bind_image(struct ivy_context *, enum ivy_stage, uint32_t slot, const struct ivy_image *);

/* With it, shaders test each access to such memory: outside what is bound, reads give zero and writes are dropped. */
IVY_API void ivy_set_robust_access(struct ivy_context *, bool);

/* Orders all that shaders have read and written so far before all later work. */
IVY_API void ivy_memory_barrier(struct ivy_context *);

/* Runs the bound pipeline's compute shader. The second takes the three counts from a buffer. */
IVY_API void ivy_dispatch(struct ivy_context *, const uint32_t groups[3]);
IVY_API void ivy_dispatch_indirect(struct ivy_context *, struct ivy_resource *, uint32_t offset);

/* For a compute shader that declares local_size_variable: from 1 to 512 invocations in all. It starts as 1. */
IVY_API void ivy_set_group_size(struct ivy_context *, const uint32_t size[3]);

/* --- Data --- */

enum ivy_map_flags {
    IVY_MAP_READ = 1 << 0,
    IVY_MAP_WRITE = 1 << 1,
    IVY_MAP_DISCARD_RANGE = 1 << 2, /* the box's old contents are not needed */
    IVY_MAP_DISCARD_ALL = 1 << 3,   /* nor are the rest of the resource's */
    IVY_MAP_UNSYNCHRONIZED = 1 << 4,
    IVY_MAP_PERSISTENT = 1 << 5, /* a buffer's own, coherent memory, usable while it is drawn from */
};

/* A linear image of the box, in the resource's format. Multisampled resources cannot be mapped. */
struct ivy_mapping {
    void *data;
    size_t row_stride, layer_stride; /* a row of a compressed format is a row of blocks */
};

/* A buffer's box is x and width. A buffer may be mapped several times at once, and unmapped by another context. */
IVY_API struct ivy_mapping *ivy_map(struct ivy_context *, struct ivy_resource *, uint32_t level, const struct ivy_box *,
                                    uint32_t flags);
IVY_API void ivy_unmap(struct ivy_context *, struct ivy_mapping *);

/* Writes a box without waiting for the GPU. The strides are ignored for a buffer. */
IVY_API bool ivy_write(struct ivy_context *, struct ivy_resource *, uint32_t level, const struct ivy_box *,
                       const void *data, size_t row_stride, size_t layer_stride);

/* Room for data that is used once, such as client arrays, aligned to 64 bytes. The range's resource is not
 * retained for the caller: bind it, or draw with it, before the next draw, clear, blit or flush returns. */
IVY_API void *ivy_stream(struct ivy_context *, uint32_t size, struct ivy_buffer_range *);

/* Says that the contents are no longer needed. A busy buffer gets new memory; its bindings follow.
 * No other thread may be using the resource meanwhile, and likewise with IVY_MAP_DISCARD_ALL. */
IVY_API void ivy_invalidate(struct ivy_context *, struct ivy_resource *);

/* Makes the memory itself hold the picture, for another process or the display. Flush afterwards. */
IVY_API void ivy_resolve_for_sharing(struct ivy_context *, struct ivy_resource *);

/* --- Stream output --- */

/* Buffers with a write position, which starts at each range's start. */
IVY_API struct ivy_capture *ivy_capture_create(struct ivy_context *, const struct ivy_buffer_range *, uint32_t count);

/* While one is bound, draws append what the program captures. Unbinding pauses it. */
IVY_API void ivy_bind_capture(struct ivy_context *, struct ivy_capture *);

/* The vertices written so far, from stream 0 or another. May wait for the GPU. */
IVY_API uint32_t ivy_capture_vertices(struct ivy_context *, struct ivy_capture *);
IVY_API uint32_t ivy_capture_stream_vertices(struct ivy_context *, struct ivy_capture *, uint32_t stream);

/* --- Queries --- */

enum ivy_query_type {
    IVY_QUERY_SAMPLES_PASSED,
    IVY_QUERY_PRIMITIVES_GENERATED,
    IVY_QUERY_PRIMITIVES_WRITTEN,
    IVY_QUERY_TIME_ELAPSED,    /* nanoseconds */
    IVY_QUERY_TIMESTAMP,       /* only ended, never begun */
    IVY_QUERY_STREAM_OVERFLOW, /* 1 if a primitive found no room in the stream's buffers */
    IVY_QUERY_ANY_STREAM_OVERFLOW,
    IVY_QUERY_VERTICES_SUBMITTED,
    IVY_QUERY_PRIMITIVES_SUBMITTED,
    IVY_QUERY_VERTEX_INVOCATIONS,
    IVY_QUERY_TESS_CONTROL_PATCHES,
    IVY_QUERY_TESS_EVALUATION_INVOCATIONS,
    IVY_QUERY_GEOMETRY_INVOCATIONS,
    IVY_QUERY_GEOMETRY_PRIMITIVES,
    IVY_QUERY_CLIPPER_INPUTS,
    IVY_QUERY_CLIPPER_OUTPUTS,
    IVY_QUERY_FRAGMENT_INVOCATIONS,
    IVY_QUERY_COMPUTE_INVOCATIONS,
};

/* Clears, blits and copies are not counted. Queries and captures are counted objects too. */
IVY_API struct ivy_query *ivy_query_create(struct ivy_context *, enum ivy_query_type);

/* For the types that count primitives generated or written, or overflows, in one of the four vertex streams. */
IVY_API struct ivy_query *ivy_query_create_for_stream(struct ivy_context *, enum ivy_query_type, uint32_t stream);

/* A query is used only with the context that made it. */
IVY_API void ivy_query_begin(struct ivy_context *, struct ivy_query *);
IVY_API void ivy_query_end(struct ivy_context *, struct ivy_query *);

/* Submits what the result needs. Without `wait`, false while it is not ready. */
IVY_API bool ivy_query_result(struct ivy_context *, struct ivy_query *, bool wait, uint64_t *result);

/* Skips draws and clears if the result of a query for samples or overflows is 0; the second, unless it is. NULL ends
 * that. An overflow is waited for. */
IVY_API void ivy_render_condition(struct ivy_context *, struct ivy_query *);
IVY_API void ivy_render_condition_inverted(struct ivy_context *, struct ivy_query *);

/* --- Submission --- */

/* Submits the work so far. If `fence` is not NULL it gets a fence for that work, or NULL. */
IVY_API void ivy_flush(struct ivy_context *, struct ivy_fence **fence);

/* True once signalled. UINT64_MAX waits for ever. */
IVY_API bool ivy_fence_wait(struct ivy_fence *, uint64_t timeout_ns);

/* Makes the context's later work wait for the fence. */
IVY_API void ivy_wait_on_gpu(struct ivy_context *, struct ivy_fence *);

/* Sync files: export gives a new descriptor or -1; on import the caller keeps its own. */
IVY_API int ivy_fence_export(struct ivy_fence *);
IVY_API struct ivy_fence *ivy_fence_import(struct ivy_screen *, int fd);

#ifdef __cplusplus
}
#endif
#endif
