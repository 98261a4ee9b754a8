subdir('rigid')
