test('eu', executable('eu_test', 'eu_test.c', objects: model.extract_objects(eu_sources), c_args: model_args,
                      dependencies: [hw_dep, cmocka]),
     suite: 'unit')

rig = static_library('rig', 'rig.c', objects: model.extract_objects(model_gpu_sources + model_parser_sources),
                     dependencies: hw_dep)
foreach name, more : {'commands': [], 'fuzz_batch': ['../fuzz/batch.c'], 'pixel': [], 'raster': [], 'rules': [],
                      'tessellator': [], 'traffic': []}
  test('model ' + name,
       executable(name + '_test', name + '_test.c', more, link_with: rig, dependencies: [hw_dep, xxhash, cmocka]),
       suite: 'unit')
endforeach

# Each group of the kernel's tests needs the model set up in its own way.
kernel_test = executable('kernel_test', 'kernel_test.c', dependencies: [hw_dep, libdrm, cmocka])
foreach group, options : {
  'plain': 'swizzle=on',
  'scanout': 'scanout',
  'restarted': 'interrupt=2',
  'deferred': 'defer',
  'scarce': 'purge,memory=4,aperture=1',
  'interrupted': 'interrupt=2,fail=5,fail-error=ENOSPC',
  'hanging': 'hang=1,quiet',
  'wedged': 'hang=2,wedge',
  'repeated': 'whitelist=off,quiet',
}
  test('model kernel, ' + group, ivy_run, args: on_model + ['--model', options, kernel_test, group + '_*'],
       depends: model, suite: 'gl')
endforeach

test('ivy-run', python, args: [files('ivy_run_test.py'), ivy_run], depends: model, suite: 'gl')
