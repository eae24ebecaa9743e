package desktop

import (
	"path/filepath"
	"testing"
	"time"

	"dogwatch/backend/agent/opencode/opencodetest"
)

// Its screenshot is the README's.
func TestAFleetInBothThemes(t *testing.T) {
	d := newDesk(t)
	store := d.openCode()
	d.user.Run("start")
	begin := func(id, title, folder string, ago time.Duration, tokens int) opencodetest.Step {
		store.Ago = ago
		conversation := store.Session(id, title, filepath.Join(d.user.Home, folder)).Prompt()
		first := conversation.Step()
		store.Ago = 0
		first.Finish("tool-calls", tokens)
		return conversation.Step()
	}
	begin("ses_a", "Speed up the search index", "catalog", 47*time.Minute, 412_000).Text("Done").Finish("stop", 900)
	begin("ses_b", "Port the billing tests", "billing", 4*time.Minute, 846_000).Text("Running them")
	begin("ses_c", "Fix the cart total", "shop", 12*time.Minute, 128_000).Fail(429)
	d.runIn("docs", "--title", "Rebuild the API reference", "--", "sh", "-c", "touch a b c d e f g h i j k l; exec sleep 600")
	checkout := d.overreach("checkout", "Refactor the checkout flow")
	d.user.Run("ack", "--all")
	checkout.expectPutOff()
	begin("ses_d", "Upgrade the payment SDK", "payments", 26*time.Minute, 263_000).Fail(503)

	for _, theme := range []struct{ name, gtk string }{{"light", "Adwaita"}, {"dark", "Adwaita:dark"}} {
		d.setenv("GTK_THEME=" + theme.gtk)
		d.launch()
		d.expectTray(red(2))
		d.expectText(window, "2 alarms need you", "2 agents are at work", "Port the billing tests", "846k", "Rate limit")
		d.dismissNotes()
		d.photograph("window-"+theme.name, d.expectOnScreen(mainTitle))
		d.app.end()
	}
}
