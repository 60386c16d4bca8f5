forage_test(cli_test cli_test.cpp LINK forage_test_shell)
