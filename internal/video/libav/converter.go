package libav

/*
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

// The flags are OpenCV's, so that an ordinary frame is the same from either decoder.
static struct SwsContext *new_scaler(const AVFrame *from, const AVFrame *to) {
	struct SwsContext *scaler = sws_getContext(from->width, from->height, from->format,
		to->width, to->height, to->format, SWS_BICUBIC, NULL, NULL, NULL);
	int *matrix, *to_matrix, full, to_full, brightness, contrast, saturation;
	if (scaler && sws_getColorspaceDetails(scaler, &matrix, &full, &to_matrix, &to_full, &brightness, &contrast, &saturation) >= 0)
		sws_setColorspaceDetails(scaler, sws_getCoefficients(from->colorspace), full || from->color_range == AVCOL_RANGE_JPEG,
			to_matrix, to_full, brightness, contrast, saturation);
	return scaler;
}

static int scale(struct SwsContext *scaler, const AVFrame *from, AVFrame *to) {
	return sws_scale(scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height, to->data, to->linesize);
}
*/
import "C"

import (
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/bgsplit/bgsplit/internal/video/tone"
)

// A layout is how a picture lies in memory.
type layout struct{ width, height, pixels C.int }

// A pictureFormat is all that decides how a decoded picture becomes BGR.
type pictureFormat struct {
	layout
	matrix, primaries, transfer uint32
	fullRange                   bool
}

func formatOf(f *C.AVFrame) pictureFormat {
	return pictureFormat{layout{f.width, f.height, f.format}, f.colorspace, f.color_primaries, f.color_trc, f.color_range == C.AVCOL_RANGE_JPEG}
}

func (f pictureFormat) descriptor() *C.AVPixFmtDescriptor {
	return C.av_pix_fmt_desc_get(int32(f.pixels))
}

func (f pictureFormat) depth() int { return int(f.descriptor().comp[0].depth) }

// isDeepGrey reports grey of 9 to 16 bits, as thermal cameras give.
func (f pictureFormat) isDeepGrey() bool {
	return f.descriptor().nb_components == 1 && f.depth() > 8 && f.depth() <= 16
}

// needsToneMap reports HDR, or colours beyond an ordinary screen's.
func (f pictureFormat) needsToneMap() bool {
	return f.curve() != tone.SDR || f.primaries == C.AVCOL_PRI_BT2020
}

func (f pictureFormat) curve() tone.Curve {
	switch f.transfer {
	case C.AVCOL_TRC_SMPTE2084:
		return tone.PQ
	case C.AVCOL_TRC_ARIB_STD_B67:
		return tone.HLG
	}
	return tone.SDR
}

// isPlain reports a format that is converted rightly even if its tags are
// ignored: as RGB or BT.601, in the range that its pixel format implies.
func (f pictureFormat) isPlain() bool {
	if f.isDeepGrey() || f.needsToneMap() {
		return false
	}
	name := C.GoString(f.descriptor().name)
	if f.descriptor().flags&(C.AV_PIX_FMT_FLAG_RGB|C.AV_PIX_FMT_FLAG_PAL) != 0 || strings.HasPrefix(name, "gray") {
		return true
	}
	bt601 := []uint32{C.AVCOL_SPC_UNSPECIFIED, C.AVCOL_SPC_BT470BG, C.AVCOL_SPC_SMPTE170M}
	return slices.Contains(bt601, f.matrix) && (!f.fullRange || strings.HasPrefix(name, "yuvj"))
}

// A converter turns decoded pictures into 8-bit BGR of one size.
type converter struct {
	width, height int
	source        pictureFormat // what the rest was made for
	scaler        *C.struct_SwsContext
	scaled        *C.AVFrame
	toneMap       *tone.Map
	grey          deepGrey
}

// prepare makes a scaler to BGR, or to 16 bits if there is a further step.
func (c *converter) prepare(from *C.AVFrame) error {
	c.close()
	c.source, c.scaled, c.toneMap = formatOf(from), C.av_frame_alloc(), nil
	c.scaled.width, c.scaled.height, c.scaled.format = C.int(c.width), C.int(c.height), C.AV_PIX_FMT_BGR24
	if c.source.isDeepGrey() {
		c.scaled.format = C.AV_PIX_FMT_GRAY16
	} else if c.source.needsToneMap() {
		c.scaled.format = C.AV_PIX_FMT_BGR48
		c.toneMap = tone.NewMap(c.source.curve(), c.source.primaries == C.AVCOL_PRI_BT2020)
	}
	if err := check(C.av_frame_get_buffer(c.scaled, 0)); err != nil {
		return err
	}
	if c.scaler = C.new_scaler(from, c.scaled); c.scaler == nil {
		return errors.New("FFmpeg cannot convert its pixel format")
	}
	return nil
}

func (c *converter) scale(from *C.AVFrame) error {
	if c.scaler == nil || formatOf(from) != c.source {
		if err := c.prepare(from); err != nil {
			return err
		}
	}
	return check(C.scale(c.scaler, from, c.scaled))
}

// scaledRow returns the first n values of a row of the scaled picture.
func scaledRow[T byte | uint16](c *converter, y, n int) []T {
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(c.scaled.data[0]), y*int(c.scaled.linesize[0]))), n)
}

func (c *converter) convert(from *C.AVFrame, pix []byte) error {
	if err := c.scale(from); err != nil {
		return err
	}
	if c.source.isDeepGrey() {
		c.stretchGrey(pix)
		return nil
	}
	for y, n := 0, 3*c.width; y < c.height; y++ {
		if row := pix[y*n:][:n]; c.toneMap != nil {
			c.toneMap.Apply(row, scaledRow[uint16](c, y, n))
		} else {
			copy(row, scaledRow[byte](c, y, n))
		}
	}
	return nil
}

func (c *converter) close() {
	freeFrame(c.scaled)
	C.sws_freeContext(c.scaler)
	c.scaled, c.scaler = nil, nil
}
