/* Speaks German, waits for Enter before each of the computer's cards, and has pots of 5. */
#include "engine.h"

int frage(const char *text)
{
    int antwort;
    do printf("%s (j/n): ", text); while ((antwort = choice('j', 'n')) < 0);
    return antwort;
}

void zeige(int seite)
{
    printf("%s", seite ? "                    Rechner " : "Mensch ");
    for (int i = 0; i < sizes[seite]; i++) printf("%s ", name(hands[seite][i]));
    printf("(%d Punkte)\n", score(seite));
}

int main(void)
{
    seed();
    pots[0] = pots[1] = 5;
    if (!frage("Willkommen! Bereit")) return 0;
    do {
        printf("Mensch: %d Kirschen    Rechner: %d Kirschen\n", pots[0], pots[1]);
        for (clear_table(); may_draw() && frage("Eine Karte ziehen"); zeige(0)) deal(0);
        for (; must_draw(); zeige(1)) {
            printf("Weiter mit der Eingabetaste ...");
            wait_for_enter();
            deal(1);
        }
        settle();
    } while (goes_on() && wants_more(frage("Noch eine Runde")));
    puts("Auf Wiedersehen.");
}
