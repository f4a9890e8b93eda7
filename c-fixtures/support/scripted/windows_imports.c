#include "windows_imports.h"

#if defined(_WIN32)

#include <string.h>
#include <wchar.h>
#include <windows.h>

static const fx_replacement *chosen;
static size_t chosen_count;
static FARPROC(WINAPI *real_look_up)(HMODULE, LPCSTR);

static fx_function replacement_for(const char *name)
{
    for (size_t i = 0; i < chosen_count; i++) {
        if (strcmp(name, chosen[i].name) == 0) {
            return chosen[i].function;
        }
    }
    return NULL;
}

static FARPROC WINAPI look_up(HMODULE module, LPCSTR name)
{
    const FARPROC found = real_look_up(module, name);
    const fx_function replacement = found == NULL || IS_INTRESOURCE(name) ? NULL : replacement_for(name);
    return replacement == NULL ? found : (FARPROC)replacement;
}

static void overwrite(IMAGE_THUNK_DATA *entry, fx_function function)
{
    DWORD protection;
    if (function != NULL && VirtualProtect(entry, sizeof *entry, PAGE_EXECUTE_READWRITE, &protection)) {
        entry->u1.Function = (ULONG_PTR)function;
        VirtualProtect(entry, sizeof *entry, protection, &protection);
    }
}

static bool belongs_to_system(HMODULE module)
{
    wchar_t folder[MAX_PATH], path[MAX_PATH];
    const UINT length = GetSystemDirectoryW(folder, MAX_PATH);
    return GetModuleFileNameW(module, path, MAX_PATH) > length && _wcsnicmp(path, folder, length) == 0;
}

static bool is_first_visit(HMODULE module)
{
    static HMODULE visited[256];
    size_t i = 0;
    while (i < ARRAYSIZE(visited) && visited[i] != NULL && visited[i] != module) {
        i++;
    }
    const bool is_new = i < ARRAYSIZE(visited) && visited[i] == NULL;
    if (is_new) {
        visited[i] = module;
    }
    return is_new;
}

static void replace_in(HMODULE module)
{
    if (module == NULL || !is_first_visit(module) || belongs_to_system(module)) {
        return;
    }
    char *base = (char *)module;
    const IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    const DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *dll = (void *)(base + table); table != 0 && dll->Name != 0; dll++) {
        const IMAGE_THUNK_DATA *names = (void *)(base + dll->OriginalFirstThunk);
        IMAGE_THUNK_DATA *entries = (void *)(base + dll->FirstThunk);
        for (size_t i = 0; dll->OriginalFirstThunk != 0 && names[i].u1.AddressOfData != 0; i++) {
            if (!IMAGE_SNAP_BY_ORDINAL(names[i].u1.Ordinal)) {
                const char *name = (const char *)((IMAGE_IMPORT_BY_NAME *)(base + names[i].u1.AddressOfData))->Name;
                overwrite(&entries[i],
                          strcmp(name, "GetProcAddress") == 0 ? (fx_function)look_up : replacement_for(name));
            }
        }
        replace_in(GetModuleHandleA(base + dll->Name));
    }
}

void fx_replace_imports(const fx_replacement *replacements, size_t count)
{
    chosen = replacements;
    chosen_count = count;
    real_look_up =
        (__typeof__(real_look_up))(fx_function)GetProcAddress(GetModuleHandleA("kernel32.dll"), "GetProcAddress");
    replace_in(GetModuleHandleA(NULL));
}

#endif
