package libav

// #include <stdint.h>
import "C"

import "runtime/cgo"

// routeAddress calls a StreamOptions.Route for C, which must free the result.
// It is in a file of its own since one that exports cannot define C functions.
//
//export routeAddress
func routeAddress(route C.uintptr_t, address *C.char) *C.char {
	return C.CString(cgo.Handle(route).Value().(func(string) string)(C.GoString(address)))
}
