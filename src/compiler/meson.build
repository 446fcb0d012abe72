compiler_sources += files()
compiler_sources += files('phases.c', 'program_blob.c')

subdir('glsl')
subdir('ir')
subdir('opt')
subdir('gen7')
