/* The versions and extensions that ivy offers, and the strings that describe it.
 * The build reads the table too: it decides which entry points each API has. */
#include "gl/extensions.h"

#include <stdio.h>

#include "gl/context.h"

/* Oldest first: old programs copy the list into a small buffer. */
const struct gl_extension gl_extensions[] = {
    { "GL_ARB_multitexture", GL_API_COMPAT },
    { "GL_ARB_multisample", GL_API_COMPAT },
    { "GL_ARB_transpose_matrix", GL_API_COMPAT },
    { "GL_ARB_texture_env_add", GL_API_COMPAT },
    { "GL_ARB_texture_env_combine", GL_API_COMPAT },
    { "GL_ARB_texture_env_crossbar", GL_API_COMPAT },
    { "GL_ARB_texture_env_dot3", GL_API_COMPAT },
    { "GL_ARB_texture_compression", GL_API_COMPAT },
    { "GL_ARB_texture_cube_map", GL_API_COMPAT },
    { "GL_ARB_texture_border_clamp", GL_API_COMPAT },
    { "GL_ARB_texture_mirrored_repeat", GL_API_COMPAT },
    { "GL_ARB_point_parameters", GL_API_COMPAT },
    { "GL_ARB_depth_texture", GL_API_COMPAT },
    { "GL_ARB_shadow", GL_API_COMPAT },
    { "GL_ARB_window_pos", GL_API_COMPAT },
    { "GL_ARB_vertex_buffer_object", GL_API_COMPAT },
    { "GL_ARB_occlusion_query", GL_API_COMPAT },
    { "GL_ARB_shading_language_100", GL_API_COMPAT },
    { "GL_EXT_abgr", GL_API_DESKTOP },
    { "GL_EXT_bgra", GL_API_COMPAT },
    { "GL_EXT_copy_texture", GL_API_COMPAT },
    { "GL_EXT_subtexture", GL_API_COMPAT },
    { "GL_EXT_texture_object", GL_API_COMPAT },
    { "GL_EXT_vertex_array", GL_API_COMPAT },
    { "GL_EXT_blend_color", GL_API_COMPAT },
    { "GL_EXT_blend_func_separate", GL_API_COMPAT },
    { "GL_EXT_blend_minmax", GL_API_COMPAT | GL_API_ES },
    { "GL_EXT_blend_subtract", GL_API_COMPAT },
    { "GL_EXT_compiled_vertex_array", GL_API_COMPAT },
    { "GL_EXT_draw_range_elements", GL_API_COMPAT },
    { "GL_EXT_fog_coord", GL_API_COMPAT },
    { "GL_EXT_multi_draw_arrays", GL_API_COMPAT | GL_API_ES },
    { "GL_EXT_packed_pixels", GL_API_COMPAT },
    { "GL_EXT_point_parameters", GL_API_COMPAT },
    { "GL_EXT_rescale_normal", GL_API_COMPAT },
    { "GL_EXT_secondary_color", GL_API_COMPAT },
    { "GL_EXT_separate_specular_color", GL_API_COMPAT },
    { "GL_EXT_shadow_funcs", GL_API_COMPAT },
    { "GL_EXT_stencil_wrap", GL_API_COMPAT },
    { "GL_EXT_texture3D", GL_API_COMPAT },
    { "GL_EXT_texture_edge_clamp", GL_API_COMPAT },
    { "GL_EXT_texture_env_add", GL_API_COMPAT },
    { "GL_EXT_texture_env_combine", GL_API_COMPAT },
    { "GL_EXT_texture_lod_bias", GL_API_COMPAT },
    { "GL_EXT_framebuffer_object", GL_API_COMPAT },
    { "GL_SGIS_generate_mipmap", GL_API_COMPAT },
    { "GL_SGIS_texture_edge_clamp", GL_API_COMPAT },
    { "GL_SGIS_texture_lod", GL_API_COMPAT },
    { "GL_NV_blend_square", GL_API_COMPAT },
    { "GL_NV_primitive_restart", GL_API_COMPAT },
    { "GL_NV_texgen_reflection", GL_API_COMPAT },
    { "GL_ARB_compatibility", GL_API_COMPAT },
    { "GL_ARB_shader_objects", GL_API_DESKTOP },
    { "GL_ARB_vertex_shader", GL_API_DESKTOP },
    { "GL_ARB_fragment_shader", GL_API_DESKTOP },
    { "GL_ARB_texture_non_power_of_two", GL_API_DESKTOP },
    { "GL_ARB_point_sprite", GL_API_DESKTOP },
    { "GL_ARB_draw_buffers", GL_API_DESKTOP },
    { "GL_ARB_texture_rectangle", GL_API_DESKTOP },
    { "GL_ARB_color_buffer_float", GL_API_DESKTOP },
    { "GL_ARB_half_float_pixel", GL_API_DESKTOP },
    { "GL_ARB_texture_float", GL_API_DESKTOP },
    { "GL_ARB_pixel_buffer_object", GL_API_DESKTOP },
    { "GL_EXT_pixel_buffer_object", GL_API_DESKTOP },
    { "GL_EXT_blend_equation_separate", GL_API_DESKTOP },
    { "GL_EXT_packed_depth_stencil", GL_API_DESKTOP },
    { "GL_EXT_texture_sRGB", GL_API_DESKTOP },
    { "GL_EXT_framebuffer_blit", GL_API_DESKTOP },
    { "GL_EXT_framebuffer_multisample", GL_API_DESKTOP },
    { "GL_EXT_timer_query", GL_API_DESKTOP },
    { "GL_EXT_draw_instanced", GL_API_DESKTOP },
    { "GL_EXT_packed_float", GL_API_DESKTOP },
    { "GL_EXT_texture_array", GL_API_DESKTOP },
    { "GL_EXT_texture_shared_exponent", GL_API_DESKTOP },
    { "GL_EXT_framebuffer_sRGB", GL_API_DESKTOP },
    { "GL_EXT_draw_buffers2", GL_API_DESKTOP },
    { "GL_EXT_texture_integer", GL_API_DESKTOP },
    { "GL_EXT_transform_feedback", GL_API_DESKTOP },
    { "GL_EXT_vertex_array_bgra", GL_API_DESKTOP },
    { "GL_EXT_texture_swizzle", GL_API_DESKTOP },
    { "GL_EXT_provoking_vertex", GL_API_DESKTOP },
    { "GL_EXT_texture_snorm", GL_API_DESKTOP },
    { "GL_NV_conditional_render", GL_API_DESKTOP },
    { "GL_ARB_depth_buffer_float", GL_API_DESKTOP },
    { "GL_ARB_draw_instanced", GL_API_DESKTOP },
    { "GL_ARB_framebuffer_object", GL_API_DESKTOP },
    { "GL_ARB_framebuffer_sRGB", GL_API_DESKTOP },
    { "GL_ARB_half_float_vertex", GL_API_DESKTOP },
    { "GL_ARB_instanced_arrays", GL_API_DESKTOP },
    { "GL_ARB_map_buffer_range", GL_API_DESKTOP },
    { "GL_ARB_texture_buffer_object", GL_API_DESKTOP },
    { "GL_ARB_texture_compression_rgtc", GL_API_DESKTOP },
    { "GL_ARB_texture_rg", GL_API_DESKTOP },
    { "GL_ARB_vertex_array_object", GL_API_DESKTOP },
    { "GL_ARB_uniform_buffer_object", GL_API_DESKTOP },
    { "GL_ARB_copy_buffer", GL_API_DESKTOP },
    { "GL_ARB_shader_texture_lod", GL_API_DESKTOP },
    { "GL_ARB_depth_clamp", GL_API_DESKTOP },
    { "GL_ARB_draw_elements_base_vertex", GL_API_DESKTOP },
    { "GL_ARB_fragment_coord_conventions", GL_API_DESKTOP },
    { "GL_ARB_provoking_vertex", GL_API_DESKTOP },
    { "GL_ARB_seamless_cube_map", GL_API_DESKTOP },
    { "GL_ARB_sync", GL_API_DESKTOP },
    { "GL_ARB_texture_multisample", GL_API_DESKTOP },
    { "GL_ARB_vertex_array_bgra", GL_API_DESKTOP },
    { "GL_ARB_blend_func_extended", GL_API_DESKTOP },
    { "GL_ARB_explicit_attrib_location", GL_API_DESKTOP },
    { "GL_ARB_occlusion_query2", GL_API_DESKTOP },
    { "GL_ARB_sampler_objects", GL_API_DESKTOP },
    { "GL_ARB_shader_bit_encoding", GL_API_DESKTOP },
    { "GL_ARB_texture_rgb10_a2ui", GL_API_DESKTOP },
    { "GL_ARB_texture_swizzle", GL_API_DESKTOP },
    { "GL_ARB_timer_query", GL_API_DESKTOP },
    { "GL_ARB_vertex_type_2_10_10_10_rev", GL_API_DESKTOP },
    { "GL_ARB_transform_feedback2", GL_API_DESKTOP },
    { "GL_ARB_ES2_compatibility", GL_API_DESKTOP },
    { "GL_ARB_get_program_binary", GL_API_DESKTOP },
    { "GL_ARB_debug_output", GL_API_DESKTOP },
    { "GL_ARB_robustness", GL_API_DESKTOP },
    { "GL_ARB_shading_language_420pack", GL_API_DESKTOP },
    { "GL_ARB_internalformat_query", GL_API_DESKTOP },
    { "GL_ARB_map_buffer_alignment", GL_API_DESKTOP },
    { "GL_ARB_shading_language_packing", GL_API_DESKTOP },
    { "GL_ARB_texture_storage", GL_API_DESKTOP },
    { "GL_ARB_ES3_compatibility", GL_API_DESKTOP },
    { "GL_ARB_invalidate_subdata", GL_API_DESKTOP },
    { "GL_ARB_texture_storage_multisample", GL_API_DESKTOP },
    { "GL_ARB_buffer_storage", GL_API_DESKTOP },
    { "GL_ARB_texture_mirror_clamp_to_edge", GL_API_DESKTOP },
    { "GL_ARB_get_texture_sub_image", GL_API_DESKTOP },
    { "GL_ARB_parallel_shader_compile", GL_API_DESKTOP },
    { "GL_ARB_texture_filter_anisotropic", GL_API_DESKTOP },
    { "GL_ARB_texture_barrier", GL_API_DESKTOP },
    { "GL_ARB_polygon_offset_clamp", GL_API_DESKTOP },
    { "GL_AMD_shader_trinary_minmax", GL_API_DESKTOP },
    { "GL_EXT_texture_filter_anisotropic", GL_API_ALL },
    { "GL_EXT_texture_compression_s3tc", GL_API_ALL },
    { "GL_EXT_texture_compression_rgtc", GL_API_ALL },
    { "GL_EXT_texture_sRGB_decode", GL_API_ALL },
    { "GL_EXT_polygon_offset_clamp", GL_API_ALL },
    { "GL_MESA_shader_integer_functions", GL_API_ALL },
    { "GL_KHR_debug", GL_API_ALL },
    { "GL_KHR_robustness", GL_API_ALL },
    { "GL_KHR_blend_equation_advanced", GL_API_ALL },
    { "GL_KHR_parallel_shader_compile", GL_API_ALL },
    { "GL_KHR_context_flush_control", GL_API_ALL },
    { "GL_OES_EGL_image", GL_API_ALL },
    { "GL_OES_EGL_image_external", GL_API_ES },
    { "GL_OES_EGL_image_external_essl3", GL_API_ES },
    { "GL_OES_EGL_sync", GL_API_ES },
    { "GL_OES_surfaceless_context", GL_API_ES },
    { "GL_OES_depth24", GL_API_ES },
    { "GL_OES_depth_texture", GL_API_ES },
    { "GL_OES_depth_texture_cube_map", GL_API_ES },
    { "GL_OES_element_index_uint", GL_API_ES },
    { "GL_OES_fbo_render_mipmap", GL_API_ES },
    { "GL_OES_get_program_binary", GL_API_ES },
    { "GL_OES_mapbuffer", GL_API_ES },
    { "GL_OES_packed_depth_stencil", GL_API_ES },
    { "GL_OES_rgb8_rgba8", GL_API_ES },
    { "GL_OES_standard_derivatives", GL_API_ES },
    { "GL_OES_texture_3D", GL_API_ES },
    { "GL_OES_texture_float", GL_API_ES },
    { "GL_OES_texture_float_linear", GL_API_ES },
    { "GL_OES_texture_half_float", GL_API_ES },
    { "GL_OES_texture_half_float_linear", GL_API_ES },
    { "GL_OES_texture_npot", GL_API_ES },
    { "GL_OES_vertex_array_object", GL_API_ES },
    { "GL_OES_vertex_half_float", GL_API_ES },
    { "GL_OES_compressed_ETC1_RGB8_texture", GL_API_ES },
    { "GL_OES_draw_elements_base_vertex", GL_API_ES },
    { "GL_EXT_blend_func_extended", GL_API_ES },
    { "GL_EXT_buffer_storage", GL_API_ES },
    { "GL_EXT_color_buffer_float", GL_API_ES },
    { "GL_EXT_discard_framebuffer", GL_API_ES },
    { "GL_EXT_disjoint_timer_query", GL_API_ES },
    { "GL_EXT_draw_buffers", GL_API_ES },
    { "GL_EXT_draw_elements_base_vertex", GL_API_ES },
    { "GL_EXT_frag_depth", GL_API_ES },
    { "GL_EXT_instanced_arrays", GL_API_ES },
    { "GL_EXT_map_buffer_range", GL_API_ES },
    { "GL_EXT_occlusion_query_boolean", GL_API_ES },
    { "GL_EXT_read_format_bgra", GL_API_ES },
    { "GL_EXT_robustness", GL_API_ES },
    { "GL_EXT_shader_texture_lod", GL_API_ES },
    { "GL_EXT_shadow_samplers", GL_API_ES },
    { "GL_EXT_float_blend", GL_API_ES },
    { "GL_OES_stencil8", GL_API_ES },
    { "GL_EXT_texture_format_BGRA8888", GL_API_ES },
    { "GL_EXT_texture_rg", GL_API_ES },
    { "GL_EXT_texture_type_2_10_10_10_REV", GL_API_ES },
    { "GL_EXT_unpack_subimage", GL_API_ES },
    { "GL_NV_pack_subimage", GL_API_ES },
    { NULL },
};

unsigned
gl_api_version(enum gl_api api)
{
    return api == GL_API_ES ? 30 : 33;
}

unsigned
gl_extension_count(enum gl_api api)
{
    unsigned count = 0;

    for (const struct gl_extension *extension = gl_extensions; extension->name; extension++)
        count += (extension->apis & api) != 0;
    return count;
}

/* Programs keep the pointer beyond the life of the context, so each list is made once, in static memory. */
static const char *
extension_list(enum gl_api api)
{
    static char lists[2][ARRAY_SIZE(gl_extensions) * 32];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    char *list = lists[api == GL_API_ES];
    size_t length = 0;

    pthread_mutex_lock(&lock);
    if (!list[0]) {
        for (const struct gl_extension *extension = gl_extensions; extension->name; extension++) {
            if (extension->apis & api)
                length += snprintf(list + length, sizeof lists[0] - length, "%s ", extension->name);
            assert(length < sizeof lists[0]);
        }
    }
    pthread_mutex_unlock(&lock);
    return list;
}

static const char *
string_for(struct gl_context *ctx, GLenum name)
{
    switch (name) {
    case GL_VENDOR: return "ivy";
    case GL_RENDERER: return ivy_screen_info(ctx->screen)->name;
    case GL_VERSION:
        return ctx->api == GL_API_ES     ? "OpenGL ES 3.0 ivy " IVY_VERSION
               : ctx->api == GL_API_CORE ? "3.3 (Core Profile) ivy " IVY_VERSION
                                         : "3.3 (Compatibility Profile) ivy " IVY_VERSION;
    case GL_SHADING_LANGUAGE_VERSION: return ctx->api == GL_API_ES ? "OpenGL ES GLSL ES 3.00" : "3.30";
    case GL_EXTENSIONS: return ctx->api == GL_API_CORE ? NULL : extension_list(ctx->api);
    default: return NULL;
    }
}

const GLubyte *
gl_GetString(struct gl_context *ctx, GLenum name)
{
    const char *string = string_for(ctx, name);

    if (!string)
        gl_bad_enum(ctx, "name", name);
    return (const GLubyte *)string;
}

const GLubyte *
gl_GetStringi(struct gl_context *ctx, GLenum name, GLuint index)
{
    if (name != GL_EXTENSIONS) {
        gl_bad_enum(ctx, "name", name);
        return NULL;
    }
    for (const struct gl_extension *extension = gl_extensions; extension->name; extension++) {
        if (extension->apis & ctx->api && index-- == 0)
            return (const GLubyte *)extension->name;
    }
    gl_error(ctx, GL_INVALID_VALUE, "the index is not below GL_NUM_EXTENSIONS");
    return NULL;
}
