ambience_add_test(archive)
