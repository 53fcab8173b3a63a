// Command capi is built as the C shared library under the Python package. It is
// no interface of its own: python/bgsplit/_library.py changes with it.
//
// Each function returns NULL, or an error for bgsplit_free: the name of a Python
// exception, a colon and the message.
package main

/*
#include <stdint.h>
#include <stdlib.h>

// A C-contiguous NumPy array. Only the first three dimensions are given.
typedef struct {
	void *data;
	char *dtype;
	int64_t dimensions;
	int64_t shape[3];
} bgsplit_array;
*/
import "C"

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime/cgo"
	"unsafe"

	"github.com/bgsplit/bgsplit/decompose"
)

func main() {}

// guard turns an error, or a panic that would end the interpreter, into text.
func guard(work func() error) (failure *C.char) {
	defer func() {
		if fault := recover(); fault != nil {
			failure = C.CString(fmt.Sprint("RuntimeError:", fault))
		}
	}()
	err := work()
	if err == nil {
		return nil
	}
	exception := "ValueError"
	if _, onDisk := errors.AsType[*fs.PathError](err); errors.Is(err, fs.ErrNotExist) {
		exception = "FileNotFoundError"
	} else if onDisk {
		exception = "OSError"
	} else if errors.Is(err, decompose.ErrMemory) {
		exception = "MemoryError"
	}
	return C.CString(exception + ":" + err.Error())
}

// with lends a subtractor to one thread at a time.
func with(handle C.uintptr_t, work func(*subtractor) error) *C.char {
	return guard(func() error {
		s, _ := cgo.Handle(handle).Value().(*subtractor)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		return work(s)
	})
}

func arrayOf(a *C.bgsplit_array) array {
	shape := make([]int, a.dimensions)
	for i := range min(len(shape), len(a.shape)) {
		shape[i] = int(a.shape[i])
	}
	return array{a.data, C.GoString(a.dtype), shape}
}

func arraysOf(first *C.bgsplit_array, count C.int64_t) (all []array) {
	for _, a := range unsafe.Slice(first, count) {
		all = append(all, arrayOf(&a))
	}
	return all
}

func reply(dst **C.char, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		*dst = C.CString(string(text))
	}
	return err
}

//export bgsplit_free
func bgsplit_free(text *C.char) { C.free(unsafe.Pointer(text)) }

//export bgsplit_new
func bgsplit_new(options *C.char, handle *C.uintptr_t) *C.char {
	return guard(func() error {
		s, err := newSubtractor(C.GoString(options))
		if err == nil {
			*handle = C.uintptr_t(cgo.NewHandle(s))
		}
		return err
	})
}

//export bgsplit_delete
func bgsplit_delete(handle C.uintptr_t) *C.char {
	return guard(func() error {
		cgo.Handle(handle).Delete()
		return nil
	})
}

//export bgsplit_prime
func bgsplit_prime(handle C.uintptr_t, frames *C.bgsplit_array, count C.int64_t) *C.char {
	return with(handle, func(s *subtractor) error { return s.prime(arraysOf(frames, count)) })
}

//export bgsplit_apply
func bgsplit_apply(handle C.uintptr_t, frames, masks *C.bgsplit_array, count C.int64_t, learningRate, seconds C.double) *C.char {
	return with(handle, func(s *subtractor) error {
		return s.apply(arraysOf(frames, count), arraysOf(masks, count), float64(learningRate), float64(seconds))
	})
}

//export bgsplit_shape
func bgsplit_shape(handle C.uintptr_t, shape **C.char) *C.char {
	return withResult(handle, func(s *subtractor) error { return reply(shape, s.shape) })
}

//export bgsplit_background
func bgsplit_background(handle C.uintptr_t, dst *C.bgsplit_array) *C.char {
	return withResult(handle, func(s *subtractor) error { return s.background(arrayOf(dst)) })
}

//export bgsplit_confidence
func bgsplit_confidence(handle C.uintptr_t, dst *C.bgsplit_array) *C.char {
	return withResult(handle, func(s *subtractor) error {
		s.last.DrawConfidence(arrayOf(dst).bytes())
		return nil
	})
}

//export bgsplit_objects
func bgsplit_objects(handle C.uintptr_t, rows **C.char) *C.char {
	return withResult(handle, func(s *subtractor) error { return reply(rows, s.objects()) })
}

//export bgsplit_change
func bgsplit_change(handle C.uintptr_t, kind **C.char) *C.char {
	return withResult(handle, func(s *subtractor) error { return reply(kind, s.last.Change()) })
}

func withResult(handle C.uintptr_t, work func(*subtractor) error) *C.char {
	return with(handle, func(s *subtractor) error {
		if s.last == nil {
			return errors.New("no frame has been applied yet")
		}
		return work(s)
	})
}

//export bgsplit_save
func bgsplit_save(handle C.uintptr_t, path *C.char) *C.char {
	return with(handle, func(s *subtractor) error { return s.save(C.GoString(path)) })
}

//export bgsplit_load
func bgsplit_load(handle C.uintptr_t, path *C.char) *C.char {
	return with(handle, func(s *subtractor) error { return s.load(C.GoString(path)) })
}

//export bgsplit_decompose
func bgsplit_decompose(options *C.char, m, l, s *C.bgsplit_array, warning **C.char) *C.char {
	return guard(func() error {
		text, err := split(C.GoString(options), arrayOf(m), arrayOf(l), arrayOf(s))
		if err != nil {
			return err
		}
		return reply(warning, text)
	})
}
