//go:build !race

package testkit

// Racing says that the tests, and so the binary under test, run under the race detector.
const Racing = false
