package frames

import (
	"math"
	"slices"

	"gocv.io/x/gocv"

	"github.com/bgsplit/bgsplit/internal/numbered"
)

// levels maps the values of deep pictures to bytes. One mapping serves a whole
// folder, or the background would flicker.
type levels struct{ gain, offset float32 }

// findLevels stretches the band of values that the pictures use. Thermal
// cameras use so little of 16 bits that the top eight are almost flat.
func findLevels(files []numbered.File) levels {
	values, whole := sampleValues(files)
	if len(values) == 0 {
		return levels{gain: 1.0 / 257}
	}
	slices.Sort(values)
	stuck := len(values) / 1000 // dead pixels sit at the extremes
	low, high := values[stuck], values[len(values)-1-stuck]
	span := (high - low) * 1.25 // room for what the sample missed
	switch {
	case whole && span > 1<<14:
		return levels{gain: 1.0 / 257}
	case whole || span == 0:
		span = max(span, 255) // more than a level a count would only magnify noise
	}
	gain := 255 / span
	return levels{gain: gain, offset: 128 - gain*(low+high)/2}
}

// sampleValues draws from deep pictures spread over the folder, and reports
// whether they are 16-bit and not, say, floating point.
func sampleValues(files []numbered.File) (values []float32, whole bool) {
	const pictures, valuesEach = 8, 1 << 14
	floats := gocv.NewMat()
	defer floats.Close()
	for i := 0; i < len(files); i += 1 + len(files)/pictures {
		mat, err := decodePicture(files[i].Path)
		if err != nil {
			continue
		}
		if mat.Type() != gocv.MatTypeCV8UC3 && mat.ConvertTo(&floats, gocv.MatTypeCV32F) == nil {
			whole = mat.Type() == gocv.MatTypeCV16UC3
			all, _ := floats.DataPtrFloat32() // it has just been made so
			for k := range min(valuesEach, len(all)) {
				// A large prime step meets every row, column and channel alike.
				if v := all[k*1000003%len(all)]; math.Abs(float64(v)) <= math.MaxFloat32 {
					values = append(values, v)
				}
			}
		}
		mat.Close()
	}
	return values, whole
}
