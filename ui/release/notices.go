package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The front end's build gathers these for what it bundles.
var bundledNotices = map[string]string{
	"The workbench's page": "static/dist/NOTICES.txt",
	"axe-core, unchanged; its source is at https://github.com/dequelabs/axe-core": "browser/inpage/dist/axe.LICENSE.txt",
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-.]|$)`)

// notices are the licences of all that is linked or bundled into one target's binary.
func notices(env []string) ([]byte, error) {
	files, err := linkedLicences(env)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, bundledNotices)
	text := []byte("Reel contains the following software, under these licences.\n")
	for _, title := range slices.Sorted(maps.Keys(files)) {
		licence, err := os.ReadFile(files[title])
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n\n==== %s ====\n\n%s", title, licence)
	}
	return text, nil
}

// linkedLicences finds the files by their titles. A package may have its own, below its module's.
func linkedLicences(env []string) (map[string]string, error) {
	const format = "{{if .Standard}}Go\t{{.Root}}\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	packages, err := output(env, "go", "list", "-deps", "-f", format, ".")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for line := range strings.SplitSeq(packages, "\n") {
		cells := strings.Split(line, "\t")
		module, root, found := cells[0], cells[1], false
		for dir := cells[2]; len(dir) >= len(root); dir = filepath.Dir(dir) {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if path := filepath.Join(dir, entry.Name()); licenceName.MatchString(entry.Name()) && filepath.Ext(path) != ".go" {
					files[module+": "+path[len(root)+1:]], found = path, true
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("%s has no licence file in %s", module, root)
		}
	}
	return files, nil
}
