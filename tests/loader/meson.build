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
long += [['three_colors', 'glxgears.i386-linux-gnu', 'egl', 'xvfb']]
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

test('loader yuv', python, args: programs_test + ['yuv_is_converted_once', egl_test], depends: product, suite: 'gl')

x11 = [dependency('x11'), dependency('xcb')]
glx_test = executable('glx_test', 'glx_test.c', dependencies: [gl_harness, x11])
egl_x11_test = executable('egl_x11_test', 'egl_x11_test.c', dependencies: [gl_harness, x11])
wayland_test = executable('wayland_test', 'wayland_test.c', dependencies: [gl_harness, dependency('wayland-egl')])

# The suite, the loader, an X server or weston's renderer, the program, and which of its tests.
foreach row : [
  ['gl', 'egl', 'xvfb', glx_test, '*'],
  ['gl', 'egl', 'xvfb', egl_x11_test, '*'],
  ['gl', 'egl', 'gl', wayland_test, '*'],
  ['gl', 'egl', 'pixman', wayland_test, '*'],
  ['gl', 'dri', 'gl', wayland_test, 'a_default_request*'],
  ['full', 'egl', 'xwayland', glx_test, '*'],
  ['full', 'egl', 'xwayland', egl_x11_test, '*'],
  ['full', 'egl', 'rootful', glx_test, '*'],
  ['full', 'dri', 'rootful', egl_x11_test, 'a_small_pbuffer*'],
]
  if row[1] in loaders
    test(' '.join(['loader', row[3].name(), row[1], row[2]]), python, depends: product, suite: row[0], timeout: 120,
         args: programs_test + ['windows', row[1], row[2], row[3], row[4]])
  endif
endforeach

test('loader piglit', python, args: [files('piglit_test.py'), meson.project_build_root()], depends: product,
     suite: 'full', timeout: 1200)

es1_scene = executable('es1_scene', 'es1_scene.c', dependencies: [epoxy, libm, x11])
foreach name : ['blender', 'chromium', 'dolphin', 'es1', 'gtk', 'mplayer', 'mpv', 'mpv_compute', 'supertuxkart']
  test('application ' + name, python, args: [files('applications_test.py'), meson.project_build_root(), name],
       depends: [product, es1_scene], suite: 'full', timeout: 600)
endforeach

test('replay benchmark', python, args: [files('replay_test.py'), meson.project_build_root()],
     depends: [product, es1_scene], suite: 'full', timeout: 600)

foreach kind : ['prefix', 'debian']
  test('install ' + kind, python, args: [files('install_test.py'), kind], suite: 'full', timeout: 600)
endforeach
