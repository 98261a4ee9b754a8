unit_tests += [['rigid', files('test_rigid.c'), [roll]]]
