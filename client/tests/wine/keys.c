/* Presses and lets go of a key for each scan code that it reads, in decimal, from standard input.
 * Wine reads the X server's keys only when the game's frame asks, so those cannot test the stamps. */
#include <stdio.h>
#include <windows.h>

int main(void) {
    unsigned code;
    puts("ready");
    fflush(stdout);
    while (scanf("%u", &code) == 1) {
        INPUT key = {.type = INPUT_KEYBOARD};
        key.ki.wScan = code & 0xff;
        key.ki.wVk = MapVirtualKeyW(code, MAPVK_VSC_TO_VK_EX);
        key.ki.dwFlags = code > 0xff ? KEYEVENTF_EXTENDEDKEY : 0;
        SendInput(1, &key, sizeof key);
        key.ki.dwFlags |= KEYEVENTF_KEYUP;
        SendInput(1, &key, sizeof key);
    }
    return 0;
}
