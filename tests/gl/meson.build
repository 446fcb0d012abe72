# For any test of the GL API: `dependencies: gl_harness`, then #include "harness.h".
gl_harness = declare_dependency(
  link_with: static_library('gl-harness', 'harness.c', dependencies: [cmocka, epoxy]),
  include_directories: include_directories('.'), dependencies: [cmocka, epoxy, libm, threads])

foreach name : ['state', 'texture', 'texture_es', 'framebuffer', 'errors', 'draw', 'blend', 'program', 'threads']
  test('gl ' + name, ivy_run, args: on_model + [executable(name + '_test', name + '_test.c', dependencies: gl_harness)],
       depends: gl_stack, suite: 'gl')
endforeach

# Not strict, since the model reports the hang.
test('gl reset', ivy_run, args: ['--device', 'model', executable('reset_test', 'reset_test.c', dependencies: gl_harness)],
     depends: gl_stack, suite: 'gl')

foreach suite, seeds : {'gl': '6', 'full': '300'}
  test('gl random calls ' + seeds, ivy_run,
       args: on_model + [python.full_path(), '-B', files('random_calls.py'), gl_xml, '0', seeds],
       depends: gl_stack, suite: suite, timeout: 300)
endforeach

test('gl threads under TSan', files('tsan'), args: meson.project_build_root(), depends: [ivy_run, gl_stack],
     suite: 'full', timeout: 600)

test('gl extension table', python, suite: 'unit',
     args: ['-B', files('../../src/gl/generate/offered.py'), 'check', files('../../src/gl/extensions.c', '../../docs/opengl.md')])
