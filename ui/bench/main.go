// Command bench times Reel and agent-browser in turn, as whole processes on the same Chromium, and prints Markdown tables.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"time"

	"reel/browser/chromium"
	"reel/browser/testkit"
)

// failure stops the benchmark at a wrong result, since a wrong answer's time means nothing.
type failure struct{ error }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

type bench struct {
	reel, rival        *tool
	site, dir, browser string
	scripts            string // the folder of the workbench that is running
	other              string // the site under another name
	only               *regexp.Regexp
}

func main() {
	reel := flag.String("reel", "./reel", "the binary of Reel")
	rival := flag.String("agent-browser", "", "the binary of agent-browser")
	only := flag.String("only", "", "run only the rows that match this pattern")
	flag.Parse()
	if err := run(*reel, *rival, *only); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(reel, rival, only string) (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case failure:
			err = problem.error
		default:
			panic(problem)
		}
	}()
	if rival == "" {
		return errors.New("-agent-browser names the binary to compare with; `make bench` gets one")
	}
	b := &bench{dir: must(os.MkdirTemp("", "bench")), only: must(regexp.Compile(only))}
	defer os.RemoveAll(b.dir)
	writePages(b.dir)
	site := testkit.NewSite(b.dir)
	defer site.Close()
	b.site, b.other = site.URL, site.Other
	b.browser = must(chromium.Find(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH")))
	b.reel, b.rival = newTool(reel, b.browser, b.dir), newTool(rival, b.browser, b.dir)
	defer b.reel.closeAll()
	defer b.rival.closeAll()

	fmt.Println("| work | Reel | agent-browser | ratio |\n|---|--:|--:|--:|")
	if ratios := b.compare(b.headlineRows()); len(ratios) > 1 {
		fmt.Printf("| **geometric mean** | | | **%.1fx** |\n", geometricMean(ratios))
	}
	b.compareSuite()
	b.comparePreview()
	b.compareMemory()
	fmt.Println("\n| other commands | Reel | agent-browser | ratio |\n|---|--:|--:|--:|")
	b.compare(b.otherRows())
	fmt.Println("\n| calls of `mcp` | Reel | agent-browser | ratio |\n|---|--:|--:|--:|")
	b.compareMCP()
	fmt.Println("\n| the workbench | measured |\n|---|--:|")
	b.measureWorkbench()
	b.measureRecording()
	b.measureStepping()
	b.measureEvidence()
	fmt.Println("\n| Reel at scale | usual | ten times that | growth |\n|---|--:|--:|--:|")
	b.measureGrowth()
	b.measureWorkbenchGrowth()
	return nil
}

func median[T float64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

func milliseconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func printTimes(name string, first, second time.Duration) float64 {
	ratio := float64(second) / float64(first)
	fmt.Printf("| %s | %s | %s | %.1fx |\n", name, milliseconds(first), milliseconds(second), ratio)
	return ratio
}
