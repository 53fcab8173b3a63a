package vec

import "unsafe"

// Address is where s starts, for assembly that touches its first n elements.
// It panics if s is shorter.
func Address[E any](s []E, n int) *byte {
	_ = s[n-1]
	return (*byte)(unsafe.Pointer(&s[0]))
}

// Size is the number of bytes in a T.
func Size[T Float]() int { return int(unsafe.Sizeof(T(0))) }
