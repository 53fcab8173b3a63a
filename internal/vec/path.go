package vec

import (
	"fmt"
	"iter"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"
)

// Level is a set of instructions. Each level includes those below it.
type Level int

// The levels, slowest first.
const (
	Go Level = iota
	AVX2
	AVX512
)

const capVariable = "BGSPLIT_VECTOR"

var (
	levelNames   = []string{Go: "go", AVX2: "avx2", AVX512: "avx512"}
	path, errCap = capped(supported(), os.Getenv(capVariable))
)

func (l Level) String() string { return levelNames[l] }

// Path is the level at which products and kernels run: the highest that the
// processor has and BGSPLIT_VECTOR allows.
func Path() Level { return path }

// CheckEnvironment reports a BGSPLIT_VECTOR that names no level.
func CheckEnvironment() error { return errCap }

// EachPath makes each level of this processor in turn the Path. It is for
// tests and benchmarks, which must not run in parallel with it.
func EachPath() iter.Seq[Level] {
	return func(yield func(Level) bool) {
		defer func(chosen Level) { path = chosen }(path)
		for path = Go; yield(path) && path < supported(); {
			path++
		}
	}
}

func supported() Level {
	x := &cpu.X86
	switch {
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA:
		return Go
	case x.HasAVX512F && x.HasAVX512VL && x.HasAVX512BW && x.HasAVX512DQ:
		return AVX512
	}
	return AVX2
}

func capped(best Level, name string) (Level, error) {
	if limit := slices.Index(levelNames, name); limit >= 0 {
		return min(best, Level(limit)), nil
	}
	if name != "" {
		return best, fmt.Errorf("%s is %q: it must be go, avx2 or avx512", capVariable, name)
	}
	return best, nil
}
