package libav

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void map_from(int size) {
	mallopt(M_MMAP_THRESHOLD, size);
	mallopt(M_TRIM_THRESHOLD, 2 * size);
}
#else
static void map_from(int size) {}
#endif
*/
import "C"

// MapLargeBlocks makes C's large blocks go back to the system when they are
// freed, until done is called. Opening an MP4 builds its index several times
// over, and glibc would keep it all, so that memory grew with the file's length.
func MapLargeBlocks() (done func()) {
	C.map_from(128 << 10)
	return func() { C.map_from(2 << 20) } // packets and small pictures are better reused
}
