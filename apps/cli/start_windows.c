/* How the program starts on Windows: as a command that speaks UTF-8, or, after a double click, by
 * opening the browser studio that lies beside it. */
#include "cli.h"

#include "support/file.h"
#include "support/wide_windows.h"
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include <shellapi.h> /* after windows.h */

static const char studio_name[] = "marionette-studio.html";

typedef struct notices {
    WORD language;
    const wchar_t *missing, *no_browser;
} notices;

/* The Japanese and Korean are model-translated. */
static const notices translations[] = {
    {LANG_ENGLISH,
     L"marionette-studio.html is not beside this program.\n\nRight-click the zip file, choose "
     L"\"Extract All\", and open Marionette in the new folder.",
     L"No browser could be started.\n\nDrag marionette-studio.html onto Edge, Chrome or Firefox."},
    {LANG_JAPANESE,
     L"marionette-studio.html がこのプログラムと同じフォルダーにありません。\n\n"
     L"zip ファイルを右クリックして「すべて展開」を選び、"
     L"できたフォルダーの Marionette を開いてください。",
     L"ブラウザーを起動できませんでした。\n\n"
     L"marionette-studio.html を Edge、Chrome、Firefox のいずれかにドラッグしてください。"},
    {LANG_KOREAN,
     L"marionette-studio.html 파일이 이 프로그램과 같은 폴더에 없습니다.\n\n"
     L"zip 파일을 마우스 오른쪽 버튼으로 클릭해 \"압축 풀기\"를 선택한 뒤, "
     L"새 폴더에서 Marionette를 여세요.",
     L"브라우저를 시작하지 못했습니다.\n\n"
     L"marionette-studio.html 파일을 Edge, Chrome 또는 Firefox로 끌어다 놓으세요."}};

static const notices *users_notices(void)
{
    for (int i = 0; i < MARI_COUNT_OF(translations); i++) {
        if (translations[i].language == PRIMARYLANGID(GetUserDefaultUILanguage()))
            return &translations[i];
    }
    return &translations[0];
}

static int show_notice(const wchar_t *notice)
{
    MessageBoxW(NULL, notice, L"Marionette", MB_ICONINFORMATION | MB_SETFOREGROUND);
    return CLI_FAILED;
}

/* Explorer gives no arguments but the files that were dropped on the program. It also gives no
 * console that another process shares, and no pipe or file to write to. */
static bool started_from_explorer(int count, char **words)
{
    if (count > 1 && !mari_path_is_absolute(words[1])) return false;
    DWORD processes[2], kind = GetFileType(GetStdHandle(STD_ERROR_HANDLE));
    return kind != FILE_TYPE_DISK && kind != FILE_TYPE_PIPE &&
           GetConsoleProcessList(processes, MARI_COUNT_OF(processes)) <= 1;
}

static char *find_studio(mari_arena *arena)
{
    enum { longest_path = 32768 };
    wchar_t *own = MARI_NEW(arena, wchar_t, longest_path);
    bool named = own && GetModuleFileNameW(NULL, own, longest_path);
    const char *program = named ? mari_wide_to_utf8(arena, own) : NULL;
    const char *folder = program ? mari_path_folder(arena, program) : NULL;
    char *studio = folder ? mari_path_join(arena, folder, studio_name) : NULL;
    return studio && mari_path_exists(studio) ? studio : NULL;
}

/* The manifest asks Windows to make no console. Before Windows 11 24H2 it makes one all the same,
 * which is closed first. */
static int open_studio(mari_arena *arena)
{
    FreeConsole();
    const char *studio = find_studio(arena);
    const wchar_t *wide = studio ? mari_wide_from_utf8(arena, studio) : NULL;
    if (!wide) return show_notice(users_notices()->missing);
    SHELLEXECUTEINFOW request = {.cbSize = sizeof request,
                                 .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                 .lpFile = wide,
                                 .nShow = SW_SHOWNORMAL};
    return ShellExecuteExW(&request) ? CLI_DONE : show_notice(users_notices()->no_browser);
}

/* The console belongs to the shell, which gets it back as it was. */
static UINT shells_code_page;
static DWORD shells_mode;
static bool errors_go_to_console;

static BOOL WINAPI restore_console(DWORD event)
{
    (void)event;
    if (shells_code_page) SetConsoleOutputCP(shells_code_page);
    if (errors_go_to_console) SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), shells_mode);
    return FALSE; /* so that Ctrl+C goes on to end the program */
}

static void prepare_console(void)
{
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    shells_code_page = GetConsoleOutputCP();
    errors_go_to_console = GetConsoleMode(errors, &shells_mode);
    SetConsoleCtrlHandler(restore_console, TRUE);
    SetConsoleOutputCP(CP_UTF8);
    if (errors_go_to_console)
        SetConsoleMode(errors, shells_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);

    /* Binary streams hold the same bytes as on other systems. Without a buffer, a character would
     * reach the console one byte at a time. */
    static char buffers[2][1 << 16];
    FILE *streams[] = {stdout, stderr};
    for (int i = 0; i < MARI_COUNT_OF(streams); i++) {
        _setmode(_fileno(streams[i]), _O_BINARY);
        setvbuf(streams[i], buffers[i], _IOFBF, sizeof buffers[i]);
    }
}

/* The backslash in "C:\my clips\" hides the closing quote, which so becomes part of the word.
 * PowerShell completes folders in that form. */
static void mend_folder(char *word)
{
    char *quote = strchr(word, '"');
    if (quote && !quote[1] && strchr(word, '\\')) *quote = '\\';
}

int wmain(int count, wchar_t **wide_words)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char **words = MARI_NEW(&arena, char *, count + 1);
    for (int i = 0; words && i < count; i++) words[i] = mari_wide_to_utf8(&arena, wide_words[i]);
    mari_error error;
    int status;
    if (!mari_arena_check(&arena, &error)) {
        status = cli_fail(&error);
    } else if (started_from_explorer(count, words)) {
        status = open_studio(&arena);
    } else {
        if (count > 1) mend_folder(words[count - 1]);
        prepare_console();
        status = cli_main(count, words);
        fflush(stderr);
        restore_console(0);
    }
    mari_arena_release(&arena);
    return status;
}
