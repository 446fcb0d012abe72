tool_table += {'ivy-demo': {'sources': files('main.c', 'scene.c'), 'dependencies': [epoxy, libpng, libm]}}
