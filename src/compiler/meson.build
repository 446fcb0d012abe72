compiler_sources += files('dump.c', 'phases.c', 'program.c', 'program_blob.c', 'shader.c', 'stage.c')

subdir('assembly')
subdir('glsl')
subdir('spirv')
subdir('link')
subdir('ir')
subdir('opt')
subdir('gen7')
