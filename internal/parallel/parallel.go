// Package parallel spreads independent pieces of work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers resolves a thread setting, in which 0 means every core.
func Workers(threads int) int {
	if threads > 0 {
		return threads
	}
	return runtime.GOMAXPROCS(0)
}

// For calls do for each i in [0, n) and waits. Calls that share a worker
// number, which is below Workers(threads), never overlap, so it can pick
// scratch space. Results must depend on i alone.
func For(threads, n int, do func(worker, i int)) {
	var next atomic.Int64
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(Workers(threads), n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
