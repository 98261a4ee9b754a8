subdir('rigid')
subdir('mesh')
