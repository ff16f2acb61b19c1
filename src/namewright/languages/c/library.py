"""What the standard, POSIX and Windows headers hold. They are never read, as each machine has its own."""

import re

from namewright.languages.c.keywords import KEYWORDS, looks_like_macro
from namewright.languages.language import word_set

_HEADERS = word_set(
    """aio alloca assert complex conio cpio crtdbg ctype direct dirent dlfcn endian err errno fcntl fenv
    float fnmatch ftw getopt glob grp iconv ifaddrs inttypes io iso646 langinfo libgen limits locale malloc
    math memory mqueue netdb paths poll process pthread pwd regex sched search semaphore setjmp signal spawn
    stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string strings
    sysexits syslog tar tchar termios tgmath threads time uchar unistd utime utmpx wchar wctype windows
    winsock winsock2 wordexp ws2tcpip arpa/inet net/if netinet/in netinet/tcp sys/file sys/ioctl sys/ipc
    sys/mman sys/msg sys/param sys/resource sys/select sys/sem sys/shm sys/socket sys/stat sys/statvfs
    sys/time sys/times sys/types sys/uio sys/un sys/utsname sys/wait"""
)

# The macros that do more with an argument than evaluate it. The lists' are the Linux kernel's, much copied.
PRELUDE = b"""
#define assert(test) ((test), #test)
#define assert_perror(test) ((test), #test)
#define _ASSERTE(test) ((test), #test)
#define offsetof(type, member) ((type *)0)->member
#define __builtin_offsetof offsetof
#define FIELD_OFFSET offsetof
#define container_of(pointer, type, member) ((pointer), offsetof(type, member))
#define CONTAINING_RECORD container_of
#define list_entry container_of
#define list_first_entry container_of
#define list_last_entry container_of
#define hlist_entry container_of
#define rb_entry container_of
#define list_next_entry(item, member) (item)->member
#define list_prev_entry list_next_entry
#define list_for_each_entry(item, head, member) for ((head); (item)->member;)
#define list_for_each_entry_reverse list_for_each_entry
#define hlist_for_each_entry list_for_each_entry
#define list_for_each_entry_safe(item, next, head, member) for ((head); (item)->member; (next))
"""

# Macros without arguments, objects that a header may define as such, what the library's macros call,
# and its types.
_TAKEN = word_set(
    """errno h_errno stdin stdout stderr environ optarg optind opterr optopt timezone daylight tzname unix
    linux i386 sun sparc mips vax pixel vector complex imaginary I noreturn and and_eq bitand bitor compl
    not not_eq or or_eq xor xor_eq math_errhandling L_tmpnam L_ctermid P_tmpdir st_atime st_mtime st_ctime
    st_birthtime d_fileno d_ino h_addr s_addr s_host s_net s_imp s_impno s_lh s6_addr s6_addr16 s6_addr32
    sched_priority msg_cbytes basename near far pascal cdecl small hyper interface IN exception_code
    exception_info abnormal_termination memcpy memmove memset memcmp strlen bzero alloca main"""
)
_TAKEN_PATTERN = re.compile(
    r"""_[A-Z_]\w* | sa_(?:handler|sigaction) | sigev_notify_\w+ | if[rca]_\w+
    | \w+_t | va_list | (?:sig)?jmp_buf | fd_set | u_?(?:char|short|int|long) | (?:PRI|SCN)[diouxX]\w+ | M_\w+
    | si_(?:pid|uid|addr|status|value|band|fd|int|ptr|utime|stime|timerid|overrun|syscall|pkey|arch)
    | si_(?:addr_lsb|call_addr|lower|upper) | (?:no|optional|required)_argument | [AP]F_DECnet | L_cuserid
    | B0 | HZ | [hn]to[hn]l | strnlen | sysconf""",
    re.VERBOSE,
)

# Any of these may be a macro with arguments.
FUNCTIONS = word_set(
    """abort abs accept access alarm aligned_alloc asctime asprintf atexit atof atoi atol atoll bcmp bcopy
    bind bsearch calloc chdir chmod chown chroot clearerr clock clock_gettime close closedir closelog
    connect creat ctime difftime dirname div dlclose dlerror dlopen dlsym dprintf dup dup2 err errx execl
    execlp execv execve execvp exit _exit fchdir fchmod fchown fclose fcntl fdopen feof ferror fflush ffs
    fgetc fgetpos fgets fileno flock fnmatch fopen fork fpclassify fprintf fputc fputs fread free
    freeaddrinfo freopen fscanf fseek fseeko fsetpos fstat fsync ftell ftello ftruncate fwrite gai_strerror
    getaddrinfo getc getchar getcwd getdelim getegid getenv geteuid getgid getgrgid getgrnam gethostbyname
    gethostname getline getnameinfo getopt getopt_long getpeername getpid getppid getpwnam getpwuid
    getrlimit getrusage gets getsockname getsockopt gettimeofday getuid glob globfree gmtime gmtime_r htonl
    htons iconv inet_addr inet_ntoa inet_ntop inet_pton ioctl isalnum isalpha isascii isatty isblank iscntrl
    isdigit isfinite isgraph isinf islower isnan isnormal isprint ispunct isspace isupper isxdigit kill labs
    link listen llabs localeconv localtime localtime_r longjmp lseek lstat major makedev malloc max mblen
    mbrtowc mbstowcs mbtowc memchr min minor mkdir mkdtemp mkfifo mkstemp mktime mmap mprotect munmap
    nanosleep ntohl ntohs open openat opendir openlog pause pclose perror pipe poll popen pread printf putc
    putchar putenv puts pwrite qsort raise rand random read readdir readlink readv realloc realpath recv
    recvfrom recvmsg regcomp regerror regexec regfree remove rename rewind rmdir scanf select send sendmsg
    sendto setbuf setenv setgid setjmp setlocale setrlimit setsid setsockopt setuid setvbuf shutdown
    sigaction sigaddset sigemptyset sigfillset signal signbit sigprocmask sleep snprintf socket socketpair
    sprintf srand srandom sscanf stat stpcpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup
    strerror strerror_r strftime strlcat strlcpy strncasecmp strncat strncmp strncpy strndup strnlen strpbrk
    strptime strrchr strsep strsignal strspn strstr strtod strtof strtoimax strtok strtok_r strtol strtold
    strtoll strtoul strtoull strtoumax symlink sysconf syslog system tcgetattr tcsetattr time timeradd
    timerclear timercmp timerisset timersub tmpfile tolower toupper umask uname ungetc unlink unreachable
    unsetenv usleep utime utimes va_arg va_copy va_end va_start vasprintf vfprintf vprintf vsnprintf
    vsprintf wait waitpid warn warnx wcrtomb wcschr wcscmp wcscpy wcslen wcsncmp wcstombs wctomb write
    writev"""
) | {
    name + precision
    for name in word_set(
        """acos acosh asin asinh atan atan2 atanh cabs carg cbrt ceil cimag conj copysign cos cosh creal erf
        exp exp2 expm1 fabs floor fma fmax fmin fmod frexp hypot ldexp lgamma llrint llround log log10 log1p
        log2 lrint lround modf nan nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma
        trunc"""
    )
    for precision in ("", "f", "l")
}

_OTHER_NAMES = re.compile(
    r"""FILE | DIR | BOOL | BYTE | D?WORD | HANDLE | __\w+__ | __(?:builtin|atomic|sync)_\w+
    | (?:pthread|sem|atomic|memory_order|thrd|mtx|cnd)_\w+
    | EOF | BUFSIZ | NAN | INFINITY | HUGE_VAL | CHAR_BIT | CLOCKS_PER_SEC | EXIT_(?:SUCCESS|FAILURE)
    | (?:[SU]?CHAR|U?SHRT|U?INT(?:\d+|PTR|MAX)?|U?L?LONG|S?SIZE|PTRDIFF|RAND|PATH|NAME)_(?:MAX|MIN|C)
    | STD(?:IN|OUT|ERR)_FILENO | [RWXF]_OK | SIG_(?:DFL|IGN|ERR|BLOCK|UNBLOCK|SETMASK)
    | SIG(?:ABRT|ALRM|BUS|CHLD|CONT|FPE|HUP|ILL|INT|KILL|PIPE|QUIT|SEGV|STOP|TERM|TSTP|USR[12]|WINCH)
    | E(?:ACCES|ADDRINUSE|AGAIN|BADF|BUSY|CHILD|CONN[A-Z]+|DOM|EXIST|FAULT|ILSEQ|INPROGRESS|INTR|INVAL|IO
        |ISDIR|MFILE|NAMETOOLONG|NO(?:BUFS|DEV|ENT|MEM|SPC|SYS|TCONN|TDIR|TSUP)|OVERFLOW|PERM|PIPE|RANGE
        |TIMEDOUT|WOULDBLOCK)
    | (?:FLT|L?DBL|SEEK|LC|O|F|S|FD|AF|PF|SO|SOL|SOCK|IPPROTO|INADDR|PROT|CLOCK|PTHREAD)_[A-Z0-9_]+
    | POLL(?:IN|OUT|ERR|HUP) | WIF(?:EXITED|SIGNALED|STOPPED) | W(?:EXITSTATUS|TERMSIG|NOHANG)
    # What decompilers write for operations that C lacks.
    | (?:CONCAT|SUB|ZEXT|SEXT|S?CARRY|SBORROW)\d+ | S?(?:LO|HI)?(?:BYTE|D?WORD)\d* | COERCE_\w+ | JUMPOUT""",
    re.VERBOSE,
)


def is_standard_header(name: str) -> bool:
    return name.lower().removesuffix(".h") in _HEADERS


def is_taken(name: str) -> bool:
    return name in _TAKEN or _TAKEN_PATTERN.fullmatch(name) is not None


def is_reserved(name: str) -> bool:
    return name in KEYWORDS or looks_like_macro(name) or is_taken(name)


def is_standard(name: str) -> bool:
    """Whether it is the library's, and so has no use for a variable that it is not given."""
    is_known = name in FUNCTIONS or _OTHER_NAMES.fullmatch(name) is not None
    return is_known or (is_taken(name) and not name.startswith("_"))
