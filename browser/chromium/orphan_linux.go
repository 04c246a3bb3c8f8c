package chromium

import "syscall"

// dieWithUs has the system kill a browser whose daemon crashes. Left to exit by itself, it would send its paused requests.
func dieWithUs() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
