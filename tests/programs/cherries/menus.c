/* Asks for a name, offers numbered menus, and deals two cards unasked. Hands lie in rows. */
#include "engine.h"

int menu(const char *first, const char *second)
{
    int answer;
    do printf("1) %s\n2) %s\n> ", first, second); while ((answer = choice('1', '2')) < 0);
    return answer;
}

void rows(void)
{
    for (int side = 0; side < 2; side++) {
        printf("%s", side ? "   Dealer: " : "Player: ");
        for (int i = 0; i < sizes[side]; i++) printf("[%s]", name(hands[side][i]));
        printf(" = %d", score(side));
    }
    puts("");
}

int main(void)
{
    seed();
    printf("What is your name? ");
    wait_for_enter();
    do {
        clear_table();
        deal(0), deal(0);
        for (rows(); may_draw() && sum(0) != 21 && menu("Take a card", "Stay"); rows()) deal(0);
        while (must_draw()) deal(1);
        rows();
        settle();
        printf("Pots: player %d, dealer %d\n", pots[0], pots[1]);
    } while (goes_on() && wants_more(menu("Next round", "Leave the table")));
}
