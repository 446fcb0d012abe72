# Suites: `unit` needs no GPU and also runs under the sanitizers; `gl` runs on the model; `full` is long.
cmocka = dependency('cmocka')
shared_data = get_option('shared-data')

# test(NAME, ivy_run, args: on_model + [PROGRAM], depends: gl_stack, suite: 'gl')
ivy_run = tools['ivy-run']
on_model = ['--device', 'model', '--strict']
gl_stack = [model] + doors + dri_driver

# Without the tests, these three build only what ivy-check runs.
subdir('gl')
subdir('legacy')
subdir('driver')
if not get_option('tests')
  subdir_done()
endif

subdir('util')
subdir('hw')
subdir('compiler')
subdir('cache')
subdir('model')
subdir('loader')
subdir('fuzz')

test('layers', python, args: files('layers_test.py'), suite: 'unit')
test('docs', python, args: [files('docs_test.py'), meson.project_build_root()], depends: product, suite: 'gl')
subdir('released')

if get_option('check')
  test('ivy-check', python, args: [files('check_test.py'), meson.project_build_root()], depends: product + check_programs,
       suite: 'gl', timeout: 300)
endif
