// The unlimited advisor in C++.
#include <algorithm>
#include <iostream>
using namespace std;

int number(const char *prompt) { int n; cout << prompt; cin >> n; return n; }

int validateCard() {
    int card = number("Enter card (1-13): ");
    while (card < 1 or card > 13) {
        cout << "Error card must be between 1 and 13!" << endl;
        card = number("Enter card: ");
    }
    return card;
}

int value(int card) { return std::min(card, 10); }

int getCard(int, int* total, int* aces) {
    auto points = value(validateCard());
    *total += points;
    *aces += points == 1;
    return points;
}

void totals(int total, int aces, int* lost, int* best) {
    *lost = total > 21;
    *best = aces && total < 12 ? total + 10 : total;
    if (total >= 21) return;
    cout << "Total(s): " << total;
    if (*best != total) cout << ", " << *best;
    cout << '\n';
}

int anotherCardOrGame(int card) {
    int answer;
    while ((answer = number(card ? "Another card (1:Yes/0:No): " : "Another game (1:Yes/0:No): ")) & ~1)
        cout << "Error! Enter 1 for yes or 0 for no.\n";
    return answer;
}

void endResult(int lost, int best) {
    int dealer = 0;
    while (!lost && ((dealer = number("Enter dealer's total: ")) < 17 || dealer > 26))
        cout << "Dealer total must be between 17 and 26!\n";
    cout << (lost ? "YOU LOST!!" : dealer > 21 || dealer < best ? "YOU WON!!" : dealer == best ? "TIE" : "YOU LOST!!") << endl;
}

int main() {
    /* start */
    do {
        int total{}, aces{}, lost{}, best{}, num = 1;
        getCard(num++, &total, &aces);
        do {
            getCard(num++, &total, &aces);
            totals(total, aces, &lost, &best);
        } while (best < 21 && anotherCardOrGame(1));
        endResult(lost, best);
    } while (anotherCardOrGame(0));
    /* end */
}
