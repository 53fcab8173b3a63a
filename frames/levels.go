package frames

import (
	"math"
	"slices"

	"gocv.io/x/gocv"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
	"github.com/bgsplit/bgsplit/internal/video/cv"
	"github.com/bgsplit/bgsplit/internal/video/tone"
)

// levels maps the values of pictures of more than 8 bits to bytes.
type levels = tone.Levels

// findLevels finds one mapping for a whole folder.
func findLevels(files []numbered.File) levels {
	return sampleLevels(len(files), func(i int) (gocv.Mat, error) { return decodePicture(files[i].Path) })
}

// sampleLevels draws on deep pictures from all over a sequence of so many.
func sampleLevels(count int, decode func(index int) (gocv.Mat, error)) levels {
	var values []float32
	top := float32(math.MaxUint16)
	floats := gocv.NewMat()
	defer floats.Close()
	for i := 0; i < count; i += 1 + count/tone.SamplePictures {
		mat, err := decode(i)
		if err != nil {
			continue
		}
		if mat.Type() != gocv.MatTypeCV8UC3 && mat.ConvertTo(&floats, gocv.MatTypeCV32F) == nil {
			if mat.Type() != gocv.MatTypeCV16UC3 {
				top = 0
			}
			all, _ := floats.DataPtrFloat32() // it has just been made so
			for at := range tone.SamplePlaces(len(all)) {
				if math.Abs(float64(all[at])) <= math.MaxFloat32 {
					values = append(values, all[at])
				}
			}
		}
		mat.Close()
	}
	return tone.FindLevels(values, top)
}

// toPicture brings three channels of any depth to 8 bits, in pix if that is
// large enough.
func toPicture(mat gocv.Mat, pix []byte, deep func() levels) picture {
	size := 3 * mat.Total()
	p := picture{width: mat.Cols(), height: mat.Rows(), pix: slices.Grow(pix[:0], size)[:size]}
	scale := levels{Gain: 1}
	if mat.Type() != gocv.MatTypeCV8UC3 {
		scale = deep()
	}
	if scale.HasGaps() {
		floats := gocv.NewMat()
		defer floats.Close()
		if p.err = mat.ConvertTo(&floats, gocv.MatTypeCV32F); p.err != nil {
			return p
		}
		all, _ := floats.DataPtrFloat32() // it has just been made so
		for i, value := range all {
			all[i] = scale.CloseGaps(value)
		}
		mat = floats
	}
	p.err = cv.WithBGR(p.pix, p.width, p.height, func(dst *gocv.Mat) error {
		return mat.ConvertToWithParams(dst, gocv.MatTypeCV8U, scale.Gain, scale.Offset)
	})
	return p
}
