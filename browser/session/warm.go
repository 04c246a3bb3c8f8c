package session

// KeepWarm lets shared browsers outlive their last session, for the sessions to come, until release is called.
func (m *Manager) KeepWarm() (release func()) {
	p := &m.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.warmers++
	return func() {
		for _, b := range p.cool() {
			b.stop()
		}
	}
}

func (p *pool) isWarm() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.warmers > 0
}

// staysWarm is asked under the pool's lock.
func (p *pool) staysWarm(b *browser) bool {
	return p.warmers > 0 && p.shared[b.key] == b
}

// cool withdraws the browsers that nothing keeps any more.
func (p *pool) cool() (unused []*browser) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.warmers--
	for key, b := range p.shared {
		if p.warmers == 0 && b.users == 0 {
			unused = append(unused, b)
			delete(p.shared, key)
		}
	}
	return unused
}
