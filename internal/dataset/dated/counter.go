package dated

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// unwrap orders pictures by their counter. If that went from 9999 back to 0001,
// the low numbers come last, as 10001 onward.
func unwrap(files []numbered.File) (shots []shot) {
	oldest, limit := findWrap(files)
	for i, file := range slices.Concat(files[oldest:], files[:oldest]) {
		if i >= len(files)-oldest {
			file.Number += limit
		}
		shots = append(shots, shot{File: file})
	}
	return shots
}

// findWrap returns the index of the first picture taken, and where the counter wraps.
func findWrap(files []numbered.File) (oldest, limit int) {
	// Cameras count in three to five digits. A few pictures at the turn may have been deleted.
	const fewestDigits, mostDigits, deletedShare = 3, 5, 100
	low, high := files[0], files[len(files)-1]
	width := len(strconv.Itoa(high.Number))
	if width < fewestDigits || width > mostDigits || !slices.Contains(numbered.Runs(low.Path), fmt.Sprintf("%0*d", width, low.Number)) {
		return 0, 0
	}
	limit = int(math.Pow10(width))
	turn := limit - high.Number + low.Number
	for i := 1; i < len(files) && turn <= limit/deletedShare; i++ {
		// A copy loses the files' times, so they only decide where the numbers cannot.
		gap := files[i].Number - files[i-1].Number
		if gap > limit/2 || gap > turn && writtenBefore(files[i], files[i-1]) && writtenInOrder(slices.Concat(files[i:], files[:i])) {
			return i, limit
		}
	}
	return 0, 0
}

func writtenInOrder(files []numbered.File) bool {
	for i := 1; i < len(files); i++ {
		if writtenBefore(files[i], files[i-1]) {
			return false
		}
	}
	return true
}

func writtenBefore(a, b numbered.File) bool {
	first, errA := os.Stat(a.Path)
	second, errB := os.Stat(b.Path)
	return errA == nil && errB == nil && first.ModTime().Before(second.ModTime())
}
