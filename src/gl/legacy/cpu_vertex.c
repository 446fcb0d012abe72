/* Transformation, lighting and texture coordinates for one vertex (OpenGL 3.3 compatibility, 2.12-13). */
#include "gl/legacy/cpu_vertex.h"
#include "gl/framebuffer/framebuffer.h"

void
cpu_vertex_inputs(const struct gl_context *ctx, const struct vertex_store *store, uint32_t index,
                  const float *inputs[STORE_SLOTS])
{
    for (unsigned i = 0; i < STORE_SLOTS; i++)
        inputs[i] = i < SLOT_MATERIAL0 ? legacy_current(ctx, i) : ctx->legacy->lighting.materials[i - SLOT_MATERIAL0];
    foreach_bit (slot, store ? store->slots & (BIT64(STORE_SLOTS) - 1) : 0)
        inputs[slot] = vertex_store_value(store, index, slot)->f;
}

/* Gives the direction to the light, and the share of it that arrives. */
static float
light_share(const struct legacy_light *light, const float eye[4], float to_light[3])
{
    const float *k = light->attenuation, w = light->position[3];
    float axis[3] = { light->spot_direction[0], light->spot_direction[1], light->spot_direction[2] };

    for (int i = 0; i < 3; i++)
        to_light[i] = w ? light->position[i] / w - eye[i] : light->position[i];
    float distance = normalize3(to_light), share = w ? 1 / (k[0] + distance * (k[1] + distance * k[2])) : 1;
    if (light->spot_cutoff == 180)
        return share;
    normalize3(axis);
    float cone = -dot3(to_light, axis);
    return cone >= cos(light->spot_cutoff * M_PI / 180) ? share * powf(MAX(cone, 0), light->spot_exponent) : 0;
}

static void
light_side(const struct legacy_lighting *lighting, const float *const *inputs, const float eye[4], const float *normal,
           unsigned side, float color[4], float secondary[4])
{
    const float *material[MATERIAL_INDEXES], sign = side ? -1 : 1;
    float viewer[3] = { 0, 0, 1 }, *gloss = lighting->color_control == GL_SEPARATE_SPECULAR_COLOR ? secondary : color;

    for (unsigned i = 0; i < MATERIAL_INDEXES; i++) {
        bool tracked = legacy_tracked_materials(lighting) & BIT(2 * i + side);
        material[i] = inputs[tracked ? ATTRIBUTE_COLOR0 : SLOT_MATERIAL0 + 2 * i + side];
    }
    for (int i = 0; i < 3; i++) {
        color[i] = material[MATERIAL_EMISSION][i] + material[MATERIAL_AMBIENT][i] * lighting->ambient[i];
        secondary[i] = 0;
        viewer[i] = lighting->local_viewer ? -eye[i] : viewer[i];
    }
    normalize3(viewer);
    color[3] = material[MATERIAL_DIFFUSE][3];
    secondary[3] = 1;

    for (const struct legacy_light *light = lighting->lights; light < lighting->lights + MAX_LIGHTS; light++) {
        if (!light->enabled)
            continue;
        float to[3], share = light_share(light, eye, to);
        float half[3] = { to[0] + viewer[0], to[1] + viewer[1], to[2] + viewer[2] };
        normalize3(half);
        float direct = MAX(sign * dot3(normal, to), 0);
        float shine = direct > 0 ? powf(MAX(sign * dot3(normal, half), 0), material[MATERIAL_SHININESS][0]) : 0;
        for (int i = 0; i < 3; i++) {
            color[i] += share * (material[MATERIAL_AMBIENT][i] * light->ambient[i] +
                                 direct * material[MATERIAL_DIFFUSE][i] * light->diffuse[i]);
            gloss[i] += share * shine * material[MATERIAL_SPECULAR][i] * light->specular[i];
        }
    }
}

static void
find_colors(struct gl_context *ctx, const float *const *inputs, const float *normal, struct cpu_vertex *out)
{
    const struct legacy_lighting *lighting = &ctx->legacy->lighting;

    for (unsigned side = 2; side--;) {
        copy4(out->colors[side], inputs[ATTRIBUTE_COLOR0]);
        copy4(out->secondary, inputs[ATTRIBUTE_COLOR1]);
        if (lighting->enabled)
            light_side(lighting, inputs, out->eye, normal, side && lighting->two_side, out->colors[side],
                       out->secondary);
    }
    for (int i = 0; i < 4 && gl_clamps(ctx, ctx->shading.clamp_vertex); i++) {
        out->colors[0][i] = CLAMP(out->colors[0][i], 0, 1);
        out->colors[1][i] = CLAMP(out->colors[1][i], 0, 1);
        out->secondary[i] = CLAMP(out->secondary[i], 0, 1);
    }
}

static float
generate_coordinate(const struct legacy_texgen *texgen, unsigned i, const float *object, const float *eye,
                    const float *normal)
{
    float mirrored[3] = { eye[0], eye[1], eye[2] };

    if (texgen->mode == GL_OBJECT_LINEAR)
        return dot4(texgen->object_plane, object);
    if (texgen->mode == GL_EYE_LINEAR)
        return dot4(texgen->eye_plane, eye);
    if (texgen->mode == GL_NORMAL_MAP)
        return normal[i];

    normalize3(mirrored);
    float twice = 2 * dot3(mirrored, normal);
    for (int axis = 0; axis < 3; axis++)
        mirrored[axis] -= twice * normal[axis];
    if (texgen->mode == GL_REFLECTION_MAP)
        return mirrored[i];
    mirrored[2] += 1;
    normalize3(mirrored);
    return mirrored[i] / 2 + 0.5f;
}

static void
find_normal(const struct gl_context *ctx, const float *given, float normal[4])
{
    struct mat4 inverse = mat4_inverse(legacy_matrix(ctx, MATRIX_MODELVIEW));

    mat4_transform_row(&inverse, (float[]){ given[0], given[1], given[2], 0 }, normal);
    for (int i = 0; i < 3 && ctx->legacy->transform.rescale_normal; i++)
        normal[i] *= legacy_normal_scale(&inverse);
    if (ctx->legacy->transform.normalize)
        normalize3(normal);
}

void
cpu_vertex_run(struct gl_context *ctx, const struct vertex_store *store, const struct shaded_vertices *shaded,
               uint32_t index, struct cpu_vertex *out)
{
    const struct gl_legacy *legacy = ctx->legacy;
    const float *inputs[STORE_SLOTS];
    float normal[4];

    cpu_vertex_inputs(ctx, shaded->are_new ? NULL : store, index, inputs);
    mat4_transform(legacy_matrix(ctx, MATRIX_MODELVIEW), inputs[ATTRIBUTE_POSITION], out->eye);
    mat4_transform(legacy_matrix(ctx, MATRIX_PROJECTION), out->eye, out->clip);
    find_normal(ctx, inputs[ATTRIBUTE_NORMAL], normal);
    find_colors(ctx, inputs, normal, out);
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++) {
        float *coord = out->texcoords[unit];
        copy4(coord, inputs[ATTRIBUTE_TEXCOORD0 + unit]);
        foreach_bit (i, legacy->units[unit].generated)
            coord[i] =
                generate_coordinate(&legacy->units[unit].texgen[i], i, inputs[ATTRIBUTE_POSITION], out->eye, normal);
        mat4_transform(legacy_matrix(ctx, MATRIX_TEXTURE0 + unit), coord, coord);
    }
    out->fog =
        legacy->fog.coordinate_source == GL_FOG_COORD ? inputs[ATTRIBUTE_FOG][0] : sqrtf(dot3(out->eye, out->eye));
    out->edge = inputs[ATTRIBUTE_EDGE_FLAG][0];
    cpu_vertex_measure(ctx, out->eye, out);
    if (shaded->vertices)
        cpu_vertex_take_outputs(ctx, shaded, index, out);
}

void
cpu_vertex_measure(const struct gl_context *ctx, const float point[4], struct cpu_vertex *out)
{
    float planes[MAX_CLIP_DISTANCES][4];

    legacy_clip_planes(ctx, planes);
    for (unsigned i = 0; i < MAX_CLIP_DISTANCES; i++)
        out->distances[i] = dot4(planes[i], point);
}

float
cpu_vertex_distance(const struct gl_context *ctx, const struct cpu_vertex *vertex, unsigned plane)
{
    unsigned user = plane - FRUSTUM_PLANES, axis = plane / 2;

    if (plane >= FRUSTUM_PLANES)
        return ctx->clip.planes_enabled & BIT(user) ? vertex->distances[user] : 0;
    if (axis == 2 && ctx->clip.depth_clamp)
        return 0;
    if (axis == 2 && plane & 1 && ctx->clip.depth_mode == GL_ZERO_TO_ONE)
        return vertex->clip[2];
    return vertex->clip[3] + (plane & 1 ? vertex->clip[axis] : -vertex->clip[axis]);
}

bool
cpu_vertex_visible(const struct gl_context *ctx, const struct cpu_vertex *vertex)
{
    for (unsigned plane = 0; plane < CPU_PLANES; plane++) {
        if (!(cpu_vertex_distance(ctx, vertex, plane) >= 0))
            return false;
    }
    return true;
}

void
cpu_vertex_window(const struct gl_context *ctx, const struct cpu_vertex *vertex, float window[4])
{
    const struct ivy_viewport *view = ctx->viewport.views;
    float w = vertex->clip[3] ? vertex->clip[3] : 1;

    window[0] = vertex->clip[0] / w * (view->width / 2) + (view->x + view->width / 2);
    window[1] = vertex->clip[1] / w * (view->height / 2) + (view->y + view->height / 2);
    window[2] = view->near_depth + (view->far_depth - view->near_depth) * CLAMP(vertex->clip[2] / w / 2 + 0.5f, 0, 1);
    window[3] = vertex->clip[3];
}
