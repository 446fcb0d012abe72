subdir('glsl')
subdir('ir')
subdir('opt')
subdir('gen7')
