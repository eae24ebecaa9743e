package process

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

func start(t *testing.T, script string) (Tree, string) {
	dir := t.TempDir()
	tree := Tree{Mark: "TREE_TEST=" + rand.Text()}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, []string{"PATH=" + os.Getenv("PATH"), tree.Mark}, Detached()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	tree.Root, _ = Identify(cmd.Process.Pid)
	t.Cleanup(func() {
		if err := tree.End(0); err != nil {
			t.Error(err)
		}
		_ = cmd.Wait()
	})
	return tree, dir
}

func eventually(t *testing.T, what string, met func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !met(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func sizes(dir string, names ...string) (all []int64) {
	for _, name := range names {
		all = append(all, 0)
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			all[len(all)-1] = info.Size()
		}
	}
	return all
}

func TestFreezeStopsEveryKindOfDescendant(t *testing.T) {
	names := []string{"child", "session", "orphan", "bare", "forks"}
	tree, dir := start(t, `
		loop='trap "" TSTP; while :; do echo >>$0; sleep 0.01; done'
		sh -c "$loop" child &
		setsid sh -c "$loop" session &
		(setsid sh -c "$loop" orphan &)
		(env -i sh -c "$loop" bare &)
		while :; do (sleep 0.02; echo >>forks) & sleep 0.005; done`)
	for range 5 {
		before := sizes(dir, names...)
		for i, name := range names {
			eventually(t, name+" to write", func() bool { return sizes(dir, name)[0] > before[i] })
		}
		held, err := tree.Freeze(nil)
		if err != nil {
			t.Fatal(err)
		}
		frozen := sizes(dir, names...)
		time.Sleep(100 * time.Millisecond)
		if later := sizes(dir, names...); !slices.Equal(later, frozen) {
			t.Fatalf("%v grew from %v to %v while frozen", names, frozen, later)
		}
		if err := Thaw(held); err != nil {
			t.Fatal(err)
		}
	}
}

func childOf(t *testing.T, tree Tree) (child Info) {
	eventually(t, "a child that sleeps", func() bool {
		levels, _ := tree.Levels()
		if len(levels) == 2 {
			child = levels[1][0]
		}
		return slices.Equal(Args(child.PID), []string{"sleep", "600"})
	})
	return child
}

func isStopped(id ID) bool {
	info, _ := lookup(id.PID)
	return info.stopped
}

func TestThawLeavesWhatTheUserHadStopped(t *testing.T) {
	tree, _ := start(t, "sleep 600 & wait")
	child := childOf(t, tree)
	_ = signal(child.ID, syscall.SIGSTOP)
	eventually(t, "the child to stop", func() bool { return isStopped(child.ID) })
	held, err := tree.Freeze(nil)
	if err != nil || Thaw(held) != nil || isStopped(tree.Root) || !isStopped(child.ID) {
		t.Errorf("held %v with the error %v; the root is stopped: %t, the child: %t", held, err, isStopped(tree.Root), isStopped(child.ID))
	}
}

func TestSparedAndReusedPidsAreNeverSignalled(t *testing.T) {
	tree, _ := start(t, "sleep 600 & wait")
	child := childOf(t, tree)

	stale := Tree{Root: ID{tree.Root.PID, tree.Root.Born - 1}}
	if held, _ := stale.Freeze(nil); len(held) > 0 || stale.End(0) != nil || !tree.Root.Alive() {
		t.Fatalf("a tree whose pid was reused reached %v", held)
	}
	tree.Spare = []int{child.PID}
	if held, err := tree.Freeze(nil); err != nil || !slices.Equal(held, []ID{tree.Root}) {
		t.Errorf("held %v, %v", held, err)
	}
}

func TestEndIsGentleAndThenFirm(t *testing.T) {
	tree, dir := start(t, `
		sh -c 'trap "echo >asked; exit" TERM HUP; echo >gentle; while :; do sleep 0.01; done' &
		setsid sh -c 'trap "" TERM HUP; echo >firm; sleep 600' &
		wait`)
	eventually(t, "the traps", func() bool { return !slices.Contains(sizes(dir, "gentle", "firm"), 0) })
	err := tree.End(2 * time.Second)
	if left, _ := tree.Levels(); err != nil || len(left) > 0 || sizes(dir, "asked")[0] == 0 {
		t.Errorf("got %v, with %v left; asked first: %v", err, left, sizes(dir, "asked"))
	}
}
