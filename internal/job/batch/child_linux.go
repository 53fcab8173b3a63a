package batch

import "syscall"

// childAttributes keep Ctrl-C from reaching the child twice, which would cut
// its clean stop short, and have the kernel end the child if the parent dies.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
