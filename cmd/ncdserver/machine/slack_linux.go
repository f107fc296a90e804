package machine

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// setTimerSlack lets every thread's sleeps end late by so much. A build with cgo cannot, and goes without.
func setTimerSlack(slack time.Duration) {
	_, _, _ = syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, uintptr(slack), 0)
}
