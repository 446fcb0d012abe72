/* The initial state of the compatibility profile, and its end. */
#include <stdlib.h>

#include "gl/legacy/legacy.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/query.h"

static const float black[4] = { 0, 0, 0, 1 }, white[4] = { 1, 1, 1, 1 };

static void
init_lighting(struct legacy_lighting *lighting)
{
    static const float materials[MATERIAL_PROPERTIES][4] = {
        { 0, 0, 0, 1 }, { 0.2f, 0.2f, 0.2f, 1 }, { 0.8f, 0.8f, 0.8f, 1 }, { 0, 0, 0, 1 }, { 0 }, { 0, 1, 1 },
    };

    lighting->color_control = GL_SINGLE_COLOR;
    lighting->color_material_face = GL_FRONT_AND_BACK;
    lighting->color_material_mode = GL_AMBIENT_AND_DIFFUSE;
    copy4(lighting->ambient, materials[MATERIAL_AMBIENT]);
    for (unsigned i = 0; i < ARRAY_SIZE(lighting->materials); i++)
        copy4(lighting->materials[i], materials[i / 2]);
    for (unsigned i = 0; i < MAX_LIGHTS; i++) {
        struct legacy_light *light = &lighting->lights[i];
        *light = (struct legacy_light){
            .ambient[3] = 1, .position[2] = 1, .spot_direction[2] = -1, .spot_cutoff = 180, .attenuation[0] = 1
        };
        copy4(light->diffuse, i ? black : white);
        copy4(light->specular, i ? black : white);
    }
}

static void
init_unit(struct legacy_unit *unit, GLenum texgen)
{
    unit->mode = GL_MODULATE;
    unit->rgb = unit->alpha =
        (struct legacy_combiner){ GL_MODULATE,
                                  { GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT, GL_ZERO },
                                  { GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA },
                                  1 };
    unit->rgb.operands[0] = unit->rgb.operands[1] = GL_SRC_COLOR;
    unit->rgb.operands[3] = GL_ONE_MINUS_SRC_COLOR;
    for (int i = 0; i < 4; i++) {
        unit->texgen[i].mode = texgen;
        unit->texgen[i].object_plane[i] = unit->texgen[i].eye_plane[i] = i < 2;
    }
}

static const struct gl_hooks hooks = {
    .flush_vertices = gl_legacy_flush_vertices,
    .attrib = gl_legacy_attrib,
    .attrib_doubles = gl_legacy_attrib_doubles,
    .executable = gl_legacy_executable,
    .fill_uniforms = gl_legacy_fill_uniforms,
    .set_clip_planes = gl_legacy_set_clip_planes,
    .draw = gl_legacy_draw,
    .program_error = gl_legacy_program_error,
    .pointer = gl_legacy_pointer,
    .clamps_queries = gl_fragments_are_clamped,
    .rows = gl_legacy_rows,
};

bool
gl_legacy_init(struct gl_context *ctx)
{
    struct gl_legacy *legacy = ctx->legacy = calloc(1, sizeof *legacy);

    if (!legacy)
        return false;
    ctx->hooks = &hooks;
    legacy->transform.matrix_mode = GL_MODELVIEW;
    for (unsigned i = 0; i < MATRIX_STACKS; i++)
        legacy->matrices[i].top = mat4_identity;
    init_lighting(&legacy->lighting);
    legacy->fog = (struct legacy_fog){ .mode = GL_EXP,
                                       .coordinate_source = GL_FRAGMENT_DEPTH,
                                       .distance_mode = GL_EYE_PLANE_ABSOLUTE_NV,
                                       .density = 1,
                                       .end = 1 };
    legacy->raster =
        (struct legacy_raster){ true, .window[3] = 1, .index = 1, .color = { 1, 1, 1, 1 }, .secondary[3] = 1 };
    for (unsigned i = 0; i < LEGACY_UNITS; i++) {
        init_unit(&legacy->units[i], ctx->offered_api == GL_API_ES1 ? GL_REFLECTION_MAP : GL_EYE_LINEAR);
        copy4(legacy->raster.texcoords[i], black);
    }
    init_unit(&legacy->idle_unit, GL_EYE_LINEAR);
    legacy->evaluation = (struct legacy_evaluation){ .segments1 = 1, { 1, 1 }, { 0, 1 }, { 0, 1, 0, 1 } };
    for (unsigned i = 0; i < MAP_KINDS; i++)
        legacy->maps[0][i] = legacy->maps[1][i] = (struct evaluator_map){ { 1, 1 }, { 0, 1, 0, 1 } };
    legacy->render_mode = GL_RENDER;
    legacy->index_mask = UINT32_MAX;
    legacy->feedback.type = GL_2D;
    legacy->own_array = gl_vertex_array_create(ctx, 0);
    return legacy->own_array && assembly_init(ctx);
}

void
gl_legacy_finish(struct gl_context *ctx)
{
    struct gl_legacy *legacy = ctx->legacy;

    if (!legacy)
        return;
    legacy_attrib_stacks_finish(ctx);
    legacy_evaluators_finish(ctx);
    assembly_finish(ctx);
    vertex_store_free(&legacy->batch);
    gl_release(ctx, legacy->own_array);
    gl_release(ctx, legacy->open_list);
    gl_release(ctx, legacy->variant);
    gl_release(ctx, legacy->variants);
    free(legacy);
    ctx->legacy = NULL;
}

void
gl_IndexMask(struct gl_context *ctx, GLuint mask)
{
    ctx->legacy->index_mask = mask;
}
