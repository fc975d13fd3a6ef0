/* The 2-card advisor, or the 3-card one. A test keeps the lines of one and drops the other's. */
#include <stdio.h>

int read_number(char *prompt) { int n = 0; printf("%s", prompt); scanf("%d", &n); return n; }

int yes(char *prompt)
{
    int n;
    while ((n = read_number(prompt)) < 0 || n > 1) puts("Error! Enter 1 for yes or 0 for no.");
    return n;
}

int validateCard()
{
    int card = read_number("Enter card (1-13): ");
    for (; card < 1 || card > 13; card = read_number("Enter card: "))
        puts("Error card must be between 1 and 13!");
    return card;
}

int value(int card) { if (card >= 10) return 10; else return card; }

int anotherCard() { return yes("Another card (1:Yes/0:No): "); } /* 3-card */

void totals(int total, int aces, int *lost, int *best)
{
    *lost = total > 21;
    *best = aces && total <= 11 ? total + 10 : total;
    if (*best > total) printf("Total(s): %d, %d\n", total, *best);
    else if (total < 21) printf("Total(s): %d\n", total);
}

void endResult(int best) /* 2-card */
void endResult(int lost, int best) /* 3-card */
{
    int dealer;
    if (lost) { puts("YOU LOST!!"); return; } /* 3-card */
    while ((dealer = read_number("Enter dealer's total: ")) < 17 || dealer > 26)
        puts("Dealer total must be between 17 and 26!");
    puts(dealer == best ? "TIE" : dealer > 21 || dealer < best ? "YOU WON!!" : "YOU LOST!!");
}

int main()
{
    do {
        int a = value(validateCard()), b = value(validateCard()), lost, best;
        totals(a + b, (a == 1) + (b == 1), &lost, &best);
        if (best < 21 && anotherCard()) { /* 3-card */
            int c = value(validateCard()); /* 3-card */
            totals(a + b + c, (a == 1) + (b == 1) + (c == 1), &lost, &best); /* 3-card */
        } /* 3-card */
        endResult(best); /* 2-card */
        endResult(lost, best); /* 3-card */
    } while (yes("Another game (1:Yes/0:No): "));
    return 0;
}
