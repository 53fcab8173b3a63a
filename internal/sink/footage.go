package sink

import (
	"bytes"
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/bgsplit/bgsplit/internal/store/journal"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

const (
	// waitingBytes bounds the frames that are kept uncompressed. Older ones are
	// encoded, although no event may come to need them.
	waitingBytes = 128 << 20
	// idleSegment is the length of a segment while there is no event. Segments
	// are deleted whole, so short ones free the disk sooner.
	idleSegment = 4 * time.Second
	// timeTolerance covers the rounding of times in events and packets.
	timeTolerance = 20 * time.Microsecond
)

// footage is the pre-event buffer: the recent frames that a clip may yet show.
// The newest wait uncompressed in memory, so that on a quiet camera most are
// dropped without being encoded. Older ones are on disk in segments, which are
// journals of H.264 packets that each start with a key frame.
type footage struct {
	Segments []segment
	Made     int // the number of segments ever begun

	dir     string
	video   libav.Video
	encoder *libav.Encoder
	current *journal.Journal // the segment being written, or nil
	waiting []rawFrame
	room    int    // the most frames that may wait
	spare   []byte // a dropped frame's storage, for the next
	// checkpointed has the segments that the last two checkpoints refer to. Both
	// sets are kept, as the last checkpoint may not have reached the disk.
	checkpointed [2][]segment
}

type segment struct {
	Name        string
	Size        int64
	First, Last time.Duration
}

type rawFrame struct {
	planes []byte
	time   time.Duration
}

// open checks the segments that a checkpoint has restored, and starts the encoder.
func (f *footage) open() (err error) {
	for _, err := range f.packets(f.Segments) {
		if err != nil {
			return err
		}
	}
	f.checkpointed[0], f.room = slices.Clone(f.Segments), waitingBytes/(f.video.Width*f.video.Height*3/2)
	f.encoder, err = libav.NewEncoder(f.video, func(p libav.Packet) error { return appendPacket(f.current, p) })
	return err
}

func (f *footage) add(planes []byte, at time.Duration) {
	f.waiting, f.spare = append(f.waiting, rawFrame{append(f.spare[:0], planes...), at}), nil
}

func (f *footage) take() rawFrame {
	frame := f.waiting[0]
	f.waiting[0], f.spare = rawFrame{}, frame.planes
	f.waiting = f.waiting[1:]
	return frame
}

// advance drops the frames before horizon, the earliest time that a clip can
// still start at. If an event wants the rest, they are encoded now.
func (f *footage) advance(horizon time.Duration, wanted bool) error {
	horizon -= timeTolerance
	for len(f.waiting) > 0 && f.waiting[0].time < horizon {
		f.take()
	}
	if f.current != nil {
		if last := f.Segments[len(f.Segments)-1]; last.Last < horizon || !wanted && last.Last-last.First > idleSegment {
			if err := f.endSegment(); err != nil {
				return err
			}
		}
	}
	if len(f.Segments) > 0 && f.Segments[0].Last < horizon {
		f.Segments = slices.DeleteFunc(f.Segments, func(s segment) bool { return s.Last < horizon })
		f.removeUnused()
	}
	if wanted {
		return f.encode(0)
	}
	return f.encode(f.room)
}

// encode encodes the oldest frames, until at most leave are waiting.
func (f *footage) encode(leave int) (err error) {
	for len(f.waiting) > leave && err == nil {
		frame := f.take()
		if f.current == nil {
			f.Made++
			name := strconv.Itoa(f.Made)
			if f.current, err = journal.Open(filepath.Join(f.dir, name), 0); err != nil {
				return err
			}
			f.Segments = append(f.Segments, segment{Name: name, First: frame.time})
		}
		f.Segments[len(f.Segments)-1].Last = frame.time
		err = f.encoder.Write(frame.planes, frame.time)
	}
	return err
}

func (f *footage) endSegment() error {
	if f.current == nil {
		return nil
	}
	err := cmp.Or(f.encoder.Flush(), f.current.Sync(), f.current.Close())
	f.Segments[len(f.Segments)-1].Size, f.current = f.current.Size(), nil
	return err
}

// seal puts every frame into a finished segment.
func (f *footage) seal() error { return cmp.Or(f.encode(0), f.endSegment()) }

func (f *footage) checkpoint() error {
	err := f.seal()
	f.checkpointed = [2][]segment{slices.Clone(f.Segments), f.checkpointed[0]}
	return err
}

// removeUnused removes the segments that neither this run nor a resumed one can need.
func (f *footage) removeUnused() {
	needed := map[string]bool{}
	for _, s := range slices.Concat(f.Segments, f.checkpointed[0], f.checkpointed[1]) {
		needed[s.Name] = true
	}
	files, _ := os.ReadDir(f.dir) // any that are missed are removed when the run ends
	for _, file := range files {
		if !needed[file.Name()] {
			_ = os.Remove(filepath.Join(f.dir, file.Name()))
		}
	}
}

func (f *footage) packets(segments []segment) iter.Seq2[libav.Packet, error] {
	return func(yield func(libav.Packet, error) bool) {
		for _, s := range segments {
			for p, err := range journal.Decode(journal.Read(filepath.Join(f.dir, s.Name), s.Size), readPacket) {
				if !yield(p, err) {
					return
				}
			}
		}
	}
}

// write makes a video of the frames between two times, after seal. It starts at
// the key frame before them; times below 0 keep players from showing that part.
func (f *footage) write(path string, from, to time.Duration) error {
	return f.video.Write(path, to-from, func(yield func(libav.Packet, error) bool) {
		var held []libav.Packet
		origin := endOfTime
		for p, err := range f.packets(f.Segments) {
			if err != nil {
				yield(p, err)
			}
			if err != nil || p.Time > to+timeTolerance {
				return
			}
			if p.Key {
				held = held[:0]
			}
			p.Data = bytes.Clone(p.Data)
			if held = append(held, p); p.Time < from-timeTolerance {
				continue
			}
			origin = min(origin, p.Time)
			for ; len(held) > 0; held = held[1:] {
				if held[0].Time -= origin; !yield(held[0], nil) {
					return
				}
			}
		}
	})
}

func (f *footage) close() error {
	defer f.encoder.Close()
	return f.endSegment()
}
