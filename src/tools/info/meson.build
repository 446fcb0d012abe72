tool_table += {'ivy-info': {'sources': files('chip.c', 'main.c'), 'dependencies': [winsys_dep, cache_dep, pciaccess]}}
