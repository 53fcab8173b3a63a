package sink

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/sink/pngfile"
	"github.com/bgsplit/bgsplit/internal/store/journal"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/internal/video/cv"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

// A packet's record is its time, whether it is a key frame, and its data.
const packetHeader = 8 + 1

func appendPacket(j *journal.Journal, p libav.Packet) error {
	record := make([]byte, packetHeader, packetHeader+len(p.Data))
	binary.LittleEndian.PutUint64(record, uint64(p.Time))
	if p.Key {
		record[8] = 1
	}
	return j.Append(append(record, p.Data...))
}

func readPacket(record []byte, p *libav.Packet) error {
	if len(record) < packetHeader {
		return errors.New("a journal of packets holds something else")
	}
	*p = libav.Packet{Data: record[packetHeader:], Time: time.Duration(binary.LittleEndian.Uint64(record)), Key: record[8] == 1}
	return nil
}

// lossyVideo has the even size that players need.
func lossyVideo(info frames.Info) libav.Video {
	return libav.Video{Width: info.Width + info.Width%2, Height: info.Height + info.Height%2, FPS: info.FPS, PixelAspect: info.PixelAspect}
}

// A videoOutput is a video of every frame, which starts at its first frame's time.
type videoOutput struct {
	growing
	written struct { // kept in checkpoints
		Frames int
		First  time.Duration // in the input
		Last   time.Duration // in the video
	}
}

func newVideoOutput(path string, video libav.Video) *videoOutput {
	v := new(videoOutput)
	v.state = &v.written
	v.publish = func(End) error {
		if v.written.Frames == 0 {
			return nil
		}
		return output.Publish(path, video.Write(output.Draft(path), v.written.Last, journal.Decode(v.Records(), readPacket)))
	}
	return v
}

// addFrame counts a frame, and returns its time in the video.
func (v *videoOutput) addFrame(f *Frame) time.Duration {
	if v.written.Frames++; v.written.Frames == 1 {
		v.written.First = f.Time
	}
	v.written.Last = f.Time - v.written.First
	return v.written.Last
}

// The videos that are drawn frame by frame.
var (
	BackgroundVideo = videoOf(drawBackground, false)
	ForegroundVideo = videoOf(drawForeground, true)
	OverlayVideo    = videoOf(drawOverlay, true)
)

// videoOf returns the opener of a video whose frames draw paints.
func videoOf(draw func(*canvas, *Frame), needsImage bool) Opener {
	return func(setup Setup, path string, saved json.RawMessage) (*Files, error) {
		info := setup.Info
		video := newVideoOutput(path, lossyVideo(info))
		encoder, err := libav.NewEncoder(lossyVideo(info), func(p libav.Packet) error { return appendPacket(video.Journal, p) })
		if err != nil {
			return nil, cannotWrite(path, err)
		}
		c, planar := newCanvas(info.Width, info.Height), cv.NewPlanar()
		video.write = func(f *Frame) error {
			draw(c, f)
			planes, err := planar.Convert(c.pix, c.width, c.height)
			if err != nil {
				return err
			}
			return encoder.Write(planes, video.addFrame(f))
		}
		video.settle = encoder.Flush
		video.end = func(End) {
			planar.Close()
			encoder.Close()
		}
		s, err := video.open(path, saved, needsImage)
		if err != nil {
			video.end(End{})
			return nil, err
		}
		return s, nil
	}
}

// MaskVideo stores the masks' PNG files as the frames, which is smaller and
// much faster than a video codec that would look at every pixel.
func MaskVideo(setup Setup, path string, saved json.RawMessage) (*Files, error) {
	const seekEvery = 100 // any frame could be a key frame, but each costs a place in the index
	info := setup.Info
	video := newVideoOutput(path, libav.Video{Width: info.Width, Height: info.Height, FPS: info.FPS, PixelAspect: info.PixelAspect, Lossless: true})
	encoder := pngfile.NewMasks(info.Width, info.Height)
	video.write = func(f *Frame) error {
		key := video.written.Frames%seekEvery == 0
		return appendPacket(video.Journal, libav.Packet{Data: encoder.Encode(f.Result.Runs()), Time: video.addFrame(f), Key: key})
	}
	return video.open(path, saved, false)
}
