package wire

import (
	"os"
	"strconv"
	"syscall"

	"reel/browser/home"
)

// build tells one build of Reel from another: a digest of its first page, which holds the linker's id, and its time.
// It is zero in a program that is not Reel, which takes any daemon of its Version.
var build stamp

type stamp struct{ digest, made uint64 }

// NoteBuild reads this program's build. Call it at the start, before an upgrade can replace the file.
func NoteBuild() {
	path, _ := os.Executable()
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0) // os.Open would start Go's poller.
	if err != nil {
		return
	}
	file := os.NewFile(uintptr(fd), path)
	defer file.Close()
	var page [4096]byte
	n, _ := file.Read(page[:])
	if info, err := file.Stat(); err == nil {
		build = stamp{home.Digest(string(page[:n])), uint64(info.ModTime().UnixNano())}
	}
}

// Greeting is the payload of Hello: the Version and the build.
func Greeting() []byte {
	return []byte(Version + " " + strconv.FormatUint(build.digest, 10) + " " + strconv.FormatUint(build.made, 10))
}

// judge lets only a newer build replace a daemon, or two that share a home would take turns for ever.
func judge(greeting []byte) error {
	var fields [3]string
	at := 0
	for _, letter := range greeting {
		if letter != ' ' {
			fields[at] += string(rune(letter))
		} else if at++; at == len(fields) {
			break
		}
	}
	digest, _ := strconv.ParseUint(fields[1], 10, 64)
	made, _ := strconv.ParseUint(fields[2], 10, 64)
	switch {
	case digest != build.digest && made < build.made:
		return ErrOlder
	case fields[0] != Version:
		return ErrVersion
	}
	return nil
}
