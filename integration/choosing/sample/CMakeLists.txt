assay_add_unit_tests(lexer SOURCES tests/lexer_test.cpp LABELS front)
assay_add_unit_tests(parser SOURCES tests/parser_test.cpp LABELS back)
