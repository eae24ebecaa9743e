package workspace

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/adrg/xdg"
)

var (
	// neverCounted are git's own folder, what editors leave beside a file as
	// they save it, and caches that tell git to ignore them from within.
	neverCounted = parsePatterns(strings.Fields(`.git .DS_Store
		*~ .*.sw[a-px] 4913 .#* \#*# *___jb_tmp___ *___jb_old___ .goutputstream-*
		.pytest_cache/ .mypy_cache/ .ruff_cache/`), "")

	// usualFolders hold dependencies and build output. Inside a repository, git's rules decide instead.
	usualFolders = parsePatterns(strings.Fields(`node_modules/ bower_components/ vendor/ .venv/ venv/ __pycache__/ .tox/
		target/ build/ dist/ out/ .next/ .nuxt/ .svelte-kit/ .gradle/ .terraform/ .cache/ .hg/ .svn/`), "")
)

const ignoreFile = ".gitignore"

// rules say what is ignored within one folder.
type rules struct {
	patterns patterns
	inRepo   bool
	// excluded is set in an ignored folder, which is entered only for its tracked files.
	excluded bool
	// tracked holds the files that git tracks although a pattern matches them, and their folders.
	tracked map[string]bool
}

func readPatterns(file, dir string) patterns {
	text, _ := os.ReadFile(file) // git too goes on without a file that it cannot read
	return parsePatterns(strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n"), dir)
}

// git asks a question that takes no lock and runs no hook. Without git, the answer is empty.
func git(dir string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...).Output()
	return strings.TrimSuffix(string(out), "\n")
}

func repositoryRules(top string) rules {
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(xdg.Home, ".config")) // on every OS, for git
	global := cmp.Or(git(top, "config", "--path", "core.excludesFile"), filepath.Join(configHome, "git", "ignore"))
	local := cmp.Or(git(top, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude"), filepath.Join(top, ".git", "info", "exclude"))
	r := rules{patterns: append(readPatterns(global, top), readPatterns(local, top)...), inRepo: true, tracked: map[string]bool{}}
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
	r.excluded = r.excluded || r.patterns.match(dir, true)
	if fresh && isRepository(dir) {
		r = repositoryRules(dir)
	}
	if fresh && r.inRepo && !r.excluded {
		r.patterns = append(slices.Clip(r.patterns), readPatterns(filepath.Join(dir, ignoreFile), dir)...)
	}
	return r
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// rootRules returns the rules of the watched folder. If a repository ignores
// it whole, as one of dotfiles in a home folder does, it counts as outside one.
func rootRules(root string) rules {
	var enclosing func(dir string) rules
	enclosing = func(dir string) rules {
		if isRepository(dir) || dir == filepath.Dir(dir) {
			return rules{}.within(dir, true)
		}
		return enclosing(filepath.Dir(dir)).within(dir, true)
	}
	if r := enclosing(root); r.inRepo && !r.excluded {
		return r
	}
	return rules{patterns: usualFolders}
}

func (r rules) ignores(path string, isDir bool) bool {
	return !r.tracked[path] && (r.excluded || neverCounted.match(path, isDir) || r.patterns.match(path, isDir))
}
