package shell

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long processes get to clean up between being asked to end and being killed.
const grace = 2 * time.Second

// crowd lists some living processes. Crowds are drawn from a terminal's session, which holds
// background jobs and those in groups of their own, but not the daemon.
type crowd func() []int

// children is all of a shell's session but the shell.
func (p *process) children() []int {
	return slices.DeleteFunc(sessionMembers(p.pid), func(pid int) bool { return pid == p.pid })
}

// newcomers is the shell's future children, apart from those that its present jobs start.
func (p *process) newcomers() crowd {
	old := map[int]bool{}
	for _, pid := range p.children() {
		if group, err := unix.Getpgid(pid); err == nil {
			old[group] = true
		}
	}
	return func() []int {
		return slices.DeleteFunc(p.children(), func(pid int) bool {
			group, err := unix.Getpgid(pid)
			return err != nil || old[group]
		})
	}
}

// end asks the processes to end, and kills those that do not.
func (c crowd) end() {
	c.signal(unix.SIGTERM)
	c.signal(unix.SIGCONT)
	if c.leaveWithin(grace) {
		return
	}
	// They may still be forking. One that belongs to another user, through sudo, cannot be killed at all.
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); {
		c.signal(unix.SIGKILL)
		if c.leaveWithin(20 * time.Millisecond) {
			return
		}
	}
}

func (c crowd) signal(signal unix.Signal) {
	for _, pid := range c() {
		_ = unix.Kill(pid, signal)
	}
}

func (c crowd) leaveWithin(patience time.Duration) bool {
	for deadline := time.Now().Add(patience); len(c()) > 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
