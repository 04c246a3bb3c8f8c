package chromium

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"reel/browser/home"
)

// download unpacks the stable Chrome for Testing beside its final place and then moves it there,
// so an interrupted download never looks like a browser.
func (in installer) download(ctx context.Context) error {
	platform := map[string]string{
		"linux/amd64": "linux64", "linux/arm64": "linux-arm64", "darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
	}[in.goos+"/"+in.goarch]
	version, address, err := in.stableRelease(ctx, platform)
	if err != nil {
		return err
	}
	if _, err := home.Make(""); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(home.Dir(), "chrome-download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	fmt.Fprintf(in.progress, "Downloading Chrome for Testing %s\n", version)
	archive := filepath.Join(scratch, "chrome.zip")
	if err := in.saveArchive(ctx, address, archive); err != nil {
		return err
	}
	if err := unzip(archive, scratch); err != nil {
		return fmt.Errorf("the archive is damaged: %w", err)
	}
	if err := os.RemoveAll(downloadDir()); err != nil {
		return err
	}
	return os.Rename(filepath.Join(scratch, "chrome-"+platform), downloadDir())
}

func (in installer) stableRelease(ctx context.Context, platform string) (version, address string, err error) {
	response, err := httpGet(ctx, in.releases)
	if err != nil {
		return "", "", err
	}
	defer response.Body.Close()
	var list struct {
		Channels map[string]struct {
			Version   string
			Downloads map[string][]struct{ Platform, URL string }
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&list); err != nil {
		return "", "", fmt.Errorf("%s is not a list of releases: %w", in.releases, err)
	}
	stable := list.Channels["Stable"]
	for _, build := range stable.Downloads["chrome"] {
		if build.Platform == platform {
			return stable.Version, build.URL, nil
		}
	}
	return "", "", fmt.Errorf("it has no build for %s/%s; install Chromium with your package manager", in.goos, in.goarch)
}

func (in installer) saveArchive(ctx context.Context, address, path string) error {
	response, err := httpGet(ctx, address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	meter := &downloadMeter{out: in.progress, total: response.ContentLength}
	if _, err := io.Copy(io.MultiWriter(file, meter), response.Body); err != nil {
		return fmt.Errorf("the download broke off: %w", err)
	}
	return file.Close()
}

func httpGet(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err == nil && response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", address, response.Status)
	}
	return response, err
}

// downloadMeter prints a line for every ten megabytes and for the last byte, which suits a log too.
type downloadMeter struct {
	out         io.Writer
	done, total int64
}

func (m *downloadMeter) Write(data []byte) (int, error) {
	const megabyte, step = 1e6, 10e6
	before := m.done
	m.done += int64(len(data))
	switch {
	case before/step == m.done/step && m.done != m.total:
	case m.total > 0:
		fmt.Fprintf(m.out, "%4d%% of %d MB\n", 100*m.done/m.total, m.total/megabyte)
	default:
		fmt.Fprintf(m.out, "%4d MB\n", m.done/megabyte)
	}
	return len(data), nil
}

func unzip(path, dir string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, entry := range archive.File {
		if entry.Mode().IsDir() {
			continue
		}
		if err := unzipEntry(entry, root); err != nil {
			return err
		}
	}
	return nil
}

// unzipEntry keeps modes and links, which a macOS application needs.
func unzipEntry(entry *zip.File, root *os.Root) error {
	if err := root.MkdirAll(filepath.Dir(entry.Name), 0o755); err != nil {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if entry.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), entry.Name)
	}
	file, err := root.OpenFile(entry.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.Mode().Perm())
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	return file.Close()
}
