package lint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// numbersOf tells for each variable that a script sets whether it gets nothing but numbers.
func numbersOf(file *syntax.File) map[string]bool {
	numbers := map[string]bool{"#": true, "?": true, "RANDOM": true, "SECONDS": true}
	set := func(name string, isNumber bool) {
		before, seen := numbers[name]
		numbers[name] = isNumber && (before || !seen)
	}
	for node := range syntax.Preorder(file) {
		if name, values, assigns := assignment(node); assigns {
			set(name, len(values) > 0 && !slices.ContainsFunc(values, func(value *syntax.Word) bool { return !isNumber(value) }))
		}
		if sum, ok := node.(*syntax.BinaryArithm); ok && sum.Op == syntax.Assgn {
			if name, ok := sum.X.(*syntax.Word); ok {
				set(name.Lit(), true)
			}
		}
	}
	return numbers
}

func isNumber(word *syntax.Word) bool {
	_, isSum := word.Parts[0].(*syntax.ArithmExp)
	return isSum && len(word.Parts) == 1 || word.Lit() != "" && strings.Trim(word.Lit(), "0123456789{.}") == ""
}

// isSafeArithmetic fails where bash calculates with what may not be a number. It would run the command in a[$(command)].
func (s *surveyor) isSafeArithmetic(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.ArithmExp:
		return s.areNumbers(node.X)
	case *syntax.ArithmCmd:
		return s.areNumbers(node.X)
	case *syntax.CStyleLoop:
		return s.areNumbers(node.Init, node.Cond, node.Post)
	case *syntax.Assign:
		return s.areNumbers(node.Index)
	case *syntax.ArrayElem:
		return s.areNumbers(node.Index)
	case *syntax.ParamExp:
		return s.areNumbers(node.Index) && (node.Slice == nil || s.areNumbers(node.Slice.Offset, node.Slice.Length))
	case *syntax.BinaryTest:
		comparing := []syntax.BinTestOperator{syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr}
		return !slices.Contains(comparing, node.Op) || s.areNumbers(node.X, node.Y)
	}
	return true
}

func (s *surveyor) areNumbers(operands ...syntax.Node) bool {
	all := true
	for _, operand := range slices.DeleteFunc(operands, func(operand syntax.Node) bool { return operand == nil }) {
		syntax.Walk(operand, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Lit:
				all = all && (s.numbers[node.Value] || strings.Trim(node.Value, "0123456789@*-") == "")
			case *syntax.ParamExp:
				return !node.Length
			case *syntax.SglQuoted:
				all = false
			}
			return true
		})
	}
	return all
}
