//go:build unix

package vectest

import (
	"errors"
	"os"
	"reflect"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// margin is the number of guard values on the side of a slice that does not fault.
const margin = 32

// arena is memory between two pages that fault when touched.
type arena []byte

// newArena has room for a slice of that many float64 values and its margin.
func newArena(t *testing.T, length int) arena {
	page := os.Getpagesize()
	size := (8*(length+margin)/page + 1) * page
	all, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		t.Cleanup(func() { _ = unix.Munmap(all) })
		err = errors.Join(unix.Mprotect(all[:page], unix.PROT_NONE), unix.Mprotect(all[page+size:], unix.PROT_NONE))
	}
	if err != nil {
		t.Fatal(err)
	}
	return all[page:][:size]
}

// place copies values to one end of the arena, and returns the copy without and with its margin.
func (a arena) place(values reflect.Value, atEnd bool) (inner, whole reflect.Value) {
	element, n := values.Type().Elem(), values.Len()
	start, skipped := 0, 0
	if atEnd {
		start, skipped = len(a)-n*int(element.Size()), margin
	}
	whole = reflect.SliceAt(element, unsafe.Pointer(&a[start]), n)
	reflect.Copy(whole, values)
	return whole.Slice(skipped, skipped+n-margin), whole
}
