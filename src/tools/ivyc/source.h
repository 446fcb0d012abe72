/* Finds the shaders in a file. */
#pragma once

#include "ivy/compiler.h"
#include "util/array.h"

struct source {
    const char *path, *text; /* the text ends in a NUL */
    size_t length;
    int line_offset; /* added to a line of the text, gives the line of the file */
    enum ivy_stage stage;
    enum ivy_language language;
};

struct sources {
    struct arena *arena;
    ARRAY(struct source) shaders;
    enum ivy_profile profile;
    unsigned required_version; /* under [require], or 0 */
    ARRAY(struct ivy_location) attributes, outputs;
    ARRAY(const char *) captured;
    bool is_dump;                 /* its shaders are as the application gave them */
    struct ivy_link_options link; /* from the comments that IVY_DUMP_DIR writes */
};

/* The stage that a file's name gives, or -1. */
int stage_of_path(const char *path);
/* The profile that a word names, or -1. */
int profile_of_name(const char *name);
bool has_suffix(const char *path, const char *suffix);

/* `text` must outlive the sources. */
void sources_add_shader(struct sources *sources, const char *path, const char *text, size_t length);
void sources_add_shader_test(struct sources *sources, const char *path, const char *text);
