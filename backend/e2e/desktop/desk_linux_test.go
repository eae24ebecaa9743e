package desktop

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"dogwatch/backend/e2e/rig"
)

// desk is a user who is logged in to a desktop of their own.
type desk struct {
	*testing.T
	user *rig.User
	bus  *dbus.Conn
	// access is the accessibility bus, by which the test reads windows.
	access *dbus.Conn
	notes  notes
	app    *program
}

// newDesk logs in, with any further environment variables.
func newDesk(t *testing.T, env ...string) *desk {
	d := &desk{T: t, user: rig.NewUser(t)}
	config := filepath.Join(d.user.Home, ".config")
	d.must(os.CopyFS(config, os.DirFS("testdata")))
	d.must(os.Mkdir(filepath.Join(config, "services"), 0o755))
	for _, service := range []string{"org.xfce.Xfconf.service", "org.a11y.Bus.service"} {
		d.must(os.Symlink("/usr/share/dbus-1/services/"+service, filepath.Join(config, "services", service)))
	}
	// Not under the test's folder, whose path can be too long for a socket.
	sockets, err := os.MkdirTemp("", "desk")
	d.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })

	d.setenv(append(env, "XDG_RUNTIME_DIR="+sockets, "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local")...)
	d.setenv("DISPLAY=:" + d.startForLine("Xvfb", "-displayfd", "1", "-screen", "0", "1280x860x24", "-nolisten", "tcp", "-noreset"))
	address := d.startForLine("dbus-daemon", "--config-file", filepath.Join(config, "bus.conf"), "--address", "unix:dir="+sockets, "--print-address")
	d.setenv("DBUS_SESSION_BUS_ADDRESS=" + address)
	d.bus = d.connect(address)
	d.notes.record(d, d.connect(address))

	var accessAddress string
	d.must(d.bus.Object("org.a11y.Bus", "/org/a11y/bus").Call("org.a11y.Bus.GetAddress", 0).Store(&accessAddress))
	d.access = d.connect(accessAddress)

	d.startForLine("openbox", "--startup", "echo ready")
	d.start(d.user.Command("xfce4-panel", "--sm-client-disable"))
	d.startNotificationServer()
	d.eventually("the panel's tray", func() bool { return d.onBus(trayHost) })
	return d
}

func (d *desk) setenv(entries ...string) { d.user.Env = append(d.user.Env, entries...) }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// eventually waits for a condition, and leaves a screenshot if it never comes.
func (d *desk) eventually(what string, met func() bool) {
	d.Helper()
	came := false
	defer func() {
		if !came {
			d.screenshot("failed-" + d.Name())
		}
	}()
	rig.Eventually(d, what, met)
	came = true
}

func (d *desk) connect(address string) *dbus.Conn {
	conn, err := dbus.Connect(address)
	d.must(err)
	d.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (d *desk) onBus(name string) (owned bool) {
	d.must(d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned))
	return owned
}

// program leads a process group, all of which ends with the test.
type program struct {
	*exec.Cmd
	exited chan struct{}
}

func (d *desk) start(cmd *exec.Cmd) *program {
	d.Helper()
	name := filepath.Base(cmd.Path)
	log, err := os.CreateTemp(d.user.Home, name+"-*.log")
	d.must(err)
	defer log.Close()
	cmd.Stderr, cmd.SysProcAttr = log, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		d.Fatalf("%v; `make test` installs what the desktop test needs", err)
	}
	p := &program{cmd, make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState has it
	}()
	d.Cleanup(func() {
		p.end()
		if said, _ := os.ReadFile(log.Name()); d.Failed() && len(said) > 0 {
			d.Logf("%s said:\n%s", name, said)
		}
	})
	return p
}

func (p *program) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *program) end() {
	if p.running() {
		_ = syscall.Kill(-p.Process.Pid, syscall.SIGTERM)
		<-p.exited
	}
}

// startForLine starts a program that prints a line once it is ready.
func (d *desk) startForLine(name string, args ...string) string {
	d.Helper()
	cmd := d.user.Command(name, args...)
	out, err := cmd.StdoutPipe()
	d.must(err)
	d.start(cmd)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		d.Fatalf("%s did not start: %v", name, err)
	}
	return strings.TrimSpace(line)
}

// run runs a tool that must succeed.
func (d *desk) run(name string, args ...string) {
	d.Helper()
	out, err := d.user.Command(name, args...).CombinedOutput()
	if err != nil {
		d.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
}

// launch starts the app, and returns once the panel has taken its icon.
func (d *desk) launch() {
	d.Helper()
	d.app = d.start(d.user.Command(rig.Binary("dogwatch-app")))
	d.eventually("the panel to take the icon", func() bool {
		var items []string
		err := d.bus.Object(trayHost, "/StatusNotifierWatcher").StoreProperty(trayHost+".RegisteredStatusNotifierItems", &items)
		return err == nil && len(items) == 1 && d.onBus(d.tray().Destination())
	})
}
