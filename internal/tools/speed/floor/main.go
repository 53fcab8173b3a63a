// Command floor does what any run must, and no more: it decodes a video and,
// given a folder, writes an empty mask for each frame.
//
//	floor VIDEO [DIR]
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/sink/pngfile"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: floor VIDEO [DIR]")
	}
	if err := decode(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func decode(video string, dirs []string) error {
	source, err := frames.Open(video, frames.Options{})
	if err != nil {
		return err
	}
	defer source.Close()
	info := source.Info()
	encoder, mask := pngfile.NewMasks(info.Width, info.Height), picture.Runs(nil)
	var writer errgroup.Group
	writer.SetLimit(1) // one mask is written while the next frame is decoded
	for frame := new(frames.Frame); ; {
		if err := source.Read(frame); errors.Is(err, io.EOF) {
			return writer.Wait()
		} else if err != nil {
			return err
		}
		for _, dir := range dirs {
			path := filepath.Join(dir, fmt.Sprintf("bin%06d.png", frame.Number))
			writer.Go(func() error { return output.WriteFile(path, encoder.Encode(mask)) })
		}
	}
}
