# Each program runs on both chips. Deferring batches shows a wait that is missing, and purging a recycled buffer that is dead.
driver_rig = static_library('driver-rig', 'rig.c', dependencies: [driver_dep, cmocka])
driver_tests = {}
foreach name : ['blend', 'blit', 'draw', 'transfer']
  program = executable(name + '_test', name + '_test.c', link_with: driver_rig, dependencies: [driver_dep, cmocka])
  driver_tests += {name: program}
  test('driver-' + name, ivy_run, args: on_model + ['--model', 'defer=on', program], depends: model, suite: 'gl')
  test('driver-' + name + '-gt1', ivy_run, depends: model, suite: 'gl',
       args: on_model + ['--gt', '1', '--swizzle', 'on', '--model', 'purge=on,interrupt=3', program])
endforeach
