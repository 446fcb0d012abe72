/* The one table of a program's resources, as every query sees it. */
#pragma once

#include "gl/program/program.h"

/* A program that is not linked answers as one with nothing in it. */
const struct ivy_program *gl_reflection(const struct gl_program *program);

/* NULL if there is none; the second then raises an error. */
const struct program_resource *gl_resource_with_index(const struct ivy_program *linked, enum resource_kind kind,
                                                      GLuint index);
const struct program_resource *gl_resource_at(struct gl_context *ctx, const struct gl_program *program,
                                              enum resource_kind kind, GLuint index);

/* GL_INVALID_INDEX if there is none. */
GLuint gl_resource_index(const struct gl_program *program, enum resource_kind kind, const char *name);

/* Of the element that is named, or -1. */
GLint gl_resource_location(const struct gl_program *program, enum resource_kind kind, const char *name);
GLint gl_output_index(const struct gl_program *program, const char *name);

static inline const char *
gl_resource_name(const struct program_resource *resource)
{
    return resource->is_nameless ? "" : resource->name;
}

bool gl_copy_resource_name(struct gl_context *ctx, enum resource_kind kind, const struct program_resource *resource,
                           GLsizei room, GLsizei *length, GLchar *out);

/* Writes at most `room` values of a property of glGetProgramResourceiv that the kind has, and gives how many. */
GLsizei gl_resource_property(const struct gl_program *program, enum resource_kind kind,
                             const struct program_resource *resource, GLenum property, GLsizei room, GLint *out);

/* Its largest value among the resources of a kind. */
GLint gl_largest_property(const struct gl_program *program, enum resource_kind kind, GLenum property);
