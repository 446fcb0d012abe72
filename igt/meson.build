igt_lib = static_library('igt', 'lib/gem.c', 'lib/harness.c', 'lib/lanes.c', 'lib/render.c',
  dependencies: [hw_dep, libdrm])

igt_programs = []
foreach name : ['gem_batches', 'gem_buffers', 'gen7_compute', 'gen7_draw', 'gen7_eu', 'gen7_forms', 'gen7_memory',
                'gen7_messages', 'gen7_switches', 'gen7_unconfirmed']
  igt_programs += executable(name, name + '.c', link_with: igt_lib, dependencies: [hw_dep, libdrm],
                             install: get_option('check'), install_dir: check_folder / 'igt')
endforeach
check_programs += igt_programs

alias_target('hardware-tests', igt_programs)
if not get_option('tests') or not get_option('check')
  subdir_done()
endif

foreach machine, options : {'gt2': ['--gt', '2'], 'gt1-swizzled': ['--gt', '1', '--model', 'swizzle']}
  test('igt-' + machine, ivy_run,
       args: on_model + options + [python.full_path(), files('report.py'), '--allow-hangs', '--no-build',
                                   '--build', meson.project_build_root()],
       depends: product + igt_programs, suite: 'gl', timeout: 120)
endforeach

test('igt-conventions', python, args: [files('../tests/hw/igt_conventions_test.py'), meson.project_build_root()],
     depends: [product, igt_programs], suite: 'gl')
