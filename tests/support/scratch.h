/* cmocka fixtures that run tests in a new, empty working folder, and remove it afterwards. */
#ifndef AMBIENCE_TESTS_SCRATCH_H
#define AMBIENCE_TESTS_SCRATCH_H

int scratch_enter(void **state);
int scratch_leave(void **state);

#endif
