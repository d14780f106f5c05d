wcoreset_add_test(embedding_test SOURCES embedding_test.cpp LINK wcoreset::embedding)
