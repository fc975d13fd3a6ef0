/* Makes each run of a program begin one second after the last, so that tests are repeatable. */
#include <stdio.h>
#include <time.h>

time_t time(time_t *result)
{
    FILE *ticks = fopen("ticks", "a");
    fputc('.', ticks);
    time_t now = 1000 + ftell(ticks);
    fclose(ticks);
    return result ? *result = now : now;
}
