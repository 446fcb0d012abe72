/* Reads single shaders, and the .shader_test files of piglit and shader-db. */
#include "tools/ivyc/source.h"

#include <strings.h>

#include <stdlib.h>

#include "compiler/dump.h"
#include "compiler/module.h"
#include "compiler/stage.h"

static const char passthrough[] =
    "#if __VERSION__ >= 130\nin vec4 piglit_vertex;\n#else\nattribute vec4 piglit_vertex;\n"
    "#endif\nvoid main() { gl_Position = piglit_vertex; }\n";

bool
has_suffix(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && !strcasecmp(path + strlen(path) - strlen(suffix), suffix);
}

int
stage_of_path(const char *path)
{
    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        if (has_suffix(path, stage_traits[stage].suffix))
            return stage;
    }
    if (has_suffix(path, ".spv"))
        return IVY_STAGE_VERTEX; /* until the module says otherwise */
    return has_suffix(path, ".vp") ? IVY_STAGE_VERTEX : has_suffix(path, ".fp") ? IVY_STAGE_FRAGMENT : -1;
}

int
profile_of_name(const char *name)
{
    for (unsigned i = 0; i < ARRAY_SIZE(profile_names); i++) {
        if (!strcmp(name, profile_names[i]))
            return i;
    }
    return -1;
}

static const char *
next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static bool
starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static const char *
skip_byte_order_mark(const char *text)
{
    return starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

/* What follows the word of a #version line, or NULL. */
static const char *
find_version(const char *text)
{
    for (const char *line = skip_byte_order_mark(text); *line; line = next_line(line)) {
        const char *at = line + strspn(line, " \t");
        if (*at == '#' && starts_with(at += 1 + strspn(at + 1, " \t"), "version"))
            return at + strlen("version") + strspn(at + strlen("version"), " \t");
    }
    return NULL;
}

void
sources_add_shader(struct sources *sources, const char *path, const char *text, size_t length)
{
    bool is_assembly = has_suffix(path, ".vp") || has_suffix(path, ".fp");
    const char *version = is_assembly ? NULL : find_version(text);

    if (is_spirv(text, length)) {
        array_push(sources->arena, &sources->shaders,
                   (struct source){ path, text, length, 0, MAX(spirv_stage(text, length), 0) });
        return;
    }
    if (version && (starts_with(version, "100") || starts_with(version, "300") || starts_with(version, "310") ||
                    starts_with(version, "320")))
        sources->profile = IVY_PROFILE_ES;
    array_push(sources->arena, &sources->shaders,
               (struct source){ path, text, length, 0, stage_of_path(path),
                                is_assembly ? IVY_LANGUAGE_ASSEMBLY : IVY_LANGUAGE_GLSL });
}

/* As in piglit, a shader without a #version gets the required one. */
static void
add_section(struct sources *sources, struct source source, unsigned version)
{
    source.text = arena_strndup(sources->arena, source.text, source.length);
    if (version && !sources->is_dump && !source.language && !find_version(source.text)) {
        source.text =
            arena_printf(sources->arena, "#version %u%s\n%s", version, version == 300 ? " es" : "", source.text);
        source.length = strlen(source.text);
        source.line_offset--;
    }
    array_push(sources->arena, &sources->shaders, source);
}

/* A dump has a SPIR-V module as words in hexadecimal. */
static void
add_module(struct sources *sources, const char *path, enum ivy_stage stage, const char *text)
{
    ARRAY(uint32_t) words = { 0 };
    char *end;

    for (uint32_t word = strtoul(text, &end, 16); end != text; word = strtoul(text = end, &end, 16))
        array_push(sources->arena, &words, word);
    array_push(
        sources->arena, &sources->shaders,
        (struct source){ path, words.count ? (char *)words.items : "", words.count * sizeof(uint32_t), 0, stage });
}

static unsigned
required_version(struct sources *sources, const char *line)
{
    bool es = starts_with(line, "GLSL ES");
    const char *number = line + strspn(line, "GLSE>= \t");

    if (number[0] < '1' || number[0] > '9' || number[1] != '.' || strspn(number + 2, "0123456789") != 2)
        return 0;
    if (es && !sources->is_dump)
        sources->profile = IVY_PROFILE_ES;
    return (number[0] - '0') * 100 + (number[2] - '0') * 10 + number[3] - '0';
}

static const char *
rest_of_line(struct sources *sources, const char *at)
{
    at += strspn(at, " ");
    return arena_strndup(sources->arena, at, strcspn(at, "\r\n"));
}

static struct ivy_location
read_location(struct sources *sources, const char *at, bool has_index)
{
    char *end;
    uint32_t location = strtoul(at, &end, 10), index = has_index ? strtoul(end, &end, 10) : 0;

    return (struct ivy_location){ rest_of_line(sources, end), location, index };
}

static void
read_profile(struct sources *sources, const char *at)
{
    int profile = profile_of_name(rest_of_line(sources, at));

    if (profile >= 0) {
        sources->profile = profile;
        sources->is_dump = true;
    }
}

/* Gives the first line that is no comment. */
static const char *
read_link_options(struct sources *sources, const char *line, int *number)
{
    struct ivy_link_options *link = &sources->link;

    for (; *line == '#'; line = next_line(line), ++*number) {
        bool separate = starts_with(line, "# capture separate ");

        if (starts_with(line, "# profile "))
            read_profile(sources, strchr(line + 2, ' '));
        else if (starts_with(line, "# attribute "))
            array_push(sources->arena, &sources->attributes, read_location(sources, strchr(line + 2, ' '), false));
        else if (starts_with(line, "# output "))
            array_push(sources->arena, &sources->outputs, read_location(sources, strchr(line + 2, ' '), true));
        else if (separate || starts_with(line, "# capture interleaved "))
            array_push(sources->arena, &sources->captured, rest_of_line(sources, strchr(line + 10, ' ')));
        link->capture_separately |= separate;
        link->allow_unwritten_inputs |= starts_with(line, "# allow unwritten inputs");
        link->separable |= starts_with(line, "# separable");
        if (starts_with(line, "# separate stages "))
            link->separate_stages = strtoul(line + strlen("# separate stages "), NULL, 10);
    }
    link->attributes = sources->attributes.items;
    link->outputs = sources->outputs.items;
    link->captured = sources->captured.items;
    link->attribute_count = sources->attributes.count;
    link->output_count = sources->outputs.count;
    link->captured_count = sources->captured.count;
    return line;
}

static const char *
without_carriage_returns(struct arena *arena, const char *text)
{
    if (!strchr(text, '\r'))
        return text;

    char *copy = arena_alloc(arena, strlen(text) + 1), *out = copy;

    for (; *text; text++) {
        if (*text != '\r' || text[1] != '\n')
            *out++ = *text == '\r' ? '\n' : *text;
    }
    *out = '\0';
    return copy;
}

/* A line of GLSL may start with a bracket too. */
static bool
starts_section(const char *line)
{
    static const char *const words[] = { "[require]",  "[test]",     "[vertex ", "[tessellation ",
                                         "[geometry ", "[fragment ", "[compute " };

    for (unsigned i = 0; *line == '[' && i < ARRAY_SIZE(words); i++) {
        if (starts_with(line, words[i]))
            return true;
    }
    return false;
}

static size_t
section_length(const char *start)
{
    const char *line = start;

    while (*line && !starts_section(line))
        line = next_line(line);
    return line - start;
}

void
sources_add_shader_test(struct sources *sources, const char *path, const char *text)
{
    unsigned version = 0;
    int number = 1;

    text = without_carriage_returns(sources->arena, skip_byte_order_mark(text));
    text = read_link_options(sources, text, &number);
    for (const char *line = text; *line; line = next_line(line), number++) {
        if (!version && starts_with(line, "GLSL"))
            version = sources->required_version = required_version(sources, line);
        if (starts_with(line, "[vertex shader passthrough]"))
            add_section(sources, (struct source){ path, passthrough, sizeof passthrough - 1, number, IVY_STAGE_VERTEX },
                        version);
        for (unsigned stage = 0; stage < IVY_STAGES && *line == '['; stage++) {
            if (starts_with(line, arena_printf(sources->arena, "[%s shader spirv words]", stage_names[stage])))
                add_module(sources, path, stage, next_line(line));

            bool is_assembly = starts_with(line, arena_printf(sources->arena, "[%s program]", stage_names[stage]));
            if (!is_assembly && !starts_with(line, arena_printf(sources->arena, "[%s shader]", stage_names[stage])))
                continue;
            const char *start = next_line(line);
            add_section(sources,
                        (struct source){ path, start, section_length(start), number, stage,
                                         is_assembly ? IVY_LANGUAGE_ASSEMBLY : IVY_LANGUAGE_GLSL },
                        version);
        }
    }
}
