/* The values of the parameters and state that an assembly program reads (ARB_vertex_program, tables X.3.1 to X.3.8). */
#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/legacy.h"

static void
local_parameter(const struct gl_legacy *legacy, enum ivy_stage stage, unsigned index, float out[4])
{
    const struct assembly_state *state = &legacy->assembly;
    const struct assembly_program *program = stage == IVY_STAGE_VERTEX ? state->vertex.bound : state->fragment.bound;

    /* An ATI shader's constants become local parameters. */
    if (stage == IVY_STAGE_FRAGMENT && !state->fragment.enabled)
        copy4(out, (state->ati.bound->own_constants & BIT(index) ? state->ati.bound->constants
                                                                 : state->ati.constants)[index]);
    else
        copy4(out, index < program->local_count ? program->locals[index] : (float[4]){ 0 });
}

/* Rows come in runs, so the last matrix is kept. */
struct known_matrix {
    int name;
    struct mat4 rows;
};

static void
matrix_row(const struct gl_context *ctx, const struct asm_parameter *slot, struct known_matrix *known, float out[4])
{
    int name = slot->index << 8 | (slot->part & ~ASM_ROW_MASK);

    if (name != known->name) {
        struct mat4 matrix = slot->index == ASM_MVP ? mat4_multiply(legacy_matrix(ctx, MATRIX_PROJECTION),
                                                                    legacy_matrix(ctx, MATRIX_MODELVIEW))
                                                    : *legacy_matrix(ctx, slot->index);

        if (slot->part & ASM_INVERSE)
            matrix = mat4_inverse(&matrix);
        *known = (struct known_matrix){ name, slot->part & ASM_TRANSPOSE ? matrix : mat4_transpose(&matrix) };
    }
    copy4(out, known->rows.m + 4 * (slot->part & ASM_ROW_MASK));
}

static void
light_value(const struct legacy_light *light, unsigned part, float out[4])
{
    const float *k = light->attenuation;

    switch (part) {
    case ASM_AMBIENT: copy4(out, light->ambient); break;
    case ASM_DIFFUSE: copy4(out, light->diffuse); break;
    case ASM_SPECULAR: copy4(out, light->specular); break;
    case ASM_POSITION: copy4(out, light->position); break;
    case ASM_ATTENUATION: copy4(out, (float[]){ k[0], k[1], k[2], light->spot_exponent }); break;
    case ASM_HALF_VECTOR: legacy_half_vector(light->position, out); break;
    default:
        copy4(out, light->spot_direction);
        out[3] = legacy_cosine(light->spot_cutoff);
        break;
    }
}

static void
state_value(const struct gl_context *ctx, const struct asm_parameter *slot, float out[4])
{
    const struct gl_legacy *legacy = ctx->legacy;
    const struct legacy_lighting *lighting = &legacy->lighting;
    const struct legacy_fog *fog = &legacy->fog;
    const struct gl_point_state *point = &ctx->point;
    const float range[] = { ctx->viewport.views->near_depth, ctx->viewport.views->far_depth };

    switch (slot->binding) {
    case ASM_MATERIAL:
        copy4(out, slot->part / 2 == ASM_SHININESS ? (float[]){ lighting->materials[slot->part][0], 0, 0, 1 }
                                                   : lighting->materials[slot->part]);
        break;
    case ASM_LIGHT: light_value(&lighting->lights[slot->index], slot->part, out); break;
    case ASM_LIGHT_PRODUCT: legacy_light_product(lighting, slot->index, slot->part, out); break;
    case ASM_MODEL_AMBIENT: copy4(out, lighting->ambient); break;
    case ASM_SCENE_COLOR: legacy_scene_color(lighting, slot->part, out); break;
    case ASM_EYE_PLANE: copy4(out, legacy->units[slot->index].texgen[slot->part].eye_plane); break;
    case ASM_OBJECT_PLANE: copy4(out, legacy->units[slot->index].texgen[slot->part].object_plane); break;
    case ASM_TEXENV_COLOR: copy4(out, legacy->units[slot->index].color); break;
    case ASM_FOG_COLOR: copy4(out, fog->color); break;
    case ASM_FOG_PARAMS: copy4(out, (float[]){ fog->density, fog->start, fog->end, legacy_fog_scale(fog) }); break;
    case ASM_CLIP_PLANE: copy4(out, legacy->transform.clip_planes[slot->index]); break;
    case ASM_POINT_SIZE:
        copy4(out, (float[]){ point->size, point->min_size, point->max_size, point->fade_threshold });
        break;
    case ASM_POINT_ATTENUATION:
        copy4(out, (float[]){ point->attenuation[0], point->attenuation[1], point->attenuation[2], 1 });
        break;
    default: copy4(out, (float[]){ range[0], range[1], range[1] - range[0], 1 }); break;
    }
    for (unsigned i = 0; i < 4 && (slot->binding == ASM_FOG_COLOR || slot->binding == ASM_TEXENV_COLOR) &&
                         gl_clamps(ctx, ctx->color.clamp_fragment);
         i++)
        out[i] = CLAMP(out[i], 0, 1);
}

void
assembly_fill_parameters(const struct gl_context *ctx, const struct asm_program *program, float (*out)[4])
{
    const struct assembly_state *state = &ctx->legacy->assembly;
    const struct assembly_target *target = program->stage == IVY_STAGE_VERTEX ? &state->vertex : &state->fragment;
    struct known_matrix known = { -1 };

    array_foreach (slot, &program->slots) {
        switch (slot->binding) {
        case ASM_CONSTANT: break;
        case ASM_ENV: copy4(*out, target->env[slot->index]); break;
        case ASM_LOCAL: local_parameter(ctx->legacy, program->stage, slot->index, *out); break;
        case ASM_MATRIX: matrix_row(ctx, slot, &known, *out); break;
        default: state_value(ctx, slot, *out); break;
        }
        out++;
    }
}
