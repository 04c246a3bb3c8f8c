package live

// FencedVariable marks a call that must not run unless its session has a fence.
const FencedVariable = "REEL_FENCED"

// Fence says what a program may cause in a session without a person's word. A site is a host, with a port unless
// that is the scheme's own. It covers the same host with and without www, and *.host covers subdomains.
type Fence struct {
	Session string   `json:"session"`
	Sites   []string `json:"sites"`   // where its tabs may go
	Trusted []string `json:"trusted"` // the sites whose pages may submit
	Submits bool     `json:"submits"` // whether the pages of all Sites may
}

// HoldKind is why a request waits.
type HoldKind string

// The kinds of Hold.
const (
	Submitting HoldKind = "submit"
	Leaving    HoldKind = "leave"
)

// Hold is a request that has not been sent, and waits for a decision. Secrets in it are masked.
type Hold struct {
	ID     int      `json:"id"`
	Kind   HoldKind `json:"kind"`
	Method string   `json:"method"`
	URL    string   `json:"url"`
	Body   string   `json:"body,omitempty"` // its start
	Site   string   `json:"site"`           // what to add to Fence.Trusted, or for Leaving to Fence.Sites
}

// FenceOrder is one message from a fence's keeper. The first sets the fence; one with neither Set nor Decide only asks.
type FenceOrder struct {
	Set    *Fence   `json:"set,omitempty"`
	Env    []string `json:"env,omitempty"` // with the first: the keeper's environment, which may give its sessions a scope
	Decide int      `json:"decide,omitempty"`
	Allow  bool     `json:"allow,omitempty"`
}

// FenceAnswer follows each FenceOrder.
type FenceAnswer struct {
	Held  []Hold `json:"held,omitempty"`
	Error string `json:"error,omitempty"`
}
