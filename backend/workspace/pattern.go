package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is one line of an ignore file; see gitignore(5).
type pattern struct {
	glob string
	// base is the folder that the glob starts from. It is empty if the glob is for a name at any depth.
	base             string
	negated, dirOnly bool
}

// patterns are in rising order of priority.
type patterns []pattern

// Git gives braces no meaning.
var braces = strings.NewReplacer("{", `\{`, "}", `\}`)

func parsePatterns(lines []string, dir string) (parsed patterns) {
	for _, line := range lines {
		if line = strings.TrimSuffix(line, "\r"); !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		if strings.Contains(line, "/") {
			p.base = strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/"
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // all inside a folder, and not the folder
		}
		p.glob = braces.Replace(strings.TrimPrefix(line, "/"))
		if doublestar.ValidatePattern(p.glob) {
			parsed = append(parsed, p)
		}
	}
	return parsed
}

// match reports whether the last pattern that matches the path itself ignores
// it. Its folders are not looked at: an ignored one is never entered.
func (all patterns) match(path string, isDir bool) bool {
	name, path := filepath.Base(path), filepath.ToSlash(path)
	for _, p := range slices.Backward(all) {
		subject := name
		if p.base != "" {
			subject = strings.TrimPrefix(path, p.base)
		}
		if (isDir || !p.dirOnly) && doublestar.MatchUnvalidated(p.glob, subject) {
			return !p.negated
		}
	}
	return false
}
