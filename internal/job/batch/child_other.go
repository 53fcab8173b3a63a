//go:build !linux

package batch

import "syscall"

// Only Linux ends a child with its parent. Here it finishes its recording.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
