executable('link-time', 'link_time.c', '../src/tools/ivyc/source.c', dependencies: [util_dep, epoxy])
executable('large-shaders', 'large_shaders.c', dependencies: compiler_dep)
