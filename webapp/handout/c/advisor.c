/* The {{ level }} blackjack advisor. task.html says what to write.

   Test it:  cc selftest.c -o selftest && ./selftest
   Play it:  cc advisor.c -o advisor && ./advisor
*/
#include <stdio.h>

{% for function in level.functions %}
{{ function.prototype|replace('()', '(void)') }};
{% endfor %}

int main(void)
{
    /* Play games here, using the functions below. */
    return 0;
}
{% for function in level.functions %}

/* {{ function.job|replace('`', '')|wordwrap(76)|indent(3) }} */
{{ function.prototype|replace('()', '(void)') }}
{
    /* Write this function. */
{% if function.prototype.startswith('int') %}
    return -1;
{% endif %}
}
{% endfor %}
