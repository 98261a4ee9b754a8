unit_tests += [['receipt', files('test_receipt.c'), [proto, sodium]]]
