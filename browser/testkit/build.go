package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// provideBinary puts the program at Binary. All packages build it in one place in the checkout, where go build links
// only after a change. Each then takes a copy, which no later build can replace in the middle of its tests.
func provideBinary() error {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	shared := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), ".tools", "tested", "reel")
	if Racing {
		shared += "-race"
	}
	lock := flock.New(shared+".lock", flock.SetFlag(os.O_CREATE|os.O_WRONLY))
	defer lock.Close()
	if os.MkdirAll(filepath.Dir(shared), 0o755) != nil || lock.Lock() != nil { // The checkout may be read-only.
		return build(Binary())
	}
	if err := build(shared); err != nil {
		return err
	}
	program, err := os.ReadFile(shared)
	if err != nil {
		return err
	}
	return os.WriteFile(Binary(), program, 0o755)
}

func build(path string) error {
	cmd := exec.Command("go", "build", "-o", path, "reel")
	// Linking on the same disk ends in a rename. A copy that was cut short would pass for up to date.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOTMPDIR="+filepath.Dir(path))
	if Racing {
		cmd.Args, cmd.Env = slices.Insert(cmd.Args, 2, "-race"), append(cmd.Env, "CGO_ENABLED=1")
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}
