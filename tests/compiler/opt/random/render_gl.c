/* Draws the scene through whatever OpenGL driver the environment selects. */
#include <stdlib.h>

#include "harness.h"
#include "ivy/compiler.h"
#include "scene.h"

static void
set_up(void)
{
    float texels[TEXTURE_SIZE * TEXTURE_SIZE][4];
    GLuint vertex_array, texture, buffer;

    test_enter(test_create_context(TEST_CORE, EGL_NO_CONTEXT, NULL));
    glViewport(0, 0, SCENE_WIDTH, SCENE_HEIGHT);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDisable(GL_DITHER);
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    for (unsigned unit = 0; unit < 2; unit++) {
        for (unsigned i = 0; i < ARRAY_SIZE(texels); i++)
            scene_texel(unit, i % TEXTURE_SIZE, i / TEXTURE_SIZE, texels[i]);
        glActiveTexture(GL_TEXTURE0 + unit);
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIZE, TEXTURE_SIZE, 0, GL_RGBA, GL_FLOAT, texels);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }

    glActiveTexture(GL_TEXTURE0 + IMAGE_UNIT);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32I, IMAGE_SIZE, IMAGE_SIZE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindImageTexture(IMAGE_UNIT, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32I);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, buffer);

    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 32, NULL);
    glVertexAttribIPointer(1, 4, GL_INT, 32, (void *)16);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static GLuint
link_program(const char *text)
{
    GLuint program = glCreateProgram();

    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        char *source = stage_source(text, stage);

        if (!source)
            continue;

        GLuint shader = glCreateShader(stage_traits[stage].gl_type);

        glShaderSource(shader, 1, (const char *const *)&source, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
        free(source);
    }
    glLinkProgram(program);
    return program;
}

static void
run(const struct job *job, struct picture *picture)
{
    if (uses_memory(job)) {
        glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof picture->storage, picture->storage, GL_STREAM_READ);
        glBufferData(GL_ATOMIC_COUNTER_BUFFER, sizeof picture->counter, &picture->counter, GL_STREAM_READ);
    }
    glClear(GL_COLOR_BUFFER_BIT);
    if (group_count(job))
        glDispatchCompute(group_count(job), 1, 1);
    else
        glDrawArrays(is_tessellated(job) ? GL_PATCHES : GL_POINTS, 0, SCENE_POINTS);
    if (uses_memory(job)) {
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof picture->storage, picture->storage);
        glGetBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof picture->counter, &picture->counter);
    }
    glReadPixels(0, 0, SCENE_WIDTH, SCENE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
}

bool
render_with_gl(const struct job *job, struct picture *picture)
{
    static bool ready;
    const struct inputs *in = &job->inputs;
    GLint linked;

    if (!ready)
        set_up();
    ready = true;

    GLuint program = link_program(job->program);

    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) {
        glUseProgram(program);
        glUniform4iv(glGetUniformLocation(program, "ui"), 1, in->ui);
        glUniform4uiv(glGetUniformLocation(program, "uu"), 1, in->uu);
        glUniform4fv(glGetUniformLocation(program, "uf"), 1, in->uf);
        glUniform4fv(glGetUniformLocation(program, "ua"), TABLE_LENGTH, in->ua[0]);
        glBufferData(GL_UNIFORM_BUFFER, sizeof in->block, &in->block, GL_STREAM_DRAW);
        glBufferData(GL_ARRAY_BUFFER, sizeof in->vertices, in->vertices, GL_STREAM_DRAW);
        glUniform1i(glGetUniformLocation(program, "images[0]"), 1);
        (strstr(job->program, "gl_ClipDistance") ? glEnable : glDisable)(GL_CLIP_DISTANCE0);
        run(job, picture);
    }
    glDeleteProgram(program);
    return glGetError() == GL_NO_ERROR && linked;
}
