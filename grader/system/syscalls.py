"""The seccomp filter: the system calls that a kernel may make.

It lists what is allowed, so a call that Linux gains later is denied.
"""

import ctypes
import errno
import fcntl
import os
import signal
import socket
import stat
import struct
import tempfile
import termios

from grader.system import libc

ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat readlink
    readlinkat getdents getdents64 getcwd chdir fchdir ftruncate
    mmap munmap mremap mprotect madvise brk membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit
    unlink unlinkat rmdir rename renameat renameat2 fork
    getrandom uname sysinfo wait4 waitid exit exit_group
"""
# These succeed and do nothing, since waiting for the disk would be free time.
IGNORED = ("fsync", "fdatasync", "msync")
# Linux 5.1 and later number new calls alike on every processor, and an old libseccomp has no names
# for them. They look absent, so the C library uses older ones: `clone`, say, for `clone3`.
NEW_CALLS, CLOSE_RANGE = range(424, 512), 436
OPENS = {"open": 1, "openat": 2}  # with the position of their flags
MKDIRS = {"mkdir": 1, "mkdirat": 2}  # with the position of their mode
CLONE_THREAD = 0x10F00  # with the memory, folder, descriptors and signal handlers shared
CLONE_BOOKKEEPING = 0x17C0000  # flags by which the C library keeps track of its threads
O_TMPFILE = 0o20000000  # the bit itself; os.O_TMPFILE includes O_DIRECTORY


def compile_filter() -> bytes:
    """The filter as a BPF program. Compiling is slow, so the warm parent does it once."""
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for name in ALLOWED.split():
        rules.add_rule(ALLOW, name)
    for name in IGNORED:
        rules.add_rule(ERRNO(0), name)
    for number in set(NEW_CALLS) - {CLOSE_RANGE}:
        rules.add_rule(ERRNO(errno.ENOSYS), number)
    rules.add_rule(ALLOW, CLOSE_RANGE, Arg(2, EQ, 0))  # a flag would hide a thread's descriptors
    for name, flags in OPENS.items():
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC | O_TMPFILE, 0))
        for access in (os.O_WRONLY, os.O_RDWR):  # older Landlock lets a reader truncate
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE | O_TMPFILE, access))
    for name, mode in MKDIRS.items():  # a folder that the judge could not list would hide files
        rules.add_rule(ALLOW, name, Arg(mode, MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU))
    for kind in (CLONE_THREAD, signal.SIGCHLD):  # a plain thread, or a plain fork
        rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, 0xFFFFFFFF ^ CLONE_BOOKKEEPING, kind))
    # If SIGCHLD were ignored, a child's CPU time would vanish with it.
    rules.add_rule(ALLOW, "rt_sigaction", Arg(1, EQ, 0))
    for number in set(range(1, signal.NSIG)) - {signal.SIGCHLD}:
        rules.add_rule(ALLOW, "rt_sigaction", Arg(0, EQ, number))
    # Other commands of these two can direct SIGIO at any process.
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD", "F_DUPFD_CLOEXEC"):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for command in ("FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD"):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, command)))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0))  # its own limits, which it can only lower
    # A pair of datagram sockets could still send to any address.
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()


def load_filter(program: bytes) -> None:
    """Put this process, and all that it starts, under the filter."""
    mode_filter, instruction_size = 2, 8
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // instruction_size, ctypes.addressof(code))
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    libc.call("prctl", libc.PR_SET_SECCOMP, mode_filter, header)
