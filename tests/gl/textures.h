/* What the tests of textures share. */
#pragma once

#include "harness.h"

/* As RGBA bytes. */
#define RED 0xff0000ffu
#define GREEN 0xff00ff00u
#define BLUE 0xffff0000u

/* Bound, and complete with one level of any format. */
static inline GLuint
new_texture(GLenum target)
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

/* At most 8 texels on a side. */
static inline void
fill_level(GLint level, GLsizei side, GLuint color)
{
    GLuint texels[64];

    for (int i = 0; i < 64; i++)
        texels[i] = color;
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

/* Fills the viewport with the first texel of a level of the 2D texture on unit 0. */
static inline void
draw_level(GLint level)
{
    if (!test_integer(GL_CURRENT_PROGRAM))
        test_program("#version 300 es\nin vec4 position; void main() { gl_Position = position; }",
                     "#version 300 es\nprecision highp float; uniform sampler2D image; uniform float level;"
                     "out vec4 color; void main() { color = textureLod(image, vec2(0.01), level); }");
    glUniform1f(glGetUniformLocation(test_integer(GL_CURRENT_PROGRAM), "level"), (GLfloat)level);
    test_draw_square();
}

static inline void
clear_to(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    glClearColor(red, green, blue, alpha);
    glClear(GL_COLOR_BUFFER_BIT);
}
