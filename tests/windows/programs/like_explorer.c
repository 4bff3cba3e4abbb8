/* Runs the rest of its command line as Explorer would: in a console of its own, with no streams. */
#include <wchar.h>
#include <windows.h>

int wmain(int count, wchar_t **words)
{
    static wchar_t line[32768];
    for (int i = 1; i < count; i++) {
        wcscat(line, L"\"");
        wcscat(line, words[i]);
        wcscat(line, L"\" ");
    }
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = 99;
    if (CreateProcessW(NULL, line, NULL, NULL, FALSE, CREATE_NEW_CONSOLE, NULL, NULL, &start,
                       &child) &&
        WaitForSingleObject(child.hProcess, INFINITE) == WAIT_OBJECT_0) {
        GetExitCodeProcess(child.hProcess, &status);
    }
    return (int)status;
}
