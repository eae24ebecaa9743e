package workspace

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"github.com/go-git/go-git/v6/plumbing/format/gitignore"
)

var (
	// neverCounted are git's own folder, what editors leave beside a file as
	// they save it, and caches that tell git to ignore them from within.
	neverCounted = gitignore.NewMatcher(parsePatterns(strings.Fields(`.git .DS_Store
		*~ .*.sw[a-px] 4913 .#* \#*# *___jb_tmp___ *___jb_old___ .goutputstream-*
		.pytest_cache/ .mypy_cache/ .ruff_cache/`), nil))

	// usualFolders hold dependencies and build output. Inside a repository, git's rules decide instead.
	usualFolders = strings.Fields(`node_modules/ bower_components/ vendor/ .venv/ venv/ __pycache__/ .tox/
		target/ build/ dist/ out/ .next/ .nuxt/ .svelte-kit/ .gradle/ .terraform/ .cache/ .hg/ .svn/`)
)

const ignoreFile = ".gitignore"

// rules say what is ignored within one folder.
type rules struct {
	scope  *gitignore.Scope
	inRepo bool
	// tracked holds the files that git tracks although a pattern matches them, and their folders.
	tracked map[string]bool
}

func components(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

func parsePatterns(lines []string, domain []string) (patterns []gitignore.Pattern) {
	for _, line := range lines {
		if line = strings.TrimSuffix(line, "\r"); line != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

func readPatterns(file, dir string) []gitignore.Pattern {
	text, _ := os.ReadFile(file) // git too goes on without a file that it cannot read
	return parsePatterns(strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n"), components(dir))
}

// git asks a question that takes no lock and runs no hook. Without git, the answer is empty.
func git(dir string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...).Output()
	return strings.TrimSuffix(string(out), "\n")
}

func repositoryRules(top string) rules {
	global := cmp.Or(git(top, "config", "--path", "core.excludesFile"), filepath.Join(xdg.Home, ".config", "git", "ignore"))
	local := cmp.Or(git(top, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude"), filepath.Join(top, ".git", "info", "exclude"))
	r := rules{scope: gitignore.NewScope(append(readPatterns(global, top), readPatterns(local, top)...)), inRepo: true, tracked: map[string]bool{}}
	for file := range strings.SplitSeq(git(top, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"), "\x00") {
		for path := filepath.Join(top, file); len(path) > len(top); path = filepath.Dir(path) {
			r.tracked[path] = true
		}
	}
	return r
}

// within returns the rules of a folder, given its parent's. With fresh, the
// folder's own rules are read too.
func (r rules) within(dir string, fresh bool) rules {
	var own func() ([]gitignore.Pattern, error)
	if fresh {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			r = repositoryRules(dir)
		}
		if r.inRepo {
			own = func() ([]gitignore.Pattern, error) { return readPatterns(filepath.Join(dir, ignoreFile), dir), nil }
		}
	}
	r.scope, _ = r.scope.Descend(components(dir), own) // own never fails
	return r
}

// rootRules returns the rules of the watched folder. If a repository ignores
// it whole, as one of dotfiles in a home folder does, it counts as outside one.
func rootRules(root string) rules {
	var enclosing func(dir string) rules
	enclosing = func(dir string) rules {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return rules{scope: gitignore.NewScope(nil)}.within(dir, true)
		}
		return enclosing(filepath.Dir(dir)).within(dir, true)
	}
	if r := enclosing(root); r.inRepo && !r.scope.Excluded() {
		return r
	}
	return rules{scope: gitignore.NewScope(parsePatterns(usualFolders, components(root)))}
}

func (r rules) ignores(path string, isDir bool) bool {
	return !r.tracked[path] && (neverCounted.Match([]string{filepath.Base(path)}, isDir) || r.scope.Match(components(path), isDir))
}
