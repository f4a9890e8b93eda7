#include "printed.h"

#include <stdio.h>
#include <stdlib.h>

static const char output_path[] = "printed.txt";

static char *read_output(size_t *length)
{
    static char *text;
    FILE *file = fopen(output_path, "rb");
    const long size = file == NULL || fseek(file, 0, SEEK_END) != 0 ? -1 : ftell(file);
    if (size < 0 || (text = malloc((size_t)size + 1)) == NULL) {
        fx_inconclusive("cannot read the captured output");
    }
    rewind(file);
    *length = fread(text, 1, (size_t)size, file);
    text[*length] = '\0';
    fclose(file);
    return text;
}

#if defined(_WIN32)
#define NULL_DEVICE "NUL"
#else
#define NULL_DEVICE "/dev/null"
#endif

void fx_discard_output(void)
{
    if (freopen(NULL_DEVICE, "w", stdout) == NULL) {
        fx_inconclusive("cannot discard standard output");
    }
}

#if defined(_WIN32)

#include <windows.h>

static const char outcome_path[] = "outcome.bin", marker[] = "TICKPROOF_IS_PRINTER";
static WCHAR first_folder[32768];

static bool is_printer(void)
{
    return GetEnvironmentVariableA(marker, NULL, 0) != 0;
}

void fx_begin_printing(int argc, char **argv)
{
    static char nowhere[] = NULL_DEVICE;
    GetCurrentDirectoryW(sizeof first_folder / sizeof *first_folder, first_folder);
    if (is_printer()) {
        argv[1] = nowhere;
    }
    fx_begin(argc, argv);
}

/* Returns its exit code. The job ends the printer if this process is ended. */
static DWORD run_printer(void)
{
    static WCHAR program[32768];
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION printer;
    DWORD code = 0;
    start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    start.hStdOutput = CreateFileA(output_path, GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS, 0, NULL);
    GetModuleFileNameW(NULL, program, sizeof program / sizeof *program);
    SetEnvironmentVariableA(marker, "1");
    if (start.hStdOutput == INVALID_HANDLE_VALUE ||
        !CreateProcessW(program, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, first_folder, &start, &printer)) {
        fx_inconclusive("cannot start a process whose standard output is a file");
    }
    CloseHandle(start.hStdOutput);
    const HANDLE job = CreateJobObjectA(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, printer.hProcess);
    WaitForSingleObject(printer.hProcess, INFINITE);
    GetExitCodeProcess(printer.hProcess, &code);
    return code;
}

const char *fx_printed(void (*scenario)(void), void *outcome, size_t size, size_t *length)
{
    if (is_printer()) {
        scenario();
        FILE *file = fopen(outcome_path, "wb");
        exit(file == NULL || fwrite(outcome, 1, size, file) != size || fclose(file) != 0);
    }
    remove(outcome_path);
    const DWORD code = run_printer();
    FILE *file = fopen(outcome_path, "rb");
    if (code != 0 || file == NULL || fread(outcome, 1, size, file) != size) {
        ExitProcess(code); /* Ends as the printer did. */
    }
    fclose(file);
    char *text = read_output(length);
    size_t kept = 0;
    for (size_t i = 0; i < *length; i++) {
        if (text[i] != '\r' || text[i + 1] != '\n') {
            text[kept++] = text[i];
        }
    }
    text[*length = kept] = '\0';
    return text;
}

#else

#include <fcntl.h>
#include <unistd.h>

void fx_begin_printing(int argc, char **argv)
{
    fx_begin(argc, argv);
}

/* Redirects the descriptor, not the stream, so that any way of writing is captured. */
const char *fx_printed(void (*scenario)(void), void *outcome, size_t size, size_t *length)
{
    (void)outcome, (void)size;
    fflush(stdout);
    const int file = open(output_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    if (file < 0 || dup2(file, STDOUT_FILENO) < 0) {
        fx_inconclusive("cannot send standard output to a file");
    }
    close(file);
    scenario();
    fflush(stdout);
    return read_output(length);
}

#endif
