/* Writes a program's sources and link options as a .shader_test. */
#include "compiler/dump.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "compiler/shader.h"
#include "compiler/spirv/words.h"
#include "util/debug.h"

const char *const profile_names[] = {
    [IVY_PROFILE_COMPATIBILITY] = "compatibility", [IVY_PROFILE_CORE] = "core", [IVY_PROFILE_ES] = "es"
};

/* The format has no place for link options, so they go in comments that ivyc understands. */
static void
write_options(FILE *file, const struct ivy_link_options *options)
{
    for (uint32_t i = 0; i < options->attribute_count; i++)
        fprintf(file, "# attribute %u %s\n", options->attributes[i].location, options->attributes[i].name);
    for (uint32_t i = 0; i < options->output_count; i++)
        fprintf(file, "# output %u %u %s\n", options->outputs[i].location, options->outputs[i].index,
                options->outputs[i].name);
    for (uint32_t i = 0; i < options->captured_count; i++)
        fprintf(file, "# capture %s %s\n", options->capture_separately ? "separate" : "interleaved",
                options->captured[i]);
    if (options->allow_unwritten_inputs)
        fputs("# allow unwritten inputs\n", file);
    if (options->separable)
        fputs("# separable\n", file);
    if (options->separate_stages)
        fprintf(file, "# separate stages %u\n", options->separate_stages);
}

static void
write_module(FILE *file, const struct ivy_shader *shader)
{
    fprintf(file, "[%s shader spirv words]", stage_names[shader->stage]);
    for (size_t i = 0; i < shader->length / 4; i++)
        fprintf(file, "%c%08x", i % 8 ? ' ' : '\n', module_word(shader->source, i));
    fputc('\n', file);
}

static void
write_program(FILE *file, const struct ivy_program *program, struct ivy_shader *const *shaders, size_t count,
              const struct ivy_link_options *options)
{
    /* This line also tells ivyc that the sources are whole, and get no #version from [require]. */
    if (count)
        fprintf(file, "# profile %s\n", profile_names[shaders[0]->profile]);
    write_options(file, options);
    fprintf(file, "[require]\nGLSL %s>= %u.%02u\n\n", program->es ? "ES " : "", program->version / 100u,
            program->version % 100u);
    for (size_t i = 0; i < count; i++) {
        const char *source = shaders[i]->source;
        if (is_spirv(source, shaders[i]->length)) {
            write_module(file, shaders[i]);
            continue;
        }

        bool ends_line = *source && source[strlen(source) - 1] == '\n';
        fprintf(file, "[%s %s]\n%s%s", stage_names[shaders[i]->stage],
                shaders[i]->language == IVY_LANGUAGE_ASSEMBLY ? "program" : "shader", source, ends_line ? "" : "\n");
    }
}

void
dump_program(const struct ivy_program *program, struct ivy_shader *const *shaders, size_t count,
             const struct ivy_link_options *options)
{
    struct text path = { 0 };

    mkdir(settings()->dump_dir, 0777);
    text_printf(&path, "%s/%016" PRIx64 ".shader_test", settings()->dump_dir, program->key[0]);

    FILE *file = path.failed ? NULL : fopen(path.data, "we");
    if (file)
        write_program(file, program, shaders, count, options);
    if (!file || fclose(file))
        debug_printf("ivy: cannot write %s: %s\n", text_string(&path), strerror(errno));
    text_free(&path);
}
