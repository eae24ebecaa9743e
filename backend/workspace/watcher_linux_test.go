package workspace

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dogwatch/backend/session"
)

func TestMain(m *testing.M) {
	// The user's own ignore rules are not ours to test.
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("XDG_CONFIG_HOME", os.DevNull)
	os.Exit(m.Run())
}

type fataler interface{ Fatalf(string, ...any) }

func shell(t fataler, dir, script string) string {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// project counts a real folder's edits on a clock that moves only between steps, so no test depends on speed.
type project struct {
	t       *testing.T
	dir     string
	watcher *Watcher
	mu      sync.Mutex
	counter Counter
	now     time.Time
	synced  chan string
	steps   int
}

func watch(t *testing.T, setUp string) *project {
	p := &project{t: t, dir: filepath.Join(t.TempDir(), "shop"), now: time.Now(), synced: make(chan string, 100)}
	shell(t, filepath.Dir(p.dir), "mkdir shop; cd shop; "+setUp)
	var err error
	if p.watcher, err = Watch(Options{Root: p.dir, Report: p.add, Warn: func(string) {}}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.watcher.Close)
	return p
}

func (p *project) add(edit Edit) {
	if strings.HasPrefix(edit.Path, "sync-") {
		p.synced <- edit.Path
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	edit.At = p.now
	p.counter.Add(edit)
}

// step runs a script within one instant, and lets two seconds pass.
func (p *project) step(script string) {
	p.steps++
	marker := fmt.Sprint("sync-", p.steps)
	// Moving the marker also ends any move that is still waiting for its second half.
	shell(p.t, p.dir, script+"\n: >"+marker+"-a; mv "+marker+"-a "+marker)
	for <-p.synced != marker {
		continue
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = p.now.Add(2 * time.Second)
}

func (p *project) expect(count int64, changes string) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	var lines []string
	for _, change := range p.counter.Changes {
		lines = append(lines, strings.Join(strings.Fields(change.String()), " "))
	}
	slices.Sort(lines)
	if got := strings.Join(lines, ", "); p.counter.Count != count || got != changes {
		p.t.Errorf("got %d: %s\nwant %d: %s", p.counter.Count, got, count, changes)
	}
}

func TestCounting(t *testing.T) {
	const files = "mkdir -p src/deep; echo 1 | tee a src/b src/deep/c >/dev/null"
	const repo = files + "; git init -q; printf '*.log\\r\\nout/\\r\\n' >.gitignore; mkdir out; : >out/kept; git add -f out/kept"
	for name, c := range map[string]struct {
		setUp   string
		steps   []string
		count   int64
		changes string
	}{
		"writes close together":   {files, []string{"echo 1 >new; echo 2 >>new; echo 3 >new"}, 1, "created new"},
		"writes far apart":        {files, []string{"echo 2 >a", "echo 3 >a"}, 2, "modified a"},
		"deep in the tree":        {files, []string{"echo 2 >src/deep/c"}, 1, "modified src/deep/c"},
		"rename":                  {files, []string{"mv a src/z"}, 1, "renamed a → src/z"},
		"a file's whole life":     {files, []string{": >new", "echo 1 >new", "mv new other", "rm other"}, 4, "deleted other"},
		"sed -i":                  {files, []string{"sed -i s/1/2/ a"}, 1, "modified a"},
		"saves by temporary file": {files, []string{"for i in 1 2 3; do echo $i >a.tmp$i; mv a.tmp$i a; done"}, 1, "modified a"},
		"vim's save":              {files, []string{": >.a.swp; : >4913; rm 4913; mv a a~; echo 2 >a; rm a~ .a.swp"}, 1, "modified a"},
		"reading and chmod":       {files, []string{"cat a; chmod 600 a; mkdir empty", "rmdir empty"}, 0, ""},
		"new folders of files":    {files, []string{"mkdir -p x/y/z; touch x/1 x/y/2 x/y/z/3"}, 3, "created x/1, created x/y/2, created x/y/z/3"},
		"folder deleted":          {files, []string{"rm -r src"}, 2, "deleted src/b, deleted src/deep/c"},
		"folder moved away":       {files, []string{"mv src ../gone", "echo 2 >../gone/b"}, 2, "deleted src/b, deleted src/deep/c"},
		"folder renamed":          {files, []string{"mv src lib", "echo 2 >lib/deep/c"}, 3, "renamed src/b → lib/b, renamed src/deep/c → lib/deep/c"},
		"moved away, then new":    {files, []string{"mv a ../a; : >new"}, 2, "created new, deleted a"},
		"usual folders":           {files, []string{"mkdir -p node_modules/x build; touch node_modules/x/1 build/2"}, 0, ""},
		"git's own work":          {repo, []string{"git add -A; git -c user.name=a -c user.email=a@b commit -qm x"}, 0, ""},
		"what git ignores":        {repo, []string{"touch src/x.log out/new; mkdir build; touch build/1"}, 1, "created build/1"},
		"ignored but tracked":     {repo, []string{"echo 1 >out/kept"}, 1, "modified out/kept"},
		"ignoring hides nothing":  {repo, []string{"echo '*' >>.gitignore", ": >new"}, 2, "created new, modified .gitignore"},
		"ignored whole by a repo": {"git init -q ..; echo '*' >../.gitignore", []string{": >new"}, 1, "created new"},
		"below a repo's top":      {"git init -q ..; echo '/shop/*.log' >../.gitignore", []string{"touch a.log new"}, 1, "created new"},
	} {
		t.Run(name, func(t *testing.T) {
			p := watch(t, c.setUp)
			for _, script := range c.steps {
				p.step(script)
			}
			p.expect(c.count, c.changes)
		})
	}
}

func TestNewIgnoreRulesHoldAfterAReview(t *testing.T) {
	p := watch(t, "git init -q")
	p.step("echo '*.log' >.gitignore")
	p.watcher.ReloadRules()
	p.step("touch a.log new")
	p.expect(2, "created .gitignore, created new")
}

func TestRescanFindsWhatNoEventTold(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "mkdir old; touch same changed deleted old/x")
	var edits []string
	w := &Watcher{root: dir, folders: map[string]*folder{}, polled: map[string]bool{}, report: func(e Edit) { edits = append(edits, string(e.Kind)+" "+e.Path) }}
	w.add(dir, rootRules(dir), true, func(string, os.DirEntry) {})
	if w.warning() == "" {
		t.Error("no warning, though nothing is watched")
	}
	shell(t, dir, "touch -d '1 hour' changed; rm -r deleted old; mkdir new; touch new/y")
	w.rescan(dir)
	w.rescan(dir)
	slices.Sort(edits)
	if want := []string{"created new/y", "deleted deleted", "deleted old/x", "modified changed"}; !slices.Equal(edits, want) {
		t.Errorf("got %v, want %v", edits, want)
	}
}

func TestSaveThatAFreezeCutInTwoStaysOne(t *testing.T) {
	var c Counter
	now := time.Now()
	c.Add(Edit{Kind: session.Created, Path: "a.tmp", At: now})
	c.Reset(time.Hour)
	c.Add(Edit{Kind: session.Modified, Path: "a.tmp", At: now.Add(time.Hour)})
	c.Add(Edit{Kind: session.Renamed, From: "a.tmp", Path: "a", At: now.Add(time.Hour)})
	if c.Count != 0 {
		t.Errorf("got %+v", c)
	}
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `git init -q; for d in . a a/b b ab/a; do mkdir -p $d; touch $d/x $d/y.log $d/ab.c; done`)
	pattern := rapid.StringMatching(`!?/?((a|b|\*|\*\*|a\*)/){0,2}(a|b|x|\*|\*\*|\*\.log|\?|\[!x\]\*)/?`)
	rapid.Check(t, func(t *rapid.T) {
		for _, file := range []string{".gitignore", "a/.gitignore"} {
			text := strings.Join(rapid.SliceOfN(pattern, 0, 3).Draw(t, file), "\n")
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		var got []string
		w := &Watcher{root: dir, folders: map[string]*folder{}, polled: map[string]bool{}}
		w.add(dir, rootRules(dir), true, func(path string, _ os.DirEntry) { got = append(got, w.relative(path)) })
		slices.Sort(got)
		if want := strings.Fields(shell(t, dir, "git ls-files --others --exclude-standard")); !slices.Equal(got, want) {
			t.Fatalf("we count %v, git lists %v", got, want)
		}
	})
}
