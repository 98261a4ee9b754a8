subdir('rigid')
subdir('mesh')
subdir('cut')
subdir('collider')
