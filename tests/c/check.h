// What the C tests share. A check that fails says where, and ends the program.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reask.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// A string as the pointer and length that the library takes.
#define TEXT(string) (string), strlen(string)

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == REASK_STATUS_OK)

// The call must fail with this status, and with these words in its message.
#define FAILS(call, status, words) \
    CHECK((call) == REASK_STATUS_##status && strstr(reask_last_error(), words))

static void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, condition, reask_last_error());
        exit(1);
    }
}

static const char *const QUESTIONS[] = {
    "Why was I charged a $3 fee at the ATM?",
    "How do I reset my PIN?",
    "My brakes squeal when it rains. What should I check first?",
    "can i move \xE2\x82\xAC" "50 to my rainy day pot \xF0\x9F\x99\x82",
    "How often should I change the oil in a 2015 Honda Civic?",
    "\xC2\xBF" "D\xC3\xB3nde est\xC3\xA1 mi tarjeta nueva?",
    "???",
};
