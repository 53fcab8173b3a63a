package frames

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // the formats whose size is checked before decoding
	_ "image/png"
	"os"

	"gocv.io/x/gocv"
	_ "golang.org/x/image/bmp" // likewise
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

// A picture is one file of a folder, as 8-bit BGR, or why it could not be read.
type picture struct {
	width, height int
	pix           []byte
	err           error
}

// loadPicture reads a file, into pix if that is large enough.
func loadPicture(path string, pix []byte, deep func() levels) picture {
	mat, err := decodePicture(path)
	if err != nil {
		return picture{pix: pix, err: err}
	}
	defer mat.Close()
	return toPicture(mat, pix, deep)
}

var errNotPicture = errors.New("not a picture, or a damaged one")

// decodePicture returns three channels, at the file's own depth.
func decodePicture(path string) (mat gocv.Mat, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return mat, errors.Unwrap(err)
	}
	if len(data) == 0 {
		return mat, errors.New("the file is empty")
	}
	if config, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
		if err := checkSize(config.Width, config.Height); err != nil {
			return mat, err
		}
	}
	if pages := tiffPages(bytes.NewReader(data)); len(pages) > 1 && pages[1] == pages[0] {
		return mat, fmt.Errorf("it is a stack of %d pages, which must be given as an input of its own", countFrames(pages))
	}
	if isCutJPEG(data) {
		return mat, errors.New("the file is cut short")
	}
	// The error is a global that other goroutines set too; the Mat tells.
	if mat, _ = gocv.IMDecode(data, gocv.IMReadAnyDepth|gocv.IMReadAnyColor); mat.Ptr() == nil {
		return mat, errNotPicture
	}
	switch {
	case mat.Empty():
		err = errNotPicture
	case mat.Channels() == 1:
		err = gocv.Merge([]gocv.Mat{mat, mat, mat}, &mat)
	}
	if err = errors.Join(err, checkSize(mat.Cols(), mat.Rows())); err != nil {
		mat.Close()
	}
	return mat, err
}

// isCutJPEG reports a JPEG whose picture has no end marker, which OpenCV would
// fill in with grey. It steps over the headers, since a thumbnail has its own.
func isCutJPEG(data []byte) bool {
	const startOfImage, startOfScan, endOfImage = "\xff\xd8", 0xda, "\xff\xd9"
	rest, isJPEG := bytes.CutPrefix(data, []byte(startOfImage))
	for isJPEG && len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan && rest[1] != 0xff {
		rest = rest[min(len(rest), 2+int(binary.BigEndian.Uint16(rest[2:]))):]
	}
	return isJPEG && !bytes.Contains(rest, []byte(endOfImage))
}
