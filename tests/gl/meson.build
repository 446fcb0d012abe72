# For any test of the GL API: `dependencies: gl_harness`, then #include "harness.h".
gl_harness = declare_dependency(
  link_with: static_library('gl-harness', 'harness.c', dependencies: [cmocka, epoxy]),
  include_directories: include_directories('.'), dependencies: [cmocka, epoxy, libm, threads])

foreach name : ['blend', 'direct', 'draw', 'emulation', 'errors', 'framebuffer', 'hazard', 'include', 'lifetime', 'memory',
                'pipeline', 'program', 'query', 'raster', 'sample', 'stages', 'state', 'texture', 'texture_es',
                'threads', 'view']
  program = executable(name + '_test', name + '_test.c', dependencies: gl_harness,
                       install: get_option('check'), install_dir: check_folder / 'tests/gl')
  check_programs += program
  scarce = name == 'lifetime' ? ['--model', 'memory=64'] : []
  test('gl ' + name, ivy_run, args: on_model + scarce + [program], depends: gl_stack, suite: 'gl')
  if name == 'memory'
    test('gl robust access', ivy_run, args: on_model + ['--model', 'bounds=off', program],
         env: ['CMOCKA_TEST_FILTER=a_robust*'], depends: gl_stack, suite: 'gl')
  endif
endforeach
if not get_option('tests')
  subdir_done()
endif

calls_table = custom_target('gl-calls', input: 'calls.py', output: 'calls.c', depend_files: gl_registry,
  command: [gl_python, '@INPUT@', gl_xml, files('../../src/gl/extensions.c'), '@OUTPUT@'])
calls_test = executable('calls_test', 'calls_test.c', 'arguments.c', 'failing_malloc.c', calls_table,
                        dependencies: gl_harness, export_dynamic: true)
foreach suite, seeds : {'gl': '2', 'full': '100'}
  test('gl random calls ' + seeds, files('run-calls'), args: [ivy_run, '--device', 'model', calls_test, '1', seeds],
       depends: gl_stack, suite: suite, timeout: 600)
endforeach

test('gl options', ivy_run, args: on_model + [executable('options_test', 'options_test.c', dependencies: gl_harness)],
     env: ['dual_color_blend_by_location=true', 'force_gl_map_buffer_synchronized=true', 'force_gl_names_reuse=true',
           'force_integer_tex_nearest=true'], depends: gl_stack, suite: 'gl')

test('gl traffic', ivy_run, depends: gl_stack, suite: 'gl',
     args: on_model + ['--counters', meson.current_build_dir() / 'traffic.json',
                       executable('traffic_test', 'traffic_test.c', dependencies: gl_harness)])

# Not strict, since the model reports the hang.
test('gl reset', ivy_run, args: ['--device', 'model', executable('reset_test', 'reset_test.c', dependencies: gl_harness)],
     depends: gl_stack, suite: 'gl')

test('gl threads under TSan', files('tsan'), args: meson.project_build_root(), depends: [ivy_run, gl_stack],
     suite: 'full', timeout: 600)

test('gl extension table', python, suite: 'unit',
     args: ['-B', files('../../src/gl/generate/offered.py'), 'check', files('../../src/gl/extensions.c', '../../docs/opengl.md')])

test('gl extensions beside crocus', python, args: [files('extensions_test.py'), ivy_run], depends: product, suite: 'gl')
test('gl settings', python, args: [files('settings_test.py'), meson.project_build_root()], depends: product, suite: 'gl')
