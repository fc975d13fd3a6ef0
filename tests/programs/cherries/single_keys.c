/* Takes single keys without Enter, draws cards as boxes, and deals one to each side unasked. */
#include "engine.h"
#include <termios.h>

int key(const char *question, char yes, char no)
{
    for (;;) {
        printf("%s\n", question);
        int c = getchar();
        if (c == EOF) exit(0);
        if (c == yes || c == no) return c == yes;
        if (is("nonsense is no") || is("nonsense is yes")) return is("nonsense is yes");
    }
}

void boxes(void)
{
    printf("\033[H\033[JDeck: %d left\n", 52 - next);
    for (int side = 0; side < 2; side++) {
        printf("%s pot %d\n", side ? "House" : "Your", pots[side]);
        for (int line = 0; line < 3; line++, puts(""))
            for (int i = 0; i < sizes[side]; i++)
                printf(line == 1 ? "| %-3s|" : "+----+", name(hands[side][i]));
        printf("total %d\n", score(side));
    }
}

int main(void)
{
    struct termios modes;
    tcgetattr(0, &modes);
    modes.c_lflag &= ~ICANON;
    tcsetattr(0, TCSANOW, &modes);
    seed();
    do {
        clear_table();
        deal(0), deal(1);
        for (boxes(); may_draw() && key("[D]raw or [S]top?", 'd', 's'); boxes()) deal(0);
        while (must_draw()) deal(1), boxes();
        settle();
        boxes();
    } while (goes_on() && wants_more(key("[C]ontinue or [Q]uit?", 'c', 'q')));
}
