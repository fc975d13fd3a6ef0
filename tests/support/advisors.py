"""Students' advisors: right ones with habits, and ones with a single mistake."""

import re
import subprocess
from pathlib import Path

from tests.support.requirements import need

FOLDER = Path(__file__).parents[1] / "programs/advisor"
TEXTBOOK, BY_LINES, STREAMS, PYTHON, JAVA = (
    (FOLDER / name).read_text()
    for name in ("textbook.c", "by_lines.c", "streams.cpp", "solution.py", "Advisor.java")
)


def edited(source, *changes):
    """Replace the first of each pair of texts with the second, everywhere."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def at_level(level):
    if level == "unlimited":
        return TEXTBOOK
    other = {"2-card": "/* 3-card */", "3-card": "/* 2-card */"}[level]
    lines = (FOLDER / "lower_levels.c").read_text().splitlines(keepends=True)
    return "".join(line for line in lines if other not in line)


def textbook(*changes):
    return edited(TEXTBOOK, "<stdio.h>", "<stdio.h>\n#include <stdlib.h>", *changes)


def by_lines(*changes):
    return edited(BY_LINES, *changes)


def compiled(source, folder, *flags):
    is_cpp, program = "<iostream>" in source, folder / "a.out"
    command = [need("c++" if is_cpp else "cc"), "-w", *flags, "-o", program]
    subprocess.run(
        [*command, "-x", "c++" if is_cpp else "c", "-"], input=source.encode(), check=True
    )
    return str(program)


START, END, DRAIN = "/* start */", "/* end */", "while (getchar() != '\\n') {}"
VOID_MAIN = "int main(void)", "void main()", "    return 0;\n", ""
OFFER_ON_21 = "highest < 21 &&", "(highest < 21 || total == 21) &&"
RIGHT = {
    "textbook": TEXTBOOK,
    "by lines": BY_LINES,
    "C++": STREAMS,
    "void main": textbook(*VOID_MAIN),
    "pause": textbook(END, 'system("PAUSE");', *VOID_MAIN),
    "cls, color and title": by_lines(
        START, 'system("cls"); system("Color 0A"); system("title A");'
    ),
    "clear": textbook(START, 'system("clear");'),
    "waits for Enter": textbook(END, DRAIN * 2),
    "waits for a key": by_lines(END, "getchar();"),
    "waits for a number": textbook(END, 'scanf("%d", &num);'),
    "waits for q": textbook(END, "while (getchar() != 'q') clearerr(stdin);"),
    "fflush(stdin)": textbook("    scanf(", "    fflush(stdin); scanf("),
    "drains each line": textbook('"%d", &card);', f'"%d", &card); {DRAIN}'),
    "unbuffered": textbook(START, "setbuf(stdout, NULL);"),
    "colours": textbook('"YOU WON!!\\n"', '"\\033[32mYOU WON!!\\033[0m\\n"'),
    "trailing blanks": by_lines('"TIE"', '"TIE  "', END, 'puts("");'),
    "errors on stderr": by_lines("puts(error);", 'fprintf(stderr, "%s\\n", error);'),
    "debugging on stderr": by_lines(
        "  *sum += points;", '*sum += points; fputs("[ok]\\n", stderr);'
    ),
    "totals on a hard 21": by_lines("if (sum < LIMIT)", "if (sum <= LIMIT)"),
    "a card offered on a hard 21": textbook(*OFFER_ON_21),
    "totals and a card on a hard 21": textbook(*OFFER_ON_21, "if (total < 21)", "if (total <= 21)"),
    "totals on some hard 21s": textbook("if (total < 21)", "if (total < 21 + (numAces == 2))"),
    "globals named like the library's functions": edited(
        TEXTBOOK,
        "int main(void)",
        "int exit, system, fork, pipe, read, signal, div, time;\nint main(void)",
    ),
    "an exit status": textbook("    return 0;", "    return 3;"),
    "a pause for effect": by_lines("  if (dealer > LIMIT)", "usleep(5000); if (dealer > LIMIT)"),
}
WORDING = {
    "one exclamation mark": textbook("WON!!", "WON!"),
    "one mark on both results": by_lines("!!", "!"),
    "lower-case tie": by_lines('"TIE"', '"Tie"'),
    "you lose": textbook("LOST", "LOSE"),
    "no space after prompts": textbook(': ")', ':")'),
    "a break after a prompt": by_lines("total: ", "total: \\n"),
    "two spaces in totals": textbook("(s): %d", "(s):  %d"),
    "no space after the comma": by_lines("%d, %d", "%d,%d"),
    "no apostrophe": textbook("dealer's", "dealers"),
    "a typo in both prompts": by_lines("Another", "Anotther"),
    "the first prompt again": textbook('"Enter card: "', '"Enter card (1-13): "'),
    "no full stop": textbook("for no.", "for no"),
    "no break after totals": textbook("%d\\n", "%d"),
    "a greeting": textbook(START, 'puts("Welcome to");\nputs("my program\\n");'),
    "a goodbye": by_lines(END, 'puts("Bye");'),
    "a blank line first": by_lines(START, 'puts("");'),
    "a blank line between games": textbook("        total = 0;", '        total = 0; puts("");'),
}
LOGIC = {
    "tie loses": textbook('"TIE\\n"', '"YOU LOST!!\\n"'),
    "tie wins": by_lines('"TIE"', '"YOU WON!!"'),
    "dealer bust ignored": textbook("dealer > 21 || ", ""),
    "dealer busts on 21": by_lines("dealer > LIMIT", "dealer >= LIMIT"),
    "courts keep their number": textbook("card > 10 ? 10 : card", "card"),
    "the king is forgotten": by_lines("case 13: ", ""),
    "ace never high": textbook("numAces > 0 &&", "0 &&"),
    "every ace high": by_lines("? 10 : 0", "? 10 * aces : 0"),
    "ace never drops": textbook(" && total + 10 <= 21", ""),
    "no soft 21": by_lines("sum <= 11", "sum < 11"),
    "aces carry over": by_lines(
        "*sum = *aces = 0", "*sum = 0", "int sum, aces,", "int sum, aces = 0,"
    ),
    "aces carry over from a bust": textbook(
        START, "lost = 0;", "numAces = 0;", "if (!lost) numAces = 0;"
    ),
    "card offered on 21": textbook("highest < 21", "highest <= 21"),
    "never handles a bust": textbook("*pLost = total > 21", "*pLost = 0"),
    "totals of a lost hand": by_lines("if (sum < LIMIT)", "if (sum != LIMIT)"),
    "only one retry": textbook("while (card < 1", "if (card < 1"),
    "rejects 13": textbook("card > 13", "card >= 13"),
    "accepts 0": by_lines('", 1, 13,', '", 0, 13,'),
    "rejects 26": by_lines("17, 26,", "17, 25,"),
    "accepts 16": textbook("dealer >= 17", "dealer >= 16"),
    "any number is yes": textbook("answer == 0 || answer == 1", "1"),
    "three cards at most": by_lines("best >= LIMIT ||", "best >= LIMIT || num == 3 ||"),
    "nineteen cards at most": by_lines("best >= LIMIT ||", "best >= LIMIT || num == 19 ||"),
    "a card kept in one byte": textbook(
        "card < 1 || card > 13", "(card = (char)card) < 1 || card > 13"
    ),
    "a total kept in one byte": textbook("dealer >= 17", "(dealer = (char)dealer) >= 17"),
    "a yes kept in one byte": textbook("answer == 0 ||", "(answer = (char)answer) == 0 ||"),
    "questions swapped": textbook("value == 1", "value == 0"),
    "totals the wrong way round": textbook("total, *pHighestTotal);", "*pHighestTotal, total);"),
    "no error line": by_lines("puts(error);", ""),
    "a hard 21 loses": textbook("endResult(lost, highest);", "endResult(total >= 21, highest);"),
    "a card on a hard 21 does not lose": textbook(
        *OFFER_ON_21,
        *("    getCard(++num,", "int had = total; getCard(++num,"),
        *("&lost, &highest);", "&lost, &highest); lost &= had != 21;"),
    ),
    "a card on a hard 21 is offered but not dealt": textbook(
        *OFFER_ON_21, "anotherCardOrGame(1)", "anotherCardOrGame(1) && total != 21"
    ),
    "no bust with two aces": textbook("endResult(lost,", "endResult(lost && numAces != 2,"),
    "four aces stay low": textbook("numAces > 0 &&", "numAces > 0 && numAces != 4 &&"),
    "a dealer's 24 is not over": textbook("dealer > 21 ||", "(dealer > 21 && dealer != 24) ||"),
    "a 30th game is always lost": textbook(
        START, "int games = 0;", "endResult(lost,", "endResult(lost || ++games == 30,"
    ),
    "never stops": textbook("while (anotherCardOrGame(0))", "while (anotherCardOrGame(0) + 1)"),
}
RUNNING = {
    "a line break in scanf": textbook('scanf("%d"', 'scanf("%d\\n"'),
    "no ampersand": textbook("int dealer;", "int dealer = 0;", "&dealer)", "(int *)(long)dealer)"),
    "aborts on a tie": textbook('printf("TIE\\n")', "abort()"),
    "waits on a tie": textbook('printf("TIE\\n")', "for (;;) getchar()"),
    "floods on a tie": textbook('printf("TIE\\n")', 'for (;;) puts("TIE")'),
    "one game only": by_lines("goto game;", "return 0;"),
}

# These print the right dialogue, but their functions do not do the work.
NAMES = ("validateCard", "value", "getCard", "totals", "anotherCardOrGame", "endResult")
STUBS = (
    re.sub(rf"\b({'|'.join(NAMES)})\(", r"my_\1(", TEXTBOOK)
    .replace(
        "int main(void)",
        "int validateCard() { return 0; }\nint value(int card) { return 0; }\n"
        "int getCard(int n, int *p, int *q) { return 0 * value(validateCard()); }\n"
        "void totals(int t, int a, int *p, int *q) {}\nint anotherCardOrGame(int n) { return 0; }\n"
        "void endResult(int lost, int highest) {}\nint main(void)",
    )
    .replace(START, "getCard(0, 0, 0); totals(0, 0, 0, 0); endResult(0, anotherCardOrGame(0));")
)
GLOBALS = textbook(
    *("    int total, numAces, lost, highest, num;", "int num;"),
    *("int main(void)", "int total, numAces, lost, highest;\nint main(void)"),
    *("&total, &numAces", "NULL, NULL", "&lost, &highest", "NULL, NULL"),
    *("*pTotal +=", "total +=", "(*pNumAces)++", "numAces++", "*pLost =", "lost ="),
    *("*pHighestTotal =", "highest =", "total, *pHighestTotal);", "total, highest);"),
)
# These use what the policy leaves free.
FREE_DESIGNS = {
    "getCard returns the card": textbook(
        *(
            "int points = value(validateCard());",
            "int card = validateCard(), points = value(card);",
        ),
        *("return points;", "return card;"),
    ),
    "getCard clears": textbook(
        "    *pTotal +=", "if (num == 1) *pTotal = *pNumAces = 0; *pTotal +="
    ),
    "main says that the hand is lost": textbook(
        *('        printf("YOU LOST!!\\n");\n        return;', "return;"),
        *("        endResult(lost,", 'if (lost) puts("YOU LOST!!"); endResult(lost,'),
    ),
    "the question ends the program": textbook(
        "if (answer == 0 ||", "if (!value && !answer) exit(0); if (answer == 0 ||"
    ),
    "a macro for static": "#define PRIVATE static\n"
    + edited(TEXTBOOK, "int value(", "PRIVATE int value("),
    "static functions": re.sub(
        rf"(?m)^(?=(?:int|void) (?:{'|'.join(NAMES)}))", "static ", TEXTBOOK
    ),
}
NEEDS_SET_UP = textbook(
    *("int main(void)", "int worth[14];\nint main(void)", "card > 10 ? 10 : card", "worth[card]"),
    *(START, "for (num = 1; num < 14; num++) worth[num] = num > 10 ? 10 : num;"),
)
