package suite

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"reel/scripts/runs"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Timestamp string      `xml:"timestamp,attr"`
		Cases     []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name      string `xml:"name,attr"`
	ClassName string `xml:"classname,attr"`
	File      string `xml:"file,attr"`
	Time      string `xml:"time,attr"`
	Problems  []junitProblem
	Output    string `xml:"system-out,omitempty"`
}

// junitProblem is a failure, error or skipped element, or one of those in which Surefire reports retries.
type junitProblem struct {
	XMLName xml.Name
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit leaves it to encoding/xml to replace the characters that XML cannot hold.
func writeJUnit(out io.Writer, report Report) error {
	file := junitFile{
		Name: "reel", Tests: len(report.Scripts), Time: junitTime(report.Millis),
		Failures: report.Count(Failed), Errors: report.Count(Stopped), Skipped: report.Count(Skipped),
	}
	file.Suite.junitCounts, file.Suite.Timestamp = file.junitCounts, report.Started.UTC().Format(time.RFC3339)
	for _, result := range report.Scripts {
		file.Suite.Cases = append(file.Suite.Cases, junitCaseOf(result))
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

func junitCaseOf(result Result) junitCase {
	c := junitCase{Name: result.Name, ClassName: "reel", File: result.Name, Time: junitTime(result.Millis)}
	if result.Status == Skipped {
		c.Problems = []junitProblem{{XMLName: xml.Name{Local: "skipped"}, Message: "the run ended before its turn"}}
	}
	for i, attempt := range result.Attempts {
		element := "failure"
		switch c.Output = attempt.Output; {
		case attempt.Outcome == runs.Passed:
			continue
		case result.Status == Flaky:
			element = "flakyFailure"
		case i < len(result.Attempts)-1:
			element = "rerunFailure"
		case result.Status == Stopped:
			element = "error"
		}
		reason := attempt.reason(result.Name)
		headline, _, _ := strings.Cut(reason, "\n")
		c.Problems = append(c.Problems, junitProblem{xml.Name{Local: element}, headline, string(attempt.Outcome), reason + "\n" + attempt.advice()})
	}
	return c
}

func junitTime(millis int64) string { return fmt.Sprintf("%.3f", float64(millis)/1000) }
