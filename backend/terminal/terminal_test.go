package terminal

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

func readAll(o *output) (all []byte) {
	for offset := int64(0); offset < o.end; {
		var data []byte
		data, offset = o.read(offset)
		all = append(all, data...)
	}
	return all
}

func TestOutputKeepsItsEndWithinTheCap(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(root, "")
		defer os.RemoveAll(dir) //nolint:errcheck // the test's folder is removed anyway
		o := &output{prefix: filepath.Join(dir, "key"), segmentSize: 3 * recentBytes}
		defer o.close()
		var written []byte
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 2*recentBytes), 0, 20).Draw(t, "sizes") {
			chunk := bytes.Repeat([]byte{byte(i), byte(size), 7}, size/3)
			o.append(chunk)
			written = append(written, chunk...)
		}
		got := readAll(o)
		files, _ := os.ReadDir(dir)
		if !bytes.HasSuffix(written, got) || len(got) < min(len(written), int(o.segmentSize)) || len(files) > 2 {
			t.Fatalf("of %d bytes, %d came back from %d files", len(written), len(got), len(files))
		}
	})
}

func TestOutputReachesViewersWhenTheDiskFails(t *testing.T) {
	o := &output{prefix: filepath.Join(t.TempDir(), "missing", "key"), segmentSize: segmentBytes}
	o.append([]byte("still here"))
	if got := readAll(o); string(got) != "still here" {
		t.Errorf("got %q", got)
	}
}

func TestResetUndoesOnlyWhatIsStillSwitched(t *testing.T) {
	for output, want := range map[string]string{
		"plain ✳ text\x1b[1mbold\x1b[0m":             "",
		"\x1b[?1049h\x1b[?25l\x1b[?25h\x1b[?1049l":   "",
		"\x1b[?1049h\x1b[?1000;1006h\x1b[?25l":       "\x1b[?25h\x1b[?1000l\x1b[?1006l\x1b[?1049l",
		"\x1b[>1u\x1b[>5u\x1b[<u\x1b[>4;1m\x1b[31mx": "\x1b[<1u\x1b[>4m\x1b[m",
	} {
		m := newModes()
		for _, b := range []byte(output) { // as it may be split anywhere
			m.observe([]byte{b})
		}
		if got := m.reset(); got != want {
			t.Errorf("after %q: got %q, want %q", output, got, want)
		}
	}
}
