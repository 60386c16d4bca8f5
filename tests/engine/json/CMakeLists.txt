forage_test(json_test codec_test.cpp LINK forage_json)
