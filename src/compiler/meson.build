compiler_sources += files()

subdir('glsl')
subdir('ir')
subdir('opt')
subdir('gen7')
