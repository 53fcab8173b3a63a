package frames

import (
	"encoding/binary"
	"io"
)

// A tiffPage is what a TIFF file's directory says of one picture. Its size is 0
// if the directory is lost.
type tiffPage struct {
	width, height int
	// thumbnail marks a small copy of another page.
	thumbnail bool
}

// A tiffFile reads the numbers in a TIFF or BigTIFF file.
type tiffFile struct {
	io.ReaderAt
	order binary.ByteOrder
	// The bytes in an offset, and in a directory's number of entries.
	offsetSize, countSize int64
	err                   error
}

// tiffPages lists a file's pages without decoding them, which OpenCV cannot do.
// It returns nil for a file that is not TIFF.
func tiffPages(file io.ReaderAt) (pages []tiffPage) {
	var magic [4]byte
	_, _ = file.ReadAt(magic[:], 0) // too short a file matches nothing
	t, isTIFF := map[string]tiffFile{
		"II*\x00": {order: binary.LittleEndian, offsetSize: 4, countSize: 2},
		"MM\x00*": {order: binary.BigEndian, offsetSize: 4, countSize: 2},
		"II+\x00": {order: binary.LittleEndian, offsetSize: 8, countSize: 8},
		"MM\x00+": {order: binary.BigEndian, offsetSize: 8, countSize: 8},
	}[string(magic[:])]
	if !isTIFF {
		return nil
	}
	t.ReaderAt = file
	seen := map[int64]bool{0: true} // 0 ends the chain, and so does a loop
	for at := t.number(t.offsetSize, t.offsetSize); !seen[at]; {
		var page tiffPage
		seen[at] = true
		page, at = t.directory(at)
		pages = append(pages, page)
	}
	return pages
}

// countFrames counts the pages that are not thumbnails.
func countFrames(pages []tiffPage) (count int) {
	for _, page := range pages {
		if !page.thumbnail {
			count++
		}
	}
	return count
}

// directory reads the one at an offset, and returns the next one's offset.
func (t *tiffFile) directory(at int64) (page tiffPage, next int64) {
	const subfileTag, widthTag, heightTag, shortType, mostEntries = 254, 256, 257, 3, 1 << 16
	entries, entrySize := t.number(at, t.countSize), 4+2*t.offsetSize
	at += t.countSize
	for i := int64(0); i < min(entries, mostEntries) && t.err == nil; i, at = i+1, at+entrySize {
		tag, size := t.number(at, 2), int64(4)
		if tag > heightTag { // they are sorted
			at += (entries - i) * entrySize
			break
		}
		if t.number(at+2, 2) == shortType {
			size = 2
		}
		switch value := int(t.number(at+4+t.offsetSize, size)); tag {
		case subfileTag:
			page.thumbnail = value&1 != 0
		case widthTag:
			page.width = value
		case heightTag:
			page.height = value
		}
	}
	if next = t.number(at, t.offsetSize); t.err != nil {
		return tiffPage{}, 0
	}
	return page, next
}

// number reads one of 2, 4 or 8 bytes. After an error it gives 0.
func (t *tiffFile) number(at, size int64) int64 {
	data := make([]byte, size)
	if t.err == nil {
		_, t.err = t.ReadAt(data, at)
	}
	switch {
	case t.err != nil:
		return 0
	case size == 2:
		return int64(t.order.Uint16(data))
	case size == 4:
		return int64(t.order.Uint32(data))
	}
	return int64(t.order.Uint64(data))
}
