link_time = executable('link-time', 'link_time.c', '../src/tools/ivyc/source.c', dependencies: [compiler_dep, epoxy])
executable('draw-cost', 'draw_cost.c', dependencies: epoxy)
executable('large-shaders', 'large_shaders.c', dependencies: compiler_dep)

test('shader benchmark', python, args: [files('shaders_test.py'), meson.project_build_root()],
     depends: [product, link_time], suite: 'gl')
test('glmark2 replay', python, args: [files('replay.py'), '--build', meson.project_build_root(), '--untimed',
                                   '--match', 'glmark2'],
     depends: product, suite: 'full', timeout: 900)
