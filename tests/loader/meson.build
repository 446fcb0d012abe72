egl_test = executable('egl_test', 'egl_test.c',
  dependencies: [gl_harness, dependency('gbm'), libdrm.partial_dependency(compile_args: true)])
test('loader dri', ivy_run, args: on_model + ['--loader', 'dri', egl_test], depends: gl_stack, suite: 'gl')
# ivy's own vendor has no GBM platform.
test('loader egl', ivy_run, args: on_model + ['--loader', 'egl', egl_test, 'a_gbm_client*'], depends: gl_stack, suite: 'gl')
