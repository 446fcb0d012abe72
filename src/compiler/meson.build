compiler_sources += files()
compiler_sources += files('phases.c')

subdir('glsl')
subdir('ir')
subdir('opt')
subdir('gen7')
