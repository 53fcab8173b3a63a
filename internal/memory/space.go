package memory

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

const (
	// threadSpace is held back for the stacks and C heaps of threads yet to start.
	threadSpace = 256 << 20
	// heapSpace is free within what Go reserves for its heap at the start.
	heapSpace = 32 << 20
)

// addressSpace is what is left under ulimit -v, which only Linux enforces.
func addressSpace() (uint64, error) {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil {
		return 0, err
	}
	sizes, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var pages uint64
	_, err = fmt.Sscan(string(sizes), &pages)
	left := limit.Cur - min(pages*uint64(os.Getpagesize()), limit.Cur)
	return max(left-min(left/2, threadSpace), heapSpace), err
}
