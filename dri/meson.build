# A folder of its own, since Mesa's loader is pointed at a folder. The sources are in src/loader/dri.
dri_driver = []
if not old_mesa.found() or not cc.links('int main(void) { return 0; }', args: '-l:libglapi.so.0', name: 'libglapi')
  subdir_done()
endif

dri_dir = get_option('libdir') / 'ivy' / 'dri'
dri_driver += shared_library('ivy_dri', dri_sources, name_prefix: '',
  dependencies: [loader_dep, old_mesa], link_args: '-l:libglapi.so.0', install: true, install_dir: dri_dir)

# The name that the loader opens when the X server has no DRI3.
dri_driver += custom_target('swrast-link', output: 'swrast_dri.so', depends: dri_driver, build_by_default: true,
  command: ['ln', '-sf', 'ivy_dri.so', '@OUTPUT@'])
install_symlink('swrast_dri.so', pointing_to: 'ivy_dri.so', install_dir: dri_dir)
