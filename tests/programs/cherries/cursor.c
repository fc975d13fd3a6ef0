/* Draws in place with the cursor, in colour. Keys: 1 and 0. */
#include "engine.h"

void at(int row, int column) { printf("\033[%d;%dH", row, column); }

void show(int side)
{
    at(3 + sizes[side], 3 + 40 * side);
    printf("\033[1;31m%s\033[0m", name(hands[side][sizes[side] - 1]));
    at(17, 3 + 40 * side);
    printf("Points %2d", score(side));
}

int ask(const char *question)
{
    int answer;
    do at(20, 1), printf("\033[K%s 1 = yes, 0 = no: ", question); while ((answer = choice('1', '0')) < 0);
    return answer;
}

int main(void)
{
    seed();
    do {
        printf("\033[2J");
        at(2, 3), printf("YOU %d", pots[0]);
        at(2, 43), printf("CPU %d", pots[1]);
        for (clear_table(); may_draw() && ask("Card?"); show(0)) deal(0);
        for (; must_draw(); show(1)) deal(1);
        settle();
    } while (goes_on() && wants_more(ask("Keep playing?")));
}
