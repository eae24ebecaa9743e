package process

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Values of p_stat, from <sys/proc.h>.
const statStopped, statZombie = 4, 5

// Table lists the machine's processes.
func Table() ([]Info, error) {
	rows, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	table := make([]Info, len(rows))
	for i := range rows {
		table[i] = infoOf(&rows[i])
	}
	return table, nil
}

func lookup(pid int) (Info, error) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Info{}, err
	}
	return infoOf(row), nil
}

func infoOf(row *unix.KinfoProc) Info {
	pid := int(row.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return Info{
		ID:     ID{pid, row.Proc.P_starttime.Nano()},
		Parent: int(row.Eproc.Ppid), Session: session,
		stopped: row.Proc.P_stat == statStopped, dead: row.Proc.P_stat == statZombie,
	}
}

func activityOf(id ID) activity {
	if info, err := lookup(id.PID); err != nil || info.ID != id || info.stopped || info.dead {
		return still
	}
	return running
}
