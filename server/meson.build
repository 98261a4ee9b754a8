subdir('notation')
subdir('sim')
subdir('roll')
