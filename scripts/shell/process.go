package shell

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// process is a bash that leads a session on a pseudo-terminal of its own.
type process struct {
	pid     int
	pty     *os.File
	exited  chan struct{}
	drained chan struct{}
	closing sync.Once
	forget  func() // takes it off the watchdog's list
}

// launch describes a process. bash finds the opening of its reports in $__reel__report.
type launch struct {
	args, env []string
	dir       string
	size      pty.Winsize
	show      func(output []byte)
	report    func(message string)
}

func (l launch) start(dog *watchdog) (*process, error) {
	opening := newReportOpening()
	cmd := exec.Command("bash", l.args...)
	cmd.Dir, cmd.Env = l.dir, append(slices.Clone(l.env), "__reel__report="+opening)
	blocking, err := pty.StartWithSize(cmd, &l.size)
	if err != nil {
		return nil, err
	}
	defer blocking.Close()
	p := &process{pid: cmd.Process.Pid, exited: make(chan struct{}), drained: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	if p.pty, err = withDeadlines(blocking); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill())
	}
	p.forget = dog.watch(p.pid)
	go p.read(&reports{opening: []byte(opening), show: l.show, report: l.report})
	return p, nil
}

// withDeadlines reopens a file so that deadlines and Close interrupt its reads and writes.
func withDeadlines(file *os.File) (*os.File, error) {
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), file.Name()), nil
}

func (p *process) read(output *reports) {
	defer close(p.drained)
	buffer := make([]byte, 32<<10)
	for {
		n, err := p.pty.Read(buffer)
		output.feed(buffer[:n])
		if err != nil {
			return
		}
	}
}

// Write types keys. It gives up on a program that reads none, so that the typist can still stop it.
func (p *process) Write(keys []byte) (int, error) {
	_ = p.pty.SetWriteDeadline(time.Now().Add(grace))
	return p.pty.Write(keys)
}

func (p *process) resize(size pty.Winsize) {
	if conn, err := p.pty.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) {
			_ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Row: size.Rows, Col: size.Cols})
		})
	}
}

func (p *process) hasEnded() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// close ends the whole session and delivers the rest of its output.
func (p *process) close() {
	p.closing.Do(func() {
		// The leader goes last, since its end hangs up on the others in the middle of their cleaning up.
		crowd(p.children).end()
		if !p.hasEnded() {
			_ = unix.Kill(p.pid, unix.SIGKILL)
		}
		<-p.exited
		crowd(p.children).end() // It may have been starting one.
		p.forget()
		// A process that left the session may hold the terminal open for ever.
		select {
		case <-p.drained:
		case <-time.After(grace):
		}
		_ = p.pty.Close()
		<-p.drained
	})
}
