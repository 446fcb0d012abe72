hw_sources += files()
