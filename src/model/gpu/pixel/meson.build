eu_sources += files('backend.c', 'clear_state.c', 'color.c', 'depth.c', 'depth_traffic.c')
