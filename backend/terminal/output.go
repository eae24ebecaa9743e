package terminal

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

const (
	// A program's output is kept in files of segmentBytes, of which the last two stay.
	segmentBytes = 32 << 20
	// recentBytes also stay in memory, so that a full disk blanks no terminal.
	recentBytes = 64 << 10
	keepOutput  = 7 * 24 * time.Hour
)

// output is all that a program has written, by offset. Viewers read it at
// their own pace, so none can slow the program. It is not safe for concurrent use.
type output struct {
	prefix      string
	segmentSize int64
	file        *os.File
	recent      []byte
	end         int64
	failed      bool
}

func (o *output) segment(offset int64) string {
	return fmt.Sprintf("%s.%d.log", o.prefix, offset/o.segmentSize)
}

func (o *output) append(data []byte) {
	if excess := len(o.recent) + len(data) - 2*recentBytes; excess > 0 {
		o.recent = o.recent[:copy(o.recent, o.recent[max(len(o.recent)-recentBytes, 0):])]
	}
	o.recent = append(o.recent, data...)
	for len(data) > 0 {
		part := data[:min(int64(len(data)), o.segmentSize-o.end%o.segmentSize)]
		if err := o.store(part); err != nil && !o.failed {
			o.failed = true
			slog.Error("a program's output is no longer kept", "error", err)
		}
		o.end, data = o.end+int64(len(part)), data[len(part):]
	}
}

func (o *output) store(part []byte) (err error) {
	if o.failed {
		return nil
	}
	if o.end%o.segmentSize == 0 {
		o.close()
		if o.end >= 2*o.segmentSize {
			_ = os.Remove(o.segment(o.end - 2*o.segmentSize))
		}
		if o.file, err = os.OpenFile(o.segment(o.end), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
			return err
		}
	}
	_, err = o.file.Write(part)
	return err
}

// read returns some of the output from an offset on, skipping what is no longer kept.
func (o *output) read(offset int64) (data []byte, next int64) {
	inMemory := o.end - int64(len(o.recent))
	offset = max(offset, (o.end-1)/o.segmentSize*o.segmentSize-o.segmentSize)
	if offset < inMemory {
		if file, err := os.Open(o.segment(offset)); err == nil {
			defer file.Close()
			data = make([]byte, recentBytes)
			if n, _ := file.ReadAt(data, offset%o.segmentSize); n > 0 {
				return data[:n], offset + int64(n)
			}
		}
		offset = inMemory
	}
	return append([]byte(nil), o.recent[offset-inMemory:]...), o.end
}

func (o *output) close() {
	if o.file != nil {
		_ = o.file.Close() // each write has reported its own failure
		o.file = nil
	}
}

// pruneOutput removes old output. It runs before the host holds any program.
func pruneOutput(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepOutput {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
