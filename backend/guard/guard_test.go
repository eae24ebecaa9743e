package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"dogwatch/backend/session"
	"dogwatch/backend/workspace"
)

// tree stands for a process tree, so that the rules run on a fake clock.
type tree struct {
	frozen  atomic.Bool
	tools   bool
	refusal error
}

func (s *tree) Freeze(string) error { s.frozen.Store(s.refusal == nil); return s.refusal }
func (s *tree) Thaw() error         { s.frozen.Store(false); return nil }
func (s *tree) RunsTools() bool     { return s.tools }

type bench struct {
	*Guard
	t     *testing.T
	tree  *tree
	files int
}

func guarded(t *testing.T, ledger Ledger, test func(b *bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, tree: &tree{}}
		b.Guard = newGuard(ledger, b.tree, func() {})
		defer b.Close()
		b.Arm(false)
		test(b)
	})
}

func (b *bench) create(n int) {
	for range n {
		b.files++
		b.edit(workspace.Edit{Kind: session.Created, Path: fmt.Sprint(b.files), At: time.Now()})
	}
}

func (b *bench) expect(frozen bool, exposure session.Exposure) {
	b.t.Helper()
	synctest.Wait()
	if ledger := b.Ledger(); b.tree.frozen.Load() != frozen || ledger.Exposure() != exposure {
		b.t.Fatalf("got frozen %t at %+v, want %t at %+v", b.tree.frozen.Load(), ledger.Exposure(), frozen, exposure)
	}
}

func limits(seconds, mutations, tokens int64) Ledger {
	return Ledger{Limits: session.Exposure{WallClockSec: seconds, Mutations: mutations, Tokens: tokens}}
}

func TestClockCountsNeitherRestNorPause(t *testing.T) {
	guarded(t, limits(7200, 0, 0), func(b *bench) {
		time.Sleep(time.Hour)
		b.Observe(Activity{Resting: true})
		time.Sleep(8 * time.Hour)
		b.Observe(Activity{})
		time.Sleep(time.Hour - time.Second)
		b.expect(false, session.Exposure{WallClockSec: 7199})
		time.Sleep(time.Second)
		b.expect(true, session.Exposure{WallClockSec: 7200})
		time.Sleep(time.Hour)
		b.expect(true, session.Exposure{WallClockSec: 7200})
	})
}

func TestApprovalResetsAllThreeAndMustNameItsTrip(t *testing.T) {
	guarded(t, limits(0, 5, 0), func(b *bench) {
		time.Sleep(time.Second)
		b.Spend("ses", 900, 0)
		b.create(4)
		b.expect(false, session.Exposure{WallClockSec: 1, Mutations: 4, Tokens: 900})
		b.create(1)
		first := b.Ledger().Trip
		if err := b.Approve(nil, nil); !errors.Is(err, ErrStale) {
			t.Fatalf("an approval that had seen no trip gave %v", err)
		}
		time.Sleep(time.Minute)
		b.create(3) // the reviewer's own edits
		b.expect(true, session.Exposure{WallClockSec: 1, Mutations: 5, Tokens: 900})
		if err := b.Approve(first, &session.Exposure{Mutations: 2}); err != nil {
			t.Fatal(err)
		}
		b.expect(false, session.Exposure{})
		b.create(2)
		if err := b.Approve(first, nil); !errors.Is(err, ErrStale) {
			t.Fatalf("approving the first trip again gave %v", err)
		}
		b.expect(true, session.Exposure{Mutations: 2})
	})
}

func TestTokensCountFromTheBaselineAndAreNeverRefunded(t *testing.T) {
	guarded(t, limits(0, 0, 100), func(b *bench) {
		b.Spend("resumed", 5040, 5000)
		b.Spend("resumed", 5000, 0) // an undo
		b.Spend("resumed", 5030, 0)
		b.expect(false, session.Exposure{Tokens: 70})
		b.Spend("new", 30, 0)
		b.expect(true, session.Exposure{Tokens: 100})
	})
}

func TestOutsideChanges(t *testing.T) {
	guarded(t, limits(0, 3, 0), func(b *bench) {
		b.Observe(ActivityOf(time.Now(), nil))
		time.Sleep(time.Second)
		b.create(10)
		b.expect(false, session.Exposure{})

		time.Sleep(time.Second)
		b.tree.tools = true // a server that the agent left running
		b.create(1)
		b.tree.tools = false
		time.Sleep(time.Second)
		prompted := time.Now()
		b.create(2) // before the store has told of the turn
		b.expect(false, session.Exposure{Mutations: 1})
		b.Observe(Activity{TurnFrom: prompted})
		b.expect(true, session.Exposure{Mutations: 3})
	})
}

func TestFailedFreezeIsNeverCalledPaused(t *testing.T) {
	guarded(t, limits(0, 1, 0), func(b *bench) {
		b.tree.refusal = errors.New("pid 7 (sudo) cannot be stopped")
		b.create(1)
		time.Sleep(time.Second)
		b.create(1)
		b.expect(false, session.Exposure{WallClockSec: 1, Mutations: 2})
		if trip := b.Ledger().Trip; trip == nil || trip.NotPaused != b.tree.refusal.Error() {
			t.Errorf("got %+v", trip)
		}
	})
}

func TestProgramThatHasEndedNeedsNoReview(t *testing.T) {
	guarded(t, limits(0, 1, 0), func(b *bench) {
		b.tree.refusal = os.ErrProcessDone
		if b.create(2); b.Ledger().Trip != nil {
			t.Errorf("got %+v", b.Ledger().Trip)
		}
	})
}

func TestFreezeThatWasNeverStoredGetsItsReview(t *testing.T) {
	g := newGuard(limits(0, 5, 0), &tree{}, func() {})
	defer g.Close()
	if g.Arm(true); g.Ledger().Trip == nil {
		t.Error("left frozen with no review")
	}
}

func TestResumedGuardCountsWhatItMissedOnce(t *testing.T) {
	dir, stored := t.TempDir(), time.Now().Add(-time.Minute)
	for name, offset := range map[string]time.Duration{"old": -time.Hour, "counted": -4 * time.Millisecond, "coarse": -4 * time.Millisecond, "later": time.Second} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Chtimes(path, time.Time{}, stored.Add(offset))); err != nil {
			t.Fatal(err)
		}
	}
	ledger := Ledger{AsOf: stored, Files: workspace.Counter{Count: 1, Changes: []session.Change{{Path: "counted"}}}}
	g, err := Start(ledger, Activity{}, dir, nil, &tree{}, func() {})
	if got := g.Close().Files; err != nil || got.Count != 3 || !got.Lists("coarse") || !got.Lists("later") {
		t.Errorf("got %+v, %v", got, err)
	}
}
