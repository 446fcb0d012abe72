loaders = dri_driver.length() > 0 ? ['dri', 'egl'] : ['egl']

egl_test = executable('egl_test', 'egl_test.c', dependencies: [gl_harness, dependency('gbm'), libdrm])
foreach loader : loaders
  test('loader ' + loader, ivy_run, args: on_model + ['--loader', loader, egl_test], depends: gl_stack, suite: 'gl')
endforeach

# Each case is a function of programs_test.py, and its arguments.
programs_test = [files('programs_test.py'), meson.project_build_root()]
quick = [['exports'], ['demo'], ['declines'], ['opts_in'], ['weston', 'weston-simple-egl', 'egl', 'pixman']]
long = [['glmark2', 'glmark2'], ['glmark2', 'glmark2-es2'], ['game', 'neverball'], ['game', 'extremetuxracer']]
foreach loader : loaders
  quick += [['info', loader, 'xvfb'], ['three_colors', 'glxgears', loader, 'xvfb'], ['weston', 'weston-simple-egl', loader]]
  long += [['info', loader, 'xwayland'], ['three_colors', 'glxgears', loader, 'xwayland'],
           ['three_colors', 'es2gears_x11', loader, 'xvfb'], ['three_colors', 'es2gears_x11', loader, 'xwayland'],
           ['weston', 'glmark2-es2-wayland', loader]]
endforeach
if 'dri' in loaders
  quick += [['x_server_lives']]
endif
foreach server : ['xvfb', 'xwayland']
  long += [['glmark2_validates', server], ['neverball', server], ['three_colors', 'sdl-glx', 'egl', server],
           ['three_colors', 'sdl-egl', 'egl', server]]
endforeach
foreach suite, cases : {'gl': quick, 'full': long}
  foreach case : cases
    test('programs ' + ' '.join(case), python, args: programs_test + case, depends: product, suite: suite,
         timeout: suite == 'full' ? 600 : 60)
  endforeach
endforeach

# Test programs with their libraries and servers: two X servers, or weston with each renderer.
window_tests = {
  'glx': [[dependency('x11')], ['xvfb', 'xwayland']],
  'egl_x11': [[dependency('x11'), dependency('xcb')], ['xvfb', 'xwayland']],
  'wayland': [[dependency('wayland-egl')], ['gl', 'pixman']],
}
foreach name, row : window_tests
  program = executable(name + '_test', name + '_test.c', dependencies: [gl_harness, row[0]])
  foreach server : row[1]
    test('loader @0@ @1@'.format(name, server), python, args: programs_test + ['windows', server, program],
         depends: product, suite: server == 'xwayland' ? 'full' : 'gl', timeout: 120)
  endforeach
  if name == 'wayland' and 'dri' in loaders
    test('loader wayland dri', python, args: programs_test + ['default_config_through_mesa', program], depends: product,
         suite: 'gl')
  endif
endforeach

test('loader piglit', python, args: [files('piglit_test.py'), meson.project_build_root()], depends: product,
     suite: 'full', timeout: 1200)

foreach kind : ['prefix', 'debian']
  test('install ' + kind, python, args: [files('install_test.py'), kind], suite: 'full', timeout: 600)
endforeach
