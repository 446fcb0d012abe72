/* Finds what the language means by a name: a keyword, type, built-in or macro.
 * The hash table is filled once for the process, so a compile sets nothing up. */
#include <pthread.h>

#include "compiler/glsl/builtins/builtins.h"

static const struct {
    const char *name;
    uint8_t token, feature, reserved;
} keywords[] = {
#define KEYWORD(name, token, feature, reserved)                    \
    {                                                              \
        name, TOKEN_##token, FEATURE_##feature, FEATURE_##reserved \
    }
    KEYWORD("attribute", ATTRIBUTE, BEFORE_ES3, ALWAYS),
    KEYWORD("break", BREAK, ALWAYS, NEVER),
    KEYWORD("buffer", BUFFER, STORAGE_BLOCKS, NEVER),
    KEYWORD("case", CASE, 130, NEVER),
    KEYWORD("centroid", CENTROID, CENTROID, NEVER),
    KEYWORD("coherent", COHERENT, MEMORY_QUALIFIERS, ES3),
    KEYWORD("const", CONST, ALWAYS, NEVER),
    KEYWORD("continue", CONTINUE, ALWAYS, NEVER),
    KEYWORD("default", DEFAULT, 130, ALWAYS),
    KEYWORD("demote", DEMOTE, DEMOTE, NEVER),
    KEYWORD("discard", DISCARD, ALWAYS, NEVER),
    KEYWORD("do", DO, ALWAYS, NEVER),
    KEYWORD("else", ELSE, ALWAYS, NEVER),
    KEYWORD("false", FALSE, ALWAYS, NEVER),
    KEYWORD("flat", FLAT, FLAT, ES),
    KEYWORD("for", FOR, ALWAYS, NEVER),
    KEYWORD("highp", HIGHP, 130_OR_ES, 120),
    KEYWORD("if", IF, ALWAYS, NEVER),
    KEYWORD("in", IN, ALWAYS, NEVER),
    KEYWORD("inout", INOUT, ALWAYS, NEVER),
    KEYWORD("invariant", INVARIANT, 120_OR_ES, NEVER),
    KEYWORD("layout", LAYOUT, LAYOUT, NEVER),
    KEYWORD("lowp", LOWP, 130_OR_ES, 120),
    KEYWORD("mediump", MEDIUMP, 130_OR_ES, 120),
    KEYWORD("noperspective", NOPERSPECTIVE, NOPERSPECTIVE, ES3),
    KEYWORD("out", OUT, ALWAYS, NEVER),
    KEYWORD("patch", PATCH, TESSELLATION, ES3),
    KEYWORD("precise", PRECISE, GPU_SHADER5, NEVER),
    KEYWORD("precision", PRECISION, 130_OR_ES, 120),
    KEYWORD("readonly", READONLY, MEMORY_QUALIFIERS, ES3),
    KEYWORD("restrict", RESTRICT, MEMORY_QUALIFIERS, ES3),
    KEYWORD("return", RETURN, ALWAYS, NEVER),
    KEYWORD("sample", SAMPLE, SAMPLE_INTERPOLATION, ES3),
    KEYWORD("shared", SHARED, COMPUTE, NEVER),
    KEYWORD("smooth", SMOOTH, 130, NEVER),
    KEYWORD("struct", STRUCT, ALWAYS, NEVER),
    KEYWORD("subroutine", SUBROUTINE, SUBROUTINES, 400_OR_ES3),
    KEYWORD("switch", SWITCH, 130, ALWAYS),
    KEYWORD("true", TRUE, ALWAYS, NEVER),
    KEYWORD("uniform", UNIFORM, ALWAYS, NEVER),
    KEYWORD("varying", VARYING, BEFORE_ES3, ALWAYS),
    KEYWORD("volatile", VOLATILE, MEMORY_QUALIFIERS, ALWAYS),
    KEYWORD("while", WHILE, ALWAYS, NEVER),
    KEYWORD("writeonly", WRITEONLY, MEMORY_QUALIFIERS, ES3),
#undef KEYWORD
};

/* Words that are only forbidden, from some version on. Those of GLSL 4.00 that ivy lacks are among them. */
static const struct {
    uint8_t feature;
    const char *words;
} reserved_words[] = {
    { FEATURE_ALWAYS, "asm class union enum typedef template this goto inline noinline public static extern "
                      "external interface long short half fixed input output hvec2 hvec3 hvec4 "
                      "fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using" },
    { FEATURE_BEFORE_ES3, "packed" },
    { FEATURE_130_OR_ES, "superp" },
    { FEATURE_130, "common partition active filter" },
    { FEATURE_130_DESKTOP, "row_major image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow" },
    { FEATURE_420_OR_ES3, "resource" },
};

static const struct {
    const char *name;
    uint8_t macro, feature;
} macros[] = {
    { "__LINE__", MACRO_LINE, FEATURE_ALWAYS },
    { "__FILE__", MACRO_FILE, FEATURE_ALWAYS },
    { "__VERSION__", MACRO_VERSION, FEATURE_ALWAYS },
    { "GL_ES", MACRO_ONE, FEATURE_ES },
    { "GL_FRAGMENT_PRECISION_HIGH", MACRO_ONE, FEATURE_130_OR_ES },
    { "GL_core_profile", MACRO_ONE, FEATURE_150_DESKTOP },
    { "GL_compatibility_profile", MACRO_ONE, FEATURE_COMPATIBILITY_150 },
};

enum { BUCKETS = 2048, MAX_WORDS = 1536, LONGEST_WORD = 48 };

static struct entry {
    const char *text;
    uint16_t length;
    struct word word;
} entries[MAX_WORDS];
static uint16_t entry_count = 1;

/* With the top of the hash, so that a name which is no word seldom touches an entry. */
static struct bucket {
    uint16_t entry, tag;
} buckets[BUCKETS];
static pthread_once_t filled = PTHREAD_ONCE_INIT;

static struct bucket *
find_bucket(const char *text, size_t length, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        struct bucket *bucket = &buckets[at % BUCKETS];
        const struct entry *entry = &entries[bucket->entry];
        if (!bucket->entry ||
            (bucket->tag == hash >> 16 && entry->length == length && !memcmp(entry->text, text, length)))
            return bucket;
    }
}

/* The first meaning of a name stands. */
static void
add_word(const char *text, size_t length, struct word word)
{
    char padded[LONGEST_WORD + TEXT_PADDING] = "";
    uint32_t hash = hash_name(memcpy(padded, text, length), length);
    struct bucket *bucket = find_bucket(text, length, hash);

    assert(entry_count < MAX_WORDS && length <= LONGEST_WORD);
    if (!bucket->entry) {
        *bucket = (struct bucket){ entry_count, hash >> 16 };
        entries[entry_count++] = (struct entry){ text, length, word };
    }
}

static void
add(const char *name, enum word_kind kind, unsigned index, enum feature feature, enum feature reserved)
{
    add_word(name, strlen(name), (struct word){ kind, feature, reserved, index });
}

static void
fill(void)
{
    for (unsigned i = 0; i < ARRAY_SIZE(keywords); i++)
        add(keywords[i].name, WORD_KEYWORD, keywords[i].token, keywords[i].feature, keywords[i].reserved);
    for (unsigned i = 0; i < named_type_count; i++)
        add(named_types[i].name, WORD_TYPE, i, named_types[i].feature, named_types[i].reserved);
    for (unsigned i = 0; i < builtin_function_count; i++) {
        if (!i || builtin_functions[i].name != builtin_functions[i - 1].name)
            add(builtin_functions[i].name, WORD_FUNCTION, i, FEATURE_ALWAYS, FEATURE_NEVER);
    }
    for (unsigned i = 0; i < texture_function_count; i++)
        add(texture_functions[i].name, WORD_TEXTURE, i, texture_functions[i].feature, FEATURE_NEVER);
    for (unsigned i = 0; i < builtin_variable_count; i++)
        add(builtin_variables[i].name, WORD_VARIABLE, i, FEATURE_ALWAYS, FEATURE_NEVER);
    for (unsigned i = 0; i < ARRAY_SIZE(macros); i++)
        add(macros[i].name, WORD_MACRO, macros[i].macro, macros[i].feature, FEATURE_NEVER);
    for (unsigned i = 0; i < EXTENSION_COUNT; i++)
        add(extension_names[i], WORD_MACRO, MACRO_EXTENSION + i, FEATURE_ALWAYS, FEATURE_NEVER);
    for (unsigned i = 0; i < ARRAY_SIZE(reserved_words); i++) {
        for (const char *word = reserved_words[i].words; *word; word += *word == ' ') {
            size_t length = strcspn(word, " ");
            add_word(word, length, (struct word){ WORD_KEYWORD, FEATURE_NEVER, reserved_words[i].feature });
            word += length;
        }
    }
}

void
prepare_words(void)
{
    pthread_once(&filled, fill);
}

const struct word *
find_word(const char *text, size_t length, uint32_t hash)
{
    uint16_t index = find_bucket(text, length, hash)->entry;

    return index ? &entries[index].word : NULL;
}
