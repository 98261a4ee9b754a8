unit_tests += [['receipt', files('test_receipt.c'), [proto, sodium]]]
unit_tests += [['frame', files('test_frame.c'), [proto]]]
