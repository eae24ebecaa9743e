package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dogwatch/backend/process"
	"dogwatch/backend/session"
)

// idleGrace lets the transcript's last lines arrive after a process says that it is idle.
const idleGrace = 3 * time.Second

// Note is what an agent says of a session outside its transcript.
type Note struct {
	Title   string
	Process session.Process
	// Status is open, asking, or completed for a process at its prompt. It is
	// empty unless the process is alive and says so itself, which it did At.
	Status session.Outcome
	At     time.Time
}

func (r *reader) readNotes(changed map[string]bool) {
	if r.Notes == nil {
		return
	}
	if info, err := os.Stat(r.beside()); err == nil && info.IsDir() {
		r.watch.add(r.beside())
	}
	notes := r.Notes(r.beside())
	for _, side := range []map[string]Note{notes, r.notes} {
		for id := range side {
			if notes[id] != r.notes[id] {
				changed[id] = true
			}
		}
	}
	r.notes = notes
}

// apply lets a living process's own word settle what a transcript cannot.
func (n Note) apply(c *session.Conversation) {
	c.Process = n.Process
	if !c.InTurn() || n.At.Before(c.PromptedAt) {
		return
	}
	switch n.Status.Turn {
	case session.TurnAsking:
		c.Outcome = n.Status
		c.Record = fmt.Sprint("status@", n.At.UnixMilli())
	case session.TurnOpen:
		c.Outcome = Open
	case session.TurnCompleted:
		if c.Detail == Background.Detail || n.At.Before(c.UpdatedAt.Add(-idleGrace)) {
			return
		}
		c.Outcome = Aborted // Esc before any output leaves no record
		c.Grace = idleGrace
	default:
		return
	}
	if n.At.After(c.UpdatedAt) {
		c.UpdatedAt = n.At
	}
}

// PIDNotes reads a folder of files named PID.json, as Claude Code and Qwen Code
// keep them. A killed process leaves its file behind, so a session may have two.
func PIDNotes(dir string, status func(gjson.Result) (session.Outcome, time.Time)) map[string]Note {
	notes := map[string]Note{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue // the others hold keys
		}
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		data := gjson.ParseBytes(content)
		// A pid from a container says nothing about our processes.
		space := data.Get("pidDomain").Str + data.Get("pidNs").Raw
		if !gjson.ValidBytes(content) || space != "" && !strings.Contains(space, process.Namespace()) {
			continue
		}
		started := data.Get("procStart").String()
		born, err := strconv.ParseInt(started[strings.LastIndex(started, ":")+1:], 10, 64)
		if err != nil || process.Namespace() == "" {
			continue // only Linux's start times are known to be ours
		}
		id, note := data.Get("sessionId").Str, Note{Process: session.Process{PID: int(data.Get("pid").Int()), Born: born}}
		if process.ID(note.Process).Alive() {
			note.Status, note.At = status(data)
			notes[id] = note
		} else if _, known := notes[id]; !known {
			notes[id] = note
		}
	}
	return notes
}
