# Each program runs on both chips. Deferring batches shows a missing wait, and purging a dead buffer that is recycled.
driver_rig = static_library('driver-rig', 'rig.c', dependencies: [driver_dep, cmocka])
foreach name : ['blend', 'blit', 'commands', 'constants', 'draw', 'sequence', 'sharing', 'transfer']
  needs_model = name in ['commands', 'sharing']
  program = executable(name + '_test', name + '_test.c', link_with: driver_rig, dependencies: [driver_dep, cmocka],
                       install: get_option('check') and not needs_model, install_dir: check_folder / 'tests/driver')
  check_programs += needs_model ? [] : [program]
  test('driver-' + name, ivy_run, args: on_model + ['--model', 'defer=on,scanout', program], depends: model, suite: 'gl')
  test('driver-' + name + '-gt1', ivy_run, depends: model, suite: 'gl',
       args: on_model + ['--gt', '1', '--swizzle', 'on', '--model', 'purge=on,interrupt=3', program])
  if name == 'sequence'
    test('driver-sequence-long', ivy_run, args: on_model + ['--model', 'defer', program, '500'], depends: model,
         suite: 'full', timeout: 600)
  endif
endforeach
if not get_option('tests')
  subdir_done()
endif

foreach name : ['interface', 'kernel']
  program = executable(name + '_test', name + '_test.c', link_with: driver_rig, dependencies: [driver_dep, cmocka])
  test('driver-' + name, ivy_run, args: on_model + [program], depends: model, suite: 'gl')
endforeach

fault_test = executable('fault_test', 'fault_test.c', link_with: driver_rig, dependencies: [driver_dep, cmocka])
foreach fault : [
  ['a_frame_may_use_more_than_fits_at_once', 'memory=32'],
  ['a_frame_may_use_more_than_fits_at_once', 'aperture=32'],
  ['full_memory_is_refused_until_some_is_released', 'memory=32'],
  ['a_draw_too_large_for_the_aperture_is_dropped', 'aperture=32'],
  ['operations_that_fit_singly_all_run', 'aperture=32'],
  ['queries_need_no_page_each', 'memory=5'],
  ['batches_queued_behind_a_hang_still_run', 'hang=2'],
  ['a_batch_that_meets_a_ban_runs_on_a_new_context', 'watchdog=1000,strict=off,quiet'],
  ['bound_state_outlives_a_hang', 'hang=2'],
  ['a_clear_that_a_hang_lost_is_not_taken_for_done', 'hang=2'],
  ['the_next_batch_finds_a_hang_that_nobody_asked_about', 'hang=2'],
  ['nothing_waits_for_a_gpu_that_cannot_be_reset', 'hang=2,wedge'],
]
  test('driver-' + ' '.join(fault), ivy_run, depends: model, suite: 'gl',
       args: on_model + ['--model', 'defer,' + fault[1], fault_test, fault[0]])
endforeach
test('driver-sync', ivy_run, depends: model, env: {'IVY_DEBUG': 'sync'}, suite: 'gl',
     args: on_model + ['--model', 'defer,hang=2', fault_test, 'a_batch_that_is_waited_for_finds_its_own_hang'])

build_folder = meson.project_build_root()
test('driver-tools', python, args: [files('tools_test.py'), build_folder], depends: product, suite: 'gl')
if shared_data != ''
  test('driver-cases', python, args: [files('cases_test.py'), build_folder, shared_data / 'cases'], depends: product,
       suite: 'gl')
endif

injector = shared_library('injector', 'injector.c', include_directories: includes, c_args: '-fno-builtin',
  dependencies: libdrm.partial_dependency(compile_args: true))
sweep = [files('sweep_test.py'), build_folder, injector]
test('driver-sweep-sample', python, args: sweep + ['37'], depends: product, suite: 'gl')
test('driver-sweep', python, args: sweep, depends: product, suite: 'full', timeout: 1200)
