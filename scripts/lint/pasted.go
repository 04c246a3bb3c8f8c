package lint

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// checkPasted finds what copying from a document or a chat leaves in a command, and the eye misses.
func (c *checker) checkPasted(node syntax.Node) bool {
	call, ok := node.(*syntax.CallExpr)
	if !ok {
		return true
	}
	for _, word := range call.Args {
		for _, part := range word.Parts {
			unquoted, ok := part.(*syntax.Lit)
			switch {
			case !ok:
			case strings.HasSuffix(unquoted.Value, `\ `) && strings.TrimSpace(firstLine(c.text[part.End().Offset():])) == "":
				c.report(part.Pos(), part.End(), "A space follows the backslash, so the command does not go on in the next line")
			case strings.Contains(unquoted.Value, "\u00a0"):
				c.report(part.Pos(), part.End(), "A no-break space does not separate words; type a plain one")
			case strings.ContainsAny(unquoted.Value, "“‘"):
				c.report(part.Pos(), part.End(), "Curly quotes do not quote in bash; type straight ones")
			}
		}
	}
	return true
}
