package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dogwatch/backend/api"
	"dogwatch/backend/e2e/rig"
)

func TestTheWatchOutlivesTheWindowAndTheApp(t *testing.T) {
	d := newDesk(t)
	store := d.openCode()
	d.launch()
	d.expectText(window, "All quiet")

	d.typeInto(mainTitle, "alt+F4")
	d.expectGone(mainTitle)
	d.fail(store, "ses_a", "While closed")
	d.expectTray(red(1))
	d.expectNote("While closed", 1)

	d.run(rig.Binary("dogwatch-app"))
	d.expectTitle("(1) Dogwatch")
	d.expectText(window, "While closed")

	d.run("xdotool", "windowminimize", d.expectOnScreen(mainTitle))
	d.expectGone(mainTitle)
	d.clickInMenu("Open Dogwatch")
	d.expectOnScreen(mainTitle)

	d.clickInMenu("Quit (the watch goes on)")
	d.expectNote("The watch goes on", 1)
	d.eventually("the app to quit", func() bool { return !d.app.running() })
	if !d.app.ProcessState.Success() {
		t.Errorf("the app ended with %v", d.app.ProcessState)
	}
	d.expectNotesOnScreen(1)
	if _, err := d.user.Client.Status(t.Context()); err != nil {
		t.Errorf("the daemon went with the app: %v", err)
	}

	d.launch()
	d.expectTray(red(1))
	d.expectNote("While closed", 2)
}

func TestADaemonThatIsAwayShows(t *testing.T) {
	d := newDesk(t)
	config := filepath.Join(d.user.State, "config.yaml")
	d.must(os.MkdirAll(d.user.State, 0o700))
	d.must(os.WriteFile(config, []byte("thresholds:\n  mutations: plenty\n"), 0o644))
	d.Cleanup(func() { _ = os.Remove(config) })
	d.launch()
	d.expectText(window, "Not watching", "plenty")
	d.expectTray(unreachable)
	d.screenshot("away")

	d.must(os.Remove(config))
	d.click(window, "Start watching")
	d.expectTray(calm)

	d.user.Run("stop")
	d.expectTray(unreachable)
	time.Sleep(time.Second) // several attempts to reconnect
	if api.Daemon(d.user.State).Running(t.Context()) {
		t.Fatal("reconnecting started the daemon")
	}
	d.clickInMenu("Start watching")
	d.expectTray(calm)
	d.expectText(window, "All quiet")
}

func TestWithNoDisplayItSaysSo(t *testing.T) {
	said, err := rig.NewUser(t).Command(rig.Binary("dogwatch-app")).CombinedOutput()
	if err == nil || !strings.Contains(string(said), "no display") || strings.Count(string(said), "\n") != 1 {
		t.Errorf("got %v: %s", err, said)
	}
}
