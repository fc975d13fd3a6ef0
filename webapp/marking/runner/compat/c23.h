/* Included first, in a program that seems to be in C23. It supplies the new keywords to compilers
   that came before them. */
#if __STDC_VERSION__ < 202311L && __GNUC__ < 13
#include <stdalign.h>
#include <stdbool.h>
#define auto __auto_type
#define constexpr const
#define nullptr ((void *)0)
#define static_assert _Static_assert
#define thread_local _Thread_local
#define typeof_unqual typeof
#endif
