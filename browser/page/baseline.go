package page

// Baseline is the snapshot that the tab's next delta is measured against.
type Baseline struct {
	Revision int
	View     string // the address and options: only snapshots of one view are compared
	Text     string
	Refs     map[int]RefInfo
}

// RefInfo says what a ref stands for.
type RefInfo struct {
	Name string `json:"name"`
	Role string `json:"role"`
}

// SwapBaseline makes next the tab's baseline, one revision after the one that it returns.
func (p *Page) SwapBaseline(next Baseline) (previous Baseline) {
	p.mu.Lock()
	defer p.mu.Unlock()
	previous = p.baseline
	next.Revision = previous.Revision + 1
	p.baseline = next
	return previous
}
