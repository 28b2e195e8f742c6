// Package embedded holds the built site, which `make cli` copies here before it compiles the command.
package embedded

import (
	"embed"
	"errors"
	"io/fs"
)

// The pattern always matches this file, so the package builds without a site too.
//
//go:embed *
var files embed.FS

// Site returns the site's files.
func Site() (fs.FS, error) {
	if _, err := fs.Stat(files, "site/index.html"); err != nil {
		return nil, errors.New("this binary was built without the site; `make cli` builds one with it")
	}
	return fs.Sub(files, "site")
}
