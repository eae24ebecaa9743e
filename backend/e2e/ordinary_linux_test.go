package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"dogwatch/backend/e2e/rig"
)

// Users are not root, so a run as root does it all again as nobody.
func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("this run is an ordinary user's already")
	}
	t.Parallel()
	dir, err := os.MkdirTemp("", "ordinary")
	must(t, err)
	defer os.RemoveAll(dir) //nolint:errcheck // only a temporary folder
	self, err := os.Executable()
	must(t, err)
	must(t, exec.Command("cp", "-r", self, rig.Binary("dogwatch"), "testdata", dir).Run())
	must(t, exec.Command("chmod", "-R", "a+rX", dir).Run())

	cmd := exec.Command(filepath.Join(dir, filepath.Base(self)), "-test.parallel=2")
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/local/bin:/usr/bin:/bin", "DOGWATCH_TEST_BIN=" + dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
