// Linked into the program and the tests when they are built with sanitizers. No leak is suppressed.

// A fault exits with 99, since the usual 1 is also how `check` reports contacts.
// ASan's guess at the size of a driver's thread-local storage is sometimes wrong, and crashes its leak check.
const char *__asan_default_options(void)
{
    return "exitcode=99:intercept_tls_get_addr=0";
}

const char *__ubsan_default_options(void)
{
    return "exitcode=99:print_stacktrace=1";
}

// Mesa keeps some memory in global variables, which would look leaked once its libraries were unloaded.
int dlclose(void *library)
{
    (void)library;
    return 0;
}
