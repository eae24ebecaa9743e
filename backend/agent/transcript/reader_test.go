package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
)

// plain is a format whose every record with a key is a prompt that costs one token.
var plain = &Format{
	Agent: "plain", Holds: func([]string, bool) bool { return true },
	Parser: func(path string, log *Log) func(string) {
		log.ID = strings.TrimSuffix(filepath.Base(path), ".jsonl")
		log.Parent, _, _ = strings.Cut(log.ID, "+")
		if log.Parent == log.ID {
			log.Parent = ""
		}
		return func(line string) {
			if key := gjson.Get(line, "key").Str; key != "" {
				log.Prompt(gjson.Get(line, "at").Str)
				log.Spend(key, session.Tokens{Input: 1})
			}
		}
	},
}

func line(key any) string { return fmt.Sprintf(`{"key":"%v","at":"2020-01-02T03:04:05Z"}`+"\n", key) }

type fataler interface{ Fatal(...any) }

// folder is a store whose changes the test reports by hand, so that it knows when they have been seen.
type folder struct {
	*reader
	t fataler
}

func newFolder(t fataler, dir string, since time.Time) folder {
	r := plain.Open(dir, since).(*reader)
	r.watch = &watch{changed: map[string]bool{}}
	return folder{r, t}
}

func (f folder) write(name string, mode int, text string) string {
	path := filepath.Join(f.dir, name+".jsonl")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
	}
	if err != nil || file.Close() != nil {
		f.t.Fatal(err)
	}
	f.watch.changed[path] = true
	return path
}

func (f folder) read(t *testing.T) agent.Delta {
	t.Helper()
	delta, err := f.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return delta
}

func (f folder) expect(t *testing.T, tokens int64) {
	t.Helper()
	if got := f.read(t).Changed; len(got) != 1 || got[0].Tokens.Input != tokens {
		t.Fatalf("got %+v, want one session with %d tokens", got, tokens)
	}
}

func TestLinesAreTheSameHoweverTheyAreWritten(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(root, "")
		defer os.RemoveAll(dir) //nolint:errcheck // the test's folder is removed anyway
		var want, got []string
		var text strings.Builder
		for _, size := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 9, 900, chunkBytes - 12, chunkBytes + 9}), 1, 5).Draw(t, "sizes") {
			want = append(want, `{"a":{"b":"`+strings.Repeat("}", size)+`"}}`)
			text.WriteString(want[len(want)-1] + rapid.SampledFrom([]string{"\n", "\r\n", "\n\n", "\n\x00\x00"}).Draw(t, "end"))
		}
		store := newFolder(t, dir, time.Time{})
		f := &file{path: store.write("a", 0, ""), whole: true, parse: func(line string) { got = append(got, line) }}
		for rest := text.String(); rest != ""; {
			size := min(rapid.SampledFrom([]int{1, 13, 70_000, 2 * chunkBytes}).Draw(t, "piece"), len(rest))
			store.write("a", os.O_APPEND, rest[:size])
			if _, err := f.catchUp(); err != nil {
				t.Fatal(err)
			}
			rest = rest[size:]
		}
		if !slices.Equal(got, want) || f.damaged > 0 {
			t.Fatalf("got %d lines and %d damaged, want %d", len(got), f.damaged, len(want))
		}
	})
}

func TestAbridgedLinesKeepTheirShapeAndTheStartOfEachString(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", `\"`, `\\`, `\n`, `\u4e2d`, "}", strings.Repeat("b", 37)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 50, 300).Draw(t, "text"), "")
		whole := `{"before":"\\","long":"` + text + `","after":[1,"` + text + `",2]}`
		got := string(abridge(nil, []byte(whole)))
		if !json.Valid([]byte(got)) || len(got) > 3*longString || gjson.Get(got, "after.2").Int() != 2 ||
			!strings.HasPrefix(gjson.Get(whole, "long").Str, gjson.Get(got, "long").Str) {
			t.Fatalf("got %s", got)
		}
		if cut := abridge(nil, []byte(whole[:rapid.IntRange(1, len(whole)-1).Draw(t, "cut")])); json.Valid(cut) {
			t.Fatalf("a line that was cut became %s", cut)
		}
	})
}

func TestOnlyWhatIsNewIsRead(t *testing.T) {
	f := newFolder(t, t.TempDir(), time.Time{})
	f.write("a", 0, strings.Repeat(line("same"), 10_000))
	f.write("b", 0, line("other"))
	f.read(t)
	before := f.bytesRead
	if got := f.read(t); len(got.Changed) > 0 || f.bytesRead != before {
		t.Errorf("at rest it read %d bytes and got %+v", f.bytesRead-before, got)
	}
	f.write("a", os.O_APPEND, line("new"))
	if f.expect(t, 2); f.bytesRead-before != int64(len(line("new"))) {
		t.Errorf("for one line it read %d bytes", f.bytesRead-before)
	}
}

func TestRewrittenReplacedAndDeletedFiles(t *testing.T) {
	f := newFolder(t, t.TempDir(), time.Time{})
	path := f.write("a", 0, line(1)+line(2))
	f.expect(t, 2)
	f.write("a", os.O_TRUNC, line(1))
	f.expect(t, 1)
	f.write("a", os.O_TRUNC, line("a longer one")+line(3)+line(4))
	f.expect(t, 3)

	_ = os.Rename(f.write("next", 0, line(5)), path)
	f.watch.changed[path] = true
	f.expect(t, 1)
	_ = os.Remove(path)
	f.watch.changed[path] = true
	if got := f.read(t); !slices.Equal(got.Deleted, []string{"a"}) {
		t.Errorf("got %+v", got)
	}
}

func TestCopiesInAForkCountOnce(t *testing.T) {
	f := newFolder(t, t.TempDir(), time.Time{})
	f.write("original", 0, line(1)+line(2))
	f.expect(t, 2)
	f.write("fork", 0, line(1)+line(2)+line(3))
	f.expect(t, 1)
}

func TestOldSessionIsReadOnlyWhenItWakesAndThenWhole(t *testing.T) {
	f := newFolder(t, t.TempDir(), time.Now().Add(-time.Hour))
	for _, name := range []string{"12345678", "12345678+child", "87654321"} {
		_ = os.Chtimes(f.write(name, 0, line(name)), time.Time{}, time.Now().Add(-2*time.Hour))
	}
	if got := f.read(t); len(got.Changed) > 0 || f.bytesRead > 0 {
		t.Fatalf("read %d bytes of history, and got %+v", f.bytesRead, got)
	}
	f.write("12345678", os.O_APPEND, line("resumed"))
	f.expect(t, 3)
}

func TestDamageIsCountedAndAnUnknownFormatReported(t *testing.T) {
	f := newFolder(t, t.TempDir(), time.Time{})
	f.write("a", 0, line(1)+`{"key":"cu`+line(2)+"\xff\xfe\n"+line(3))
	if got := f.read(t).Changed; got[0].Tokens.Input != 2 || got[0].Skipped != 2 {
		t.Errorf("got %+v", got)
	}
	f.write("b", 0, strings.Repeat(`{"kind":"from the future"}`+"\n", mostWithoutTurn+1))
	if _, err := f.Read(t.Context()); err == nil || !strings.Contains(err.Error(), "b.jsonl is in a format") {
		t.Errorf("got %v", err)
	}
}
