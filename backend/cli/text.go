package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

const titleWidth = 40

// table aligns rows by their width on screen. Every cell is made plain, so
// that nothing from an agent reaches the terminal as a code.
func table(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i] = session.Plain(row[i]); i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

func clip(title string) string { return ansi.Truncate(session.Plain(title), titleWidth, "…") }

// shortPath writes the home folder as ~.
func shortPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, ok := strings.CutPrefix(path, home+string(filepath.Separator)); ok {
			return filepath.Join("~", rest)
		}
	}
	return path
}

// clock writes a time in the user's zone, with its date unless that is today.
func clock(t time.Time) string {
	if t = t.Local(); t.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return t.Format(time.TimeOnly)
	}
	return t.Format(time.DateTime)
}

func withCause[Word ~string](word Word, cause session.Cause) string {
	return strings.TrimSuffix(string(word)+"/"+string(cause), "/")
}

func stateWords(s session.Session) string {
	if s.Slow {
		return string(s.State) + " (slow)"
	}
	return withCause(s.State, s.Cause)
}

// reading is a gauge with a mark from 80% on.
func reading(g session.Gauge) string {
	switch {
	case g.Tripped():
		return g.Reading() + " !!"
	case g.Amber():
		return g.Reading() + " !"
	}
	return g.Reading()
}

func sessionTable(sessions []session.Session) string {
	if len(sessions) == 0 {
		return "No sessions. Use your agents as you always do, or guard anything with `dogwatch run -- COMMAND`.\n"
	}
	rows := [][]string{{"ID", "STATE", "TITLE", "TIME", "FILE CHANGES", "TOKENS", "AGENT", "FOLDER"}}
	for _, s := range sessions {
		row := []string{s.ID, stateWords(s), clip(s.Title)}
		for _, gauge := range session.Gauges(s.Exposure, s.Limits) {
			row = append(row, reading(gauge))
		}
		rows = append(rows, append(row, cmp.Or(s.Agent, "-"), shortPath(s.Dir)))
	}
	return table(rows)
}

func sessionDetails(s session.Session) string {
	origin := string(s.Origin)
	if s.Running() {
		origin += fmt.Sprintf(", pid %d", *s.PID)
	}
	if s.Guarded {
		origin += ", guarded"
	}
	rows := [][]string{{"Session", s.ID}, {"Title", s.Title}, {"State", stateWords(s)}, {"", s.Summary}, {"Origin", origin}}
	if s.Agent != "" {
		rows = append(rows, []string{"Agent", s.Agent})
	}
	rows = append(rows, []string{"Folder", shortPath(s.Dir)})
	for _, gauge := range session.Gauges(s.Exposure, s.Limits) {
		const width = 20
		filled := int(gauge.Fraction() * width)
		rows = append(rows, []string{gauge.Label, strings.Repeat("█", filled) + strings.Repeat("░", width-filled) + "  " + reading(gauge)})
	}
	for _, evidence := range s.Evidence {
		rows = append(rows, []string{"Why", evidence})
	}
	for _, warning := range s.Warnings {
		rows = append(rows, []string{"Warning", warning})
	}
	text := table(rows) + changeList(s)
	if s.ReviewID != 0 {
		text += fmt.Sprintf("\nApprove with `dogwatch review %s`, or end it with `dogwatch kill %[1]s`.\n", s.ID)
	}
	return text
}

func changeList(s session.Session) string {
	if len(s.Changes) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("\nChanged since the last review:\n")
	for _, change := range s.Changes {
		fmt.Fprintf(&text, "  %s\n", change)
	}
	if s.MoreChanges > 0 {
		fmt.Fprintf(&text, "  and %d more changes\n", s.MoreChanges)
	}
	return text.String()
}

func eventRow(e session.Event) []string {
	standing := string(e.Severity)
	switch {
	case e.Resolved:
		standing += ", resolved"
	case e.Acked:
		standing += ", acked"
	}
	return []string{fmt.Sprint(e.ID), clock(e.Time), standing, withCause(e.Kind, e.Cause), e.SessionID, clip(e.Title), e.Message}
}

func eventTable(events []session.Event) string {
	rows := [][]string{{"EVENT", "TIME", "SEVERITY", "KIND", "SESSION", "TITLE", "MESSAGE"}}
	for _, event := range events {
		rows = append(rows, eventRow(event))
	}
	return table(rows)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func muteWords(status api.Status) string {
	if status.MutedUntil.IsZero() {
		return "muted"
	}
	return "muted until " + clock(status.MutedUntil)
}

func problemLines(status api.Status) string {
	var text strings.Builder
	for _, problem := range status.Problems {
		fmt.Fprintf(&text, "Problem: %s\n", problem)
	}
	return text.String()
}
