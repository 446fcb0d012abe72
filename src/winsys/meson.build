winsys_sources += files()
