package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/tidwall/gjson"

	"dogwatch/backend/session"
)

const (
	chunkBytes = 256 << 10
	// tailBytes of what was last read are compared, to notice a file that was rewritten in place.
	tailBytes = 32
)

var (
	chunks    = sync.Pool{New: func() any { return new([chunkBytes]byte) }}
	scratches = sync.Pool{New: func() any { return new([]byte) }}
)

// file is one transcript, as far as it has been read.
type file struct {
	path  string
	log   *Log
	parse func(line string)
	whole bool // its lines are not abridged
	info  os.FileInfo
	// offset is the end of the last whole line, and searched how far beyond it no line ends.
	offset, searched int64
	tail             []byte

	damaged, records int
	tokens           session.Tokens
	changed          map[string]bool
}

// errRewritten says that a file is no longer the one that was being read.
var errRewritten = errors.New("rewritten")

// catchUp parses the lines that are new, and returns how many bytes it read.
func (f *file) catchUp() (read int64, err error) {
	handle, err := os.Open(f.path)
	if err != nil {
		return 0, err
	}
	defer handle.Close()
	info, err := handle.Stat()
	if err != nil {
		return 0, err
	}
	if f.info != nil && (!os.SameFile(info, f.info) || !f.endsAsBefore(handle)) {
		return 0, errRewritten
	}
	f.info = info

	chunk := chunks.Get().(*[chunkBytes]byte)
	defer chunks.Put(chunk)
	for f.searched < info.Size() {
		n, err := handle.ReadAt(chunk[:min(chunkBytes, info.Size()-f.searched)], f.searched)
		if n == 0 {
			return read, errors.Join(errRewritten, err)
		}
		read += int64(n)
		f.tail = append(f.tail[:0], chunk[max(n-tailBytes, 0):n]...)
		if err := f.split(handle, chunk[:n], f.searched+int64(n) == info.Size()); err != nil {
			return read, err
		}
	}
	return read, nil
}

func (f *file) endsAsBefore(handle *os.File) bool {
	now := make([]byte, len(f.tail))
	_, err := handle.ReadAt(now, f.searched-int64(len(now)))
	return err == nil && bytes.Equal(now, f.tail)
}

// split takes the lines that end in a chunk. One that began before it is read
// again, once, so a long line costs its length however slowly it was written.
func (f *file) split(handle io.ReaderAt, chunk []byte, isLast bool) error {
	for len(chunk) > 0 {
		length := bytes.IndexByte(chunk, '\n') + 1
		// A last line with no line end counts if it is whole; otherwise it waits for its end.
		unended := length == 0
		if unended {
			length = len(chunk)
		}
		line, began := chunk[:length], f.searched
		chunk, f.searched = chunk[length:], f.searched+int64(length)
		if unended && (!isLast || line[length-1] != '}' || f.searched-f.offset > chunkBytes) {
			return nil
		}
		if began > f.offset {
			line = make([]byte, f.searched-f.offset)
			if _, err := handle.ReadAt(line, f.offset); err != nil {
				return errors.Join(errRewritten, err)
			}
		}
		if unended && !gjson.ValidBytes(line) {
			return nil
		}
		f.offset = f.searched
		f.take(line)
	}
	return nil
}

func (f *file) take(line []byte) {
	// A byte order mark, or the zeros that a crash leaves, may come before a good record.
	line = bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimLeft(line, "\x00"), []byte("\uFEFF")))
	if !f.whole {
		scratch := scratches.Get().(*[]byte)
		defer scratches.Put(scratch)
		*scratch = abridge((*scratch)[:0], line)
		line = *scratch
	}
	switch {
	case len(line) == 0:
	case line[0] != '{' || !gjson.ValidBytes(line):
		f.damaged++
	default:
		f.records++
		f.parse(string(line))
	}
}

// root is the id of the session that the file is part of.
func (f *file) root() string { return cmp.Or(f.log.Parent, f.log.ID) }
