/* The C that `mark` links with a program includes this after its other headers. A student's global
   variable may have the name of a library function, such as `pipe`, and the linker would then have
   us call that variable. So these calls look the function up in the library itself. */
#include <dlfcn.h>

#define LIBC(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define atoll(...) LIBC(atoll)(__VA_ARGS__)
#define dup(...) LIBC(dup)(__VA_ARGS__)
#define dup2(...) LIBC(dup2)(__VA_ARGS__)
#define fork(...) LIBC(fork)(__VA_ARGS__)
#define getenv(...) LIBC(getenv)(__VA_ARGS__)
#define getrusage(...) LIBC(getrusage)(__VA_ARGS__)
#define isatty(...) LIBC(isatty)(__VA_ARGS__)
#define pipe(...) LIBC(pipe)(__VA_ARGS__)
#define read(...) LIBC(read)(__VA_ARGS__)
#define remove(...) LIBC(remove)(__VA_ARGS__)
#define setitimer(...) LIBC(setitimer)(__VA_ARGS__)
#define setrlimit(...) LIBC(setrlimit)(__VA_ARGS__)
#define signal(...) LIBC(signal)(__VA_ARGS__)
#define strncasecmp(...) LIBC(strncasecmp)(__VA_ARGS__)
#define waitpid(...) LIBC(waitpid)(__VA_ARGS__)
