/* The generated vertex stage: transformation, lighting and texture coordinates (OpenGL 3.3 compatibility, 2.12-13).
 * It is written plainly. The optimizer drops what no later stage reads, and moves uniform products to the CPU. */
#include "gl/legacy/fixed/key.h"

static void
lighting_key(const struct gl_legacy *legacy, struct fixed_vertex_key *key)
{
    const struct legacy_lighting *lighting = &legacy->lighting;

    key->lit = true;
    key->two_side = lighting->two_side;
    key->local_viewer = lighting->local_viewer;
    key->separate_specular = lighting->color_control == GL_SEPARATE_SPECULAR_COLOR;
    key->tracked = legacy_tracked_materials(lighting);
    key->arrays = legacy->material_arrays & ~key->tracked;
    for (unsigned i = 0; i < MAX_LIGHTS; i++) {
        const struct legacy_light *light = &lighting->lights[i];
        const float *k = light->attenuation;
        if (!light->enabled)
            continue;
        key->lights |= BIT(i);
        key->positional |= (light->position[3] != 0) << i;
        key->spots |= (light->spot_cutoff != 180) << i;
        key->attenuated |= (light->position[3] != 0 && (k[0] != 1 || k[1] != 0 || k[2] != 0)) << i;
    }
}

void
fixed_vertex_key(const struct gl_context *ctx, unsigned texcoords, struct fixed_vertex_key *key)
{
    const struct gl_legacy *legacy = ctx->legacy;
    const float *k = ctx->point.attenuation;
    bool uses_normal = legacy->lighting.enabled;

    if (legacy->lighting.enabled)
        lighting_key(legacy, key);
    key->fog_source = legacy->fog.coordinate_source == GL_FOG_COORD ? GL_FOG_COORD : legacy->fog.distance_mode;
    key->clip_vertex = ctx->clip.planes_enabled;
    key->point_size_array = gl_has_point_size_array(ctx);
    key->attenuate_points = key->point_size_array || k[0] != 1 || k[1] != 0 || k[2] != 0;
    key->texcoords = texcoords;
    key->texture_matrices = legacy->texture_matrices & texcoords;
    foreach_bit (unit, texcoords) {
        foreach_bit (i, legacy->units[unit].generated) {
            key->texgen[unit][i] = legacy->units[unit].texgen[i].mode;
            uses_normal = true;
        }
    }
    key->normalize = uses_normal && legacy->transform.normalize;
    key->rescale_normal = uses_normal && legacy->transform.rescale_normal && !key->normalize;
}

static const char *const side_names[] = { "Front", "Back" };

static void
write_material(struct text *out, const struct fixed_vertex_key *key, unsigned side)
{
    static const char *const names[] = { "emission", "ambient", "diffuse", "specular", "shininess" };

    for (unsigned property = 0; property < ARRAY_SIZE(names); property++) {
        unsigned index = 2 * property + side;
        bool scalar = property == MATERIAL_SHININESS;
        text_printf(out, "        %s %s = ", scalar ? "float" : "vec4", names[property]);
        if (key->tracked & BIT(index))
            text_puts(out, "gl_Color;\n");
        else if (key->arrays & BIT(index))
            text_printf(out, "ivy_material%u%s;\n", index, scalar ? ".x" : "");
        else
            text_printf(out, "gl_%sMaterial.%s;\n", side_names[side], names[property]);
    }
}

/* Declares the direction to a light, the half vector and the share of the light that arrives. */
static void
write_light_geometry(struct text *out, const struct fixed_vertex_key *key, unsigned i)
{
    bool positional = key->positional & BIT(i);

    text_printf(out, "#define LIGHT%u gl_LightSource[%u]\n", i, i);
    if (positional)
        text_printf(out, "    vec3 way%u = LIGHT%u.position.xyz / LIGHT%u.position.w - eye.xyz;\n", i, i, i);
    else
        text_printf(out, "    vec3 way%u = LIGHT%u.position.xyz;\n", i, i);
    text_printf(out, "    vec3 to%u = unit(way%u), half%u = unit(to%u + viewer);\n", i, i, i, i);
    text_printf(out, "    float share%u = 1.0, far%u = length(way%u);\n", i, i, i);
    if (key->attenuated & BIT(i))
        text_printf(out,
                    "    share%u /= LIGHT%u.constantAttenuation + far%u * (LIGHT%u.linearAttenuation + far%u * "
                    "LIGHT%u.quadraticAttenuation);\n",
                    i, i, i, i, i, i);
    if (key->spots & BIT(i))
        text_printf(out,
                    "    float cone%u = dot(to%u, -unit(LIGHT%u.spotDirection));\n"
                    "    share%u *= cone%u >= LIGHT%u.spotCosCutoff ? power(cone%u, LIGHT%u.spotExponent) : 0.0;\n",
                    i, i, i, i, i, i, i, i);
}

static void
write_lit_side(struct text *out, const struct fixed_vertex_key *key, unsigned side)
{
    const char *name = side_names[side];

    text_printf(out, "    {\n        vec3 n = %snormal;\n", side ? "-" : "");
    write_material(out, key, side);
    text_puts(out, "        vec3 around = gl_LightModel.ambient.rgb, direct = vec3(0.0), gloss = vec3(0.0);\n");
    foreach_bit (light, key->lights) {
        unsigned i = light;
        text_printf(out,
                    "        around += share%u * LIGHT%u.ambient.rgb;\n"
                    "        direct += share%u * max(dot(n, to%u), 0.0) * LIGHT%u.diffuse.rgb;\n"
                    "        gloss += (dot(n, to%u) > 0.0 ? share%u * power(dot(n, half%u), shininess) : 0.0) * "
                    "LIGHT%u.specular.rgb;\n",
                    i, i, i, i, i, i, i, i, i);
    }
    text_printf(out,
                "        gloss *= specular.rgb;\n"
                "        gl_%sColor = vec4(emission.rgb + around * ambient.rgb + direct * diffuse.rgb%s, diffuse.a);\n"
                "        gl_%sSecondaryColor = vec4(%s, 1.0);\n    }\n",
                name, key->separate_specular ? "" : " + gloss", name, key->separate_specular ? "gloss" : "vec3(0.0)");
}

static void
write_colors(struct text *out, const struct fixed_vertex_key *key)
{
    if (!key->lit) {
        text_puts(out, "    gl_FrontColor = gl_Color;\n    gl_FrontSecondaryColor = gl_SecondaryColor;\n");
        return;
    }
    text_printf(out, "    vec3 viewer = %s;\n", key->local_viewer ? "-unit(eye.xyz)" : "vec3(0.0, 0.0, 1.0)");
    foreach_bit (light, key->lights)
        write_light_geometry(out, key, light);
    for (unsigned side = 0; side <= key->two_side; side++)
        write_lit_side(out, key, side);
}

static void
write_texcoord(struct text *out, const struct fixed_vertex_key *key, unsigned unit)
{
    text_printf(out, "    coord = gl_MultiTexCoord%u;\n", unit);
    for (unsigned i = 0; i < 4; i++) {
        GLenum mode = key->texgen[unit][i];
        char lane = "xyzw"[i];
        if (mode == GL_OBJECT_LINEAR)
            text_printf(out, "    coord.%c = dot(gl_ObjectPlane%c[%u], gl_Vertex);\n", lane, "STRQ"[i], unit);
        else if (mode == GL_EYE_LINEAR)
            text_printf(out, "    coord.%c = dot(gl_EyePlane%c[%u], eye);\n", lane, "STRQ"[i], unit);
        else if (mode)
            text_printf(out, "    coord.%c = %s.%c;\n", lane,
                        mode == GL_SPHERE_MAP   ? "sphere"
                        : mode == GL_NORMAL_MAP ? "normal"
                                                : "mirrored",
                        lane);
    }
    if (key->texture_matrices & BIT(unit))
        text_printf(out, "    coord = gl_TextureMatrix[%u] * coord;\n", unit);
    text_printf(out, "    gl_TexCoord[%u] = coord;\n", unit);
}

void
fixed_write_vertex_shader(struct text *out, const struct fixed_vertex_key *key)
{
    text_puts(out, "#version 130\n#extension GL_ARB_explicit_attrib_location : require\n");
    foreach_bit (i, key->arrays)
        text_printf(out, "layout(location = %u) in vec4 ivy_material%u;\n", MATERIAL_ATTRIBUTE0 + (unsigned)i,
                    (unsigned)i);

    if (key->point_size_array)
        text_printf(out, "layout(location = %d) in float ivy_point_size;\n", ATTRIBUTE_ES1_POINT_SIZE);
    else
        text_puts(out, "#define ivy_point_size gl_Point.size\n");

    /* Both helpers are defined at zero, where normalize() and pow() are not. */
    text_puts(out, "#define unit(v) ((v) * inversesqrt(max(dot(v, v), 1e-30)))\n"
                   "#define power(x, y) pow(max(x, 1e-37), y)\n"
                   "void main() {\n"
                   "    gl_Position = ftransform();\n"
                   "    vec4 eye = gl_ModelViewMatrix * gl_Vertex, coord;\n"
                   "    vec3 normal = gl_NormalMatrix * gl_Normal;\n");
    if (key->normalize)
        text_puts(out, "    normal = unit(normal);\n");
    if (key->rescale_normal)
        text_puts(out, "    normal *= gl_NormalScale;\n");
    write_colors(out, key);

    text_puts(out, "    vec3 mirrored = reflect(unit(eye.xyz), normal), bent = mirrored + vec3(0.0, 0.0, 1.0);\n"
                   "    vec2 sphere = unit(bent).xy * 0.5 + 0.5;\n");
    foreach_bit (unit, key->texcoords)
        write_texcoord(out, key, unit);

    text_printf(out, "    gl_FogFragCoord = %s;\n",
                key->fog_source == GL_FOG_COORD       ? "gl_FogCoord"
                : key->fog_source == GL_EYE_RADIAL_NV ? "length(eye.xyz)"
                : key->fog_source == GL_EYE_PLANE     ? "eye.z"
                                                      : "abs(eye.z)");
    if (key->clip_vertex)
        text_puts(out, "    gl_ClipVertex = eye;\n");
    if (key->attenuate_points)
        text_puts(
            out,
            "    float away = abs(eye.z);\n"
            "    gl_PointSize = clamp(ivy_point_size * inversesqrt(gl_Point.distanceConstantAttenuation +\n"
            "        away * (gl_Point.distanceLinearAttenuation + away * gl_Point.distanceQuadraticAttenuation)),\n"
            "        gl_Point.sizeMin, gl_Point.sizeMax);\n");
    text_puts(out, "}\n");
}
