package cv

/*
#define _GNU_SOURCE
#include <dlfcn.h>

// Where OpenCV's BLAS is OpenBLAS, its threads start with the program.
static void stop_blas_threads(void) {
	int (*stop)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "blas_thread_shutdown_");
	if (stop) stop();
}
*/
import "C"

import "gocv.io/x/gocv"

// StopThreads keeps OpenCV's work on the calling thread, for the whole process.
// Its own threads spin while they wait, and every core has work already.
func StopThreads() {
	gocv.SetNumThreads(1)
	C.stop_blas_threads()
}
