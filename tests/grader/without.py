"""`python without.py landlock,listener COMMAND...` runs a command as if Linux lacked those."""

import ctypes
import errno
import os
import sys

import pyseccomp
from pyseccomp import EQ, MASKED_EQ, Arg

LANDLOCK_CREATE_RULESET, KERNELS_GROUP = 444, 60705
NEW_LISTENER, CLONE_NEWUSER, PR_SET_SECCOMP, PR_CAPBSET_DROP = 8, 0x10000000, 22, 24
REFUSALS = {
    "landlock": (errno.ENOSYS, LANDLOCK_CREATE_RULESET),
    "listener": (errno.EBUSY, "seccomp", Arg(1, MASKED_EQ, NEW_LISTENER, NEW_LISTENER)),
    "namespaces": (errno.EPERM, "unshare", Arg(0, MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER)),
    "chown": (errno.EPERM, "chown", Arg(2, EQ, KERNELS_GROUP)),
    "seccomp": (errno.EINVAL, "prctl", Arg(0, EQ, PR_SET_SECCOMP)),
}
CAPABILITIES = {"CAP_SETUID": 7, "CAP_SYS_PTRACE": 19}

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for feature in sys.argv[1].split(","):
    if feature in CAPABILITIES:
        assert ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAPABILITIES[feature], 0, 0, 0) == 0
    else:
        number, *call = REFUSALS[feature]
        rules.add_rule(pyseccomp.ERRNO(number), *call)
rules.load()
os.execvp(sys.argv[2], sys.argv[2:])
