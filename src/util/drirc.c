/* Reads one of Mesa's files of options for applications:
 *
 *     <driconf>
 *         <device driver="crocus">
 *             <application name="A game" executable="game.x86_64">
 *                 <option name="force_glsl_extensions_warn" value="true"/>
 *
 * An element applies if each attribute that selects something matches, and so do those of the elements round it.
 */
#include <errno.h>
#include <expat.h>
#include <limits.h>
#include <regex.h>
#include <sha1.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "util/debug.h"
#include "util/options.h"

struct reader {
    XML_Parser parser;
    struct options options;
    const char *path, *program;
    unsigned depth, ignored_from; /* the depth of the outermost element that does not apply, or 0 */
};

/* Wine passes a Windows path, and some programs append their arguments to argv[0]. */
static const char *
program_name(char buffer[static PATH_MAX])
{
    const char *name = secure_getenv("MESA_DRICONF_EXECUTABLE_OVERRIDE") ?: secure_getenv("MESA_PROCESS_NAME");
    if (name)
        return name;

    bool is_own_path = realpath("/proc/self/exe", buffer) && !strncmp(buffer, program_invocation_name, strlen(buffer));
    name = is_own_path ? buffer : program_invocation_name;
    const char *separator = strrchr(name, '/') ?: strrchr(name, '\\');
    return separator ? separator + 1 : name;
}

/* What was written for this chip's drivers in Mesa is meant for ivy too. */
static bool
matches_driver(const struct reader *reader, const char *value)
{
    return !strcmp(value, "ivy") || !strcmp(value, "crocus") || !strcmp(value, "i965");
}

static bool
matches_kernel_driver(const struct reader *reader, const char *value)
{
    return !strcmp(value, "i915");
}

static bool
matches_screen(const struct reader *reader, const char *value)
{
    return !strcmp(value, "0");
}

static bool
matches_executable(const struct reader *reader, const char *value)
{
    return !strcmp(value, reader->program);
}

static bool
matches_pattern(const struct reader *reader, const char *value)
{
    regex_t pattern;

    if (regcomp(&pattern, value, REG_EXTENDED | REG_NOSUB))
        return false;
    bool matches = !regexec(&pattern, reader->program, 0, NULL, 0);
    regfree(&pattern);
    return matches;
}

static bool
matches_digest(const struct reader *reader, const char *value)
{
    char digest[SHA1_DIGEST_STRING_LENGTH];

    return SHA1File("/proc/self/exe", digest) && !strcasecmp(digest, value);
}

/* The cheap ones come first. Those with no function select other chips, or Vulkan programs. */
static const struct {
    const char *element, *attribute;
    bool (*matches)(const struct reader *reader, const char *value);
} selectors[] = {
    { "device", "driver", matches_driver },
    { "device", "kernel_driver", matches_kernel_driver },
    { "device", "screen", matches_screen },
    { "device", "device" },
    { "engine", "engine_name_match" },
    { "application", "application_name_match" },
    { "application", "executable", matches_executable },
    { "application", "executable_regexp", matches_pattern },
    { "application", "sha1", matches_digest },
};

static const char *
attribute(const char **attributes, const char *name)
{
    while (*attributes && strcmp(*attributes, name))
        attributes += 2;
    return *attributes ? attributes[1] : NULL;
}

static bool
applies(const struct reader *reader, const char *element, const char **attributes)
{
    for (size_t i = 0; i < ARRAY_SIZE(selectors); i++) {
        const char *value =
            strcmp(element, selectors[i].element) ? NULL : attribute(attributes, selectors[i].attribute);
        if (value && !(selectors[i].matches && selectors[i].matches(reader, value)))
            return false;
    }
    return true;
}

/* Newer expats prefer a 64-bit form, which Debian 12's lacks. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void
report(const struct reader *reader, const char *skipped, const char *cause)
{
    if (debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: %s:%lu: %s is skipped: %s\n", reader->path,
                     (unsigned long)XML_GetCurrentLineNumber(reader->parser), skipped, cause);
}

static void
start_element(void *data, const char *element, const char **attributes)
{
    struct reader *reader = data;

    reader->depth++;
    if (!reader->ignored_from && !applies(reader, element, attributes))
        reader->ignored_from = reader->depth;
    if (reader->ignored_from || strcmp(element, "option"))
        return;

    const char *name = attribute(attributes, "name"), *value = attribute(attributes, "value");
    if (!name || !value)
        report(reader, "an option", "it needs a name and a value");
    else if (!set_option(&reader->options, name, value))
        report(reader, name, "the value does not suit it");
}

static void
end_element(void *data, const char *element)
{
    struct reader *reader = data;

    if (reader->ignored_from == reader->depth--)
        reader->ignored_from = 0;
}

static bool
parse_file(XML_Parser parser, FILE *file)
{
    char chunk[8192];
    size_t size;

    do {
        size = fread(chunk, 1, sizeof chunk, file);
        if (XML_Parse(parser, chunk, (int)size, !size) != XML_STATUS_OK)
            return false;
    } while (size);
    return true;
}

void
read_drirc(struct options *options, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return;

    char name[PATH_MAX];
    struct reader reader = { XML_ParserCreate(NULL), *options, path, program_name(name) };
    if (reader.parser) {
        XML_SetUserData(reader.parser, &reader);
        XML_SetElementHandler(reader.parser, start_element, end_element);
        if (parse_file(reader.parser, file))
            *options = reader.options;
        else
            report(&reader, "the file", XML_ErrorString(XML_GetErrorCode(reader.parser)));
        XML_ParserFree(reader.parser);
    }
    fclose(file);
}
