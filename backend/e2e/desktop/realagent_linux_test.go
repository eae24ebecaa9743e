//go:build agents

package desktop

import (
	"net/http"
	"strings"
	"testing"

	"dogwatch/backend/e2e/realagent"
)

func TestTheMainJobOnARealAgent(t *testing.T) {
	d := newDesk(t)
	openCode := realagent.SetUp(t, d.user, realagent.OpenCode1)
	d.launch()
	d.expectTray(calm)

	openCode.Will(realagent.Refuses(http.StatusInternalServerError))
	openCode.Ask()
	d.expectTray(red(1))
	if note := d.expectNote(realagent.Title, 1); !strings.Contains(note.body, "HTTP 500") {
		t.Errorf("the notification says %q", note.body)
	}
	d.expectText(window, realagent.Title, "Upstream error")
	d.screenshot("real-alarm")
	d.expectNote(realagent.Title, 2) // the reminder, at its default interval
	d.pressInNote("Acknowledge")
	d.expectTray(calm)

	openCode.Will(append(openCode.Writes(8), realagent.Says("All eight are written."))...)
	terminal := d.user.OpenTerminal()
	terminal.Enter("dogwatch run --max-mutations 5 -- opencode")
	terminal.Await("Ask anything")
	terminal.Type("Write eight files")
	terminal.Await("Write eight files")
	terminal.Press("Enter")
	d.expectText(dialog, realagent.Title, "5 of 5", "4,000 of 1,000,000", "part1.py", "part5.py")
	d.expectTray(red(1))
	d.screenshot("real-dialog")
	if files := d.user.Files("part*.py"); len(files) != 5 {
		t.Errorf("it wrote %v before it was frozen", files)
	}
	d.click(dialog, "Approve")
	terminal.Await("All eight are written.")
	d.expectTray(calm)
	if files := d.user.Files("part*.py"); len(files) != 8 {
		t.Errorf("it wrote %v in all", files)
	}
}
