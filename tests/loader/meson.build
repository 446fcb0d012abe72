egl_test = executable('egl_test', 'egl_test.c',
  dependencies: [gl_harness, dependency('gbm'), libdrm.partial_dependency(compile_args: true)])
test('loader dri', ivy_run, args: on_model + ['--loader', 'dri', egl_test], depends: gl_stack, suite: 'gl')
# ivy's own vendor has no GBM platform.
test('loader egl', ivy_run, args: on_model + ['--loader', 'egl', egl_test, 'a_gbm_client*'], depends: gl_stack, suite: 'gl')

pixmap_test = executable('pixmap_test', 'pixmap_test.c', dependencies: [gl_harness, dependency('x11')])
test('loader pixmaps', find_program('sh'), depends: gl_stack, suite: 'gl',
     args: ['-c', 'xvfb-run -a "$@"', 'sh', ivy_run, on_model, '--loader', 'egl', pixmap_test])

programs = {
  'gl': [
    ['exports'], ['demo'], ['declines'], ['info'],
    ['gears', 'glxgears', 'dri'], ['gears', 'es2gears_x11', 'dri'], ['gears', 'es2gears_x11', 'egl'],
    ['weston', 'weston-simple-egl', 'dri'], ['weston', 'weston-simple-egl', 'egl'],
    ['weston', 'glmark2-es2-wayland', 'dri'],
  ],
  'full': [['glmark2', 'glmark2'], ['glmark2', 'glmark2-es2'], ['game', 'neverball'], ['game', 'extremetuxracer'],
           ['gears', 'glxgears', 'dri3'], ['gears', 'es2gears_x11', 'dri3']],
}
foreach suite, cases : programs
  foreach case : cases
    test('programs ' + ' '.join(case), python, args: [files('programs_test.py'), meson.project_build_root(), case],
         depends: product, suite: suite, timeout: suite == 'full' ? 600 : 60)
  endforeach
endforeach

foreach kind : ['prefix', 'debian']
  test('install ' + kind, python, args: [files('install_test.py'), kind], suite: 'full', timeout: 600)
endforeach
