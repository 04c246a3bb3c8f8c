package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// These read /proc, so they find nothing outside Linux.

type process struct {
	id, parent string
	cpu        time.Duration
}

func (p process) read(name string) []byte {
	data, _ := os.ReadFile(filepath.Join("/proc", p.id, name))
	return data
}

// processes are those started with the tool's home, and their descendants.
func (t *tool) processes() (own []process) {
	const tick = 10 * time.Millisecond
	var others []process
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		p := process{id: filepath.Base(dir)}
		stat := p.read("stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 13 || fields[0] == "Z" {
			continue
		}
		p.parent, p.cpu = fields[1], time.Duration(must(strconv.Atoi(fields[11]))+must(strconv.Atoi(fields[12])))*tick
		if bytes.Contains(p.read("environ"), []byte("HOME="+t.home+"\x00")) {
			own = append(own, p)
		} else {
			others = append(others, p)
		}
	}
	for i := 0; i < len(own); i++ {
		for _, p := range others {
			if p.parent == own[i].id {
				own = append(own, p)
			}
		}
	}
	return own
}

// memory is the proportional set size of all the tool's processes, in MiB.
func (t *tool) memory() (total float64) {
	pss := regexp.MustCompile(`(?m)^Pss: +(\d+)`)
	for _, p := range t.processes() {
		if match := pss.FindSubmatch(p.read("smaps_rollup")); match != nil {
			total += must(strconv.ParseFloat(string(match[1]), 64)) / 1024
		}
	}
	return total
}

// cpu is the processor time so far of the tool's own binary, and of all its processes.
func (t *tool) cpu() (binary, all time.Duration) {
	for _, p := range t.processes() {
		if all += p.cpu; bytes.HasPrefix(p.read("cmdline"), []byte(t.binary)) {
			binary += p.cpu
		}
	}
	return binary, all
}
