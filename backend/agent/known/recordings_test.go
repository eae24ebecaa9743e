package known

import (
	"encoding/json"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dogwatch/backend/agent"
	"dogwatch/backend/session"
)

type expected struct {
	Sessions     int
	Accept       []string
	Title, Dir   string
	Tokens       session.Tokens
	FilesChanged int `json:"files_changed"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func locate(home string) []agent.Location {
	return Agents.Locate(func(string) string { return "" }, home)
}

func (want expected) metBy(conversations []session.Conversation) bool {
	if len(conversations) != want.Sessions {
		return false
	}
	var tokens session.Tokens
	files := 0
	for _, c := range conversations {
		tokens, files = tokens.Plus(c.Tokens), files+c.FilesChanged
	}
	c := slices.MaxFunc(conversations, func(a, b session.Conversation) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	if c.Doubted.Turn != "" {
		c.Outcome = c.Doubted // a recording is of a process that has gone
	}
	return slices.Contains(want.Accept, strings.TrimSuffix(string(c.Turn)+"/"+string(c.Cause), "/")) &&
		tokens == want.Tokens && files == want.FilesChanged && c.Dir == want.Dir && (want.Title == "" || c.Title == want.Title)
}

// OpenCode's recordings are databases, and have a test of their own.
func TestTranscripts(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini", "qwen"} {
		labelled, _ := filepath.Glob(filepath.Join("..", name, "testdata", "*", "expected.json"))
		if len(labelled) == 0 {
			t.Errorf("no recordings of %s", name)
		}
		for _, labels := range labelled {
			t.Run(name+"/"+filepath.Base(filepath.Dir(labels)), func(t *testing.T) {
				t.Parallel()
				want := expected{Dir: "/home/dev/shop"}
				content, err := os.ReadFile(labels)
				must(t, err)
				must(t, json.Unmarshal(content, &want))
				home, err := filepath.Abs(filepath.Join(filepath.Dir(labels), "home"))
				must(t, err)
				if got, sources := Agents.Scan(t.Context(), locate(home), time.Time{}); len(agent.Broken(sources)) > 0 || !want.metBy(got) {
					t.Fatalf("got %+v and %v\nwant %+v", got, sources, want)
				}
				replay(t, os.DirFS(home), want)
			})
		}
	}
}

// replay writes a recording into an empty home in pieces that end anywhere,
// under a follower. That must end where a scan does, and must never believe
// in a failure that the recording does not have.
func replay(t *testing.T, recording fs.FS, want expected) {
	home := t.TempDir()
	var mu sync.Mutex
	known := map[string]session.Conversation{}
	everFails := want.Accept[0] != "completed" || want.Sessions > 1 || strings.Contains(t.Name(), "fail_then")
	follower := agent.NewFollower(Agents, time.Time{}, func(delta agent.Delta) {
		mu.Lock()
		defer mu.Unlock()
		for _, c := range delta.Changed {
			if known[c.ID] = c; c.Turn == session.TurnInterrupted && !everFails {
				t.Errorf("a false alarm: %+v", c)
			}
		}
	})
	var serving sync.WaitGroup
	serving.Go(func() { _ = follower.Serve(t.Context()) })
	t.Cleanup(serving.Wait)
	for _, location := range locate(home) {
		if location.Suffix == "" {
			must(t, os.MkdirAll(filepath.Join(location.Dir, location.Prefix), 0o755))
		}
	}
	follower.CatchUp(t.Context(), locate(home)...)

	sizes := rand.New(rand.NewPCG(1, 1))
	must(t, fs.WalkDir(recording, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return os.MkdirAll(filepath.Join(home, path), 0o755)
		}
		content, err := fs.ReadFile(recording, path)
		must(t, err)
		file, err := os.Create(filepath.Join(home, path))
		must(t, err)
		for len(content) > 0 && err == nil {
			size := min(1+sizes.IntN(1500), len(content))
			_, err = file.Write(content[:size])
			content = content[size:]
			follower.CatchUp(t.Context())
		}
		must(t, err)
		return file.Close()
	}))
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		mu.Lock()
		got := slices.Collect(maps.Values(known))
		mu.Unlock()
		if want.metBy(got) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("replayed, got %+v\nwant %+v", got, want)
		}
	}
}
