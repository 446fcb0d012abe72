foreach name : ['assembly', 'immediate', 'list', 'fixed_function', 'render_mode', 'pixels', 'vendor', 'es1']
  program = executable(name + '_test', name + '_test.c', dependencies: gl_harness,
                       install: get_option('check'), install_dir: check_folder / 'tests/legacy')
  check_programs += program
  test('legacy ' + name, ivy_run, args: on_model + [program], depends: gl_stack, suite: 'gl')
endforeach
if not get_option('tests')
  subdir_done()
endif

accum_test = executable('accum_test', 'accum_test.c', dependencies: [gl_harness, dependency('x11')])
test('legacy accum', find_program('env'), args: ['xvfb-run', '-a', ivy_run, on_model, accum_test], depends: gl_stack, suite: 'gl')
