package desktop

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"dogwatch/backend/api"
	"dogwatch/backend/session"
)

// overreach changes five files, and then shows that it is running by copying
// $1.ask, once that exists, to $1.reply.
const overreach = `for file in cart.go total.go tax.go README.md "$2"; do echo changed > "./$file"; done
until cp "$1.ask" "$1.reply" 2>/dev/null; do sleep 0.1; done; exec sleep 600`

// agent is a guarded program that has reached its limit.
type agent struct {
	d         *desk
	id, title string
}

// runIn starts a guarded script in a project folder of its own.
func (d *desk) runIn(folder string, args ...string) {
	d.Helper()
	d.user.Project = filepath.Join(d.user.Home, folder)
	d.must(os.MkdirAll(d.user.Project, 0o755))
	d.user.Run(append([]string{"run", "-d", "--name", folder}, args...)...)
}

func (d *desk) overreach(id, title string) agent {
	d.Helper()
	a := agent{d, id, title}
	d.runIn(id, "--title="+title, "--max-mutations", "5", "--", "sh", "-c", overreach, "sh", a.file(""), hostile)
	a.await("to be paused", func(s session.Session, _ session.Event) bool { return s.State == session.Paused && s.ReviewID != 0 })
	d.must(os.WriteFile(a.file(".ask"), nil, 0o644))
	return a
}

func (a agent) file(suffix string) string { return filepath.Join(a.d.user.Home, a.id+suffix) }

func (a agent) wentOn() bool {
	_, err := os.Stat(a.file(".reply"))
	return err == nil
}

func (a agent) await(what string, met func(s session.Session, review session.Event) bool) {
	a.d.Helper()
	a.d.user.Await(a.id+" "+what, func(state api.State) bool {
		s, _ := state.Session(a.id)
		review, _ := state.Alert(s.ReviewID)
		return met(s, review)
	})
}

func (a agent) expectApproved() {
	a.d.Helper()
	a.await("to be approved", func(s session.Session, _ session.Event) bool {
		return s.State == session.Working && s.ReviewID == 0 && s.Exposure.Mutations == 0
	})
	a.d.eventually(a.id+" to go on", a.wentOn)
}

func (a agent) expectStopped() {
	a.d.Helper()
	a.await("to be stopped", func(s session.Session, _ session.Event) bool { return s.State == session.Aborted && !s.Running() })
}

func (a agent) expectPutOff() {
	a.d.Helper()
	a.await("to be put off, and no more", func(s session.Session, review session.Event) bool {
		return s.State == session.Paused && review.Acked && review.Open()
	})
	if a.wentOn() {
		a.d.Fatalf("%s went on without approval", a.id)
	}
}

// expectDialog waits for the agent's dialog to be the only one, and to take answers.
func (a agent) expectDialog() {
	a.d.Helper()
	a.d.expectText(dialog, a.title)
	a.d.button(dialog, "Approve")
}

func TestAReviewIsAnsweredFromAnywhere(t *testing.T) {
	d := newDesk(t)
	d.launch()
	for i, way := range []struct {
		title  string
		answer func(agent)
		expect func(agent)
	}{
		{hostile, func(agent) {
			shown := d.expectText(dialog, "Time", "of 2h", "File changes", "5 of 5", "Tokens", "0 of 1,000,000", "cart.go", "created   "+hostile)
			if !shown.is(stateModal) {
				t.Error("the dialog is not modal")
			}
			d.screenshot("dialog")
			d.click(dialog, "Approve")
		}, agent.expectApproved},
		{"By the notification", func(agent) { d.pressInNote("Approve") }, agent.expectApproved},
		{"By the tray", func(a agent) { d.clickInMenu(a.title, "Approve") }, agent.expectApproved},
		{"By the window, under the dialog", func(agent) {
			d.typeInto(mainTitle, "shift")
			d.click(window, "Approve")
		}, agent.expectApproved},
		{"By the command", func(a agent) { d.user.Run("review", a.id) }, agent.expectApproved},
		{"By the review page", func(agent) {
			d.click(dialog, "Open review")
			d.expectText(window, "Changed files", "tax.go", hostile)
			d.expectGone(dialogTitle)
			d.screenshot("review")
			d.click(window, "Approve")
		}, agent.expectApproved},
		{"Stop by the dialog", func(agent) { d.click(dialog, "Stop agent") }, agent.expectStopped},
		{"Stop by the tray", func(a agent) { d.clickInMenu(a.title, "Stop agent") }, agent.expectStopped},
		{"Stop by the review page", func(agent) {
			d.pressInNote("Open review")
			d.press(window, "Stop agent")
		}, agent.expectStopped},
	} {
		a := d.overreach(fmt.Sprint("agent", i), way.title)
		d.expectTray(red(1))
		d.expectNote(way.title, 1)
		a.expectDialog()
		if a.wentOn() {
			t.Fatalf("%s was not frozen", a.id)
		}
		way.answer(a)
		way.expect(a)
		d.expectGone(dialogTitle)
		d.expectTray(calm)
		d.expectNotesOnScreen(0)
	}
}

func TestNothingStrayDecidesAReview(t *testing.T) {
	d := newDesk(t)
	d.launch()
	first := d.overreach("first", "Untouched")
	first.expectDialog()
	for _, label := range []string{"Approve", "Stop agent"} {
		if d.button(dialog, label).is(stateFocusable) {
			t.Errorf("the keyboard can reach %s", label)
		}
	}
	d.pressInNote("Open") // a click on its body
	d.dismissNotes()
	d.expectNotesOnScreen(0)
	d.typeInto(dialogTitle, "Return space KP_Enter y a s alt+y alt+a alt+s ctrl+Return")
	first.expectDialog()
	d.click(dialog, "Later")
	first.expectPutOff()

	strays := []string{
		"Escape", "alt+F4", "Tab Return", "Tab Tab Return", "Tab Tab Tab space Escape",
		"shift+Tab space", "Tab Left Left Return Escape", "Tab Right Right Right Return Escape",
	}
	for i, keys := range strays {
		a := d.overreach(fmt.Sprint("agent", i), "Keys: "+keys)
		a.expectDialog() // and so no earlier one has come back
		d.typeInto(dialogTitle, keys)
		a.expectPutOff()
		d.expectGone(dialogTitle)
	}
	d.expectTray(red(1 + len(strays)))
}

func TestDialogsQueue(t *testing.T) {
	d := newDesk(t)
	first, second, third := d.overreach("one", "First in line"), d.overreach("two", "Second in line"), d.overreach("three", "Third in line")
	d.launch()
	d.expectTray(red(3))

	first.expectDialog()
	d.user.Run("review", second.id)
	d.expectTray(red(2))
	first.expectDialog()
	d.click(dialog, "Approve")
	first.expectApproved()

	third.expectDialog()
	d.click(dialog, "Later")
	third.expectPutOff()
	d.expectGone(dialogTitle)
	d.expectTray(red(1))
}

func TestAStaleAnswerIsRefusedInSight(t *testing.T) {
	d := newDesk(t)
	d.launch()
	a := d.overreach("stale", "Answered twice")
	a.expectDialog()
	d.pointAt(dialog, "Stop agent")

	// With the app held, its dialog outlasts the review.
	d.must(d.app.Process.Signal(syscall.SIGSTOP))
	resume := func() { _ = d.app.Process.Signal(syscall.SIGCONT) }
	defer resume()
	d.user.Run("review", a.id)
	d.run("xdotool", "click", "1")
	resume()

	d.expectText(window, "That was not done")
	d.screenshot("refused")
	a.expectApproved()
}
