# An old Mesa's crocus gets a folder of its own, so that the loader finds no software driver beside it.
if old_mesa.found()
  crocus = old_mesa.get_variable('dridriverdir') / 'crocus_dri.so'
  run_command('mkdir', '-p', meson.project_build_root() / 'crocus', check: true)
  run_command('ln', '-sf', crocus, meson.project_build_root() / 'crocus', check: true)
  install_symlink('crocus_dri.so', pointing_to: crocus, install_dir: get_option('libdir') / 'ivy' / 'crocus')
endif

bin_to_private = run_command('realpath', '-ms', '--relative-to', get_option('prefix') / get_option('bindir'),
                             get_option('prefix') / get_option('libdir') / 'ivy', check: true).stdout().strip()

tool_table += {'ivy-run': {
  'sources': files('desktop.c', 'driver.c', 'main.c', 'run.c', 'system.c') + model_option_sources,
  'dependencies': [hw_dep, pciaccess],
  'c_args': ['-DBIN_TO_PRIVATE="@0@"'.format(bin_to_private)],
}}
