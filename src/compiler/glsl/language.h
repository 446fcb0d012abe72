/* The dialect that a shader is written in: its version and extensions, and the features that follow from them. */
#pragma once

#include "compiler/stage.h"

enum extension {
#define EXTENSION(name, ...) EXTENSION_##name,
#include "compiler/glsl/extensions.def"
#undef EXTENSION
    EXTENSION_COUNT
};

enum feature {
#define FEATURE(name, ...) FEATURE_##name,
#include "compiler/glsl/features.def"
#undef FEATURE
    FEATURE_COUNT
};

static_assert(FEATURE_COUNT <= 256 && EXTENSION_COUNT <= 240, "tables hold these in bytes");

struct language {
    bool features[FEATURE_COUNT];
    bool extensions[EXTENSION_COUNT]; /* the enabled ones */
    uint16_t version;
    uint8_t stage;   /* enum ivy_stage */
    uint8_t profile; /* enum ivy_profile of the context */
    bool es, compatibility;
};

extern const char *const extension_names[EXTENSION_COUNT];

/* Takes the words of a #version line; `profile` may be "". Returns why they are refused, or NULL. */
const char *language_set_version(struct language *language, unsigned version, const char *profile);
bool language_offers(const struct language *language, enum extension extension);

/* Enables or disables an extension, with those that it stands for. */
void language_switch(struct language *language, enum extension extension, bool enabled);

/* Derives the features again, after a change of version or extensions. */
void language_update(struct language *language);

/* What a shader needs in order to be of its stage at all. */
enum feature stage_feature(enum ivy_stage stage);

/* "GLSL 1.40, GLSL ES 3.00 or GL_ARB_uniform_buffer_object" */
void feature_describe(enum feature feature, char *buffer, size_t size);
