package chromium

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// bareMachine has an empty PATH and REEL_HOME, and a mock of the Chrome for Testing site.
type bareMachine struct {
	installer
	t       *testing.T
	bin     string
	log     strings.Builder
	archive []byte
}

func newBareMachine(t *testing.T) *bareMachine {
	m := &bareMachine{t: t, bin: t.TempDir()}
	t.Setenv("PATH", m.bin)
	t.Setenv("REEL_HOME", filepath.Join(t.TempDir(), "home"))
	t.Setenv("AGENT_BROWSER_EXECUTABLE_PATH", "")
	m.pack("chrome-linux64/chrome", "#!/bin/sh\n")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/releases":
			fmt.Fprintf(w, `{"channels": {"Beta": {"version": "2"}, "Stable": {"version": "156.0.1", "downloads": {
				"chromedriver": [{"platform": "linux64", "url": "%[1]s/driver"}],
				"chrome": [{"platform": "mac-x64", "url": "%[1]s/missing"}, {"platform": "linux64", "url": "%[1]s/zip"},
					{"platform": "mac-arm64", "url": "%[1]s/zip"}]}}}}`, "http://"+r.Host)
		case "/zip":
			_, _ = w.Write(m.archive)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	m.installer = installer{progress: &m.log, root: true, releases: site.URL + "/releases"}
	m.become("linux", "amd64")
	return m
}

// become leaves out the fixed paths, where the developer's own browser may be.
func (m *bareMachine) become(goos, goarch string) {
	m.goos, m.goarch, m.candidates = goos, goarch, nil
	for _, candidate := range candidates(goos) {
		if !filepath.IsAbs(candidate) || strings.HasPrefix(candidate, downloadDir()) {
			m.candidates = append(m.candidates, candidate)
		}
	}
}

func (m *bareMachine) addProgram(name, script string) string {
	path := filepath.Join(m.bin, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		m.t.Fatal(err)
	}
	return path
}

// addApt mocks an apt whose chromium package has the given record.
func (m *bareMachine) addApt(record string) {
	m.addProgram("env", `shift; exec "$@"`)
	m.addProgram("apt-cache", "echo '"+record+"'")
	m.addProgram("apt-get", `[ "$2" != install ] || /bin/cp "$0" "${0%/*}/chromium"; for a; do printf '<%s>' "$a"; done`)
}

// pack takes names and contents. A content that starts with -> is a link.
func (m *bareMachine) pack(files ...string) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		header := &zip.FileHeader{Name: files[i]}
		content, isLink := strings.CutPrefix(files[i+1], "->")
		if header.SetMode(0o755); isLink {
			header.SetMode(0o755 | fs.ModeSymlink)
		}
		entry, _ := archive.CreateHeader(header)
		_, _ = entry.Write([]byte(content))
	}
	_ = archive.Close()
	m.archive = buffer.Bytes()
}

func (m *bareMachine) expectInstalls(want string, progress ...string) {
	m.t.Helper()
	m.log.Reset()
	if got, err := m.install(m.t.Context()); got != want || err != nil {
		m.t.Fatalf("got %q, %v; want %q\n%s", got, err, want, &m.log)
	}
	for _, text := range progress {
		if !strings.Contains(m.log.String(), text) {
			m.t.Errorf("no %q in:\n%s", text, &m.log)
		}
	}
	if len(progress) == 0 && m.log.Len() > 0 {
		m.t.Errorf("it did something:\n%s", &m.log)
	}
}

func (m *bareMachine) expectFails(cause string) {
	m.t.Helper()
	if _, err := m.install(m.t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
		m.t.Errorf("got %v, want %q", err, cause)
	}
}

func TestFindPrefersChromeAndSkipsSnaps(t *testing.T) {
	m := newBareMachine(t)
	m.addProgram("chromium-browser", `exec /snap/bin/chromium "$@"`)
	if err := os.Symlink(m.addProgram("snap", ""), filepath.Join(m.bin, "google-chrome-stable")); err != nil {
		t.Fatal(err)
	}
	if _, err := find("", m.candidates); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "reel install") {
		t.Errorf("got %v", err)
	}
	for _, name := range []string{"brave-browser", "microsoft-edge", "chromium", "google-chrome"} {
		m.expectInstalls(m.addProgram(name, ""))
	}
}

func TestFindNeverSwapsTheConfiguredBrowser(t *testing.T) {
	m := newBareMachine(t)
	m.addProgram("chromium", "")
	mine := m.addProgram("my browser", "")
	t.Chdir(m.bin)
	for _, configured := range []string{mine, "my browser", "./my browser"} {
		if got, err := Find(configured); got != mine || err != nil {
			t.Errorf("%s: got %q, %v", configured, got, err)
		}
	}
	for _, configured := range []string{"missing", "/no/such/chrome", m.bin} {
		t.Setenv("AGENT_BROWSER_EXECUTABLE_PATH", configured)
		m.expectFails("the configured browser " + configured + " cannot be run")
	}
}

func TestInstallTakesDebiansPackage(t *testing.T) {
	m := newBareMachine(t)
	m.addApt("Package: chromium\nDepends: libc6")
	m.addProgram("sudo", `echo as root; exec "$@"`)
	m.root = false
	m.expectInstalls(filepath.Join(m.bin, "chromium"), "as root\n<-q><update>", "<chromium><chromium-sandbox>")
	m.expectInstalls(filepath.Join(m.bin, "chromium"))
}

func TestInstallDownloadsWhereAptHasNoRealPackage(t *testing.T) {
	for name, prepare := range map[string]func(*bareMachine){
		"no apt":     func(*bareMachine) {},
		"no package": func(m *bareMachine) { m.addApt("") },
		"snap stub":  func(m *bareMachine) { m.addApt("Package: chromium\nPre-Depends: debconf, snapd") },
		"no sudo":    func(m *bareMachine) { m.addApt("Package: chromium"); m.root = false },
	} {
		t.Run(name, func(t *testing.T) {
			m := newBareMachine(t)
			prepare(m)
			m.expectInstalls(filepath.Join(downloadDir(), "chrome"), "156.0.1", "100%")
			m.expectInstalls(filepath.Join(downloadDir(), "chrome"))
		})
	}
}

func TestInstallNamesAndAddsMissingLibraries(t *testing.T) {
	m := newBareMachine(t)
	m.pack("chrome-linux64/chrome", "#!/bin/sh\ncommand -v apt-get || { echo no libnss3.so; exit 127; }",
		"chrome-linux64/deb.deps", "# libraries\nlibnss3 (>= 3.35)\nliba | libb\n")
	m.expectFails("no libnss3.so\nRun `reel install --with-deps`")
	m.withDeps = true
	m.expectFails("deb.deps")
	m.addApt("")
	m.expectInstalls(filepath.Join(downloadDir(), "chrome"), "<--no-install-recommends><libnss3 (>= 3.35)><liba | libb>")
}

func TestInstallUnpacksAMacApplication(t *testing.T) {
	m := newBareMachine(t)
	m.become("darwin", "arm64")
	const program = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
	m.pack("chrome-mac-arm64/"+program, "program", "chrome-mac-arm64/Current", "->156")
	m.expectInstalls(filepath.Join(downloadDir(), program), "100%")
	if target, err := os.Readlink(filepath.Join(downloadDir(), "Current")); target != "156" {
		t.Errorf("the link leads to %q, %v", target, err)
	}
}

func TestFailedInstallSaysWhyAndLeavesNothing(t *testing.T) {
	m := newBareMachine(t)
	m.archive = m.archive[:len(m.archive)/2]
	m.expectFails("the archive is damaged")
	m.pack("chrome-linux64/chrome", "", "../outside", "")
	m.expectFails("the archive is damaged")
	m.become("darwin", "amd64")
	m.expectFails("404")
	m.become("linux", "riscv64")
	m.expectFails("no build for linux/riscv64")
	if left, _ := os.ReadDir(filepath.Dir(downloadDir())); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
