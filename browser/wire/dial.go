package wire

import (
	"errors"
	"os"
	"syscall"
)

// Errors of Dial.
var (
	ErrNoDaemon = errors.New("no daemon is running")
	ErrSilent   = errors.New("the daemon does not answer")
	ErrVersion  = errors.New("the daemon belongs to another version of Reel")
	ErrOlder    = errors.New("the daemon belongs to an older build of Reel")
	ErrOwner    = errors.New("the daemon's socket belongs to another user")
)

const helloSeconds = 5

// Dial connects to a daemon and waits for its Hello. The file is in blocking mode,
// which spares a short-lived client the start of Go's poller.
func Dial(socket string) (*os.File, error) {
	var info syscall.Stat_t
	if syscall.Stat(socket, &info) != nil {
		return nil, ErrNoDaemon
	}
	if int(info.Uid) != os.Getuid() {
		return nil, ErrOwner
	}
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	conn := os.NewFile(uintptr(fd), socket)
	if err := greet(conn, fd, socket); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func greet(conn *os.File, fd int, socket string) error {
	if syscall.Connect(fd, &syscall.SockaddrUnix{Name: socket}) != nil {
		return ErrNoDaemon
	}
	if err := syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &syscall.Timeval{Sec: helloSeconds}); err != nil {
		return err
	}
	kind, greeting, err := Read(conn)
	switch {
	case errors.Is(err, syscall.EAGAIN):
		return ErrSilent
	case err != nil:
		return ErrNoDaemon // It was on its way out.
	case kind != Hello:
		return ErrVersion
	}
	if err := judge(greeting); err != nil {
		return err
	}
	return syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &syscall.Timeval{})
}
