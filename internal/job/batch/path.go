package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Path survives JSON even if it is not UTF-8, as names on old disks often are not.
type Path string

// MarshalText quotes what JSON would spoil.
func (p Path) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(p)) && !strings.HasPrefix(string(p), `"`) {
		return []byte(p), nil
	}
	return strconv.AppendQuote(nil, string(p)), nil
}

// UnmarshalText undoes MarshalText.
func (p *Path) UnmarshalText(text []byte) (err error) {
	path := string(text)
	if strings.HasPrefix(path, `"`) {
		path, err = strconv.Unquote(path)
	}
	*p = Path(path)
	return err
}

// Resolve makes a path absolute, and follows its links as far as it exists.
func Resolve(path string) Path {
	if cwd, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = cwd + "/" + path // Join would drop "link/.." unread
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return Path(resolved)
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	if parent == "" {
		return Path(path)
	}
	return Path(filepath.Join(string(Resolve(parent)), name))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isSpecial(path Path) bool {
	info, err := os.Stat(string(path))
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// stamp changes when a file does.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano())
}
