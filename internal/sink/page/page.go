// Package page holds what the self-contained HTML pages share.
package page

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"
	"io"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

//go:embed head.html
var head string

// A Page is a template of a whole HTML file.
type Page struct{ template *template.Template }

// New parses a page, which starts with {{template "head" TITLE}} for the common
// styles. Besides its own functions it has jpeg, which embeds a file's bytes.
func New(text string, funcs template.FuncMap) Page {
	page := template.New("page").Funcs(funcs).Funcs(template.FuncMap{"jpeg": func(file []byte) template.URL {
		return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(file))
	}})
	template.Must(page.New("head").Parse(head))
	return Page{template.Must(page.Parse(text))}
}

// Execute writes the page. A file's name can hold control characters and bytes
// that are not UTF-8, which HTML forbids: each becomes U+FFFD.
func (p Page) Execute(w io.Writer, data any) error {
	valid := transform.NewWriter(w, runes.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}))
	return cmp.Or(p.template.Execute(valid, data), valid.Close())
}

// Fit scales a size down until neither side is longer than side.
func Fit(size image.Point, side int) image.Point {
	longer := max(size.X, size.Y, side)
	return image.Pt(max(size.X*side/longer, 1), max(size.Y*side/longer, 1))
}

// JPEG encodes a picture that has been shrunk for a page.
func JPEG(picture image.Image, quality int) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality}) // only a side of 65,536 fails
	return file.Bytes()
}
