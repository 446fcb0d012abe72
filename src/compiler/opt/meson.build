compiler_sources += files('pipeline.c')
