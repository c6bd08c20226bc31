// platform.h for Windows 10 and later. packaging/windows.manifest makes UTF-8 the process's code page, so the narrow
// functions used here, and the command line too, take and give UTF-8.
#define WIN32_LEAN_AND_MEAN

#include "base/os/platform.h"

#include "base/allocate.h"
#include "base/os/atomic_file.h"
#include "base/text/text.h"

#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <psapi.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

static atomic_bool stops_deferred, requested_stop;

static void stop_now(void)
{
    atomic_file_remove_temporaries();
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

// Windows calls this on a new thread for each event.
static BOOL WINAPI take_stop(DWORD event)
{
    (void)event;
    if (!stops_deferred || atomic_exchange(&requested_stop, true))
        stop_now();
    Sleep(INFINITE); // When the console is closing, to return would end the process at once.
    return TRUE;
}

void platform_defer_stops(void)
{
    stops_deferred = true;
}

bool platform_stop_requested(void)
{
    return requested_stop != 0;
}

void platform_stop_if_requested(void)
{
    if (requested_stop)
        stop_now();
}

void platform_start(void)
{
    SetConsoleCtrlHandler(take_stop, TRUE);
    SetConsoleOutputCP(CP_UTF8);
    // In text mode, a piped file would end at its first byte 0x1a, and what is written would gain carriage returns.
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
}

double platform_seconds(void)
{
    LARGE_INTEGER ticks, ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}

uint64_t platform_peak_memory(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    return GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) ? counters.PeakWorkingSetSize : 0;
}

int platform_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

bool platform_is_browser(void)
{
    return false;
}

bool platform_is_terminal(FILE *stream)
{
    return _isatty(_fileno(stream));
}

FILE *platform_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool platform_remove(const char *path)
{
    return DeleteFileA(path) || RemoveDirectoryA(path);
}

// Leaves the reason for the last failed Windows call in errno, where the C library leaves its own.
static bool fail_with_errno(void)
{
    DWORD code = GetLastError();
    errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND     ? ENOENT
            : code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ? EACCES
            : code == ERROR_ALREADY_EXISTS                                   ? EEXIST
            : code == ERROR_DISK_FULL                                        ? ENOSPC
                                                                             : EIO;
    return false;
}

// A handle that can only be asked about, to a file or a folder, with links followed.
static HANDLE open_to_ask(const char *path)
{
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static PathKind describe(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    *facts = (BY_HANDLE_FILE_INFORMATION){0};
    HANDLE handle = open_to_ask(path);
    if (handle == INVALID_HANDLE_VALUE)
        return PATH_MISSING;
    bool on_disk = GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, facts);
    CloseHandle(handle);
    return !on_disk ? PATH_OTHER : facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

PathStatus platform_status(const char *path)
{
    const uint64_t ticks_from_1601_to_1970 = 116444736000000000, tick_ns = 100;
    BY_HANDLE_FILE_INFORMATION facts;
    PathKind kind = describe(path, &facts);
    if (kind != PATH_FILE && kind != PATH_FOLDER)
        return (PathStatus){.kind = kind};
    uint64_t ticks = (uint64_t)facts.ftLastWriteTime.dwHighDateTime << 32 | facts.ftLastWriteTime.dwLowDateTime;
    return (PathStatus){kind, (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                        (int64_t)((ticks - ticks_from_1601_to_1970) * tick_ns),
                        (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
}

static bool leads_to(const char *path, const BY_HANDLE_FILE_INFORMATION *file)
{
    BY_HANDLE_FILE_INFORMATION facts;
    PathKind kind = describe(path, &facts);
    return (kind == PATH_FILE || kind == PATH_FOLDER) && facts.dwVolumeSerialNumber == file->dwVolumeSerialNumber &&
           facts.nFileIndexHigh == file->nFileIndexHigh && facts.nFileIndexLow == file->nFileIndexLow;
}

bool platform_same_file(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first;
    PathKind kind = describe(a, &first);
    return (kind == PATH_FILE || kind == PATH_FOLDER) && leads_to(b, &first);
}

bool platform_is_standard_input(const char *path)
{
    BY_HANDLE_FILE_INFORMATION input;
    return GetFileInformationByHandle(GetStdHandle(STD_INPUT_HANDLE), &input) && leads_to(path, &input);
}

bool platform_make_folders(const char *path, Error *error)
{
    Text folder = {0};
    text_printf(&folder, "%s/", path);
    if (folder.failed)
        return error_out_of_memory(error);
    // A drive or a server cannot be created and need not be, so only the outcome counts.
    for (size_t i = 1; i < folder.size; i++) {
        char separator = folder.bytes[i];
        if (separator != '/' && separator != '\\')
            continue;
        folder.bytes[i] = '\0';
        if (!CreateDirectoryA(folder.bytes, NULL))
            fail_with_errno();
        folder.bytes[i] = separator;
    }
    text_release(&folder);
    return platform_status(path).kind == PATH_FOLDER ||
           error_set(error, "%s: cannot create the folder: %s", path, strerror(errno));
}

bool platform_list_folder(const char *path, void (*visit)(void *context, const char *name), void *context, Error *error)
{
    Text pattern = {0};
    text_printf(&pattern, "%s/*", path);
    if (pattern.failed)
        return error_out_of_memory(error);
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(pattern.bytes, &entry);
    bool ok = search != INVALID_HANDLE_VALUE || fail_with_errno() ||
              error_set(error, "%s: cannot list the folder: %s", path, strerror(errno));
    for (bool more = ok; more; more = FindNextFileA(search, &entry))
        if (strcmp(entry.cFileName, ".") != 0 && strcmp(entry.cFileName, "..") != 0)
            visit(context, entry.cFileName);
    if (ok)
        FindClose(search);
    text_release(&pattern);
    return ok;
}

char *platform_absolute_path(const char *path)
{
    char *absolute = _fullpath(NULL, path, 0);
    for (char *at = absolute; at && *at; at++)
        if (*at == '\\')
            *at = '/';
    return absolute;
}

static char *folder_in_environment(const char *variable)
{
    const char *folder = getenv(variable);
    return folder && *folder ? platform_absolute_path(folder) : NULL;
}

char *platform_home_folder(void)
{
    return folder_in_environment("USERPROFILE");
}

char *platform_state_folder(void)
{
    char *state = folder_in_environment("XDG_STATE_HOME");
    return state ? state : folder_in_environment("LOCALAPPDATA");
}

struct FileLock {
    HANDLE handle;
};

// The lock is a refusal to share the file with another writer.
FileLock *platform_lock(const char *path)
{
    FileLock *lock = allocate_zeroed(1, sizeof *lock);
    if (!lock)
        return NULL;
    lock->handle = CreateFileA(path, GENERIC_WRITE, FILE_SHARE_DELETE, NULL, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (lock->handle != INVALID_HANDLE_VALUE)
        return lock;
    free(lock);
    return NULL;
}

void platform_unlock(FileLock *lock)
{
    if (lock)
        CloseHandle(lock->handle);
    free(lock);
}

// Where an existing file really is, so that a save goes through a link and not over it.
static char *final_path(const char *path)
{
    HANDLE handle = open_to_ask(path);
    char found[4 * MAX_PATH];
    DWORD size = handle == INVALID_HANDLE_VALUE ? 0 : GetFinalPathNameByHandleA(handle, found, sizeof found, 0);
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    return _strdup(size > 0 && size < sizeof found ? found : path);
}

FILE *platform_open_temporary(AtomicFile *file)
{
    static atomic_uint serial;
    Text name = {0};
    text_printf(&name, "%s.%lu-%lu-%u.tmp", file->path, GetCurrentProcessId(), GetTickCount(), serial++);
    errno = ENOMEM;
    // Sharing lets a stop remove the file while it is open.
    HANDLE handle = name.failed ? INVALID_HANDLE_VALUE
                                : CreateFileA(name.bytes, GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_NEW,
                                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        if (!name.failed)
            fail_with_errno();
        text_release(&name);
        return NULL;
    }
    file->temporary_path = name.bytes;
    int descriptor = _open_osfhandle((intptr_t)handle, _O_WRONLY | _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!stream)
        _close(descriptor);
    return stream;
}

bool atomic_file_open(AtomicFile *file, const char *path, Error *error)
{
    const int may_write = 2;
    PathKind kind = platform_status(path).kind;
    *file = (AtomicFile){.path = kind == PATH_FILE ? final_path(path) : _strdup(path)};
    if (!file->path || (kind == PATH_FILE && _access(path, may_write) != 0))
        return atomic_file_fail(file, path, error);
    if (kind == PATH_MISSING && GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES) {
        atomic_file_abandon(file);
        return error_set(error, "%s: cannot write: it is a link to a file that does not exist", path);
    }
    if (kind == PATH_FILE || kind == PATH_MISSING)
        atomic_file_open_temporary(file);
    else // A pipe or a device cannot be replaced, and has nothing to lose.
        file->stream = fopen(path, "wb");
    return file->stream || atomic_file_fail(file, path, error);
}

bool platform_replace(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) || fail_with_errno();
}

bool platform_sync(FILE *stream)
{
    return _commit(_fileno(stream)) == 0;
}

struct Thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

static unsigned __stdcall run_thread(void *argument)
{
    const Thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

Thread *thread_start(void (*run)(void *context), void *context)
{
    Thread *thread = allocate_zeroed(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->run = run;
    thread->context = context;
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread)
{
    if (!thread)
        return;
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

void thread_yield(void)
{
}
