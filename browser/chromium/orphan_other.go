//go:build !linux

package chromium

import "syscall"

// dieWithUs asks for nothing, since only Linux can signal a process when its parent ends.
func dieWithUs() *syscall.SysProcAttr { return nil }
