package session

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// Exposure is what a session has done since a person last reviewed it. The
// same shape holds its limits, where 0 turns a gauge off.
type Exposure struct {
	WallClockSec int64 `json:"wall_clock_sec"`
	Mutations    int64 `json:"mutations"`
	Tokens       int64 `json:"tokens"`
}

// Gauge is one measure of exposure beside its limit.
type Gauge struct {
	Label       string
	Used, Limit int64
	format      func(int64) string
}

// Gauges pairs each measure with its limit, in the order they are shown.
func Gauges(used, limits Exposure) []Gauge {
	return []Gauge{
		{"Time", used.WallClockSec, limits.WallClockSec, FormatSeconds},
		{"File changes", used.Mutations, limits.Mutations, humanize.Comma},
		{"Tokens", used.Tokens, limits.Tokens, humanize.Comma},
	}
}

// Tripped reports whether the gauge has reached its limit.
func (g Gauge) Tripped() bool { return g.Limit > 0 && g.Used >= g.Limit }

// Amber reports whether the gauge is at 80% of its limit or more.
func (g Gauge) Amber() bool { return g.Fraction() >= 0.8 }

// Fraction is how full the gauge is, from 0 to 1.
func (g Gauge) Fraction() float64 {
	if g.Limit == 0 {
		return 0
	}
	return min(float64(g.Used)/float64(g.Limit), 1)
}

// Reading is the gauge in words, such as "5 of 50".
func (g Gauge) Reading() string {
	if g.Limit == 0 {
		return g.format(g.Used) + " (no limit)"
	}
	return g.format(g.Used) + " of " + g.format(g.Limit)
}

// LimitWords is the limit alone in words.
func (g Gauge) LimitWords() string {
	if g.Limit == 0 {
		return "off"
	}
	return g.format(g.Limit)
}

// FormatSeconds writes a length of time in its two largest units.
func FormatSeconds(seconds int64) string {
	major, minor, units := seconds/60, seconds%60, "ms"
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds >= 3600:
		major, minor, units = seconds/3600, seconds%3600/60, "hm"
	}
	if minor == 0 {
		return fmt.Sprintf("%d%c", major, units[0])
	}
	return fmt.Sprintf("%d%c%02d%c", major, units[0], minor, units[1])
}

// ChangeKind says what happened to a file.
type ChangeKind string

// The kinds of change.
const (
	Created  ChangeKind = "created"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
	Renamed  ChangeKind = "renamed"
)

// Change is one changed file, by its path from the session's folder.
type Change struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"kind"`
	From string     `json:"from,omitempty"` // the old path of a renamed file
	// Outside marks a change made while the agent was known to be doing
	// nothing. It is shown and not counted.
	Outside bool `json:"outside,omitempty"`
}

// String is the change on one line, safe to show anywhere.
func (c Change) String() string {
	line := Plain(c.Path)
	if c.From != "" {
		line = Plain(c.From) + " → " + line
	}
	if c.Outside {
		line += " (outside change)"
	}
	return fmt.Sprintf("%-8s  %s", c.Kind, line)
}

// Trip is a limit that was reached and has yet to be reviewed.
type Trip struct {
	At time.Time `json:"at"`
	// Reached is the gauge that tripped, in words.
	Reached string `json:"reached"`
	// NotPaused says why the freeze could not be verified. Empty if it was.
	NotPaused string `json:"not_paused,omitempty"`
}

// Approval is a review that a person gave.
type Approval struct {
	At       time.Time `json:"at"`
	Exposure Exposure  `json:"exposure"`
}
