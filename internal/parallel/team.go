package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// linger is how long a helper looks for more work before it ends. It spans the
// serial steps within one frame, and wastes little between the frames of a camera.
const linger = 300 * time.Microsecond

// A Team is For for steps so short that waking a thread would take as long. Its
// helpers poll from one step to the next. It serves one caller at a time, and a
// nil Team works alone.
type Team struct {
	size    int
	helpers atomic.Int32
	step    atomic.Pointer[step]
}

type step struct {
	count              int64
	do                 func(worker, i int)
	joined, next, done atomic.Int64
}

// NewTeam returns one of so many workers, the caller among them.
func NewTeam(size int) *Team { return &Team{size: size} }

// Size is the number of workers.
func (t *Team) Size() int {
	if t == nil {
		return 1
	}
	return t.size
}

// For calls do for each i in [0, n) and waits. Calls that share a worker number,
// which is below Size, never overlap.
func (t *Team) For(n int, do func(worker, i int)) {
	if min(n, t.Size()) <= 1 {
		for i := range n {
			do(0, i)
		}
		return
	}
	s := &step{count: int64(n), do: do}
	t.step.Store(s)
	for int(t.helpers.Load()) < min(n, t.size)-1 {
		t.helpers.Add(1)
		go t.help()
	}
	s.work(0)
	for !poll(func() bool { return s.done.Load() == s.count }) {
		continue
	}
	t.step.Store(nil)
}

func (t *Team) help() {
	defer t.helpers.Add(-1)
	var last *step
	for idle := time.Now(); time.Since(idle) < linger; {
		var s *step
		if poll(func() bool { s = t.step.Load(); return s != nil && s != last }) {
			if worker := int(s.joined.Add(1)); worker < t.size {
				s.work(worker)
			}
			last, idle = s, time.Now()
		}
	}
}

// poll waits some microseconds for a condition. If that is in vain, it lets other goroutines run.
func poll(holds func() bool) bool {
	for range 500 {
		if holds() {
			return true
		}
		pause()
	}
	runtime.Gosched()
	return false
}

func (s *step) work(worker int) {
	for i := s.next.Add(1) - 1; i < s.count; i = s.next.Add(1) - 1 {
		s.do(worker, int(i))
		s.done.Add(1)
	}
}

// Bands cuts [0, n) into a few stretches for each worker, and calls do for each.
func (t *Team) Bands(n int, do func(worker, from, to int)) {
	// More bands than workers make up for a helper that starts late.
	bands := min(4*t.Size()-3, n)
	t.For(bands, func(worker, i int) { do(worker, i*n/bands, (i+1)*n/bands) })
}
