gl_sources += files()
