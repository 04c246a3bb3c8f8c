package agent

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reel/browser/phrase"
)

// Table is the data that a run has extracted. A row may be shorter than Columns.
type Table struct {
	Columns []string            `json:"columns"`
	Rows    [][]json.RawMessage `json:"rows"`
}

// collect adds the model's data to the result. A page gives the same data only once, and a row must have come from it.
func (r *run) collect(data json.RawMessage, v view) error {
	var objects []json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &objects) != nil {
		objects = []json.RawMessage{data}
	}
	objects = slices.DeleteFunc(objects, func(object json.RawMessage) bool { return strings.Trim(string(object), "{} \t\r\n") == "" })
	key := fingerprint(v.url, withoutRefs(v.page), data)
	if len(objects) == 0 || r.collected[key] {
		return nil
	}
	table, source := r.progress().Data, plain(v.url+v.page+r.memory.read)
	for _, object := range objects {
		row, err := table.rowOf(object)
		if err != nil {
			return err
		}
		isShown := func(cell json.RawMessage) bool {
			return plain(cellText(cell)) != "" && strings.Contains(source, plain(cellText(cell)))
		}
		if !slices.ContainsFunc(row, isShown) && !r.memory.sawPicture {
			return fmt.Errorf("no row was kept, since nothing of %s is on this page; copy values as they are", object)
		}
		for i, cell := range row {
			if text := r.variables.expandPlain(cellText(cell)); text != cellText(cell) && cell[0] == '"' {
				row[i], _ = json.Marshal(text)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	r.collected[key], r.attempt.failures = true, 0
	r.attempt.pages++
	r.update(func(s *State) { s.Data = table })
	r.report("data", fmt.Sprintf("Rows kept: %d, and %d in all", len(objects), len(table.Rows)), nil)
	return nil
}

// plain drops what differs between a value and the way that a snapshot shows it.
func plain(text string) string {
	return strings.NewReplacer(`\`, "", `"`, "", ",", "").Replace(strings.ToLower(phrase.OneLine(text)))
}

// rowOf reads an object key by key, since the order of the keys is that of the columns.
func (t *Table) rowOf(object json.RawMessage) (row []json.RawMessage, err error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, errors.New(`"data" must be a list of objects`)
	}
	for decoder.More() {
		key, _ := decoder.Token() // The reply was valid JSON.
		var cell json.RawMessage
		if err := decoder.Decode(&cell); err != nil {
			return nil, err
		}
		at := slices.Index(t.Columns, fmt.Sprint(key))
		if at < 0 {
			at, t.Columns = len(t.Columns), append(t.Columns, fmt.Sprint(key))
		}
		for len(row) <= at {
			row = append(row, json.RawMessage("null"))
		}
		row[at] = cell
	}
	return row, nil
}

func cellText(cell json.RawMessage) (text string) {
	if json.Unmarshal(cell, &text) != nil {
		return string(cell)
	}
	return text
}

// JSON is a list of objects.
func (t Table) JSON() []byte {
	var objects []string
	for _, row := range t.Rows {
		var members []string
		for i, cell := range row[:min(len(row), len(t.Columns))] {
			key, _ := json.Marshal(t.Columns[i])
			members = append(members, fmt.Sprintf("%s: %s", key, cell))
		}
		objects = append(objects, "\n  {"+strings.Join(members, ", ")+"}")
	}
	return []byte("[" + strings.Join(objects, ",") + "\n]\n")
}

// CSV has a heading row. A cell that a spreadsheet would take for a formula starts with an apostrophe.
func (t Table) CSV() []byte {
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	write := func(cells []string) {
		_ = writer.Write(mapped(cells, func(cell string) string {
			if _, notNumber := strconv.ParseFloat(cell, 64); notNumber != nil && strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@\t\r") == 0 {
				return "'" + cell
			}
			return cell
		}))
	}
	write(t.Columns)
	for _, row := range t.Rows {
		cells := make([]string, len(t.Columns))
		for i := range min(len(row), len(cells)) {
			cells[i] = cellText(row[i])
		}
		write(cells)
	}
	writer.Flush()
	return text.Bytes()
}
