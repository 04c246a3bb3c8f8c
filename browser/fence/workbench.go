package fence

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"reel/browser/home"
)

// workbenches has a file for the port of each workbench, locked for as long as that runs. So the daemons of all
// namespaces know them, whichever started first.
const workbenches = "workbenches"

// MarkWorkbench keeps fenced sessions away from a port of this machine until unmark is called or the process ends.
func MarkWorkbench(port int) (unmark func(), err error) {
	dir, err := home.Make(workbenches)
	if err != nil {
		return nil, err
	}
	lock := flock.New(dir + "/" + strconv.Itoa(port))
	return func() {
		_ = os.Remove(lock.Path())
		_ = lock.Close()
	}, lock.Lock()
}

// HasWorkbenchPort is the quick half of CheckWorkbench.
func HasWorkbenchPort(address string) bool {
	at, ok := placeOf(address)
	if !ok {
		return false
	}
	lock := flock.New(home.Path(workbenches+"/"+at.port), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// CheckWorkbench refuses the address of a running workbench. It may look up the host's name.
func CheckWorkbench(ctx context.Context, address string) error {
	if at, _ := placeOf(address); !HasWorkbenchPort(address) || !isThisMachine(ctx, at.host) {
		return nil
	}
	return fmt.Errorf("%w: %s is Reel's own workbench, which the agent may not reach", ErrRefused, SiteOf(address))
}

func isThisMachine(ctx context.Context, host string) bool {
	if strings.HasSuffix("."+host, ".localhost") {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	found, err := net.DefaultResolver.LookupIP(ctx, "ip", host)
	// The browser may know a name that the system does not.
	return err != nil || slices.ContainsFunc(found, func(ip net.IP) bool { return ip.IsLoopback() || ip.IsUnspecified() })
}
