package agentcli

import "golang.org/x/sys/unix"

const (
	getTermios         = unix.TCGETS
	setTermiosAndFlush = unix.TCSETSF
)
