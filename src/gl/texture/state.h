/* The context's texture units. */
#pragma once

#include "compiler/program.h"
#include "gl/object.h"

enum { GL_UNIT_COUNT = MAX_COMBINED_SAMPLERS };

struct gl_texture_unit {
    struct gl_texture *textures[SAMPLER_TARGET_COUNT]; /* never NULL */
    struct gl_sampler *sampler;
    GLfloat lod_bias; /* of glTexEnv; GL_DIRTY_TEXTURES */
    uint16_t enabled; /* of glEnable: a bit for each enum sampler_target */
};

struct gl_image_unit {
    struct gl_texture *texture;
    GLint level, layer;
    GLenum access, format;
    bool layered;
};

struct gl_texture_state {
    GLuint active;
    uint32_t enabled_units; /* those with anything enabled */
    bool seamless;
    struct gl_texture_unit units[GL_UNIT_COUNT];
    struct gl_image_unit images[MAX_IMAGE_UNITS];
    struct gl_texture *defaults[SAMPLER_TARGET_COUNT];
    struct gl_texture *proxies[SAMPLER_TARGET_COUNT]; /* made on first use */
};
