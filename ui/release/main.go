// Release builds the archives of `make dist`, and their checksums.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

func main() {
	version := flag.String("version", "", "by default the changelog's newest, with the commit unless that is tagged with it")
	flag.Parse()
	if err := release("dist", *version, flag.Args()); err != nil {
		log.SetFlags(0)
		log.Fatal(err)
	}
}

func release(out, version string, targets []string) (err error) {
	if version == "" {
		if version, err = describe(); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		name := "reel-" + version + "-" + strings.ReplaceAll(target, "/", "-")
		files, err := contents(target, version)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		archive, err := pack(name, files)
		if err != nil {
			return err
		}
		path := filepath.Join(out, name+".tar.gz")
		if err := os.WriteFile(path, archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), filepath.Base(path))
		fmt.Println(path)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// describe keeps a build that is not a release from passing for one.
func describe() (string, error) {
	changelog, err := os.ReadFile("CHANGELOG.md")
	newest := regexp.MustCompile(`(?m)^## (\d\S*)`).FindSubmatch(changelog)
	if newest == nil {
		return "", errors.Join(errors.New("CHANGELOG.md names no version"), err)
	}
	version := string(newest[1])
	commit, err := output(nil, "git", "describe", "--tags", "--always", "--dirty", "--match", "v"+version)
	if err != nil {
		return "", fmt.Errorf("%w; outside a clone, give VERSION", err)
	}
	if since, tagged := strings.CutPrefix(commit, "v"+version); tagged {
		return version + since, nil
	}
	return version + "-dev." + commit, nil
}

func output(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(text)), nil
}

// contents are the files of one target's archive, by name.
func contents(target, version string) (files map[string][]byte, err error) {
	goos, goarch, _ := strings.Cut(target, "/")
	env := []string{"CGO_ENABLED=0", "GOOS=" + goos, "GOARCH=" + goarch}
	scratch, err := os.MkdirTemp("", "reel-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "reel")
	if _, err := output(env, "go", "build", "-trimpath", "-ldflags", "-s -w -X reel/browser/cli.version="+version, "-o", binary, "."); err != nil {
		return nil, err
	}
	files = map[string][]byte{}
	if files["reel"], err = os.ReadFile(binary); err != nil {
		return nil, err
	}
	manual, _ := filepath.Glob("docs/*.*")
	for _, name := range append(manual, "README.md", "CHANGELOG.md", "LICENSE") {
		if files[name], err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	files["NOTICES.txt"], err = notices(env)
	return files, err
}

// pack records no owner and no time of its own, so the same files make the same archive.
func pack(folder string, files map[string][]byte) ([]byte, error) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	writer := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: folder + "/" + name, Size: int64(len(files[name])), Mode: 0o644, ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if name == "reel" {
			header.Mode = 0o755
		}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(writer.Close(), zipped.Close())
	return archive.Bytes(), err
}
