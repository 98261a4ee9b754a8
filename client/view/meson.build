subdir('draw')
subdir('sound')
