// Package home names the places where Reel keeps its data.
//
// It does without path/filepath, which package early may not import.
package home

import (
	"os"
	"path"
	"strconv"
)

// Workbench is the name of the session that the workbench shows.
const Workbench = "workbench"

// Dir is the absolute path of REEL_HOME.
func Dir() string {
	dir := os.Getenv("REEL_HOME")
	if dir == "" {
		dir = os.Getenv("HOME") + "/.reel"
	}
	if dir[0] != '/' {
		cwd, _ := os.Getwd()
		dir = cwd + "/" + dir
	}
	return path.Clean(dir) // A long home's socket is named after this text.
}

// Path is the place of name inside REEL_HOME.
func Path(name string) string { return Dir() + "/" + name }

// Make creates a private folder inside REEL_HOME and returns its path.
func Make(name string) (string, error) { return Path(name), os.MkdirAll(Path(name), 0o700) }

// State is the file that holds the workbench session's saved login.
func State(namespace string) string {
	if namespace == "" {
		return Path("state.json")
	}
	return Path("state-" + namespace + ".json")
}

// Runtime is the folder of one daemon: its lock, log and throw-away profiles.
func Runtime(namespace string) string {
	if namespace == "" {
		return Path("daemon")
	}
	return Path("daemon-" + namespace)
}

// SocketDir is the folder of a daemon's socket: Runtime, unless that is too long for a socket address.
func SocketDir(namespace string) string {
	const longestFolder = 90
	dir := Runtime(namespace)
	if len(dir) <= longestFolder {
		return dir
	}
	return "/tmp/reel-" + strconv.Itoa(os.Getuid()) + "-" + strconv.FormatUint(Digest(dir), 36)
}

// Digest is FNV-1a; hash/fnv is too heavy for package early.
func Digest(text string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * 1099511628211
	}
	return hash
}

// Socket is the address of a daemon.
func Socket(namespace string) string { return SocketDir(namespace) + "/socket" }

// RemoveSocket is for the holder of the Lock. It also removes a folder that was made for the socket alone.
func RemoveSocket(namespace string) {
	_ = os.Remove(Socket(namespace))
	if dir := SocketDir(namespace); dir != Runtime(namespace) {
		_ = os.Remove(dir)
	}
}

// Scratch is the folder of a daemon's throw-away profiles.
func Scratch(namespace string) string { return Runtime(namespace) + "/scratch" }

// OpenSessions is the folder in which a daemon lists its sessions, so that the next knows which were lost.
func OpenSessions(namespace string) string { return Runtime(namespace) + "/open" }

// Guards is the folder with the guards of a daemon's sessions.
func Guards(namespace string) string { return Runtime(namespace) + "/guards" }

// Lock is the file that a running daemon holds locked, with its process id inside.
func Lock(namespace string) string { return Runtime(namespace) + "/lock" }

// Log is the file that takes a daemon's own error output.
func Log(namespace string) string { return Runtime(namespace) + "/log" }

// Namespaces lists those that have had a daemon.
func Namespaces() []string {
	const prefix = "daemon-"
	namespaces := []string{""}
	entries, _ := os.ReadDir(Dir())
	for _, entry := range entries {
		if name := entry.Name(); len(name) > len(prefix) && name[:len(prefix)] == prefix {
			namespaces = append(namespaces, name[len(prefix):])
		}
	}
	return namespaces
}
