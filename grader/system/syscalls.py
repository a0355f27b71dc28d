"""The seccomp filter: the system calls that a kernel may make, and those it must ask for.

It lists what is allowed, so a call that Linux gains later is denied.
"""

import ctypes
import errno
import fcntl
import os
import socket
import struct
import tempfile
import termios

from grader.system import libc

ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir ftruncate fsync fdatasync
    mmap munmap mremap mprotect madvise brk msync membarrier
    futex futex_waitv set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd2
    accept accept4 sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit
    getrandom uname sysinfo wait4 waitid exit exit_group
"""
# Each is granted or refused by the judge, which keeps count (sandbox/permits.py).
OPENS = {"open": 1, "openat": 2}  # with the position of their flags
MKDIRS = {"mkdir": 1, "mkdirat": 2}  # with the position of their mode
REMOVALS = ("unlink", "unlinkat", "rmdir", "rename", "renameat", "renameat2")
CLONES = ("clone", "fork")
O_TMPFILE = 0o20000000  # the bit itself; os.O_TMPFILE includes O_DIRECTORY


def compile_filter(handover: int) -> bytes:
    """The filter as a BPF program. Compiling is slow, so the warm parent does it once."""
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NOTIFY, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for name in ALLOWED.split():
        rules.add_rule(ALLOW, name)
    for name in (*MKDIRS, *REMOVALS, *CLONES):
        rules.add_rule(NOTIFY, name)
    for name, flags in OPENS.items():
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_CREAT | os.O_TRUNC | O_TMPFILE, 0))
        for flag in (os.O_CREAT, os.O_TRUNC):
            rules.add_rule(NOTIFY, name, Arg(flags, MASKED_EQ, flag | O_TMPFILE, flag))
    # Its flags lie in memory, out of the filter's sight; on ENOSYS the C library uses clone.
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(ERRNO(0), "sched_setscheduler")  # does nothing, but ZeroMQ needs it to succeed
    # Other commands of these two can direct SIGIO at any process.
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD", "F_DUPFD_CLOEXEC"):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for command in ("FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD"):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, command)))
    # Descriptors in transit count against all of a user's processes, so it may send just one.
    rules.add_rule(ALLOW, "sendmsg", Arg(0, EQ, handover))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0))  # its own limits, which it can only lower
    # A pair of datagram sockets could still send to any address.
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()


def load_filter(program: bytes) -> int:
    """Put this process under the filter. Returns the descriptor on which its requests arrive."""
    set_mode_filter, new_listener, instruction_size = 1, 8, 8
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // instruction_size, ctypes.addressof(code))
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    return libc.call("syscall", number("seccomp"), set_mode_filter, new_listener, header)


def notified() -> dict[int, str]:
    """The calls that the judge is asked about, by their numbers."""
    return {number(name): name for name in (*OPENS, *MKDIRS, *REMOVALS, *CLONES)}


def number(name: str) -> int:
    """A system call's number on this machine."""
    import pyseccomp

    return int(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name))
