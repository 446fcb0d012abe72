# Suites: `unit` needs no GPU and also runs under the sanitizers; `gl` runs on the model; `full` is long.
cmocka = dependency('cmocka')
shared_data = get_option('shared-data')

# test(NAME, ivy_run, args: on_model + [PROGRAM], depends: gl_stack, suite: 'gl')
ivy_run = tools['ivy-run']
on_model = ['--device', 'model', '--strict']
gl_stack = [model, egl_vendor, dri_driver, dri_copy_link]

subdir('util')
subdir('hw')
subdir('gl')
subdir('compiler')
subdir('cache')
subdir('model')
subdir('driver')
subdir('legacy')
subdir('loader')
subdir('fuzz')

test('layers', python, args: files('layers_test.py'), suite: 'unit')
test('docs', python, args: [files('docs_test.py'), meson.project_build_root()], depends: product, suite: 'gl')
subdir('released')
