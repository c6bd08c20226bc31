// Linked into the program and the tests when they are built with sanitizers.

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

// Debian 13's Mesa 25.0 leaks its GLX configurations in any program that opens a window, and a few 48-byte blocks in
// its driver. Debian 12's driver has another name, so an OpenGL object that we leak is still caught there.
const char *__lsan_default_suppressions(void)
{
    return "leak:libGLX_mesa.so\nleak:libgallium-25.0.\n";
}

// The list of suppressions that were used would spoil the tests of standard error.
const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

// Mesa keeps some memory in global variables, which would look leaked once its libraries were unloaded.
int dlclose(void *library)
{
    (void)library;
    return 0;
}
