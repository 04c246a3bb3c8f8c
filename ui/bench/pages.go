package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const formPage = `<!doctype html><title>Order</title>
<nav aria-label="Main"><a href="done.html">Home</a> <a href="done.html?shop">Shop</a></nav>
<h1>Your order</h1>
<form action="done.html">
<p><label>Name <input id="name" name="name"></label> <label>Note <input id="note" name="note"></label>
<p><label>Country <select id="country" name="country"><option value="no">Norway<option value="pe">Peru</select></label>
<p><label><input id="terms" name="terms" type="checkbox"> I agree</label> <input id="file" type="file">
<p><button id="add" type="button" onclick="count.textContent++">Add one</button> <output id="count">0</output>
<p><button id="send">Place order</button>
</form><a id="report" href="/_/download?name=report.txt">Report</a><div style="height: 3000px"></div>`

const donePage = `<!doctype html><title>Done</title><h1></h1><a href="form.html">Again</a>
<script>document.querySelector('h1').append('Thanks ', [...new URLSearchParams(location.search).values()].join(' '))</script>`

// flipPage changes colour on every press.
const flipPage = `<!doctype html><title>Flip</title><body style="margin: 0; height: 100vh; background: #000"
onmousedown="this.style.background = (window.light = !window.light) ? '#fff' : '#000'">`

// catalogue has ten elements for each row.
func catalogue(rows int) string {
	var page strings.Builder
	page.WriteString(`<!doctype html><title>Catalogue</title><style>td { padding: 4px } .tag::before { content: "#" }</style><h1>Catalogue</h1><table>`)
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&page, `<tr><td><input type="checkbox" aria-label="Pick %[1]d"><td><a href="done.html?item=%[1]d">Item %[1]d</a>`+
			`<td><span class="tag">group %[2]d</span><td>%[3]d.50<td><button onclick="document.title = %[1]d">Add to cart</button>`, i, i%17, i%90)
	}
	return page.String() + "</table>"
}

func writePages(dir string) {
	for name, page := range map[string]string{
		"form.html": formPage, "done.html": donePage, "flip.html": flipPage,
		"large.html": catalogue(1700), "rows-1000.html": catalogue(1000), "rows-10000.html": catalogue(10_000),
	} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(page), 0o600))
	}
}
