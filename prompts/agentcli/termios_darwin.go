package agentcli

import "golang.org/x/sys/unix"

const (
	getTermios         = unix.TIOCGETA
	setTermiosAndFlush = unix.TIOCSETAF
)
