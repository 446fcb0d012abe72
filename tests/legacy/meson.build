foreach name : ['immediate', 'list', 'fixed_function', 'render_mode', 'pixels', 'vendor']
  test('legacy ' + name, ivy_run, depends: gl_stack, suite: 'gl',
       args: on_model + [executable(name + '_test', name + '_test.c', dependencies: gl_harness)])
endforeach

accum_test = executable('accum_test', 'accum_test.c', dependencies: [gl_harness, dependency('x11')])
test('legacy accum', find_program('env'), args: ['xvfb-run', '-a', ivy_run, on_model, accum_test], depends: gl_stack, suite: 'gl')
