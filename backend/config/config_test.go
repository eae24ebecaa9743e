package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"dogwatch/backend/session"
)

func load(t *testing.T, text string) (Config, error) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, true, func(string) string { return "" })
}

func TestDefaults(t *testing.T) {
	c := Default()
	if c.Limits != (session.Exposure{WallClockSec: 7200, Mutations: 50, Tokens: 1_000_000}) ||
		c.Timing != (session.Timing{Slow: 300 * time.Second, Stall: 900 * time.Second, LongTurn: time.Minute, Repeat: 30 * time.Second}) {
		t.Errorf("got %+v", c)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "# limits\nthresholds:\n  wall_clock_sec: 5400 # a while\n  tokens: 1500000\nalerts:\n  # repeat: 10\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, text := range map[string]string{
		"plain":       plain,
		"CRLF":        strings.ReplaceAll(plain, "\n", "\r\n"),
		"no-break":    strings.ReplaceAll(plain, " ", "\u00a0"),
		"BOM":         "\uFEFF" + plain,
		"UTF-16":      utf16,
		"document":    "%YAML 1.2\n---\n" + plain + "...\n",
		"units":       "thresholds: {wall_clock_sec: 1h 30m, tokens: 1.5M}",
		"underscores": "thresholds:\n    wall_clock_sec: '90m'\n    tokens: 1_500_000",
		"commas":      "thresholds.wall_clock_sec: 5,400\nthresholds.tokens: 1,500,000\n",
		"exponent":    "thresholds:\n  wall_clock_sec: 5400.0\n  tokens: 1.5e6\n",
	} {
		if c, err := load(t, text); err != nil || c.Limits != (session.Exposure{WallClockSec: 5400, Mutations: 50, Tokens: 1_500_000}) {
			t.Errorf("%s: got %+v, %v", name, c.Limits, err)
		}
	}
	if c, err := load(t, "# nothing yet\n"); err != nil || c.Limits != Default().Limits {
		t.Errorf("only a comment: got %+v, %v", c.Limits, err)
	}
}

func TestBadFilesNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"thresholds:\n  mutatons: 5\n":                `:2: unknown key "thresholds.mutatons"`,
		"# c\r\nthresholds:\r\n  mutations: -5\r\n":   ":3: thresholds.mutations: -5 must not be negative",
		"thresholds:\n  tokens: lots\n":               `:2: thresholds.tokens: "lots" is not a whole number`,
		"thresholds:\n  tokens: 1,5M\n":               `"1,5M" is not a whole number`,
		"thresholds:\n  tokens: 1.000\n":              `"1.000" could be`,
		"thresholds:\n  mutations: 2.5\n":             `"2.5" is not a whole number`,
		"thresholds:\n  mutations:\n":                 `thresholds.mutations: "" is not a whole number`,
		"thresholds:\n  mutations:5\n":                ":2: expected lines of the form",
		"thresholds:\n  mutations: [5]\n":             "thresholds.mutations: expected one plain value",
		"thresholds:\n  tokens: 5\n  tokens: 6\n":     ":3: not valid YAML",
		"alerts:\n  repeat: 0\n":                      "0 is less than 1s",
		"alerts: {repeat: 'x\n":                       "not valid YAML",
		strings.Repeat("# padding\n", maxFileBytes/9): "larger than",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.40q: got %v, want one line with %q", text, err, want)
		}
	}
}

func TestCountsReadBackInEveryForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(0, 1e9).Draw(t, "n")
		grouped := humanize.Comma(n)
		for _, text := range []string{fmt.Sprint(n), grouped, strings.ReplaceAll(grouped, ",", "_"), fmt.Sprintf("%d.%03dk", n/1000, n%1000)} {
			if got, err := ParseCount(text); got != n || err != nil {
				t.Fatalf("%s: got %d, %v", text, got, err)
			}
		}
	})
}

func TestParseTime(t *testing.T) {
	now := time.Date(2027, 1, 2, 12, 0, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"10m": "2027-01-02T11:50:00+01:00", "90": "2027-01-02T11:58:30+01:00",
		"9:30": "2027-01-02T09:30:00+01:00", "14:30": "2027-01-01T14:30:00+01:00",
		"2026-12-31": "2026-12-31T00:00:00+01:00", "2027-01-02T08:00:00Z": "2027-01-02T08:00:00Z",
	} {
		if got, err := ParseTime(text, now); err != nil || got.Format(time.RFC3339) != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}
